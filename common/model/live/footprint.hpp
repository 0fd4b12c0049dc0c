// The bytes that the lanes of a request cover. Worked out once for all events that share a pattern.
#pragma once

#include <algorithm>
#include <deque>

#include "model/request_cost.hpp"
#include "trace/events.hpp"

namespace stridelab::model {

// Neighbouring lanes at evenly spaced addresses.
struct LaneRun {
  int64_t offset_bytes = 0;  // of the first lane
  int32_t stride_bytes = 0;
  uint8_t first_lane = 0;
  uint8_t lane_count = 1;
};

struct ByteRange {
  int64_t begin = 0, end = 0;
};

// Offsets count from Event::address.
class Footprint {
 public:
  void assign(const trace::LanePattern& pattern, trace::LaneMask active_lanes, uint8_t width);

  [[nodiscard]] std::span<const LaneRun> runs() const { return {runs_.data(), run_count_}; }
  // In order, with gaps between them.
  [[nodiscard]] std::span<const ByteRange> ranges() const { return {ranges_.data(), range_count_}; }
  // Calls visit(offset) with the start of each sector that the request moves if it is made at that address, in order.
  template <class Visit>
  void for_each_sector(uint64_t address, Visit&& visit) const {
    const auto alignment = static_cast<int64_t>(address % sector_bytes);
    int64_t next = INT64_MIN;
    for (const ByteRange& range : ranges()) {
      const int64_t first = range.begin - ((range.begin + alignment) & (sector_bytes - 1));
      for (next = std::max(next, first); next < range.end; next += sector_bytes) visit(next);
    }
  }
  [[nodiscard]] uint32_t sector_count(uint64_t address) const {
    uint8_t& count = sectors_by_alignment_[address % sector_bytes];
    return count != unknown ? count : count = count_sectors(address);
  }
  // For the whole event that this is the footprint of.
  [[nodiscard]] uint32_t bank_conflicts(const trace::EventBatch& batch, const trace::Event& event) const {
    // Moving by whole words only rotates the banks.
    const bool is_load = event.kind == trace::EventKind::load;
    uint8_t& count = conflicts_by_kind_and_alignment_[(is_load ? bank_bytes : 0) + event.address % bank_bytes];
    return count != unknown ? count : count = count_conflicts(batch, event);
  }

  // Of the lanes and their offsets.
  [[nodiscard]] uint64_t hash() const { return hash_ != 0 ? hash_ : work_out_hash(); }

  trace::LaneMask lanes = 0;
  uint8_t lane_count = 0;
  uint8_t width_bytes = 0;
  uint32_t distinct_bytes = 0;
  ByteRange bounds;

  [[nodiscard]] bool lanes_overlap() const { return distinct_bytes < uint32_t{lane_count} * width_bytes; }
  [[nodiscard]] bool is_one_address() const { return distinct_bytes == width_bytes; }

 private:
  static constexpr uint8_t unknown = UINT8_MAX;

  [[nodiscard]] uint8_t count_sectors(uint64_t address) const;
  static uint8_t count_conflicts(const trace::EventBatch& batch, const trace::Event& event);
  uint64_t work_out_hash() const;

  uint8_t run_count_ = 0, range_count_ = 0;
  mutable uint64_t hash_ = 0;
  mutable std::array<uint8_t, sector_bytes> sectors_by_alignment_{};
  mutable std::array<uint8_t, 8> conflicts_by_kind_and_alignment_{};
  std::array<LaneRun, trace::warp_lanes> runs_;
  std::array<ByteRange, trace::warp_lanes> ranges_;
};

// The footprints of one batch. References stay valid until the next start() or trim().
class FootprintCache {
 public:
  void start(const trace::EventBatch& batch);
  // Starts afresh if there are many, as when each request has its own pattern.
  void trim() {
    if (used_ > slots_.size() / 2) start(*batch_);
  }
  const Footprint& get(uint32_t pattern, trace::LaneMask lanes, uint8_t width_bytes) {
    Slot& slot = slots_[(pattern * 0x9e3779b1U + lanes * 0x85ebca6bU + width_bytes * 0x27d4eb2fU) >> (32 - slot_bits)];
    if (slot.batch_number != batch_number_ || slot.pattern != pattern || slot.footprint->lanes != lanes ||
        slot.footprint->width_bytes != width_bytes) {
      slot = {batch_number_, pattern, &make(pattern, lanes, width_bytes)};
    }
    return *slot.footprint;
  }

 private:
  static constexpr int slot_bits = 10;
  struct Slot {
    uint32_t batch_number = 0, pattern = 0;
    const Footprint* footprint = nullptr;
  };

  const Footprint& make(uint32_t pattern, trace::LaneMask lanes, uint8_t width_bytes);

  const trace::EventBatch* batch_ = nullptr;
  uint32_t batch_number_ = 0;
  std::array<Slot, 1 << slot_bits> slots_;
  std::deque<Footprint> pool_;
  size_t used_ = 0;
};

}  // namespace stridelab::model
