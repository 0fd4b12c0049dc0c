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

// Comparing each with each needs no branch, so for scattered lanes it is several times quicker than std::sort.
void sort_offsets(std::span<int64_t> offsets) {
  constexpr int lane_bits = std::countr_zero(unsigned{trace::warp_lanes});
  const auto [lowest, highest] = std::ranges::minmax(offsets);
  uint64_t differing_bits = 0;
  for (const int64_t offset : offsets) differing_bits |= offset - lowest;
  const int shift = std::countr_zero(differing_bits);
  if ((highest - lowest) >> shift >= INT32_MAX >> lane_bits) {
    std::ranges::sort(offsets);
    return;
  }
  std::array<int32_t, trace::warp_lanes> keys, ranks{};
  keys.fill(INT32_MAX);
  for (size_t i = 0; i < offsets.size(); ++i)
    keys[i] = static_cast<int32_t>((offsets[i] - lowest) >> shift << lane_bits | i);
  for (const int32_t other : keys) {
    for (size_t i = 0; i < keys.size(); ++i) ranks[i] += keys[i] > other ? 1 : 0;
  }
  for (size_t i = 0; i < offsets.size(); ++i) offsets[ranks[i]] = lowest + (int64_t{keys[i]} >> lane_bits << shift);
}

}  // namespace

void Footprint::assign(const trace::LanePattern& pattern, trace::LaneMask active_lanes, uint8_t width) {
  lanes = active_lanes;
  width_bytes = width;
  hash_ = 0;
  sectors_by_alignment_.fill(unknown);
  conflicts_by_kind_and_alignment_.fill(unknown);

  trace::LanePattern storage{};
  size_t lanes_seen = 0, runs_seen = 0;
  trace::for_each_lane(lanes, [&](int lane) {
    const int64_t offset = std::clamp(pattern[lane], -furthest_lane_bytes, furthest_lane_bytes);
    storage[lanes_seen++] = offset;
    if (runs_seen == 0 || !extend(runs_[runs_seen - 1], lane, offset)) {
      runs_[runs_seen++] = {offset, 0, static_cast<uint8_t>(lane)};
    }
  });
  lane_count = static_cast<uint8_t>(lanes_seen);
  run_count_ = static_cast<uint8_t>(runs_seen);

  const std::span offsets(storage.data(), lanes_seen);
  if (!std::ranges::is_sorted(offsets)) sort_offsets(offsets);
  size_t last = 0;
  ByteRange open{offsets.front(), offsets.front()};
  for (const int64_t offset : offsets) {
    const bool has_gap = offset > open.end;
    last += has_gap ? 1 : 0;
    ranges_[last] = open = {has_gap ? offset : open.begin, offset + width};
  }
  range_count_ = static_cast<uint8_t>(last + 1);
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
