#include "cpu/execute/watchdog.hpp"

#include <algorithm>

namespace stridelab::cpu {
namespace {

constexpr double seconds_between_observations = 0.1;
// Random addresses set a record now and then too, but ever more rarely. Asking for several keeps those from counting.
constexpr uint32_t steps_that_count = 8;

}  // namespace

bool Watchdog::must_stop(uint64_t ended_blocks, bool has_moved_on) {
  if (ended_blocks != 0) ended_blocks_ += ended_blocks;
  if (ended_blocks != 0 || has_moved_on) has_progressed_ = true;
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && !is_out_of_time_) {
    const double seconds = clock_.seconds();
    if (has_progressed_.exchange(false)) progress_at_seconds_ = seconds;
    if (seconds - (limits_.spares_progress ? progress_at_seconds_ : 0) > limits_.max_seconds) is_out_of_time_ = true;
    if (observer_ && seconds - observed_at_seconds_ > seconds_between_observations) {
      observed_at_seconds_ = seconds;
      if (!observer_(ended_blocks_, seconds)) is_out_of_time_ = true;
    }
  }
  return is_out_of_time_ || is_called_off_;
}

bool Reach::has_moved_on(std::span<const SiteCache> sites) {
  spans_.resize(sites.size(), {UINT64_MAX, 0});
  bool is_further = false;
  for (size_t site = 0; site < sites.size(); ++site) {
    const uint64_t address = sites[site].latest_address;
    auto& [lowest, highest] = spans_[site];
    is_further = is_further || (lowest <= highest && (address < lowest || address > highest));
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
  }
  return is_further && ++steps_ % steps_that_count == 0;
}

}  // namespace stridelab::cpu
