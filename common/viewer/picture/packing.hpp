// Arranges several arrays in one area with cells as large as will fit.
#pragma once

#include <functional>
#include <vector>

#include "viewer/widgets/rect.hpp"

namespace stridelab::viewer {

// The room that item `index` needs at a cell size, when it may be no wider than `max_width`.
using SizeAt = std::function<ImVec2(size_t index, float cell_size, float max_width)>;

struct Packing {
  float cell_size = 0;
  std::vector<Rect> places;  // of each item at that size, in rows, centred in the area
  std::vector<Rect> rooms;   // a share of the whole area around each place, for when it is zoomed
};

Packing pack(const Rect& area, size_t count, const SizeAt& size_at, float max_cell_size, float gap);

}  // namespace stridelab::viewer
