// The limits of execution, which both back ends enforce in the same words.
#pragma once

#include <chrono>

#include "device/device.hpp"

namespace stridelab::device {

// For one launch.
struct LaunchLimits {
  double max_seconds = 20;
  uint64_t max_threads = uint64_t{1} << 31;
  bool spares_progress = true;  // max_seconds count from the latest sign of progress, where the device can see any
  double run_seconds = 0;       // after which `stridelab` ends the whole run; 0: never

  // At most about a year, so that no clock overflows.
  [[nodiscard]] std::chrono::nanoseconds time() const;
  // Throws Stopped.
  void refuse_absurd_grid(const trace::Kernel& kernel, const trace::Launch& launch) const;
  // The three ways to run out of time: with nothing known of its progress, with none, and in spite of it.
  [[nodiscard]] trace::Stop out_of_time(const trace::Kernel& kernel, trace::SourceLocation location) const;
  [[nodiscard]] trace::Stop stalled(const trace::Kernel& kernel, trace::SourceLocation location) const;
  [[nodiscard]] trace::Stop too_slow(const trace::Kernel& kernel, trace::SourceLocation location, uint64_t ended_blocks,
                                     uint64_t blocks) const;
};

}  // namespace stridelab::device
