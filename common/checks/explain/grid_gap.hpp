// Finds how a launch fell short of its output. gap_cause has the sentences.
#pragma once

#include <optional>
#include <vector>

#include "checks/explain/index_facts.hpp"

namespace stridelab::checks {

// How sure it is that the cells were meant to be written.
enum class GapEvidence : uint8_t { slight, fair, strong };

// An axis of the array that the last thread of the launch did not get to the end of.
struct Shortfall {
  enum class Reason : uint8_t {
    local_index,       // the index ignores its block
    wrong_block_step,  // its blocks are not blockDim apart
    swapped_grid,      // which fits the array the other way round
    rounded_down,
    few_blocks,
    told_less,     // the kernel was given just the size that it covered, so a larger grid may change nothing
    unknown_axis,  // nothing shows which axis of the grid belongs to it
  };

  Level level;
  std::optional<size_t> axis;  // of the array, fastest first; unset if the index takes it as one line
  uint64_t extent = 0;
  uint64_t threads_per_block = 1;
  int grid_axis = 0;  // which need not be the threads' axis, as in a tiled transpose
  Reason reason = Reason::few_blocks;
  uint64_t block_step_cells = 0;    // for wrong_block_step
  trace::Dim3 right_grid;           // for swapped_grid
  bool misses_all_the_rest = true;  // otherwise another part of the index may still land on some of those cells

  [[nodiscard]] uint64_t blocks_needed() const;
};

struct GridGap {
  std::vector<Shortfall> shortfalls;  // none: only the first row is written, by a launch with no y
  GapEvidence evidence = GapEvidence::slight;
};

// The instruction that writes the most cells of the array. Null if there is none, or another finishes what it leaves.
const Use* find_main_store(const LaunchProfile& profile, ArrayId array, const ArrayShape& shape);

// Nothing where a guard made the gap, as at a border or in a triangle: that is meant.
std::optional<GridGap> find_grid_gap(const IndexFacts& store, const LaunchProfile& profile);

}  // namespace stridelab::checks
