// The limits of execution, which both back ends enforce in the same words.
#pragma once

#include <chrono>

#include "device/device.hpp"

namespace stridelab::device {

// For one launch.
struct LaunchLimits {
  double max_seconds = 20;
  uint64_t max_threads = uint64_t{1} << 31;

  // At most about a year, so that no clock overflows.
  [[nodiscard]] std::chrono::nanoseconds time() const;
  // Throws Stopped.
  void refuse_absurd_grid(const trace::Kernel& kernel, const trace::Launch& launch) const;
  [[nodiscard]] trace::Stop out_of_time(const trace::Kernel& kernel, trace::SourceLocation location) const;
};

}  // namespace stridelab::device
