#include "cpu/execute/trial_runner.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <mutex>

#include "base/rounding.hpp"
#include "device/device_text.hpp"

namespace stridelab::cpu {
namespace {

// An endless loop is left to the ordinary run, which records it. That should not take twice the time.
constexpr double patience_as_part_of_limit = 0.1;
// At worst, each worker's sums take as much memory as the arrays that they belong to.
constexpr uint64_t max_deferred_bytes = uint64_t{2} << 30;
// With more, a long stretch of detail would wait for one worker, and the checks for all of it.
constexpr uint64_t max_tasks_at_once = 32;

// A trial finds nothing before its end. If a limit would come first, the ordinary run is of more use.
double longest_trial_seconds(const device::LaunchLimits& limits) {
  if (!limits.spares_progress) return limits.max_seconds;
  return limits.run_seconds > 0 ? limits.run_seconds : std::numeric_limits<double>::infinity();
}

class TrialRunner {
 public:
  TrialRunner(const LaunchState& launch, const device::LaunchLimits& limits, device::Trial& trial)
      : launch_(launch),
        trial_(trial),
        blocks_(launch.launch.grid.count()),
        task_blocks_(blocks_in_a_task(launch.launch)),
        tasks_(base::divide_up(blocks_, task_blocks_)),
        patience_seconds_(limits.max_seconds * patience_as_part_of_limit),
        max_seconds_(longest_trial_seconds(limits)),
        watchdog_({.max_seconds = patience_seconds_},
                  [this](uint64_t ended_blocks, double seconds) { return observe(ended_blocks, seconds); }) {}

  std::optional<device::LaunchResult> run(WorkerPool& workers, unsigned max_workers, Backup& backup) && {
    const unsigned count = launch_.program.order_matters ? 1 : std::min<uint64_t>(max_workers, tasks_);
    backup.start(count);
    trial_.start(count, tasks_);
    readers_.resize(count);
    std::vector<DeferredSums> sums(launch_.program.blocks_communicate && count > 1 ? count : 0);
    // The values of an atomic are true only while blocks run in order, so those that are to be recorded do.
    if (!sums.empty()) try_work(0, backup, nullptr, true);
    if (backup.largest_region_bytes() * count > max_deferred_bytes) sums.clear();
    workers.run(launch_.program.blocks_communicate && sums.empty() ? 1 : count,
                [&](unsigned worker) { try_work(worker, backup, sums.empty() ? nullptr : &sums[worker], false); });
    if (has_failed_ || !trial_.may_stand()) {
      backup.undo();
      return std::nullopt;
    }
    for (const DeferredSums& own : sums) own.add_to_memory();
    device::LaunchResult result;
    for (const auto& [task, text] : printed_) device::append_device_text(result.standard_output, text);
    return result;
  }

 private:
  struct TaskRange {
    uint64_t begin = 0, end = 0;
  };

  bool observe(uint64_t ended_blocks, double seconds) {
    trial_.report(ended_blocks);
    const bool can_foresee = seconds > patience_seconds_ && ended_blocks != 0;
    const double whole_seconds = can_foresee ? seconds * static_cast<double>(blocks_) / ended_blocks : seconds;
    return whole_seconds < max_seconds_;
  }

  void fail() {
    has_failed_ = true;
    watchdog_.call_off(true);
  }

  void try_work(unsigned worker, Backup& backup, DeferredSums* sums, bool only_recorded) {
    try {
      if (!has_failed_ && next_task_ < tasks_) work(worker, backup.part(worker), sums, only_recorded);
    } catch (const device::TrialFailed&) {
      fail();
    } catch (const std::bad_alloc&) {
      fail();
    }
  }

  // With `only_recorded` it stops after the first task that ends without its values.
  void work(unsigned worker, Backup::Part& backup, DeferredSums* sums, bool only_recorded) {
    if (readers_[worker] == nullptr) readers_[worker] = &trial_.make_reader(worker);
    device::TrialReader& reader = *readers_[worker];
    bool has_values = true;
    std::optional<BlockRunner> runner;
    runner.emplace(
        launch_, [&](const trace::EventSpan& span) { runner->keep_values(has_values = reader.read(span)); }, watchdog_,
        nullptr, &backup);
    runner->defer_sums_to(sums);
    for (TaskRange tasks; !has_failed_ && (has_values || !only_recorded); ++tasks.begin) {
      if (tasks.begin == tasks.end) tasks = take_tasks(only_recorded ? 1 : max_tasks_at_once);
      if (tasks.begin == tasks.end) return;
      runner->keep_values(has_values = reader.start_task(tasks.begin));
      run_task(*runner, tasks.begin);
      reader.end_task();
    }
  }

  // Neighbouring blocks use neighbouring bytes, so a worker's sets stay small and quick to join if it takes many tasks
  // in a row. It takes fewer as the end nears, so that all workers end together.
  TaskRange take_tasks(uint64_t most) {
    TaskRange tasks{next_task_};
    do {
      const uint64_t left = tasks_ - tasks.begin;
      tasks.end = tasks.begin + std::min(left, std::bit_floor(std::clamp(left / (2 * readers_.size()), 1UL, most)));
    } while (!next_task_.compare_exchange_weak(tasks.begin, tasks.end));
    return tasks;
  }

  void run_task(BlockRunner& runner, uint64_t task) {
    for (uint64_t block = task * task_blocks_; block < std::min(blocks_, (task + 1) * task_blocks_); ++block) {
      if (runner.run(block) || runner.has_faulted()) throw device::TrialFailed{};
    }
    device::LaunchResult result = runner.collect();
    if (result.fault != device::Fault::none) throw device::TrialFailed{};
    if (!result.standard_output.empty()) keep_text(task, std::move(result.standard_output));
  }

  // Only the start of a flood of text is shown, and an ordinary run drops the rest as it goes.
  void keep_text(uint64_t task, std::string text) {
    constexpr size_t max_printed_bytes = 16 << 20;
    const std::lock_guard lock(mutex_);
    printed_bytes_ += text.size();
    if (printed_bytes_ > max_printed_bytes) throw device::TrialFailed{};
    printed_[task] = std::move(text);
  }

  const LaunchState& launch_;
  device::Trial& trial_;
  uint64_t blocks_, task_blocks_, tasks_;
  double patience_seconds_, max_seconds_;
  Watchdog watchdog_;
  std::vector<device::TrialReader*> readers_;  // by worker, once it has taken part
  std::atomic<uint64_t> next_task_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::mutex mutex_;
  std::map<uint64_t, std::string> printed_;  // by task
  size_t printed_bytes_ = 0;
};

}  // namespace

std::optional<device::LaunchResult> run_trial(LaunchState& launch, WorkerPool& workers, unsigned max_workers,
                                              Backup& backup, const device::LaunchLimits& limits,
                                              device::Trial& trial) {
  number_threads(launch);
  return TrialRunner(launch, limits, trial).run(workers, max_workers, backup);
}

}  // namespace stridelab::cpu
