#include "viewer/picture/cell_painter.hpp"

#include <utility>

#include "model/strided_view.hpp"
#include "model/values.hpp"
#include "replay/comparison.hpp"
#include "viewer/picture/marks.hpp"
#include "wording/describe.hpp"

namespace stridelab::viewer {
namespace {

using model::Region;

constexpr size_t max_value_bytes = 256, max_drawn_fields = 8;
constexpr uint64_t sampled_cells = 256, sampled_rows = 4096;

// The pointers of a table differ only in their last digits. The tooltip has the rest.
std::string abbreviated(const std::string& value) {
  constexpr size_t digits = 4;
  return value.starts_with("0x") && value.size() > 2 * digits ? "…" + value.substr(value.size() - digits) : value;
}

// Of Touch::last_access, whose lowest bits are the lane and whose others are the request.
uint32_t bits_that_decide_color(ColorBy color_by) {
  if (color_by == ColorBy::access || color_by == ColorBy::touches) return 0;
  constexpr uint32_t lane_bits = trace::warp_lanes - 1;
  return color_by == ColorBy::thread ? ~0U : ~lane_bits;
}

bool has_complaint(const replay::Cursor& cursor, std::optional<model::FindingKind> kind = {}) {
  return std::ranges::any_of(cursor.recording().findings(), [&](const model::Finding& finding) {
    return finding.moment.call == cursor.subject() && finding.severity != model::Severity::note &&
           (!kind || finding.kind == kind);
  });
}

bool is_part_or_turned(const trace::View& view, const model::ArrayShape& shape) {
  if (view.type.element_bytes == 0) return false;
  const bool is_all = model::element_count(view) * view.type.element_bytes == shape.size_bytes;
  return !is_all || (view.name != shape.name && !view.name.empty() && view.type.extents.size() > 1 &&
                     model::is_c_order(view) == model::is_column_major(shape));
}

}  // namespace

CellPainter::CellPainter(const Stage& stage, size_t side, ArrayId array)
    : stage_(stage),
      cursor_(stage.sides()[side].cursor),
      array_(array),
      shape_(cursor_.recording().shape(array)),
      colors_(palette()),
      evidence_(stage.evidence(side)) {
  const bool has_wrong_cells =
      std::ranges::any_of(cursor_.recording().findings(), [this](const model::Finding& finding) {
        return finding.kind == model::FindingKind::wrong_value && finding.array == shape_.array;
      });
  if (has_wrong_cells && !stage.hides_findings()) compared_ = comparison_at(cursor_, array);
  if (stage.shows_threads(cursor_)) {
    touches_ = cursor_.touches(array);
    has_faults_ = touches_ != nullptr && cursor_.launch()->use_of(array)->faulted;
    dimming_ = !stage.hides_answer() && !cursor_.highlight().accesses().empty();
    if (dimming_) lit_ = cursor_.highlight().cells(array);
  } else if (cursor_.subject() != none) {
    find_transfer();
  }
  if (cursor_.subject() != none) {
    for (const trace::GivenArgument& given : cursor_.recording().call(cursor_.subject()).launch.given) {
      if (given.array.allocation == array && is_part_or_turned(given.array, shape_))
        passed_views_.push_back(&given.array);
    }
  }
  if (stage.sides().size() == 2) {
    other_ = &stage.sides()[1 - side].cursor;
    other_array_ = replay::matching_array(cursor_.recording(), array, other_->recording());
  }

  if (stage.color_by == ColorBy::value) find_value_range();
}

void CellPainter::find_transfer() {
  const trace::Call& call = cursor_.recording().call(cursor_.subject());
  for (const replay::TransferSide& end : replay::sides_of(cursor_.recording(), call)) {
    if (end.array != array_) continue;
    if (transfer_ && end.operand != nullptr) other_operands_.push_back(*transfer_);
    transfer_ = end;
  }
  transfer_failed_ = !call.succeeded();
  transfer_is_wrong_ = has_complaint(cursor_) && !stage_.hides_findings();
  // A wrong copy into a sub-rectangle was never meant for the cells around it.
  const bool for_all_cells = call.extent.size_bytes() >= model::cell_count(shape_) * shape_.element.element_bytes;
  transfer_misses_ = transfer_ && !transfer_->is_source && !transfer_failed_ && transfer_is_wrong_ &&
                     (for_all_cells || has_complaint(cursor_, model::FindingKind::partial_copy));
}

void CellPainter::find_value_range() {
  lowest_value_ = HUGE_VAL;
  highest_value_ = -HUGE_VAL;
  for_sample([this](int64_t offset) {
    const std::optional<double> value = number(offset);
    if (!value || !std::isfinite(*value)) return;
    lowest_value_ = std::min(lowest_value_, *value);
    highest_value_ = std::max(highest_value_, *value);
  });
}

template <class Visit>
void CellPainter::for_sample(Visit&& visit) const {
  const uint64_t count = model::cell_count(shape_);
  const uint64_t samples = std::min(count, sampled_cells);
  for (uint64_t sample = 0; sample < samples; ++sample) {
    const uint64_t cell = sample * (count - 1) / std::max<uint64_t>(samples - 1, 1);
    visit(model::offset_of_cell(shape_, cell));
  }
}

const replay::MemoryImage& CellPainter::values() const {
  if (values_ == nullptr) values_ = &cursor_.values(array_);
  return *values_;
}

std::vector<int64_t> CellPainter::strays() const {
  std::vector<int64_t> offsets;
  if (touches_ != nullptr) {
    const std::vector<replay::Stray>& all = cursor_.launch()->use_of(array_)->strays;
    offsets.reserve(all.size());
    for (const replay::Stray& stray : all) offsets.push_back(stray.offset_bytes);
  }
  if (!transfer_ || transfer_->extent.size_bytes() == 0) return offsets;
  const trace::Extent& extent = transfer_->extent;
  const uint64_t rows = extent.height_rows * extent.depth_slices;
  const auto step = static_cast<int64_t>(std::max<uint64_t>(shape_.element.element_bytes, extent.width_bytes / 64));
  for (uint64_t row = 0; row < rows; row += row < sampled_rows ? 1 : rows / sampled_rows) {
    const int64_t start = transfer_->row_start(row / extent.height_rows, row % extent.height_rows);
    const int64_t last = start + static_cast<int64_t>(extent.width_bytes) - 1;
    const auto is_stray = [this](int64_t offset) {
      return (marks(offset, model::position_of(shape_, offset).region) & mark_stray) != 0;
    };
    if (!transfer_is_wrong_ && start >= 0 && std::cmp_less(last, shape_.size_bytes)) continue;
    for (int64_t offset = start; offset < last + step; offset += step) {
      const int64_t cell = replay::cell_start(shape_, std::min(offset, last));
      if (is_stray(cell) && (offsets.empty() || offsets.back() < cell)) offsets.push_back(cell);
    }
  }
  return offsets;
}

std::optional<int64_t> CellPainter::focus() const {
  if (stage_.hides_answer()) return std::nullopt;
  const Selection& selection = cursor_.selection();
  if (selection.kind == Selection::Kind::cell) {
    return selection.array == array_ ? std::optional(selection.offset_bytes) : std::nullopt;
  }
  if (touches_ != nullptr && cursor_.focus() && cursor_.focus()->array == array_) return cursor_.focus()->offset_bytes;
  if (selection || transfer_ || !cursor_.finding()) return std::nullopt;
  const model::Finding& finding = cursor_.recording().findings()[*cursor_.finding()];
  return finding.array == shape_.array ? std::optional(finding.offset_bytes) : std::nullopt;
}

inline Marks CellPainter::touch_marks(replay::Touch touch, Region region) const {
  if (!touch.any()) return 0;
  const bool stray = region != Region::cell || (has_faults_ && touches_->launch().event(touch.event()).faulted);
  return (touch.reads > 0 ? mark_read : 0U) |
         (touch.writes > 1    ? mark_rewritten
          : touch.writes == 1 ? mark_written
                              : 0U) |
         (stray ? mark_stray : 0U);
}

Marks CellPainter::transfer_marks(int64_t offset_bytes, uint32_t size_bytes, Region region) const {
  const uint32_t covered = transfer_->covered_bytes(offset_bytes, size_bytes);
  if (covered == 0) {
    const auto other =
        std::ranges::find_if(other_operands_, [&](const auto& side) { return side.covers(offset_bytes); });
    if (other != other_operands_.end()) return other->is_source ? mark_read : mark_written;
  }
  const bool outside = region == Region::before || region == Region::after;
  if (covered == 0) return region == Region::cell && transfer_misses_ ? mark_missed : 0U;
  if (transfer_failed_) return outside ? mark_stray : mark_refused;
  return (transfer_->is_source ? mark_read : mark_written) | (covered < size_bytes ? mark_partial : 0U) |
         (outside || (region == Region::padding && transfer_is_wrong_) ? mark_stray : 0U);
}

Color CellPainter::touch_color(replay::Touch touch) const {
  const replay::LaunchIndex& launch = touches_->launch();
  if (stage_.color_by == ColorBy::order) {
    const replay::BlockUse* block = shape_.array.is_shared() ? launch.block(cursor_.block()) : nullptr;
    const replay::EventId begin = block != nullptr ? block->begin : 0,
                          end = block != nullptr ? block->end : launch.size();
    return ramp_color(static_cast<float>(touch.event() - begin) / static_cast<float>(std::max(end - begin, 2U) - 1));
  }
  if (stage_.color_by == ColorBy::touches) {
    return ramp_color(static_cast<float>(touch.reads + touch.writes) /
                      static_cast<float>(std::max(touches_->most_touches(), 2U)));
  }
  const trace::Event& event = launch.event(touch.event());
  return thread_color(stage_.color_by, launch, {event.block, event.thread(touch.lane())});
}

Look CellPainter::look(int64_t offset_bytes, uint32_t size_bytes, Region region) const {
  const replay::Touch touch = touches_ != nullptr ? touches_->at(offset_bytes, size_bytes) : replay::Touch{};
  Marks marks = transfer_ ? transfer_marks(offset_bytes, size_bytes, region) : touch_marks(touch, region);
  if (region == Region::cell && (marks & ~mark_refused) == 0) marks |= mark_untouched;
  const bool stray = (marks & mark_stray) != 0;
  if (!stray && is_wrong(offset_bytes)) marks |= mark_wrong;
  Color color = fill_of(marks);
  if (stage_.color_by == ColorBy::value && !stray && region == Region::cell) {
    const std::optional<double> value = number(offset_bytes);
    const double range = highest_value_ - lowest_value_;
    color =
        value ? ramp_color(range > 0 ? static_cast<float>((*value - lowest_value_) / range) : 0.5F) : colors_.untouched;
  } else if (stage_.color_by != ColorBy::access && !stray && touch.any()) {
    color = touch_color(touch);
  }
  if (!dimming_ || color == 0 || stray || (marks & mark_wrong) != 0) return {marks, color};
  if (lit_ == nullptr || !lit_->at(offset_bytes, size_bytes).any()) {
    color = mix(color, colors_.untouched, 0.62F);
  } else if (color == colors_.untouched) {
    color = mix(color, colors_.muted, 0.22F);  // the selection has yet to get there
  }
  return {marks, color};
}

Marks CellPainter::marks(int64_t offset_bytes, Region region) const {
  return look(offset_bytes, shape_.element.element_bytes, region).marks;
}

Color CellPainter::color(int64_t offset_bytes, Region region) const {
  return look(offset_bytes, shape_.element.element_bytes, region).color;
}

void CellPainter::color_cells(int64_t offset_bytes, int64_t stride_bytes, std::span<Color> colors) const {
  const uint32_t size_bytes = shape_.element.element_bytes;
  // Neighbours mostly have the same counts or come from the same request, and then have the same colour.
  const bool alike = !transfer_ && !has_faults_ && compared_ == nullptr && stage_.color_by != ColorBy::value;
  const uint32_t telling_bits = bits_that_decide_color(stage_.color_by);
  const auto cells_from = [&](const replay::TouchMap* map, size_t most) {
    static const std::vector<replay::Touch> untouched(1024);
    const std::span<const replay::Touch> cells = map != nullptr ? map->cells_from(offset_bytes, size_bytes) : untouched;
    return cells.first(std::min(cells.size(), most));
  };
  while (!colors.empty()) {
    const size_t most = alike && stride_bytes == size_bytes ? colors.size() : 0;
    const auto touches = cells_from(touches_, most), lit = cells_from(lit_, touches.size());
    size_t run = 1;
    while (run < lit.size() && ((touches[run].last_access ^ touches[0].last_access) & telling_bits) == 0 &&
           touches[run].reads == touches[0].reads && touches[run].writes == touches[0].writes &&
           lit[run].any() == lit[0].any())
      ++run;
    std::ranges::fill(colors.first(run), look(offset_bytes, size_bytes, Region::cell).color);
    colors = colors.subspan(run);
    offset_bytes += stride_bytes * static_cast<int64_t>(run);
  }
}

bool CellPainter::is_wrong(int64_t offset_bytes) const {
  const std::optional<uint64_t> cell = compared_ != nullptr ? compared_->cell_at(offset_bytes) : std::nullopt;
  return cell && model::is_wrong(compared_->states[*cell]);
}

Marks CellPainter::value_marks(int64_t offset_bytes) const {
  const Marks wrong = is_wrong(offset_bytes) ? mark_wrong : 0U;
  if (!evidence_.cell) return wrong;
  const flow::Cell cell{array_, replay::cell_start(shape_, offset_bytes),
                        shape_.array.is_shared() ? cursor_.block() : 0};
  const auto mark_if_in = [&](const std::vector<flow::Cell>& cells, Marks mark) {
    return std::ranges::binary_search(cells, cell) ? mark : 0U;
  };
  return wrong | mark_if_in(evidence_.sources, mark_source) | mark_if_in(evidence_.reached, mark_reached) |
         (evidence_.expected_sources ? mark_if_in(*evidence_.expected_sources, mark_expected_source) : 0U);
}

bool CellPainter::lit(int64_t offset_bytes) const {
  return lit_ != nullptr && lit_->at(offset_bytes, shape_.element.element_bytes).any();
}

Marks CellPainter::pointed_at(int64_t offset_bytes) const {
  const uint32_t size_bytes = shape_.element.element_bytes;
  if (lit_ != nullptr) {
    const replay::Touch touch = lit_->at(offset_bytes, size_bytes);
    return touch.writes > 0 ? mark_lit_written : touch.reads > 0 ? mark_lit_read : 0U;
  }
  if (touches_ == nullptr || cursor_.selection() || !cursor_.focus()) return 0;
  const replay::Touch touch = touches_->at(offset_bytes, size_bytes);
  if (!touch.any() || touch.event() != cursor_.focus()->event) return 0;
  return touches_->launch().event(touch.event()).writes() ? mark_lit_written : mark_lit_read;
}

std::optional<double> CellPainter::number(int64_t offset_bytes) const {
  std::array<std::byte, max_value_bytes> storage;
  const std::span bytes = std::span(storage).first(std::min<size_t>(shape_.element.element_bytes, storage.size()));
  return values().read(offset_bytes, bytes) ? model::numeric_value(shape_.element, bytes) : std::nullopt;
}

std::string CellPainter::text(int64_t offset_bytes) const { return text(offset_bytes, shape_.element); }

std::string CellPainter::text(int64_t offset_bytes, const trace::DeclaredType& type) const {
  std::array<std::byte, max_value_bytes> storage;
  const std::span bytes = std::span(storage).first(std::min<size_t>(type.element_bytes, storage.size()));
  if (values().read(offset_bytes, bytes)) return wording::format_value(type, bytes);
  // Outside the array there is no image, but the last access there still has its value.
  const replay::Touch touch = touches_ != nullptr ? touches_->at(offset_bytes, type.element_bytes) : replay::Touch{};
  if (touch.writes == 0) return {};
  const trace::Event& event = touches_->launch().event(touch.event());
  if (event.faulted || event.width_bytes != type.element_bytes) return {};
  return wording::format_value(type, touches_->launch().batch(touch.event()).value(event, touch.lane()));
}

size_t CellPainter::longest_text() const {
  const std::vector<trace::Field>& fields = shape_.element.fields;
  if (!fields.empty()) return std::min(fields.size(), max_drawn_fields) * 4;
  size_t longest = 0;
  for_sample([&](int64_t offset) { longest = std::max(longest, abbreviated(text(offset)).size()); });
  return longest;
}

bool CellPainter::differs(int64_t offset_bytes) const {
  if (other_array_ == none || stage_.hides_answer()) return false;
  const model::ArrayShape& twin = other_->recording().shape(other_array_);
  const size_t size = shape_.element.element_bytes;
  if (twin.element.element_bytes != size || size > max_value_bytes) return false;
  std::array<std::byte, max_value_bytes> own, theirs;
  const bool known = values().read(offset_bytes, std::span(own).first(size));
  const int64_t their_offset = replay::matching_offset(shape_, offset_bytes, twin);
  if (other_values_ == nullptr) other_values_ = &other_->values(other_array_);
  if (known != other_values_->read(their_offset, std::span(theirs).first(size))) return true;
  return known && !std::equal(own.begin(), own.begin() + size, theirs.begin());
}

Marks CellPainter::draw(const Rect& cell, int64_t offset_bytes) const {
  const Region region = model::position_of(shape_, offset_bytes).region;
  const trace::DeclaredType& element = shape_.element;
  Marks all = 0;
  const auto fields = static_cast<float>(element.fields.size());
  if (fields < 2 || fields > max_drawn_fields || cell.width() < fields * em(0.3F)) {
    all = draw_part(cell, offset_bytes, element, region);
  } else {
    const auto size = static_cast<float>(element.element_bytes);
    for (const trace::Field& field : element.fields) {
      const Rect part =
          cell.inset(hairline(), 0).part(field.offset_bytes / size, (field.offset_bytes + field.size_bytes) / size);
      all |= draw_part(part.rounded(), offset_bytes + field.offset_bytes, {"", field.scalar, field.size_bytes}, region);
    }
  }
  if (region == Region::cell && differs(offset_bytes)) {
    draw_marks(cell, mark_differs, 0);
    all |= mark_differs;
  }
  if (lit(offset_bytes) && cursor_.selection().kind != Selection::Kind::line && cell.height() >= em(0.6F)) {
    outline(cell, faded(colors_.ink, cursor_.selection().kind == Selection::Kind::thread ? 1 : 0.45F));
  }
  return all;
}

Marks CellPainter::draw_part(const Rect& cell, int64_t offset_bytes, const trace::DeclaredType& type,
                             Region region) const {
  auto [marks, color] = look(offset_bytes, type.element_bytes, region);
  if (const Marks followed = (marks & mark_stray) == 0 ? value_marks(offset_bytes) & flow_marks : 0; followed != 0) {
    marks |= followed;
    color = fill_of(marks);
  }
  if (color == 0) {
    if (region == Region::padding) return marks | mark_padding;
    outline(cell, faded(colors_.border, 0.6F));
    return marks;
  }
  if ((marks & mark_partial) != 0) {
    const float share =
        static_cast<float>(transfer_->covered_bytes(offset_bytes, type.element_bytes)) / type.element_bytes;
    fill(cell, fill_of(transfer_misses_ ? mark_missed : mark_untouched));
    fill(transfer_->covers(offset_bytes) ? cell.part(0, share) : cell.part(1 - share, 1), color);
  } else {
    fill(cell, color);
  }
  const Color ink = ink_on(color);
  if (std::min(cell.width(), cell.height()) < em(0.75F)) {
    if ((marks & mark_expected_source) != 0) outline(cell, colors_.good);
    return marks;
  }
  draw_marks(cell, marks, ink);
  const Font font{Face::text, std::clamp(cell.height() / em() * 0.48F, 0.72F, 1.15F)};
  const std::string value =
      stage_.shows_indices ? std::to_string(offset_bytes / type.element_bytes) : abbreviated(text(offset_bytes, type));
  if (value.empty() && region == Region::cell) {
    fitted_label(cell, "?", faded(ink, 0.4F), font);
    return marks | mark_unknown;
  }
  const bool quiet = (marks & (mark_stray | mark_wrong | flow_marks)) == 0 &&
                     ((dimming_ && !lit(offset_bytes)) || marks == mark_untouched);
  fitted_label(cell, value, quiet ? faded(ink, 0.68F) : ink, font);
  return marks;
}

}  // namespace stridelab::viewer
