// Runs a cooperative launch, whose blocks all exist at once and may wait for each other.
#pragma once

#include "cpu/execute/grid_runner.hpp"

namespace stridelab::cpu {

// `barrier` is the word in which the blocks count their arrivals at grid.sync().
GridOutcome run_resident_grid(LaunchState& launch, std::span<const std::byte> barrier, Watchdog& watchdog,
                              const device::BatchSink& sink);

}  // namespace stridelab::cpu
