#include "digest/array_tracker.hpp"

#include <algorithm>

#include "device/trial.hpp"

namespace stridelab::digest {

void ArrayTracker::Scattered::add(model::ByteSet& bytes, const model::Footprint& footprint, uint64_t offset_bytes) {
  constexpr size_t most_ranges = 16384;  // 256 KiB, which stay in a core's own cache
  const auto offset = static_cast<int64_t>(offset_bytes);
  if (bytes.all(offset + footprint.bounds.begin, offset + footprint.bounds.end)) return;
  for (const model::ByteRange& range : footprint.ranges()) ranges.push_back({offset + range.begin, offset + range.end});
  if (ranges.size() >= most_ranges) move_to(bytes);
}

void ArrayTracker::Scattered::move_to(model::ByteSet& bytes) {
  constexpr size_t lead = 24;  // about as many misses as a core can wait for at once
  for (size_t index = 0; index < ranges.size(); ++index) {
    if (index + lead < ranges.size()) bytes.prefetch(ranges[index + lead].begin);
    bytes.add(ranges[index].begin, ranges[index].end);
  }
  ranges.clear();
}

void ArrayTracker::end_block() {
  for (const Touch& touch : of_block_) {
    if (touch.is_store && bytes_.written.any(touch.begin, touch.end)) throw device::TrialFailed{};
  }
  if (!std::ranges::all_of(of_block_, &Touch::is_store)) settle_loads();
  for (const Touch& touch : of_block_) {
    if (touch.is_store) bytes_.written.add(touch.begin, touch.end);
  }
  of_block_.clear();
}

// A block may read what it writes itself, before or after. All else that it reads, no other block may write.
void ArrayTracker::settle_loads() {
  for (const auto& [begin, end, is_store] : of_block_) {
    (is_store ? written_by_block_ : written_by_block_.all(begin, end) ? bytes_.read_back : bytes_.read).add(begin, end);
  }
  for (const auto& [begin, end, is_store] : of_block_) {
    if (is_store || written_by_block_.all(begin, end)) continue;
    written_by_block_.for_each_stretch(begin, end, false,
                                       [&](uint64_t from, uint64_t to) { read_from_others_.add(from, to); });
  }
  for (const auto& [begin, end, is_store] : of_block_) {
    if (is_store) written_by_block_.remove(begin, end);
  }
}

void ArrayTracker::settle_scattered() {
  scattered_loads_.move_to(read_from_others_);
  scattered_atomics_.move_to(bytes_.atomic);
}

void ArrayTracker::add(ArrayTracker&& other) {
  other.settle_scattered();
  if (bytes_.written.any(other.bytes_.written)) throw device::TrialFailed{};
  bytes_.read.add(std::move(other.bytes_.read));
  bytes_.read_back.add(std::move(other.bytes_.read_back));
  bytes_.written.add(std::move(other.bytes_.written));
  bytes_.atomic.add(std::move(other.bytes_.atomic));
  read_from_others_.add(std::move(other.read_from_others_));
}

UsedBytes ArrayTracker::conclude() && {
  settle_scattered();
  if (bytes_.written.any(read_from_others_)) throw device::TrialFailed{};
  bytes_.read.add(std::move(read_from_others_));
  if (bytes_.read.any(bytes_.atomic) || bytes_.written.any(bytes_.atomic)) throw device::TrialFailed{};
  return std::move(bytes_);
}

}  // namespace stridelab::digest
