#pragma once

#include "replay/paged_array.hpp"
#include "replay/transfer.hpp"

namespace stridelab::replay {

// Of a larger array, only so much is rebuilt.
inline constexpr uint64_t max_image_bytes = uint64_t{256} << 20;

// The bytes of one array at a point of the run, rebuilt from the recorded copies and stores.
class MemoryImage {
 public:
  MemoryImage(const Recording& recording, ArrayId array) : recording_(&recording), array_(array) {}

  void seek(Progress target);
  // For shared memory: what one block has stored in the first `events` events of a launch.
  void seek_block(const LaunchIndex& launch, uint32_t block, EventId events);

  // False if any of the bytes was never written, lies outside the array, or was not kept.
  bool read(int64_t offset_bytes, std::span<std::byte> bytes) const;

  // Whether that byte can be unknown although something wrote it.
  [[nodiscard]] bool may_have_missed(int64_t offset_bytes) const;

 private:
  void apply_call(trace::CallIndex index);
  void apply_transfer(const trace::Call& call, const TransferSide& side);
  void apply_events(const LaunchIndex& launch, EventId begin, EventId end);
  void write(int64_t offset_bytes, std::span<const std::byte> bytes);
  void fill(int64_t offset_bytes, uint64_t size_bytes, uint16_t entry);
  template <class Visit>
  void update(int64_t offset_bytes, uint64_t size_bytes, Visit&& visit);

  static constexpr uint16_t known = 0x100;

  const Recording* recording_;
  ArrayId array_;
  PagedArray<uint16_t> bytes_;  // each value, with `known` set
  Progress applied_;
  bool has_gaps_ = false;  // some writes were not kept, so loads are worth learning from
};

}  // namespace stridelab::replay
