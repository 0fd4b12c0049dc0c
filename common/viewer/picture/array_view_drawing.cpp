// The cells of an ArrayView, and the markers and frames over them.
#include <fmt/format.h>

#include <utility>

#include "base/rounding.hpp"
#include "viewer/picture/array_view.hpp"
#include "viewer/picture/marks.hpp"
#include "viewer/widgets/landmarks.hpp"

namespace stridelab::viewer {
namespace {

using model::Region;

// How many cells a stretch of a fold stands for.
void draw_count(const Rect& stretch, float fold_right, int64_t count) {
  for (const std::string& text : {fmt::format("{} more", count), fmt::format("+{}", count)}) {
    const Rect beside{stretch.right + em(0.15F), stretch.top, stretch.right + em(0.45F) + text_width(text, tiny_font),
                      stretch.bottom};
    if (beside.right > fold_right || beside.height() < em(0.7F)) continue;
    fill(beside, palette().card);
    label(beside, text, palette().error, tiny_font, Align::centre);
    return;
  }
  fitted_label(stretch, fmt::format("+{}", count), ink_on(palette().fault), small_font);
}

}  // namespace

void ArrayView::draw_page(const Page& page) {
  const ArrayGrid& grid = *grid_;
  const GridAxis &across = grid.across, &down = grid.down;
  const int64_t page_index = grid.pages.index_of(page.place);
  const Rect cells = rect_in(page, across.origin(), down.origin(), static_cast<double>(across.extent),
                             static_cast<double>(down.extent));
  const Rect padded =
      rect_in(page, across.origin(), down.origin(), static_cast<double>(across.open) + across.fold_cells,
              static_cast<double>(down.open) + down.fold_cells);
  if (grid.pages.has(page_index)) {
    for (const Rect& padding : {Rect{cells.right, cells.top, padded.right, cells.bottom},
                                Rect{cells.left, cells.bottom, cells.right, padded.bottom}}) {
      if (padding.empty()) continue;
      hatch(padding, palette().hatch);
      marks_ |= mark_padding;
    }
    if (!detailed()) far_image_.draw(page_index, cells);
  }
  if (detailed()) {
    draw_cells(page);
    if (across.folded > 0 || down.folded > 0) draw_fold(page, across.folded > 0);
  }
  if (metrics_.header == 0) return;
  draw_column_labels(page);
  if (page.place % metrics_.pages_per_row == 0 && metrics_.gutter > 0) draw_row_labels(page);
}

void ArrayView::draw_cells(const Page& page) {
  const ArrayGrid& grid = *grid_;
  const auto rows = rows_in_view(page), cols = columns_in_view(page);
  const float gap = image_ ? 0 : metrics_.cell_height >= em(1.5F) ? 2 * hairline() : 1;
  for (int64_t row = rows.first; row < rows.second; ++row) {
    for (int64_t col = cols.first; col < cols.second; ++col) {
      const GridSpot spot{grid.pages.index_of(page.place), grid.down.index_of(row), grid.across.index_of(col)};
      Rect cell = rect_in(page, grid.across.start_of(col), grid.down.start_of(row), 1, 1);
      cell.right -= gap;
      cell.bottom -= gap;
      marks_ |= pixels_ ? pixels_->draw(cell, grid.offset_of(spot), spot.across, spot.down)
                        : painter_->draw(cell, grid.offset_of(spot));
      if (collecting_landmarks()) landmark(fmt::format("{}+{}", painter_->shape().name, grid.offset_of(spot)), cell);
    }
  }
}

// Each line's folded padding is drawn to scale within the fold.
void ArrayView::draw_fold(const Page& page, bool along_rows) {
  constexpr int64_t max_samples = 256;
  const ArrayGrid& grid = *grid_;
  const GridAxis& folding = along_rows ? grid.across : grid.down;
  const GridAxis& lines = along_rows ? grid.down : grid.across;
  const auto seen = along_rows ? rows_in_view(page) : columns_in_view(page);
  const int64_t step = base::divide_up(folding.folded, max_samples);
  for (int64_t line = seen.first; line < seen.second; ++line) {
    int64_t strays = 0;
    Rect covered;
    for (int64_t index = folding.open; index < folding.open + folding.folded; index += step) {
      const int64_t page_index = grid.pages.index_of(page.place), line_index = lines.index_of(line);
      const int64_t offset = grid.offset_of(along_rows ? GridSpot{page_index, line_index, index}
                                                       : GridSpot{page_index, index, line_index});
      const Color color = painter_->color(offset, Region::padding);
      if (color == 0) continue;
      const Marks stray = painter_->marks(offset, Region::padding) & mark_stray;
      marks_ |= stray;
      const auto [start, size] = *folding.span_of(index);
      const double length = size * static_cast<double>(step);
      Rect sliver = along_rows ? rect_in(page, start, lines.start_of(line), length, 0.94)
                               : rect_in(page, lines.start_of(line), start, 0.94, length);
      sliver.right = std::max(sliver.right, sliver.left + 1);
      sliver.bottom = std::max(sliver.bottom, sliver.top + 1);
      fill(sliver, color);
      if (stray != 0) covered = strays++ == 0 ? sliver : Rect{covered.left, covered.top, sliver.right, sliver.bottom};
    }
    if (strays > 0 && step == 1) draw_count(covered, rect_in(page, 0, 0, grid.across.length(), 0).right, strays);
  }
}

void ArrayView::draw_markers() {
  const Palette& colors = palette();
  if (!detailed()) {
    marks_ |= far_image_.marks();
    for (const Marker& marker : markers_) {
      const std::optional<Rect> cell = rect_of(marker.offset_bytes);
      if (!cell) continue;
      // A few pixels have no room for a mark of their own, so these go by colour alone.
      const bool is_of_value = marker.marks >= mark_wrong;
      fill(*cell, marker.marks == mark_expected_source ? colors.good
                  : marker.marks == mark_wrong         ? colors.fault
                                                       : fill_of(marker.marks));
      if (!is_of_value) draw_marks(*cell, marker.marks, ink_on(fill_of(marker.marks)));
      marks_ |= marker.marks;
    }
    for (const int64_t offset : far_image_.faults()) {
      if (const auto cell = rect_of(offset)) fill(*cell, colors.fault);
    }
  }
  if (painter_->transfer() && !image_) draw_transfer_frame();
  if (!image_) {
    for (const trace::View* view : painter_->passed_views()) draw_view_frames(*view);
  }
  const std::optional<int64_t> focus = painter_->focus();
  const replay::Cursor& cursor = painter_->cursor();
  if (!focus || (!cursor.selection() && !cursor.finding())) return;
  if (const auto cell = rect_of(*focus)) {
    outline(cell->inset(-2 * hairline()), colors.ink, 2 * hairline());
  }
}

// Outlines the rectangle that a 2D or 3D call covers, where its pitch is the array's own so that it is one.
void ArrayView::draw_transfer_frame() const {
  const replay::TransferSide& side = *painter_->transfer();
  const trace::Extent& extent = side.extent;
  const model::ArrayShape& shape = painter_->shape();
  if (extent.size_bytes() == 0 || extent.height_rows == 1 ||
      std::cmp_not_equal(side.pitch_bytes, grid_->down.stride_bytes) ||
      grid_->across.stride_bytes != shape.element.element_bytes) {
    return;
  }
  for (uint64_t slice = 0; slice < std::min<uint64_t>(extent.depth_slices, 256); ++slice) {
    const int64_t last_byte =
        side.row_start(slice, extent.height_rows - 1) + static_cast<int64_t>(extent.width_bytes) - 1;
    std::optional<Rect> frame = frame_around(side.row_start(slice, 0), last_byte);
    if (!frame) continue;
    // A row may end inside its last cell.
    const float share = static_cast<float>(model::position_of(shape, last_byte).byte + 1) / shape.element.element_bytes;
    frame->right = std::round(whole_rect_of(last_byte)->part(0, share).right);
    outline(*frame, palette().ink);
  }
}

// Outlines each rectangle of neighbouring cells that the view has.
void ArrayView::draw_view_frames(const trace::View& view) const {
  constexpr uint64_t most_frames = 4096;  // more would be too small to tell apart
  const model::ArrayShape& shape = painter_->shape();
  auto corner = static_cast<int64_t>(view.address - shape.address);
  int64_t diagonal_bytes = 0;
  std::vector<int64_t> starts{0};
  for (size_t axis = 0; axis < view.type.extents.size(); ++axis) {
    const auto extent = static_cast<int64_t>(view.type.extents[axis]),
               stride_bytes = std::abs(view.strides_bytes[axis]);
    if (extent == 0 || trace::saturated_product(extent - 1, stride_bytes) > shape.size_bytes) return;
    if (view.strides_bytes[axis] < 0) corner -= (extent - 1) * stride_bytes;
    if (std::cmp_equal(stride_bytes, grid_->across.stride_bytes) ||
        std::cmp_equal(stride_bytes, grid_->down.stride_bytes) || stride_bytes == 0) {
      diagonal_bytes += (extent - 1) * stride_bytes;
      continue;
    }
    if (starts.size() * extent > most_frames) return;
    for (size_t i = 0, count = starts.size(); i < count * (extent - 1); ++i) starts.push_back(starts[i] + stride_bytes);
  }
  for (const int64_t start : starts) {
    if (const std::optional<Rect> frame = frame_around(corner + start, corner + start + diagonal_bytes))
      outline(*frame, palette().accent, 3 * hairline());
  }
}

}  // namespace stridelab::viewer
