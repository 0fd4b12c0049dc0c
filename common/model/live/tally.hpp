// Sums over the requests of one instruction to one array, which come out the same in any order.
#pragma once

#include "base/rounding.hpp"
#include "model/live/footprint.hpp"
#include "trace/records.hpp"

namespace stridelab::model {

struct IndexRange {
  uint32_t first = UINT32_MAX, last = 0;

  void include(uint32_t low, uint32_t high) {
    first = std::min(first, low);
    last = std::max(last, high);
  }
  [[nodiscard]] uint64_t count() const { return uint64_t{last} - first + 1; }
};
using IndexBox = std::array<IndexRange, 3>;  // x, y, z

struct Tally {
  uint64_t request_count = 0, access_count = 0;
  ByteRange bytes{INT64_MAX, INT64_MIN};
  IndexBox threads, blocks, global_threads;  // of those that took part

  uint64_t sectors = 0, fewest_sectors = 0, used_bytes = 0;  // for global memory
  uint64_t bank_conflicts = 0;                               // for shared memory

  void add(const Tally& more);
};

// Adds the requests of one launch to their tallies.
class Tallier {
 public:
  // What a tally has of its latest block.
  struct Place {
    uint32_t block = trace::none;
    uint32_t whole_warps = 0;  // a bit for each
  };

  void start(const trace::Launch& launch);

  // `offset_bytes` is that of the event's address in the array. Returns the request's sectors or bank conflicts.
  uint32_t add(Tally& tally, Place& place, const trace::EventBatch& batch, const trace::Event& event,
               const Footprint& footprint, int64_t offset_bytes) {
    ++tally.request_count;
    tally.access_count += footprint.lane_count;
    tally.bytes.begin = std::min(tally.bytes.begin, offset_bytes + footprint.bounds.begin);
    tally.bytes.end = std::max(tally.bytes.end, offset_bytes + footprint.bounds.end);
    if (place.block != event.block || (place.whole_warps >> event.warp & 1) == 0)
      include_threads(tally, place, event, footprint.lanes);
    uint32_t cost = 0;
    if (event.space == trace::Space::global) {
      cost = footprint.sector_count(event.address);
      tally.sectors += cost;
      tally.fewest_sectors += base::divide_up(footprint.distinct_bytes, sector_bytes);
      tally.used_bytes += footprint.distinct_bytes;
    } else if (event.space == trace::Space::shared && footprint.lanes == event.lanes) {
      cost = footprint.bank_conflicts(batch, event);
      tally.bank_conflicts += cost;
    }
    return cost;
  }

 private:
  struct LaneBox {
    trace::LaneMask lanes = 0;
    IndexBox box;
  };

  const IndexBox& thread_box(uint32_t warp, trace::LaneMask lanes);
  void include_threads(Tally& tally, Place& place, const trace::Event& event, trace::LaneMask lanes);

  trace::Dim3 grid_, block_;
  uint32_t current_block_ = trace::none;
  std::array<uint32_t, 3> block_index_{}, block_origin_{};
  std::array<std::array<LaneBox, 2>, 32> boxes_;  // by warp: for its last full and its last partial request
};

}  // namespace stridelab::model
