#include "device/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantities.hpp"

namespace stridelab::device {

std::chrono::nanoseconds LaunchLimits::time() const {
  constexpr double year_seconds = 3e7;
  return std::chrono::nanoseconds(static_cast<int64_t>(std::min(max_seconds, year_seconds) * 1e9));
}

void LaunchLimits::refuse_absurd_grid(const trace::Kernel& kernel, const trace::Launch& launch) const {
  const uint64_t max_blocks = std::min<uint64_t>(max_threads / launch.block.count(), UINT32_MAX);
  if (launch.grid.count() <= max_blocks) return;
  throw Stopped({trace::Stop::Cause::limit,
                 fmt::format("{} was launched with {} blocks of {} threads, past the limit of {} threads", kernel.name,
                             launch.grid.count(), launch.block.count(), max_blocks * launch.block.count()),
                 kernel.location, "--max-threads raises it"});
}

trace::Stop LaunchLimits::out_of_time(const trace::Kernel& kernel, trace::SourceLocation location) const {
  return {trace::Stop::Cause::limit, fmt::format("{} was still running after {} s", kernel.name, max_seconds),
          std::move(location), "it has an endless loop, or needs a higher --max-kernel-seconds"};
}

trace::Stop LaunchLimits::stalled(const trace::Kernel& kernel, trace::SourceLocation location) const {
  trace::Stop stop = out_of_time(kernel, std::move(location));
  stop.message += spares_progress ? " in which it made no progress" : " and had stopped making progress";
  stop.message += " (no block ended, and its accesses were not moving on to new memory)";
  return stop;
}

trace::Stop LaunchLimits::too_slow(const trace::Kernel& kernel, trace::SourceLocation location, uint64_t ended_blocks,
                                   uint64_t blocks) const {
  trace::Stop stop = out_of_time(kernel, std::move(location));
  const std::string sign = ended_blocks == 0
                               ? "its accesses were moving on to new memory"
                               : base::grouped(ended_blocks) + " of " + base::counted(blocks, "block") + " had ended";
  stop.message += ", though it was making progress (" + sign + ")";
  stop.remedy = "raise --max-kernel-seconds";
  return stop;
}

}  // namespace stridelab::device
