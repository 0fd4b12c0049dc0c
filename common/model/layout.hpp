// Between byte offsets and the cells of an array.
#pragma once

#include "model/results.hpp"

namespace stridelab::model {

enum class Region : uint8_t { cell, padding, before, after };

// Where a byte lies. Outside the cells, the indices are those that it would have if the array went on: the slowest
// axis may be negative or too large, and in padding so may a faster one.
struct Position {
  Region region = Region::cell;
  int64_t slice = 0, row = 0, col = 0;
  uint32_t byte = 0;  // within the element

  bool operator==(const Position&) const = default;
};

Position position_of(const ArrayShape& shape, int64_t offset_bytes);
int64_t offset_of(const ArrayShape& shape, int64_t slice, int64_t row, int64_t col);
int64_t last_cell_offset(const ArrayShape& shape);

uint64_t cell_count(const ArrayShape& shape);
bool is_column_major(const ArrayShape& shape);
bool has_padding(const ArrayShape& shape);
// As many as the rank.
std::vector<Axis> axes_fastest_first(const ArrayShape& shape);
// As indexed: {cols}, {rows, cols} or {slices, rows, cols}.
std::vector<uint64_t> extents_of(const ArrayShape& shape);
// A shape has at most three axes, so any more are merged into the outermost.
std::vector<uint64_t> folded_to_three_axes(std::vector<uint64_t> extents);

// `extents` is as indexed: {cols}, {rows, cols} or {slices, rows, cols}. `pitch_bytes` is the stride of the second
// fastest axis; 0 means no padding. Throws std::invalid_argument for an extent of 0, so that every extent, stride and
// count of cells is safe to divide by.
void set_axes(ArrayShape& shape, std::span<const uint64_t> extents, bool column_major, uint64_t pitch_bytes = 0);
// Makes it one line of as many elements as fit. An array smaller than its element still has one cell.
void set_flat(ArrayShape& shape);

}  // namespace stridelab::model
