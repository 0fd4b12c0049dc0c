#include "digest/array_tracker.hpp"

#include <algorithm>

#include "device/trial.hpp"

namespace stridelab::digest {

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

void ArrayTracker::add(ArrayTracker&& other) {
  if (bytes_.written.any(other.bytes_.written)) throw device::TrialFailed{};
  bytes_.read.add(std::move(other.bytes_.read));
  bytes_.read_back.add(std::move(other.bytes_.read_back));
  bytes_.written.add(std::move(other.bytes_.written));
  bytes_.atomic.add(std::move(other.bytes_.atomic));
  read_from_others_.add(std::move(other.read_from_others_));
}

UsedBytes ArrayTracker::conclude() && {
  if (bytes_.written.any(read_from_others_)) throw device::TrialFailed{};
  bytes_.read.add(std::move(read_from_others_));
  if (bytes_.read.any(bytes_.atomic) || bytes_.written.any(bytes_.atomic)) throw device::TrialFailed{};
  return std::move(bytes_);
}

}  // namespace stridelab::digest
