// Where each cell of an array goes in its picture, measured in cells.
#pragma once

#include "model/layout.hpp"

namespace stridelab::viewer {

enum class Dimension : uint8_t { slice, row, col };

// One direction of the picture. It has a place for each index of the array, for the padding that follows, and for a
// few indices outside the array that something touched.
struct GridAxis {
  std::string_view name;  // "row"
  int64_t stride_bytes = 0;
  int64_t extent = 1;
  int64_t open = 1;    // indices from 0 that have a place of their own: the extent, and some padding
  int64_t folded = 0;  // further padding, squeezed into `fold_cells`
  double fold_cells = 0;
  std::vector<int64_t> before, after;  // indices outside the array, ascending

  [[nodiscard]] bool has(int64_t index) const { return index >= 0 && index < extent; }  // in the array itself
  [[nodiscard]] int64_t places() const { return std::ssize(before) + open + std::ssize(after); }
  [[nodiscard]] int64_t index_of(int64_t place) const;
  [[nodiscard]] std::optional<int64_t> place_of(int64_t index) const;  // nothing in the fold
  [[nodiscard]] double start_of(int64_t place) const;
  [[nodiscard]] double origin() const { return start_of(std::ssize(before)); }  // of index 0
  [[nodiscard]] double length() const;

  // Start and size of an index, in the fold too.
  [[nodiscard]] std::optional<std::pair<double, double>> span_of(int64_t index) const;
  [[nodiscard]] std::optional<int64_t> index_at(double position) const;
  // A range of places, first and beyond last, that holds all those between two positions.
  [[nodiscard]] std::pair<int64_t, int64_t> places_between(double from, double to) const;
};

struct GridSpot {
  int64_t page = 0, down = 0, across = 0;  // indices
};

struct GridOptions {
  Dimension sliced_along = Dimension::slice;
  bool true_scale = false;
};

// A 3D array is pages of 2D grids. A long 1D array is wrapped into lines.
class ArrayGrid {
 public:
  // `strays` are offsets outside the cells that should be visible, the most wanted first.
  ArrayGrid(const model::ArrayShape& shape, GridOptions options, std::span<const int64_t> strays);

  [[nodiscard]] int64_t offset_of(GridSpot spot) const {
    return spot.page * pages.stride_bytes + spot.down * down.stride_bytes + spot.across * across.stride_bytes;
  }
  // Nothing for a byte that the picture has no place for.
  [[nodiscard]] std::optional<GridSpot> spot_of(int64_t offset_bytes) const;
  [[nodiscard]] uint64_t padding_bytes() const { return padding_bytes_; }  // after each row, or each column

  GridAxis pages, down, across;

 private:
  [[nodiscard]] GridSpot indices_of(int64_t offset_bytes) const;
  GridAxis& axis_of(Dimension dimension);
  void add_padding(bool true_scale, std::span<const int64_t> strays);
  void add_outside(std::span<const int64_t> strays);

  model::ArrayShape shape_;
  std::array<Dimension, 3> order_;  // of pages, down and across
  uint64_t padding_bytes_ = 0;
};

}  // namespace stridelab::viewer
