#include "model/live/footprint.hpp"

#include <algorithm>
#include <utility>

#include "base/hashing.hpp"

namespace stridelab::model {
namespace {

// Wild lanes can be any distance apart. Clamped, they are still wild, and sums of offsets cannot overflow.
constexpr int64_t furthest_lane_bytes = int64_t{1} << 60;

bool extend(LaneRun& run, int lane, int64_t offset_bytes) {
  if (lane != run.first_lane + run.lane_count) return false;
  const int64_t distance = offset_bytes - run.offset_bytes;
  if (run.lane_count == 1 && std::in_range<int32_t>(distance)) run.stride_bytes = static_cast<int32_t>(distance);
  if (distance != int64_t{run.stride_bytes} * run.lane_count) return false;
  ++run.lane_count;
  return true;
}

}  // namespace

void Footprint::assign(const trace::LanePattern& pattern, trace::LaneMask active_lanes, uint8_t width) {
  lanes = active_lanes;
  width_bytes = width;
  hash_ = lane_count = run_count_ = range_count_ = 0;
  sectors_by_alignment_.fill(unknown);
  conflicts_by_kind_and_alignment_.fill(unknown);

  trace::LanePattern storage;
  trace::for_each_lane(lanes, [&](int lane) {
    const int64_t offset = std::clamp(pattern[lane], -furthest_lane_bytes, furthest_lane_bytes);
    storage[lane_count++] = offset;
    if (run_count_ == 0 || !extend(runs_[run_count_ - 1], lane, offset)) {
      runs_[run_count_++] = {offset, 0, static_cast<uint8_t>(lane)};
    }
  });

  const std::span offsets(storage.data(), lane_count);
  if (!std::ranges::is_sorted(offsets)) std::ranges::sort(offsets);
  for (const int64_t offset : offsets) {
    if (range_count_ == 0 || offset > ranges_[range_count_ - 1].end) ranges_[range_count_++].begin = offset;
    ranges_[range_count_ - 1].end = offset + width;
  }
  bounds = {offsets.front(), offsets.back() + width};
  distinct_bytes = 0;
  for (const ByteRange& range : ranges()) distinct_bytes += range.end - range.begin;
}

uint8_t Footprint::count_sectors(uint64_t address) const {
  const auto alignment = static_cast<int64_t>(address % sector_bytes);
  constexpr int sector_bits = std::countr_zero(sector_bytes);
  int64_t count = 0, latest = INT64_MIN;
  for (const ByteRange& range : ranges()) {
    const int64_t first = (range.begin + alignment) >> sector_bits, last = (range.end - 1 + alignment) >> sector_bits;
    count += last - first + (first != latest ? 1 : 0);
    latest = last;
  }
  return static_cast<uint8_t>(count);
}

uint8_t Footprint::count_conflicts(const trace::EventBatch& batch, const trace::Event& event) {
  return static_cast<uint8_t>(banks_of(batch, event).conflicts);
}

uint64_t Footprint::work_out_hash() const {
  hash_ = lanes;
  for (const LaneRun& run : runs()) {
    hash_ = base::hash_pair(hash_ ^ static_cast<uint64_t>(run.offset_bytes),
                            uint64_t{run.lane_count} << 32 | static_cast<uint32_t>(run.stride_bytes));
  }
  return hash_;
}

void FootprintCache::start(const trace::EventBatch& batch) {
  batch_ = &batch;
  ++batch_number_;
  used_ = 0;
}

const Footprint& FootprintCache::make(uint32_t pattern, trace::LaneMask lanes, uint8_t width_bytes) {
  if (used_ == pool_.size()) pool_.emplace_back();
  Footprint& footprint = pool_[used_++];
  footprint.assign(batch_->patterns[pattern], lanes, width_bytes);
  return footprint;
}

}  // namespace stridelab::model
