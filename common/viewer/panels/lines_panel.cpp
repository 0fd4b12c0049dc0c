// Which threads of a block ran each line of the kernel.
#include <fmt/format.h>

#include "base/quantities.hpp"
#include "replay/source_code.hpp"
#include "viewer/model/passages.hpp"
#include "viewer/panels/details_panel.hpp"
#include "wording/describe.hpp"

namespace stridelab::viewer {
namespace {

constexpr size_t most_turns_shown = 12;  // enough for a reduction of 1024 threads
constexpr Font lines_font{Face::code, 0.82F};

class LinesTable {
 public:
  LinesTable(const Rect& area, Stage& stage)
      : stage_(stage), area_(area), page_(area, "lines"), threads_(stage.cursor().launch()->launch().block.count()) {}

  void draw(const flow::BlockLines& lines) {
    const replay::LaunchIndex& launch = *stage_.cursor().launch();
    page_.add_paragraph(
        fmt::format("The threads of block {} that ran each line of {}, from thread 0 at the left. Select a "
                    "thread or a block to see another.",
                    wording::describe_index(launch.launch().grid, stage_.cursor().block()), launch.kernel().name),
        palette().muted, small_font);
    for (const std::string& gap : lines.gaps) page_.add_paragraph(gap, palette().warning, small_font);
    for (const flow::LineRuns& runs : lines.lines) draw_line(runs);
  }

 private:
  void draw_line(const flow::LineRuns& runs) {
    const std::string_view code = replay::code_on_line(stage_.recording(), runs.line);
    const bool is_signature = code.starts_with("__global__") || code.starts_with("__device__");
    draw_row(std::to_string(runs.line.line), is_signature ? code.substr(0, code.find('(')) : code, palette().ink,
             runs.warps, runs.thread_count);
    if (!turns_differ(runs)) return;
    const size_t shown = std::min(runs.turns.size(), most_turns_shown);
    for (size_t number = 0; number < shown; ++number) {
      const flow::Turn& turn = runs.turns[number];
      draw_row("", fmt::format("    turn {}{}", number + 1, turn.label.empty() ? "" : ": " + turn.label),
               palette().muted, turn.warps, turn.thread_count);
    }
    if (shown < runs.turn_count) {
      label(page_.next(em(1.1F)).inset(em(4), 0), "and " + base::counted(runs.turn_count - shown, "more turn"),
            palette().muted, tiny_font);
    }
  }

  void draw_row(std::string_view number, std::string_view text, Color color, const std::vector<trace::LaneMask>& warps,
                uint32_t thread_count) {
    Rect row = page_.next(em(1.1F));
    ImGui::PushID(row_count_++);
    if (row.bottom > area_.top && row.top < area_.bottom) {
      label(row.cut_left(em(1.8F), em(0.5F)), number, palette().comment, tiny_font, Align::right);
      label(row.cut_right(em(5.6F), em(0.3F)), fmt::format("{} of {}", thread_count, threads_),
            thread_count == threads_ ? palette().muted : palette().ink, tiny_font, Align::right);
      draw_strip(row.cut_right(std::min(row.width() * 0.4F, em(1) * static_cast<float>(threads_)), em(0.6F)), number,
                 warps);
      label(row, text, color, lines_font);
    }
    ImGui::PopID();
  }

  void draw_strip(const Rect& area, std::string_view name, const std::vector<trace::LaneMask>& warps) {
    const Rect strip = area.inset(0, em(0.15F));
    const auto count = static_cast<float>(threads_);
    const auto ran = [&](uint32_t thread) {
      return (warps[thread / trace::warp_lanes] >> thread % trace::warp_lanes & 1) != 0;
    };
    const auto place_of = [&](uint32_t thread) {
      Rect place = strip.part(static_cast<float>(thread) / count, static_cast<float>(thread + 1) / count).rounded();
      place.right = std::max(place.right - (place.width() >= em(0.3F) ? 1.0F : 0.0F), place.left + 1);
      return place;
    };
    fill(strip, palette().untouched);
    for (uint32_t thread = 0; thread < threads_; ++thread) {
      if (ran(thread)) fill(place_of(thread), palette().accent);
    }
    const Selection& selection = stage_.cursor().selection();
    if (selection.kind == Selection::Kind::thread && selection.thread < threads_)
      outline(place_of(selection.thread).inset(-hairline()), palette().ink);
    const Pointer pointer = pointer_in(area, fmt::format("lanes {}", name));
    if (!pointer.hovered && !pointer.clicked) return;
    const auto thread = static_cast<uint32_t>(
        std::clamp((ImGui::GetIO().MousePos.x - strip.left) / strip.width() * count, 0.0F, count - 1));
    tooltip(fmt::format("Thread {} {}.", wording::describe_index(stage_.cursor().launch()->launch().block, thread),
                        ran(thread) ? "ran it" : "did not run it"));
    if (pointer.clicked) stage_.pick(stage_.lead(), Selection::of_thread({stage_.cursor().block(), thread}));
  }

  Stage& stage_;
  Rect area_;
  ScrollArea page_;
  uint64_t threads_;
  int row_count_ = 0;
};

}  // namespace

void draw_lines(const Rect& area, Stage& stage) {
  if (stage.hides_answer()) return placeholder(area, "This comes after the reveal.");
  if (stage.cursor().launch() == nullptr) return placeholder(area, "This run has no launch.");
  if (stage.playing() != 0) return placeholder(area, "Pause to see which threads ran each line.");
  LinesTable(area, stage).draw(stage.lines());
}

}  // namespace stridelab::viewer
