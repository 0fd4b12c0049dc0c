// The bytes of one array that some blocks used, and whether any of those blocks used what another wrote.
#pragma once

#include "digest/summary.hpp"

namespace stridelab::digest {

// Those of its functions that find a byte in two hands throw device::TrialFailed.
class ArrayTracker {
 public:
  // A load by a block that stores nothing to this array.
  void add_load(const model::Footprint& footprint, uint64_t offset_bytes) {
    add(read_from_others_, scattered_loads_, footprint, offset_bytes);
  }
  void add_atomic(const model::Footprint& footprint, uint64_t offset_bytes) {
    add(bytes_.atomic, scattered_atomics_, footprint, offset_bytes);
  }
  // A load or store by a block that does, in the order in which they came.
  void add_to_block(uint64_t begin, uint64_t end, bool is_store) {
    if (!of_block_.empty() && of_block_.back().end == begin && of_block_.back().is_store == is_store) {
      of_block_.back().end = end;
    } else {
      of_block_.push_back({begin, end, is_store});
    }
  }
  void end_block();

  // Adds the blocks of another worker.
  void add(ArrayTracker&& other);
  // Once all blocks are in.
  UsedBytes conclude() &&;

 private:
  struct Touch {
    uint64_t begin = 0, end = 0;
    bool is_store = false;
  };

  // Scattered bytes wait here until there are enough for their cache misses to overlap.
  struct Scattered {
    std::vector<model::ByteRange> ranges;

    [[gnu::noinline]] void add(model::ByteSet& bytes, const model::Footprint& footprint, uint64_t offset_bytes);
    void move_to(model::ByteSet& bytes);
  };

  static void add(model::ByteSet& bytes, Scattered& scattered, const model::Footprint& footprint,
                  uint64_t offset_bytes) {
    constexpr size_t few_ranges = 4;
    if (bytes.is_in_full_chunk(offset_bytes + footprint.bounds.begin, offset_bytes + footprint.bounds.end)) return;
    if (footprint.ranges().size() > few_ranges) return scattered.add(bytes, footprint, offset_bytes);
    for (const model::ByteRange& range : footprint.ranges())
      bytes.add(offset_bytes + range.begin, offset_bytes + range.end);
  }
  void settle_loads();
  void settle_scattered();

  UsedBytes bytes_;                  // `read` holds only what blocks read that also stored
  model::ByteSet read_from_others_;  // by a block that did not write those bytes
  Scattered scattered_loads_, scattered_atomics_;
  std::vector<Touch> of_block_;
  model::ByteSet written_by_block_;  // empty between blocks
};

}  // namespace stridelab::digest
