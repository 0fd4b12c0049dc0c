#include "runner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/quantities.hpp"

namespace stridelab::runner {
namespace {

// The first blocks of a launch pay for fresh memory, and say little about the pace of the rest.
constexpr double seconds_before_an_estimate = 0.5;

std::string rounded_time(double seconds) {
  constexpr double minute_seconds = 60, longest_in_seconds = 90;
  return seconds <= longest_in_seconds ? fmt::format("{:.0f} s", std::ceil(seconds))
                                       : fmt::format("{:.0f} min", seconds / minute_seconds);
}

}  // namespace

std::string describe(const Progress& progress) {
  if (progress.launches == 0) return "Running: " + base::counted(progress.calls, "CUDA call") + " so far";
  const std::string launch = fmt::format("{} ({})", base::grouped(progress.launches), progress.kernel);
  if (!progress.is_in_launch) return "Running, after launch " + launch;
  if (progress.launch_fraction == 0) return "Launch " + launch;
  return fmt::format("Launch {}: {:.0f}% of its blocks done{}", launch, std::floor(100 * progress.launch_fraction),
                     progress.seconds_left ? ", about " + rounded_time(*progress.seconds_left) + " left" : "");
}

void ProgressMeter::follow(const trace::Record& record, double now_seconds) {
  if (const auto* call = std::get_if<trace::Call>(&record)) {
    ++progress_.calls;
    if (call->kind != trace::CallKind::launch || !call->succeeded()) return;
    progress_ = {progress_.calls, progress_.launches + 1, progress_.digested_launches, call->function, true};
    blocks_ = call->launch.grid.count();
    is_trial_ = false;
    started_at_seconds_ = moved_at_seconds_ = now_seconds;
  } else if (const auto* batch = std::get_if<trace::EventBatch>(&record); batch != nullptr && !batch->events.empty()) {
    set_ended_blocks(batch->events.back().block, false, now_seconds);
  } else if (const auto* headway = std::get_if<trace::Headway>(&record)) {
    set_ended_blocks(headway->ended_blocks, true, now_seconds);
  } else if (std::holds_alternative<trace::LaunchEnd>(record)) {
    progress_.is_in_launch = false;
    progress_.launch_fraction = 0;
  }
}

void ProgressMeter::set_ended_blocks(uint64_t count, bool is_trial, double now_seconds) {
  const double fraction = std::min(1.0, static_cast<double>(count) / static_cast<double>(blocks_));
  // A trial that was undone is followed by another run, at another pace.
  const bool begins_again = fraction < progress_.launch_fraction || (is_trial_ && !is_trial);
  if (begins_again) started_at_seconds_ = now_seconds;
  if (begins_again || fraction > progress_.launch_fraction) moved_at_seconds_ = now_seconds;
  is_trial_ = is_trial;
  progress_.launch_fraction = fraction;
}

Progress ProgressMeter::read(double now_seconds) const {
  Progress progress = progress_;
  const double measured_seconds = moved_at_seconds_ - started_at_seconds_;
  if (progress.launch_fraction == 0 || measured_seconds < seconds_before_an_estimate) return progress;
  // None once it is overdue: the launch may be stuck.
  const double left_seconds = measured_seconds / progress.launch_fraction - (now_seconds - started_at_seconds_);
  if (left_seconds > 0) progress.seconds_left = left_seconds;
  return progress;
}

}  // namespace stridelab::runner
