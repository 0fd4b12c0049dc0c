// The values that a run's arrays should have held, beside those that they did.
#pragma once

#include "model/results.hpp"

namespace stridelab::model {

enum class CellState : uint8_t {
  right,
  wrong,
  unwritten,     // also wrong: a value is expected, and nothing gave it one
  not_expected,  // the reference gives it no value
  not_kept,      // its value, or the expected one, is not in the recording
};

constexpr bool is_wrong(CellState state) { return state == CellState::wrong || state == CellState::unwritten; }

// Two floats match if they differ by at most `absolute` plus `relative` times the expected one.
struct Tolerance {
  double relative = 0, absolute = 0;
};

// Where a cell of one of the run's own allocations starts.
struct CellPlace {
  trace::AllocationId array = trace::none;
  int64_t offset_bytes = 0;

  auto operator<=>(const CellPlace&) const = default;
};

// The cells that one value was computed from, beside those that a right program computes it from.
struct CellSources {
  uint64_t cell = 0;
  std::vector<CellPlace> own, expected;  // in order of array and offset
};

// Cells are numbered in reading order: slice by slice, and row by row.
struct ComparedArray {
  ArrayShape shape;  // as it was compared
  // The same cells, by the same indices, in the reference run; for a file of values, only its element is set.
  ArrayShape reference_shape;
  trace::CallIndex calls_before = 0, reference_calls_before = 0;  // the values are those after this many calls
  trace::Bytes got, expected;
  std::vector<CellState> states;
  Tolerance tolerance;
  std::string source;   // "good.cu", "sums.npy" or "the CPU's result"
  std::string pattern;  // a sentence, if the wrong cells follow one exactly
  // The finding's cell comes first. More follow where the right program's run may not be kept, as for an exercise.
  std::vector<CellSources> sources;
  std::string right_program;  // that `sources` come from: "good.cu", "the solution"

  [[nodiscard]] uint64_t wrong_count() const;
  [[nodiscard]] uint64_t compared_count() const;
  // The cell that holds this byte of the array.
  [[nodiscard]] std::optional<uint64_t> cell_at(int64_t offset_bytes) const;
  [[nodiscard]] std::span<const std::byte> got_at(uint64_t cell) const;
  [[nodiscard]] std::span<const std::byte> expected_at(uint64_t cell) const;
};

// Where the cell of that number starts.
int64_t offset_of_cell(const ArrayShape& shape, uint64_t cell);

// Two shapes with the same extents, so that the same indices mean the same cell.
struct ShapePair {
  ArrayShape own, reference;
};

struct Expectation {
  std::vector<ComparedArray> arrays;
  std::vector<ShapePair> twins;        // every array that answers to one of `reference`, inputs included
  std::vector<std::string> omissions;  // those of the run that come from comparing
  bool left_run_incomplete = false;
  std::shared_ptr<Run> reference;  // null unless the values are another run's

  // The last comparison of that array, or null.
  [[nodiscard]] const ComparedArray* find(const ArrayRef& array) const;
  // The run's own cell that answers to the one at this byte of an array of `reference`.
  [[nodiscard]] std::optional<std::pair<ArrayRef, int64_t>> own_cell(const ArrayRef& reference_array,
                                                                     int64_t offset_bytes) const;
};

}  // namespace stridelab::model
