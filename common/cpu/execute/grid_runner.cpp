#include "cpu/execute/grid_runner.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "base/rounding.hpp"
#include "cpu/execute/ordered_output.hpp"

namespace stridelab::cpu {
namespace {

// Up to here one core is quick enough, and even a race between blocks gives the same picture every time.
constexpr uint64_t max_threads_on_one_core = 8192;
constexpr uint64_t min_task_threads = 1024;
constexpr uint64_t max_task_threads = 16384;
constexpr uint64_t preferred_tasks = 64;

void number_threads(LaunchState& launch) {
  for (uint32_t thread = 0; thread < launch.launch.block.count(); ++thread) {
    const trace::Dim3 id = launch.launch.block.coordinates(thread);
    launch.thread_ids[0][thread] = id.x;
    launch.thread_ids[1][thread] = id.y;
    launch.thread_ids[2][thread] = id.z;
  }
}

}  // namespace

GridOutcome run_grid(LaunchState& launch, unsigned max_workers, Clock::time_point deadline,
                     const device::BatchSink& sink) {
  number_threads(launch);
  const uint64_t blocks = launch.launch.grid.count();
  const uint64_t threads = blocks * launch.launch.block.count();
  // Blocks that communicate run in order, so that the trace is in the order of what happened.
  const bool on_one_core = launch.program.blocks_communicate || threads <= max_threads_on_one_core;
  const uint64_t task_threads = std::clamp(threads / preferred_tasks, min_task_threads, max_task_threads);
  const uint64_t task_blocks = on_one_core ? blocks : task_threads / launch.launch.block.count();
  const uint64_t tasks = base::divide_up(blocks, task_blocks);

  OrderedOutput output(sink);
  std::atomic<uint64_t> next_task = 0;
  const auto work = [&] {
    uint64_t task = 0;
    BlockRunner runner(launch, [&](trace::EventBatch&& batch) { output.add(task, std::move(batch)); }, deadline);
    while ((task = next_task++) < tasks) {
      std::optional<Halt> halt;
      const uint64_t end = std::min(blocks, (task + 1) * task_blocks);
      for (uint64_t block = task * task_blocks; block < end && !halt; ++block) halt = runner.run(block);
      if (halt) next_task = tasks;
      output.finish(task, runner.collect(), halt);
    }
  };
  {
    std::vector<std::jthread> other_workers;
    while (other_workers.size() + 1 < std::min<uint64_t>(max_workers, tasks)) other_workers.emplace_back(work);
    work();
  }
  return {std::move(output.result()), output.halt()};
}

}  // namespace stridelab::cpu
