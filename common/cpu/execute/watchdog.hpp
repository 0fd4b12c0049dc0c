// Follows a launch's progress, and tells its workers when to give up.
#pragma once

#include <atomic>
#include <mutex>

#include "base/awake_clock.hpp"
#include "cpu/execute/state.hpp"
#include "device/limits.hpp"

namespace stridelab::cpu {

class Watchdog {
 public:
  // May be asked from any worker, ten times a second. Returns whether the launch is to go on.
  using Observer = std::function<bool(uint64_t ended_blocks, double seconds)>;

  explicit Watchdog(const device::LaunchLimits& limits, Observer observer = {})
      : limits_(limits), observer_(std::move(observer)) {}

  // For work that is going to be done again.
  void call_off(bool is_called_off) { is_called_off_ = is_called_off; }

  // With what the worker has done since it last asked.
  bool must_stop(uint64_t ended_blocks, bool has_moved_on);

  // Once the workers have stopped.
  [[nodiscard]] uint64_t ended_blocks() const { return ended_blocks_; }
  [[nodiscard]] bool saw_progress() const {
    return progress_at_seconds_ > limits_.max_seconds / 2 && !limits_.spares_progress;
  }

 private:
  device::LaunchLimits limits_;
  Observer observer_;
  std::mutex mutex_;
  base::AwakeClock clock_;
  double progress_at_seconds_ = 0, observed_at_seconds_ = 0;
  std::atomic<uint64_t> ended_blocks_ = 0;
  std::atomic<bool> has_progressed_ = false, is_out_of_time_ = false, is_called_off_ = false;
};

// Tells a long block that works its way through memory from one that goes round and round. An array has an end, so no
// endless loop can reach further for ever.
class Reach {
 public:
  void start_block() { spans_.clear(); }
  // Looks at the latest address of each site.
  bool has_moved_on(std::span<const SiteCache> sites);

 private:
  std::vector<std::pair<uint64_t, uint64_t>> spans_;  // the lowest and highest address, by site
  uint32_t steps_ = 0;
};

}  // namespace stridelab::cpu
