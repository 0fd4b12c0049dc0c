// Runs a launch on trial: on every core, with no claims, and with a backup of what it overwrites.
#pragma once

#include "cpu/execute/grid_runner.hpp"

namespace stridelab::cpu {

// Nothing if it was undone. Any fault, halt or doubt about its end undoes it, and is left to an ordinary run.
std::optional<device::LaunchResult> run_trial(LaunchState& launch, WorkerPool& workers, unsigned max_workers,
                                              Backup& backup, const device::LaunchLimits& limits, device::Trial& trial);

}  // namespace stridelab::cpu
