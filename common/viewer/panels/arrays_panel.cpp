#include "viewer/panels/arrays_panel.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "replay/source_code.hpp"
#include "wording/calls.hpp"
#include "wording/describe.hpp"
#include "wording/python_terms.hpp"

namespace stridelab::viewer {
namespace {

constexpr size_t max_differing_lines = 2;

float largest_cell() { return em(2.9F); }

std::string_view where_it_lives(const replay::Recording& recording, ArrayId array) {
  const trace::Allocation* allocation = recording.allocation(array);
  if (allocation == nullptr) return "shared";
  if (allocation->on_host() || allocation->kind == trace::MemoryKind::pinned) return "host";
  if (allocation->kind == trace::MemoryKind::managed) return "managed";
  return allocation->kind == trace::MemoryKind::constant_variable ? "constant" : "device";
}

// The line under an array's name: the arguments of a copy, or else its type and layout.
std::string subtitle(const ArrayView& view) {
  const model::ArrayShape& shape = view.painter().shape();
  const replay::Cursor& cursor = view.painter().cursor();
  if (view.image()) return replay::describe_image(*view.image());
  std::string text = wording::describe_type(shape);
  if (model::is_column_major(shape)) text += ", column-major";
  if (shape.array.is_shared() && cursor.launch() != nullptr) {
    text += ", of block " + wording::describe_index(cursor.launch()->launch().grid, cursor.block());
  }
  if (view.grid().padding_bytes() == 0) return text;

  return fmt::format("{}, pitch {}", text, base::format_bytes(model::axes_fastest_first(shape)[1].stride_bytes));
}

std::string transfer_line(const ArrayView& view) {
  if (const auto& passed = view.painter().passed_views(); !passed.empty()) {
    const std::string more = passed.size() > 1 ? fmt::format(", and {} more", passed.size() - 1) : "";
    return fmt::format("Framed: {}, {}{}", passed[0]->name.empty() ? "a view" : passed[0]->name,
                       wording::describe_layout(*passed[0]), more);
  }
  if (!view.painter().transfer()) return {};
  const replay::TransferSide& side = *view.painter().transfer();
  const trace::Call& call = view.painter().cursor().recording().call(view.painter().cursor().subject());
  if (call.kind == trace::CallKind::early_access) return side.is_source ? "Read by the host" : "Written by the host";
  if (side.operand != nullptr)
    return fmt::format("As {}: {}", side.operand->name, wording::describe_operand(*side.operand));
  const std::string_view role = call.kind == trace::CallKind::memset ? "Set" : side.is_source ? "From" : "To";
  if (call.dimensions == 1) return fmt::format("{}: {}", role, base::format_bytes(side.extent.width_bytes));
  return fmt::format("{}: pitch {} B, width {} B, height {}{}", role, grouped(side.pitch_bytes),
                     grouped(side.extent.width_bytes), grouped(side.extent.height_rows),
                     call.dimensions == 3 ? ", depth " + grouped(side.extent.depth_slices) : "");
}

bool is_guess(const ArrayView& view) { return view.image() ? view.image()->guessed : view.painter().shape().guessed; }

float name_row_width(const ArrayView& view) {
  const model::ArrayShape& shape = view.painter().shape();
  return text_width(shape.name, {Face::code_bold, 1.05F}) + em(1.7F) + text_width("managed", tiny_font) +
         (is_guess(view) ? em(4.2F) : 0) + (view.has_slices() ? em(4.8F) : 0);
}

// The subtitle shares the name's row where there is room.
bool subtitle_fits_beside(const ArrayView& view, float width) {
  return name_row_width(view) + text_width(subtitle(view), small_font) + em(0.5F) <= width;
}

float heading_height(const ArrayView& view, float width) {
  return em(1.45F) + (subtitle_fits_beside(view, width) ? 0 : em(1.1F)) + (transfer_line(view).empty() ? 0 : em(1.2F));
}

float note_height(const ArrayView& view) { return view.beyond_note().empty() ? 0 : em(1.2F); }

float heading_width(const ArrayView& view) {
  return std::max({name_row_width(view), text_width(subtitle(view), small_font),
                   text_width(transfer_line(view), small_font), text_width(view.beyond_note(), tiny_font)});
}

// From the source of a copy to its destination, if the two stand side by side.
void draw_copy_arrow(const ArrayView& left_view, const Rect& left, const ArrayView& right_view, const Rect& right) {
  const auto &left_end = left_view.painter().transfer(), &right_end = right_view.painter().transfer();
  if (!left_end || !right_end || left_end->is_source == right_end->is_source || right.left <= left.right) return;
  const bool points_right = left_end->is_source;
  const float y = std::round((std::max(left.top, right.top) + em(3.5F) + std::min(left.bottom, right.bottom)) / 2);
  fill({left.right + em(0.3F), y - hairline(), right.left - em(0.3F), y + hairline()}, palette().ink);
  arrow_head({points_right ? right.left - em(0.1F) : left.right + em(0.1F), y}, {points_right ? 1.F : -1.F, 0},
             palette().ink);
}

// Takes the room for a side's title and differing lines from the area.
Rect cut_side_heading(Rect& area, const Stage& stage) {
  const size_t room = area.height() < em(18) ? 1 : max_differing_lines;
  const size_t lines =
      std::min(std::max(stage.sides()[0].differing_lines.size(), stage.sides()[1].differing_lines.size()), room);
  return area.cut_top(em(1.6F) + em(1.15F) * static_cast<float>(lines), em(0.3F));
}

void draw_side_heading(Rect area, const Stage& stage, size_t index) {
  const Side& side = stage.sides()[index];
  const Color color = index == 0 ? palette().error : palette().good;
  fill(area, tint(color, 0.09F), em(0.3F));
  area = area.inset(em(0.5F), em(0.1F));
  label(area.cut_top(em(1.35F)), side.title, color, bold_font);
  for (auto line = side.differing_lines.begin(); line != side.differing_lines.end() && area.height() > em(0.5F);
       ++line) {
    Rect row = area.cut_top(em(1.15F));
    add_label(row, fmt::format("{} {}", index == 0 ? "−" : "+", line->line), color, {Face::code_bold, 0.9F});
    label(row, replay::code_on_line(side.cursor.recording(), *line), palette().ink, {Face::code, 0.9F});
  }
}

}  // namespace

void ArraysPanel::prepare(const Stage& stage) {
  sides_.assign(stage.sides().size(), {});
  std::set<std::pair<size_t, ArrayId>> used;
  for (size_t side = 0; side < sides_.size(); ++side) {
    double longest = 1;
    for (const ArrayId array : stage.visible_arrays(side)) {
      const Item item{array, &views_[{side, array}],
                      &cameras_[stage.sides()[side].cursor.recording().shape(array).name]};
      item.view->prepare(stage, side, array, *item.camera);
      longest = std::max(longest, item.view->longest_side_cells());
      sides_[side].push_back(item);
      used.emplace(side, array);
    }
    for (Item& item : sides_[side])
      item.boost = static_cast<float>(std::max(longest / item.view->longest_side_cells() / 2, 1.0));
  }
  std::erase_if(views_, [&](const auto& entry) { return !used.contains(entry.first); });
}

Packing ArraysPanel::pack_side(const Rect& area, size_t side) const {
  const auto size_at = [&](size_t index, float cell_size, float max_width) {
    const Item& item = sides_[side][index];
    const ImVec2 cells = item.view->size_at(std::min(cell_size * item.boost, largest_cell()), max_width);
    const float width = std::max(cells.x, std::min(heading_width(*item.view), max_width));
    return ImVec2{width, cells.y + heading_height(*item.view, width) + note_height(*item.view)};
  };
  return pack(area, sides_[side].size(), size_at, max_cell_size_, em(1.3F));
}

void ArraysPanel::draw(Rect area, Workspace& workspace) {
  Stage& stage = workspace.stage();
  shape_editor_.draw(workspace);
  prepare(stage);
  marks_ = 0;
  max_cell_size_ = largest_cell();
  if (sides_.size() == 2) {
    draw_comparison(area, workspace);
  } else {
    draw_side(area, 0, largest_cell(), workspace);
  }
  if (stage.quiz()) draw_quiz(*stage.quiz(), stage.lead());
  zooming_to_focus_ = false;
  if (const auto cell = std::exchange(clicked_cell_, std::nullopt))
    std::apply(std::bind_front(&Stage::pick_cell, &stage), *cell);
}

void ArraysPanel::draw_comparison(const Rect& area, Workspace& workspace) {
  const Stage& stage = workspace.stage();
  const auto halves = [&](bool stacked) {
    Rect second = area;
    const Rect first = stacked ? second.cut_top((area.height() - em(0.5F)) / 2, em(0.5F))
                               : second.cut_left((area.width() - em(1)) / 2, em(1));
    return std::array{first.rounded(), second.rounded()};
  };
  const auto cell_size = [&](std::array<Rect, 2> areas) {
    for (Rect& half : areas) cut_side_heading(half, stage);
    return std::min(pack_side(areas[0], 0).cell_size, pack_side(areas[1], 1).cell_size);
  };
  std::array<Rect, 2> areas = halves(cell_size(halves(true)) > cell_size(halves(false)) * 1.15F);
  const float common_size = cell_size(areas);
  for (size_t side = 0; side < areas.size(); ++side) {
    ImGui::PushID(static_cast<int>(side));
    draw_side_heading(cut_side_heading(areas[side], stage), stage, side);
    draw_side(areas[side], side, common_size, workspace);
    ImGui::PopID();
  }
}

void ArraysPanel::draw_side(const Rect& area, size_t side, float max_cell_size, Workspace& workspace) {
  const Items& items = sides_[side];
  if (items.empty()) {
    const bool at_start = workspace.stage().sides()[side].cursor.tick() == 0;
    return placeholder(area, at_start ? "Nothing has happened yet. Press play, or step forwards."
                                      : "No array is involved at this point.");
  }
  max_cell_size_ = max_cell_size;
  Packing packing = pack_side(area, side);
  if (sides_.size() == 2) {  // rows line up across a comparison
    const float rise = packing.places[0].top - area.top;
    for (Rect& place : packing.places) place = {place.left, place.top - rise, place.right, place.bottom - rise};
  }
  const bool zoomed = std::ranges::any_of(items, [](const Item& item) { return item.camera->zoom > 1; });
  for (size_t index = 0; index < items.size(); ++index) {
    ImGui::PushID(static_cast<int>(items[index].array));
    const float cell_size = std::min(packing.cell_size * items[index].boost, largest_cell());
    draw_item((zoomed ? packing.rooms : packing.places)[index], side, items[index], cell_size);
    ImGui::PopID();
  }
  if (items.size() == 2 && !zoomed)
    draw_copy_arrow(*items[0].view, packing.places[0], *items[1].view, packing.places[1]);
}

void ArraysPanel::draw_item(Rect area, size_t side, const Item& item, float cell_size) {
  ArrayView& view = *item.view;
  draw_heading(area.cut_top(heading_height(view, area.width())), side, item);
  if (!view.beyond_note().empty())
    label(area.cut_bottom(note_height(view)), view.beyond_note(), palette().error, tiny_font, Align::right);
  const std::optional<int64_t> clicked =
      view.draw(area, cell_size, *item.camera, "cells of " + view.painter().shape().name);
  marks_ |= view.marks();
  if (clicked) clicked_cell_ = {side, item.array, *clicked};
  if (zooming_to_focus_ && view.painter().focus()) view.zoom_to(*view.painter().focus(), *item.camera);
}

void ArraysPanel::draw_heading(Rect area, size_t side, const Item& item) {
  const Palette& colors = palette();
  const model::ArrayShape& shape = item.view->painter().shape();
  const replay::Cursor& cursor = item.view->painter().cursor();
  const bool one_row = subtitle_fits_beside(*item.view, area.width());
  Rect row = area.cut_top(em(1.4F));
  add_label(row, shape.name, colors.ink, {Face::code_bold, 1.05F});
  const bool freed = cursor.span() != nullptr && cursor.recording().freed_by(item.array) < cursor.progress().calls;
  add_badge(row, freed ? "freed" : where_it_lives(cursor.recording(), item.array), freed ? colors.error : colors.muted);

  const auto is_clicked = [](const Rect& place, const std::string& id, const std::string& tip) {
    const Pointer pointer = pointer_in(place, id);
    if (pointer.hovered) tooltip(tip);
    return pointer.clicked;
  };
  const std::string tip = item.view->image() ? "Click to give the shape: ROWSxCOLSx3 if the channels are interleaved, "
                                               "3xROWSxCOLS if they are planes, or 1xROWSxCOLS for grey."
                                             : base::capitalized(shape.evidence) +
                                                   (shape.evidence.empty() ? "" : ". ") + "Click to change the shape.";
  bool edit = is_guess(*item.view) && is_clicked(add_badge(row, "a guess", colors.warning), "guess " + shape.name, tip);
  if (item.view->has_slices()) {
    const std::string text = fmt::format("by {} ▾", item.view->grid().pages.name);
    if (is_clicked(add_badge(row, text, colors.accent), "slice " + shape.name, "Cut along another axis")) {
      item.camera->sliced_along = static_cast<Dimension>((static_cast<int>(item.camera->sliced_along) + 1) % 3);
    }
  }
  Rect type = one_row ? row : area.cut_top(em(1.1F));
  type.right = type.left + label(type, subtitle(*item.view), colors.muted, small_font);
  edit = is_clicked(type, "shape of " + shape.name, tip) || edit;
  if (edit) shape_editor_.open(side, item.array, shape);
  label(area.cut_top(em(1.2F)), transfer_line(*item.view), colors.accent, small_font);
}

void ArraysPanel::draw_quiz(const Quiz& quiz, size_t side) const {
  if (!quiz.guess) return;
  const std::optional<Rect> cell = rect_of(side, quiz.array, *quiz.guess);
  if (!cell) return;
  const Color color = !quiz.revealed ? palette().accent : quiz.guessed_right() ? palette().good : palette().error;
  outline(cell->inset(-2 * hairline()), color, 3 * hairline());
  const float width = text_width("your guess", tiny_font) + em(0.6F);
  const Rect tag = Rect::at({cell->centre().x - width / 2, cell->top - em(1.1F)}, {width, em(1)}).rounded();
  fill(tag, color, em(0.2F));
  label(tag, "your guess", ink_on(color), tiny_font, Align::centre);
}

std::optional<Rect> ArraysPanel::rect_of(size_t side, ArrayId array, int64_t offset_bytes) const {
  const auto view = views_.find({side, array});
  return view == views_.end() ? std::nullopt : view->second.rect_of(offset_bytes);
}

void ArraysPanel::zoom_by(double factor) {
  if (sides_.empty()) return;
  for (const Item& item : sides_.front()) item.camera->zoom *= factor;
}

void ArraysPanel::zoom_out() {
  for (auto& [name, camera] : cameras_) camera.zoom = 1;
}

}  // namespace stridelab::viewer
