// Geometry and input of an ArrayView; array_view_drawing.cpp and array_view_labels.cpp draw it.
#include "viewer/picture/array_view.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/quantities.hpp"
#include "base/rounding.hpp"
#include "replay/explanation.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/landmarks.hpp"
#include "wording/describe.hpp"
#include "wording/wrong_cells.hpp"

namespace stridelab::viewer {
namespace {

constexpr float largest_cell_em = 4, readable_cell_em = 2;
constexpr size_t max_placed_strays = 4096;

float smallest_detailed_cell() { return em(0.3F); }

uint64_t distance_outside(const model::ArrayShape& shape, int64_t offset_bytes) {
  return offset_bytes < 0 ? -offset_bytes : offset_bytes - std::min<uint64_t>(offset_bytes, shape.size_bytes);
}

}  // namespace

void ArrayView::prepare(const Stage& stage, size_t side, ArrayId array, const Camera& camera) {
  painter_.emplace(stage, side, array);
  image_ = stage.as_images ? stage.image(side, array) : std::nullopt;
  pixels_.reset();
  if (image_) pixels_.emplace(*painter_, *image_);
  const replay::Cursor& cursor = painter_->cursor();
  const decltype(state_) state{cursor.revision(),    array,           stage.true_scale,
                               camera.sliced_along,  stage.color_by,  is_dark_theme(),
                               stage.hides_answer(), stage.as_images, stage.playing() != 0};
  if (std::exchange(state_, state) == state) return;
  far_image_stale_ = true;
  find_strays(stage, camera);
  // Cells only ever widen during a run, so that the picture holds still as values change.
  if (std::exchange(recording_, &cursor.recording()) != &cursor.recording() || image_) aspect_ = 1;
  constexpr uint64_t most_readable_cells = 4096;
  if (image_ || model::cell_count(painter_->shape()) > most_readable_cells) return;
  const float widest = painter_->shape().element.fields.empty() ? 2.2F : 4;
  aspect_ = std::clamp(static_cast<float>(painter_->longest_text()) * 0.34F + 0.2F, aspect_, std::max(aspect_, widest));
}

void ArrayView::find_strays(const Stage& stage, const Camera& camera) {
  const model::ArrayShape& shape = painter_->shape();
  strays_ = painter_->strays();
  std::vector<int64_t> wanted(std::min(strays_.size(), max_placed_strays));
  std::ranges::partial_sort_copy(
      strays_, wanted, {}, [&](int64_t offset) { return distance_outside(shape, offset); },
      [&](int64_t offset) { return distance_outside(shape, offset); });
  const auto outside =
      std::ranges::find_if(strays_, [&](int64_t offset) { return std::cmp_greater_equal(offset, shape.size_bytes); });
  if (outside != strays_.end()) wanted.push_back(*outside);
  if (painter_->focus()) wanted.insert(wanted.begin(), *painter_->focus());
  if (image_) {
    for (int64_t& offset : wanted) offset = image_->pixel_of(offset);
  }
  grid_.emplace(image_ ? image_->as_pixels(shape) : shape, GridOptions{camera.sliced_along, stage.true_scale}, wanted);

  beyond_note_.clear();
  if (strays_.empty()) return;
  for (const int64_t furthest : {strays_.front(), strays_.back()}) {
    if (spot_of(furthest)) continue;
    const uint64_t distance = distance_outside(shape, furthest + (furthest < 0 ? 0 : shape.element.element_bytes));
    beyond_note_ = distance == 0 ? "and in padding that is not drawn"
                                 : fmt::format("and on, up to {} {}", base::format_bytes(distance),
                                               furthest < 0 ? "before it" : "past its end");
  }
}

ArrayView::Metrics ArrayView::metrics_at(double cell_height, float max_width, int64_t pages_per_row) const {
  const ArrayGrid& grid = *grid_;
  Metrics metrics;
  // A very thin array keeps a visible thickness.
  metrics.cell_height = std::max(cell_height, std::min(1.2 * em() / grid.down.length(), cell_height * 16));
  metrics.cell_width = std::max(cell_height * aspect_, std::min(1.2 * em() / grid.across.length(), cell_height * 16));
  if (cell_height >= smallest_detailed_cell()) {
    metrics.cell_height = std::floor(metrics.cell_height);
    metrics.cell_width = std::floor(metrics.cell_width);
  }
  metrics.page_width = metrics.cell_width * grid.across.length();
  metrics.page_height = metrics.cell_height * grid.down.length();

  const int64_t pages = grid.pages.places();
  const bool labelled = pages <= 8 || metrics.page_width >= em(3);
  const int64_t last_row =
      grid.down.index_of(grid.down.places() - 1) * (grid.down.name.empty() ? grid.across.extent : 1);
  const bool has_row_labels = labelled && (!grid.down.name.empty() || grid.down.places() > 1);
  if (has_row_labels) metrics.gutter = text_width(fmt::format("{} {}", grid.down.name, last_row), tiny_font) + em(0.6F);
  if (labelled) metrics.header = em(has_slices() ? 2.1F : 1.1F);
  metrics.gap = labelled ? em(0.7F) : 2 * hairline();

  if (pages_per_row == 0) {
    const auto fitting =
        static_cast<int64_t>((max_width - metrics.gutter + metrics.gap) / (metrics.page_width + metrics.gap));
    pages_per_row = std::clamp<int64_t>(fitting, 1, pages);
  }
  metrics.page_rows = base::divide_up(pages, pages_per_row);
  metrics.pages_per_row = base::divide_up(pages, metrics.page_rows);
  return metrics;
}

ImVec2 ArrayView::size_at(float cell_height, float max_width) const {
  const Metrics metrics = metrics_at(cell_height, max_width);
  return {static_cast<float>(metrics.width()), static_cast<float>(metrics.height())};
}

double ArrayView::longest_side_cells() const {
  return std::max(grid_->across.length() * aspect_, grid_->down.length()) * std::sqrt(grid_->pages.places());
}

ArrayView::Page ArrayView::page_at(int64_t place) const {
  const int64_t column = place % metrics_.pages_per_row, row = place / metrics_.pages_per_row;
  return {place, left_ + metrics_.gutter + (metrics_.page_width + metrics_.gap) * static_cast<double>(column),
          top_ + metrics_.header + (metrics_.header + metrics_.page_height + metrics_.gap) * static_cast<double>(row)};
}

Rect ArrayView::rect_in(const Page& page, double x, double y, double width, double height) const {
  const auto at_x = [&](double cells) {
    return static_cast<float>(std::round(page.left + cells * metrics_.cell_width));
  };
  const auto at_y = [&](double cells) {
    return static_cast<float>(std::round(page.top + cells * metrics_.cell_height));
  };
  return {at_x(x), at_y(y), at_x(x + width), at_y(y + height)};
}

std::pair<int64_t, int64_t> ArrayView::rows_in_view(const Page& page) const {
  return grid_->down.places_between((area_.top - page.top) / metrics_.cell_height,
                                    (area_.bottom - page.top) / metrics_.cell_height);
}

std::pair<int64_t, int64_t> ArrayView::columns_in_view(const Page& page) const {
  return grid_->across.places_between((area_.left - page.left) / metrics_.cell_width,
                                      (area_.right - page.left) / metrics_.cell_width);
}

std::optional<GridSpot> ArrayView::spot_of(int64_t offset_bytes) const {
  return grid_->spot_of(image_ ? image_->pixel_of(offset_bytes) : offset_bytes);
}

std::optional<Rect> ArrayView::whole_rect_of(int64_t offset_bytes) const {
  const std::optional<GridSpot> spot = spot_of(offset_bytes);
  if (!spot) return std::nullopt;
  const auto [x, width] = *grid_->across.span_of(spot->across);
  const auto [y, height] = *grid_->down.span_of(spot->down);
  return rect_in(page_at(*grid_->pages.place_of(spot->page)), x, y, width, height);
}

std::optional<Rect> ArrayView::frame_around(int64_t first_byte, int64_t last_byte) const {
  const auto first = grid_->spot_of(first_byte), last = grid_->spot_of(last_byte);
  if (!first || !last || first->page != last->page || last->across < first->across) return std::nullopt;
  const Rect from = *whole_rect_of(first_byte), to = *whole_rect_of(last_byte);
  return Rect{from.left - hairline(), from.top - hairline(), to.right, to.bottom};
}

std::optional<Rect> ArrayView::rect_of(int64_t offset_bytes) const {
  const std::optional<Rect> cell = whole_rect_of(offset_bytes);
  if (!cell || !area_.inset(-1).contains(cell->centre())) return std::nullopt;
  const float least = em(0.4F);
  return cell->inset(std::min(cell->width() - least, 0.0F) / 2, std::min(cell->height() - least, 0.0F) / 2).rounded();
}

std::optional<GridSpot> ArrayView::spot_at(ImVec2 point) const {
  const Page first = page_at(0);
  if (point.x < first.left || point.y < first.top) return std::nullopt;
  const auto column = static_cast<int64_t>((point.x - first.left) / (metrics_.page_width + metrics_.gap));
  const auto row =
      static_cast<int64_t>((point.y - first.top) / (metrics_.header + metrics_.page_height + metrics_.gap));
  const int64_t place = row * metrics_.pages_per_row + column;
  if (column >= metrics_.pages_per_row || place >= grid_->pages.places()) return std::nullopt;
  const Page page = page_at(place);
  const auto across = grid_->across.index_at((point.x - page.left) / metrics_.cell_width);
  const auto down = grid_->down.index_at((point.y - page.top) / metrics_.cell_height);
  if (!across || !down) return std::nullopt;
  return GridSpot{grid_->pages.index_of(place), *down, *across};
}

int64_t ArrayView::point_at(GridSpot spot, bool with_tooltip) const {
  int64_t offset = grid_->offset_of(spot);
  std::string text;
  if (image_ && spot.across >= 0 && spot.across < image_->width && spot.down >= 0 && spot.down < image_->height) {
    text = pixels_->describe(offset, spot.across, spot.down) + "\n";
    offset = pixels_->cell_at(whole_rect_of(offset).value_or(Rect{}), offset, ImGui::GetIO().MousePos);
  } else if (image_) {
    offset = image_->byte_of(offset);
  }
  if (!with_tooltip) return offset;
  if (const auto cell = rect_of(offset)) outline(*cell, palette().accent, 2 * hairline());
  const std::string value = detailed() || image_ ? painter_->text(offset) : "";
  text += replay::describe_place(painter_->shape(), offset);
  if ((painter_->value_marks(offset) & mark_wrong) != 0) {
    text += " " + wording::describe_cell_state(*painter_->compared(), *painter_->compared()->cell_at(offset));
  } else if (!value.empty()) {
    text += " = " + value;
  }
  tooltip(text);
  return offset;
}

bool ArrayView::detailed() const {
  return std::min(metrics_.cell_width, metrics_.cell_height) >= smallest_detailed_cell();
}

void ArrayView::place(float cell_height, Camera& camera) {
  camera.zoom = std::clamp<double>(camera.zoom, 1, std::max(em(largest_cell_em) / cell_height, 1.0F));
  metrics_ = metrics_at(cell_height * camera.zoom, 0, metrics_at(cell_height, area_.width()).pages_per_row);
  const auto start = [](double& centre, double size, float from, float room) {
    const double margin = std::min(room / 2 / size, 0.5);
    centre = std::clamp(centre, margin, 1 - margin);
    return size <= room ? from : std::round(from + room / 2 - centre * size);
  };
  left_ = start(camera.centre_x, metrics_.width(), area_.left, area_.width());
  top_ = start(camera.centre_y, metrics_.height(), area_.top, area_.height());
}

void ArrayView::steer(bool hovered, bool held, float cell_height, Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  if (held && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    camera.centre_x -= io.MouseDelta.x / metrics_.width();
    camera.centre_y -= io.MouseDelta.y / metrics_.height();
  }
  if (hovered && io.MouseWheel != 0) {
    // The point under the pointer stays there.
    const double x = (io.MousePos.x - left_ - metrics_.gutter) / (metrics_.width() - metrics_.gutter);
    const double y = (io.MousePos.y - top_ - metrics_.header) / (metrics_.height() - metrics_.header);
    camera.zoom *= std::pow(1.25, io.MouseWheel);
    place(cell_height, camera);
    camera.centre_x = (metrics_.gutter + x * (metrics_.width() - metrics_.gutter) + area_.centre().x - io.MousePos.x) /
                      metrics_.width();
    camera.centre_y = (metrics_.header + y * (metrics_.height() - metrics_.header) + area_.centre().y - io.MousePos.y) /
                      metrics_.height();
  }
  place(cell_height, camera);
}

void ArrayView::zoom_to(int64_t offset_bytes, Camera& camera) const {
  const std::optional<GridSpot> spot = spot_of(offset_bytes);
  if (!spot) return;
  camera.zoom = std::max<double>(camera.zoom, em(image_ ? largest_cell_em : readable_cell_em) / fitted_cell_height_);
  const Metrics zoomed = metrics_at(fitted_cell_height_ * camera.zoom, 0, metrics_.pages_per_row);
  const int64_t page = *grid_->pages.place_of(spot->page);
  const int64_t column = page % zoomed.pages_per_row, row = page / zoomed.pages_per_row;
  camera.centre_x = (zoomed.gutter + (zoomed.page_width + zoomed.gap) * static_cast<double>(column) +
                     (grid_->across.span_of(spot->across)->first + 0.5) * zoomed.cell_width) /
                    zoomed.width();
  camera.centre_y = (zoomed.header + (zoomed.header + zoomed.page_height + zoomed.gap) * static_cast<double>(row) +
                     (grid_->down.span_of(spot->down)->first + 0.5) * zoomed.cell_height) /
                    zoomed.height();
}

std::optional<int64_t> ArrayView::draw(const Rect& area, float cell_height, Camera& camera, const std::string& id) {
  area_ = area;
  marks_ = 0;
  if (area.empty()) return std::nullopt;
  fitted_cell_height_ = cell_height;
  const Pointer pointer = pointer_in(area, id);
  place(cell_height, camera);
  steer(pointer.hovered, pointer.held, cell_height, camera);

  if (collecting_landmarks())
    landmark("one of the " + id,
             {0, 0, static_cast<float>(metrics_.cell_width), static_cast<float>(metrics_.cell_height)});
  const ClipTo clip(area.inset(-2 * hairline()));
  if (!detailed() && std::exchange(far_image_stale_, false)) {
    far_image_.bake(*grid_, *painter_, pixels_ ? &*pixels_ : nullptr, strays_);
    markers_ = find_markers(*painter_, image_);
  }
  const double row_height = metrics_.header + metrics_.page_height + metrics_.gap;
  const int64_t first = static_cast<int64_t>(std::max(area.top - top_, 0.0) / row_height) * metrics_.pages_per_row;
  for (int64_t place = first; place < grid_->pages.places(); ++place) {
    const Page page = page_at(place);
    if (page.top - metrics_.header > area.bottom) break;
    if (page.left < area.right && page.left + metrics_.page_width > area.left) draw_page(page);
  }
  draw_markers();

  const std::optional<GridSpot> spot = pointer.hovered ? spot_at(ImGui::GetIO().MousePos) : std::nullopt;
  if (!spot) return std::nullopt;
  const int64_t pointed = point_at(*spot, !pointer.held);
  return pointer.clicked ? std::optional(pointed) : std::nullopt;
}

}  // namespace stridelab::viewer
