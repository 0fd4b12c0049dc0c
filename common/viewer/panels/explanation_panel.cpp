// Says what the selected access did, and how its address splits.
#include <fmt/format.h>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "replay/explanation.hpp"
#include "replay/source_code.hpp"
#include "viewer/panels/details_panel.hpp"
#include "wording/describe.hpp"

namespace stridelab::viewer {
namespace {

float row_height() { return em(1.32F); }

void draw_arithmetic(Rect row, const model::ArrayShape& shape, int64_t offset_bytes) {
  const Palette& colors = palette();
  const replay::AddressSplit split = replay::split_address(shape, offset_bytes);
  // Three axes in a narrow panel have no room for the strides' names.
  const bool brief = row.width() < em(14) * static_cast<float>(split.terms.size()) + em(6);
  const auto word = [&](std::string_view text) { add_label(row, text, colors.muted, body_font, em(0.25F)); };
  const auto number = [&](auto value, Color color) {
    add_label(row, fmt::format("{}", value), color, bold_font, em(0.35F));
  };
  word("byte");
  number(offset_bytes, colors.ink);
  for (const replay::AddressTerm& term : split.terms) {
    word(&term == split.terms.data() ? "= " : "+ ");
    word(term.index_name);
    number(term.index, colors.accent);
    word("×");
    if (!brief) word(term.stride_name);
    number(term.stride_bytes, colors.ink);
  }
  if (split.rest_bytes == 0) return;
  word(split.field.empty() ? "+ " : fmt::format("+  {} at", split.field));
  number(split.rest_bytes, colors.ink);
}

// "‹ 2 of 5 ›", through the accesses of the selection.
void draw_access_chooser(Rect& row, replay::Cursor& cursor) {
  const std::vector<replay::Lanes>& accesses = cursor.highlight().accesses();
  const replay::Access focus = *cursor.focus();
  const auto at = replay::first_from(accesses, focus.event);
  const uint64_t total = cursor.highlight().reads() + cursor.highlight().writes();
  if (total < 2 || at == accesses.end() || at->event != focus.event) return;
  const trace::LaneMask below = at->mask & ((1U << focus.lane) - 1), above = at->mask & ~below & ~(1U << focus.lane);
  uint64_t number = std::popcount(below) + 1;
  for (auto earlier = accesses.begin(); earlier != at; ++earlier) number += std::popcount(earlier->mask);

  const auto go = [&](const replay::Lanes& lanes, int lane) {
    cursor.set_focus(cursor.launch()->access(lanes.event, lane));
  };
  const auto highest = [](trace::LaneMask mask) { return static_cast<int>(std::bit_width(mask)) - 1; };
  const std::string text = fmt::format("access {} of {}", grouped(number), grouped(total));
  if (icon_button(row.cut_right(row.height()), Icon::step, "Next access of the selection",
                  number < total ? Emphasis::normal : Emphasis::disabled)) {
    above != 0 ? go(*at, std::countr_zero(above)) : go(at[1], std::countr_zero(at[1].mask));
  }
  label(row.cut_right(text_width(text, small_font) + em(0.8F)), text, palette().muted, small_font, Align::centre);
  if (icon_button(row.cut_right(row.height(), em(0.6F)), Icon::step_back, "Previous access of the selection",
                  number > 1 ? Emphasis::normal : Emphasis::disabled)) {
    below != 0 ? go(*at, highest(below)) : go(at[-1], highest(at[-1].mask));
  }
}

std::string summary_of_selection(const replay::Cursor& cursor) {
  const replay::Highlight& highlight = cursor.highlight();
  const std::string threads = cursor.selection().kind == Selection::Kind::thread
                                  ? ""
                                  : " by " + base::counted(highlight.thread_count(), "thread");
  return fmt::format("{}: {} and {}{}.", replay::describe_selection(cursor), base::counted(highlight.reads(), "read"),
                     base::counted(highlight.writes(), "write"), threads);
}

void draw_access(Rect area, replay::Cursor& cursor) {
  const replay::Recording& recording = cursor.recording();
  const replay::LaunchIndex& launch = *cursor.launch();
  const replay::Access access = *cursor.focus();
  label(
      area.cut_top(row_height()),
      base::capitalized(replay::describe_access(recording, launch, access, access.event < cursor.events_done())) + ".",
      palette().ink, bold_font);
  Rect second = area.cut_top(row_height()), third = area.cut_top(row_height());
  if (access.array != none) draw_arithmetic(second, recording.shape(access.array), access.offset_bytes);
  const std::string landing = replay::describe_landing(recording, launch, access);
  const bool landing_needs_the_row = text_width(landing) > third.width() - em(14);
  if (cursor.selection() && !landing_needs_the_row) draw_access_chooser(third, cursor);

  const trace::SourceLocation& line = launch.site(access.event).location;
  add_label(third, fmt::format("Line {}.", line.line), palette().muted, body_font, em(0.35F));
  if (!landing.empty()) {
    label(third, landing, palette().error);
    if (pointer_in(third, "landing").hovered && text_width(landing) > third.width()) tooltip(landing);
  } else if (cursor.selection() && cursor.selection().kind != Selection::Kind::thread) {
    label(third, "Selected: " + summary_of_selection(cursor), palette().muted);
  } else {
    // The source panel has the whole line, so a part of it would add nothing.
    const std::string_view code = replay::code_on_line(recording, line);
    if (text_width(code, code_font) <= third.width()) label(third, code, palette().muted, code_font);
  }
}

void draw_untouched(Rect area, const replay::Cursor& cursor) {
  const Selection& selection = cursor.selection();
  const replay::LaunchIndex* launch = cursor.launch();
  const bool certain = launch == nullptr || launch->saw_every_thread();
  const std::string name = replay::describe_selection(cursor);
  if (selection.kind != Selection::Kind::cell) {
    label(area.cut_top(row_height()),
          base::capitalized(name) + (certain ? " made no access." : " has no recorded access."), palette().ink,
          bold_font);
    paragraph(area,
              certain ? "A guard turned it away, or it had nothing to do."
                      : "The launch did not finish, or this part of it was not kept.",
              palette().muted);
    return;
  }
  const std::string kernel = launch != nullptr ? " of " + launch->kernel().name : "";
  label(area.cut_top(row_height()), fmt::format("No {}thread{} touched {}.", certain ? "" : "recorded ", kernel, name),
        palette().ink, bold_font);
  draw_arithmetic(area.cut_top(row_height()), cursor.recording().shape(selection.array), selection.offset_bytes);
}

void draw_transfer_cell(Rect area, const replay::Cursor& cursor, const replay::TransferSide& side) {
  const model::ArrayShape& shape = cursor.recording().shape(side.array);
  const trace::Call& call = cursor.recording().call(cursor.subject());
  const uint32_t covered = side.covered_bytes(cursor.selection().offset_bytes, shape.element.element_bytes);
  const std::string share = covered == 0 ? "none"
                            : covered == shape.element.element_bytes
                                ? "all"
                                : fmt::format("only {}", base::format_bytes(covered));
  label(area.cut_top(row_height()),
        fmt::format("{} covers {} of {}.", call.function, share, replay::describe_selection(cursor)), palette().ink,
        bold_font);
  draw_arithmetic(area.cut_top(row_height()), shape, cursor.selection().offset_bytes);
  label(area.cut_top(row_height()), replay::describe_call(cursor.recording(), cursor.subject()), palette().muted);
}

}  // namespace

void draw_explanation(Rect area, Stage& stage) {
  replay::Cursor& cursor = stage.cursor();
  const Selection& selection = cursor.selection();
  if (stage.hides_answer()) {
    const model::ArrayShape& shape = stage.recording().shape(stage.quiz()->array);
    label(area.cut_top(row_height()),
          fmt::format("Where in {} will {} go?", shape.name,
                      selection ? replay::describe_selection(cursor) : "the thread"),
          palette().ink, bold_font);
    const std::optional<int64_t>& guess = stage.quiz()->guess;
    label(area.cut_top(row_height()),
          guess ? fmt::format("Your guess: {}.", replay::describe_place(shape, *guess)) : "Click a cell to guess.",
          palette().muted);
    return;
  }
  const bool by_threads = stage.shows_threads(cursor);
  if (!by_threads && selection.kind == Selection::Kind::cell && cursor.subject() != none) {
    for (const replay::TransferSide& side :
         replay::sides_of(stage.recording(), stage.recording().call(cursor.subject()))) {
      if (side.array == selection.array) return draw_transfer_cell(area, cursor, side);
    }
  }
  if (cursor.focus() && (by_threads || selection.kind == Selection::Kind::cell)) return draw_access(area, cursor);
  if (selection && selection.kind != Selection::Kind::line) return draw_untouched(area, cursor);

  const trace::CallIndex call = cursor.span() != nullptr ? cursor.span()->call : cursor.subject();
  if (call == none) return placeholder(area, "Step forwards, or click a call on the timeline below.");
  const std::string text = cursor.event() ? base::capitalized(replay::describe_moment(cursor)) + "."
                                          : replay::describe_call(stage.recording(), call);
  area.cut_top(paragraph(area, text, palette().ink, bold_font), em(0.1F));
  paragraph(area,
            by_threads
                ? "Click a thread to see its cells, or a cell to see its threads. The tab Why tells more of either."
                : "Click a cell to see how its address is made.",
            palette().muted);
}

}  // namespace stridelab::viewer
