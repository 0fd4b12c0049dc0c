#include <fmt/format.h>

#include "viewer/panels/text_panel.hpp"
#include "viewer/widgets/markdown.hpp"

namespace stridelab::viewer {
namespace {

void draw_exercise_buttons(Rect row, ExerciseWorkspace& workspace) {
  const course::Workbook& workbook = workspace.workbook();
  const bool passed = workspace.grade() && workspace.grade()->passed();
  const bool more_hints = workbook.hints().size() < workbook.lesson().exercise->hints.size();
  if (button(row.cut_left(button_width("Hint"), em(0.4F)), "Hint", more_hints ? Emphasis::normal : Emphasis::disabled,
             fmt::format("{} of {} shown", workbook.hints().size(), workbook.lesson().exercise->hints.size()))) {
    workspace.reveal_hint();
  }
  if (button(row.cut_left(button_width("Reset"), em(0.4F)), "Reset", Emphasis::normal,
             "Put the starter back. Your text is kept in a backup."))
    workspace.reset();
  if (button(row.cut_left(button_width("Copy path"), em(0.4F)), "Copy path", Emphasis::normal,
             workbook.file().string())) {
    ImGui::SetClipboardText(workbook.file().c_str());
  }
  if (button(row.cut_right(button_width("Next exercise")), "Next exercise",
             passed ? Emphasis::primary : Emphasis::normal))
    workspace.next();
}

}  // namespace

float ExercisePanel::draw(const Rect& area, ExerciseWorkspace& workspace) {
  const course::Workbook& workbook = workspace.workbook();
  const Rect box = Rect(area).cut_top(std::max(content_height_ + control_height() + em(1.8F), em(15)));
  Rect inside = card(box);
  const Rect buttons = inside.cut_bottom(control_height(), em(0.5F));
  {
    ScrollArea page(inside, workbook.lesson().id);
    const bool passed = workspace.grade() && workspace.grade()->passed();
    if (passed && !workbook.reasoning().empty()) {
      page.add_paragraph("Why it works", palette().good, heading_font);
      add_markdown(page, std::string(workbook.reasoning()), em(0.8F));
    }
    page.add_paragraph("Task", palette().ink, heading_font);
    add_markdown(page, workbook.lesson().exercise->task);
    page.add_paragraph(fmt::format("Edit {} in your own editor. Each save is checked.", workbook.file().string()),
                       palette().muted, small_font, em(0.5F));
    page.add_paragraph(workspace.notice(), palette().accent, small_font, em(0.5F));
    for (size_t number = 0; const std::string& hint : workbook.hints()) {
      ++number;
      if (number == hints_seen_ + 1 && number == workbook.hints().size()) ImGui::SetScrollY(page.used_height());
      page.add_paragraph(fmt::format("Hint {}", number), palette().accent, bold_font, em(0.1F));
      add_markdown(page, hint);
    }
    hints_seen_ = workbook.hints().size();
    content_height_ = page.used_height();
  }
  draw_exercise_buttons(buttons, workspace);
  return box.height();
}

}  // namespace stridelab::viewer
