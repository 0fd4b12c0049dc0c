// Spreads a launch's blocks over the cores.
#pragma once

#include "cpu/execute/block_runner.hpp"
#include "cpu/execute/worker_pool.hpp"

namespace stridelab::cpu {

struct GridOutcome {
  device::LaunchResult result;
  std::optional<Halt> halt;
};

// Fills in LaunchState::thread_ids.
void number_threads(LaunchState& launch);

// A task is a run of blocks that one worker takes at a time. Its size does not depend on the number of workers.
uint64_t blocks_in_a_task(const trace::Launch& launch);

GridOutcome run_grid(LaunchState& launch, WorkerPool& workers, Watchdog& watchdog, const device::BatchSink& sink);

}  // namespace stridelab::cpu
