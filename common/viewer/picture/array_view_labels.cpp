// The names and numbers along the edges of an ArrayView.
#include <fmt/format.h>

#include <utility>

#include "base/quantities.hpp"
#include "viewer/picture/array_view.hpp"

namespace stridelab::viewer {
namespace {

// Every how many indices a label fits: 1, 2, 4, 8...
int64_t label_step(double room_pixels, double cell_pixels) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::ceil(room_pixels / cell_pixels))));
}

// Calls visit(place, index) for those of the places that get a label, which all outside the array do if they fit.
template <class Visit>
void for_labelled(const GridAxis& axis, std::pair<int64_t, int64_t> places, int64_t step, Visit&& visit) {
  for (int64_t place = places.first; place < places.second;) {
    const int64_t index = axis.index_of(place);
    const bool inside = index >= 0 && index < axis.open;
    if (inside ? index % step == 0 && index < axis.extent : step == 1) visit(place, index);
    place += inside ? std::min(step - index % step, axis.open - index) : 1;
  }
}

std::string label_of(const std::vector<std::string>* names, int64_t index, const std::string& otherwise) {
  return names != nullptr && index >= 0 && index < std::ssize(*names) ? (*names)[index] : otherwise;
}

// A line with a tick at each end, and its text beside it.
void draw_dimension(const Rect& along, const std::string& text, Color color) {
  const float y = along.centre().y;
  fill({along.left, y, along.right, y + hairline()}, color);
  for (const float x : {along.left, along.right - hairline()})
    fill({x, y - em(0.2F), x + hairline(), y + em(0.25F)}, color);
  const float width = text_width(text, tiny_font) + em(0.5F);
  const float left = width + em(0.5F) < along.width() ? along.centre().x - width / 2 : along.right + em(0.1F);
  const Rect box{left, along.top, left + width, along.bottom};
  fill(box, palette().card);
  label(box, text, color, tiny_font, Align::centre);
}

}  // namespace

// Labels stay at the edge of the view when their page has scrolled past it.
void ArrayView::draw_row_labels(const Page& page) const {
  const GridAxis& axis = grid_->down;
  const std::vector<std::string>* names = painter_->labels() != nullptr ? &painter_->labels()->rows : nullptr;
  const float left = std::max(static_cast<float>(page.left) - metrics_.gutter, area_.left);
  const float top = std::max(static_cast<float>(page.top), area_.top + metrics_.header);
  const Rect gutter{left, top, left + metrics_.gutter - em(0.35F),
                    static_cast<float>(std::min<double>(page.top + metrics_.page_height, area_.bottom))};
  if (left > page.left - metrics_.gutter)
    fill({left - em(), area_.top - em(), left + metrics_.gutter, gutter.bottom + em()}, palette().card);
  const auto seen =
      axis.places_between((top - page.top) / metrics_.cell_height, (gutter.bottom - page.top) / metrics_.cell_height);
  for_labelled(axis, seen, label_step(em(detailed() ? 0.8F : 2), metrics_.cell_height),
               [&](int64_t place, int64_t index) {
                 const Rect row = rect_in(page, 0, axis.start_of(place), 0, 1);
                 if (row.centre().y < top - 1 || row.centre().y > area_.bottom - em(0.3F)) return;
                 const std::string text = axis.name.empty() ? fmt::format("{}", index * grid_->across.extent)
                                                            : fmt::format("{} {}", axis.name, index);
                 const Color color = axis.has(index) ? palette().muted : palette().error;
                 const float y = std::max(row.centre().y, top + em(0.3F));
                 label({gutter.left - em(0.3F), y, gutter.right, y}, label_of(names, index, text), color, tiny_font,
                       Align::right);
               });
}

void ArrayView::draw_column_labels(const Page& page) const {
  const GridAxis& axis = grid_->across;
  const std::vector<std::string>* names = painter_->labels() != nullptr ? &painter_->labels()->cols : nullptr;
  const float top = static_cast<float>(std::min(std::max<double>(page.top - metrics_.header, area_.top),
                                                page.top + metrics_.page_height - metrics_.header));
  const Rect whole = rect_in(page, 0, 0, axis.length(), 0);
  Rect header{std::max(whole.left, area_.left + metrics_.gutter), top, std::min(whole.right, area_.right),
              top + metrics_.header};
  if (top > page.top - metrics_.header)
    fill({header.left, top - 2 * hairline(), header.right + em(0.3F), header.bottom}, palette().card);
  if (has_slices()) {
    const int64_t index = grid_->pages.index_of(page.place);
    label(header.cut_top(em(1)).inset(-em(0.3F), 0), fmt::format("{} {}", grid_->pages.name, index),
          grid_->pages.has(index) ? palette().ink : palette().error, small_font, Align::centre);
  }
  if (page.place % metrics_.pages_per_row == 0 && metrics_.gutter > 0 && header.left == whole.left) {
    label({header.left - metrics_.gutter, header.top, header.left - em(0.35F), header.bottom}, axis.name,
          palette().muted, tiny_font, Align::right);
  }
  const float room = text_width(fmt::format("{}", axis.extent), tiny_font) + em(detailed() ? 0.25F : 1);
  const auto seen = axis.places_between((header.left - page.left) / metrics_.cell_width,
                                        (header.right - page.left) / metrics_.cell_width);
  for_labelled(axis, seen, label_step(room, metrics_.cell_width), [&](int64_t place, int64_t index) {
    const float x = rect_in(page, axis.start_of(place), 0, 1, 0).centre().x;
    if (x < header.left || x > std::min(header.right, area_.right - room / 4)) return;
    const Color color = axis.has(index) ? palette().muted : palette().error;
    label({x - em(3), header.top, x + em(3), header.bottom}, label_of(names, index, std::to_string(index)), color,
          tiny_font, Align::centre);
  });
  if (axis.open + axis.folded == axis.extent) return;
  Rect padding = rect_in(page, axis.origin() + static_cast<double>(axis.extent), 0, 0, 0);
  padding = {std::max(padding.left, header.left) + hairline(), header.top, header.right, header.bottom};
  const std::string bytes = base::format_bytes(grid_->padding_bytes());
  for (const std::string& text : {bytes + " of padding", bytes, fmt::format("+{} B", grid_->padding_bytes())}) {
    if (text_width(text, tiny_font) + em(1.1F) < padding.width()) return draw_dimension(padding, text, palette().muted);
  }
}

}  // namespace stridelab::viewer
