#include "cpu/execute/grid_runner.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "base/rounding.hpp"
#include "cpu/execute/ordered_output.hpp"

namespace stridelab::cpu {
namespace {

// Up to here one core is quick enough.
constexpr uint64_t max_threads_on_one_core = 8192;
constexpr uint64_t min_task_threads = 1024;
constexpr uint64_t max_task_threads = 16384;
constexpr uint64_t preferred_tasks = 64;
constexpr int max_refusals = 4;  // then the blocks evidently share cells, and the rest run on one core

bool needs_one_core(const LaunchState& state) {
  // Blocks that communicate run in order, so that the trace is in the order of what happened.
  return state.program.blocks_communicate ||
         state.launch.grid.count() * state.launch.block.count() <= max_threads_on_one_core;
}

// Where there are several tasks, the first block is a task of its own, which shows what the launch writes.
class GridRunner {
 public:
  GridRunner(const LaunchState& launch, Watchdog& watchdog, const device::BatchSink& sink)
      : launch_(launch),
        blocks_(launch.launch.grid.count()),
        task_blocks_(needs_one_core(launch) ? blocks_ : blocks_in_a_task(launch.launch)),
        tasks_(task_blocks_ == blocks_ ? 1 : 1 + base::divide_up(blocks_, task_blocks_)),
        watchdog_(watchdog),
        output_(sink) {}

  GridOutcome run(WorkerPool& workers) && {
    for (int refusals = 0; workers.size() > 1 && tasks_ > 1 && refusals < max_refusals && !has_ended(); ++refusals) {
      Claimant learner(owners_, true);
      run_alone(output_.due_task() + 1, &learner);
      for (bool is_granted = true; is_granted && !has_ended();) is_granted = run_at_once(workers);
    }
    if (!has_ended()) run_alone(tasks_, nullptr);
    return {std::move(output_.result()), output_.halt()};
  }

 private:
  [[nodiscard]] bool has_ended() const { return output_.halt() || output_.due_task() == tasks_; }

  [[nodiscard]] uint64_t first_block(uint64_t task) const {
    if (task == 0 || task == tasks_) return task == 0 ? 0 : blocks_;
    return std::max<uint64_t>(1, (task - 1) * task_blocks_);
  }

  void run_alone(uint64_t end_task, Claimant* claimant) {
    const uint64_t first_task = next_task_ = output_.due_task();
    work(first_task, end_task, claimant);
  }

  // False if a claim was refused, and all from the due task on has been undone.
  bool run_at_once(WorkerPool& workers) {
    owners_.free_all_cells();
    const uint64_t first_task = next_task_ = output_.due_task();
    const uint64_t end_task = std::min(tasks_, first_task + CellOwners::max_tasks);
    std::vector<std::optional<ClaimRefused>> refusals(std::min<uint64_t>(workers.size(), end_task - first_task));
    const auto try_work = [&](unsigned worker) {
      Claimant claimant(owners_, false);
      try {
        work(first_task, end_task, &claimant);
      } catch (const ClaimRefused& refusal) {
        refusals[worker] = refusal;
        output_.suspend();
        watchdog_.call_off(true);
        next_task_ = end_task;
        claimant.undo_log().undo();
      }
    };
    workers.run(refusals.size(), try_work);
    if (std::erase_if(refusals, [](const auto& refusal) { return !refusal; }); refusals.empty()) return true;
    for (const std::optional<ClaimRefused>& refusal : refusals) {
      if (refusal->unforeseen.size_bytes != 0) owners_.watch(refusal->unforeseen);
    }
    watchdog_.call_off(false);
    output_.undo_and_resume();
    return false;
  }

  void work(uint64_t first_task, uint64_t end_task, Claimant* claimant) {
    uint64_t task = 0;
    BlockRunner runner(launch_,
                       EventWriter::copying_to([&](trace::EventBatch&& batch) { output_.add(task, std::move(batch)); }),
                       watchdog_, claimant);
    while ((task = next_task_++) < end_task) {
      if (claimant) claimant->start_task(task - first_task);
      std::optional<Halt> halt;
      for (uint64_t block = first_block(task); block < first_block(task + 1) && !halt; ++block)
        halt = runner.run(block);
      if (halt) next_task_ = end_task;
      output_.finish(task, runner.collect(), halt, claimant ? std::exchange(claimant->undo_log(), {}) : UndoLog{});
    }
  }

  const LaunchState& launch_;
  uint64_t blocks_, task_blocks_, tasks_;
  Watchdog& watchdog_;
  OrderedOutput output_;
  CellOwners owners_;
  std::atomic<uint64_t> next_task_ = 0;
};

}  // namespace

void number_threads(LaunchState& launch) {
  for (uint32_t thread = 0; thread < launch.launch.block.count(); ++thread) {
    const trace::Dim3 id = launch.launch.block.coordinates(thread);
    launch.thread_ids[0][thread] = id.x;
    launch.thread_ids[1][thread] = id.y;
    launch.thread_ids[2][thread] = id.z;
  }
}

uint64_t blocks_in_a_task(const trace::Launch& launch) {
  const uint64_t threads = launch.grid.count() * launch.block.count();
  return std::clamp(threads / preferred_tasks, min_task_threads, max_task_threads) / launch.block.count();
}

GridOutcome run_grid(LaunchState& launch, WorkerPool& workers, Watchdog& watchdog, const device::BatchSink& sink) {
  number_threads(launch);
  return GridRunner(launch, watchdog, sink).run(workers);
}

}  // namespace stridelab::cpu
