#include "model/layout.hpp"

#include <algorithm>
#include <stdexcept>

namespace stridelab::model {

Position position_of(const ArrayShape& shape, int64_t offset_bytes) {
  Position position;
  using Indexed = std::pair<const Axis*, int64_t*>;
  std::array<Indexed, 3> axes{
      {{&shape.slices, &position.slice}, {&shape.rows, &position.row}, {&shape.cols, &position.col}}};
  const std::span slowest_first = std::span(axes).last(shape.rank);
  if (is_column_major(shape)) std::ranges::reverse(slowest_first);

  int64_t rest = offset_bytes;
  bool in_cell = true;
  for (const auto& [axis, index] : slowest_first) {
    const auto stride = std::max<int64_t>(static_cast<int64_t>(axis->stride_bytes), 1);
    const int64_t remainder = rest % stride;
    *index = rest / stride - (remainder < 0 ? 1 : 0);
    rest = remainder < 0 ? remainder + stride : remainder;
    in_cell = in_cell && static_cast<uint64_t>(*index) < axis->extent;
  }
  position.byte = static_cast<uint32_t>(rest);

  if (offset_bytes < 0) {
    position.region = Region::before;
  } else if (static_cast<uint64_t>(offset_bytes) >= shape.size_bytes) {
    position.region = Region::after;
  } else if (!in_cell || position.byte >= shape.element.element_bytes) {
    position.region = Region::padding;
  }
  return position;
}

int64_t offset_of(const ArrayShape& shape, int64_t slice, int64_t row, int64_t col) {
  return static_cast<int64_t>(slice * shape.slices.stride_bytes + row * shape.rows.stride_bytes +
                              col * shape.cols.stride_bytes);
}

int64_t last_cell_offset(const ArrayShape& shape) {
  const auto last = [](const Axis& axis) { return static_cast<int64_t>(axis.extent) - 1; };
  return offset_of(shape, last(shape.slices), last(shape.rows), last(shape.cols));
}

uint64_t cell_count(const ArrayShape& shape) { return shape.slices.extent * shape.rows.extent * shape.cols.extent; }

bool has_padding(const ArrayShape& shape) { return cell_count(shape) * shape.element.element_bytes < shape.size_bytes; }

bool is_column_major(const ArrayShape& shape) {
  if (shape.rank < 2) return false;
  const Axis& first = shape.rank == 2 ? shape.rows : shape.slices;
  // Equal strides mean that the faster axis has a single cell.
  return first.stride_bytes < shape.cols.stride_bytes ||
         (first.stride_bytes == shape.cols.stride_bytes && shape.cols.extent > 1);
}

std::vector<Axis> axes_fastest_first(const ArrayShape& shape) {
  std::vector axes{shape.cols, shape.rows, shape.slices};
  axes.resize(shape.rank);
  if (is_column_major(shape)) std::ranges::reverse(axes);
  return axes;
}

std::vector<uint64_t> extents_of(const ArrayShape& shape) {
  const std::array extents{shape.slices.extent, shape.rows.extent, shape.cols.extent};
  return {extents.end() - shape.rank, extents.end()};
}

std::vector<uint64_t> folded_to_three_axes(std::vector<uint64_t> extents) {
  for (; extents.size() > 3; extents.erase(extents.begin())) extents[1] *= extents[0];
  return extents;
}

void set_axes(ArrayShape& shape, std::span<const uint64_t> extents, bool column_major, uint64_t pitch_bytes) {
  if (std::ranges::count(extents, 0) != 0) throw std::invalid_argument("a shape has an axis with no cells");
  shape.rank = static_cast<uint8_t>(extents.size());
  shape.slices = shape.rows = shape.cols = {};
  std::array all{&shape.slices, &shape.rows, &shape.cols};
  const std::span axes = std::span(all).last(extents.size());
  uint64_t stride_bytes = shape.element.element_bytes;
  for (size_t step = 0; step < axes.size(); ++step) {
    const size_t axis = column_major ? step : axes.size() - 1 - step;
    *axes[axis] = {extents[axis], stride_bytes};
    stride_bytes = step == 0 && pitch_bytes != 0 ? pitch_bytes : stride_bytes * extents[axis];
  }
}

void set_flat(ArrayShape& shape) {
  set_axes(shape, std::array{std::max<uint64_t>(shape.size_bytes / shape.element.element_bytes, 1)}, false);
}

}  // namespace stridelab::model
