#include "viewer/panels/source_panel.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "flow/text.hpp"
#include "viewer/model/lesson_workspace.hpp"
#include "viewer/panels/source_remarks.hpp"
#include "viewer/widgets/landmarks.hpp"

namespace stridelab::viewer {
namespace {

using CodeSide = course::CodeLine::Side;

constexpr size_t least_strip_rows = 2, most_strip_rows = 6;

float gutter_width() { return em(2.3F); }

void show_hovered_variable(const Rect& area, const CodeRow& row, const trace::SourceLocation& line,
                           const Stage& stage) {
  const Evidence& evidence = stage.evidence(stage.lead());
  const std::optional<flow::ThreadState>& state = evidence.state;
  if (!state || stage.cursor().launch()->call() != evidence.launch) return;
  // The host's variables may have the same names.
  const bool is_in_kernel = line == stage.cursor().launch()->kernel().location ||
                            std::ranges::count(stage.lines().lines, line, &flow::LineRuns::line) != 0;
  if (!is_in_kernel) return;
  const std::string name = name_at(row, ImGui::GetIO().MousePos.x - area.left);
  const auto built_in = std::ranges::find(state->built_in, name, &flow::Variable::name);
  const flow::Variable* variable = built_in != state->built_in.end() ? &*built_in : state->find(name);
  if (variable == nullptr) return;
  tooltip(fmt::format("{}, {}", flow::describe(*variable),
                      state->has_ended ? "at the thread's end" : fmt::format("at line {}", state->line.line)));
}

}  // namespace

const trace::SourceFile* SourcePanel::choose_file(Rect& area, const std::vector<trace::SourceFile>& files,
                                                  const trace::SourceLocation& line) {
  const auto named = [&](const std::string& name) { return std::ranges::find(files, name, &trace::SourceFile::name); };
  if (std::exchange(chosen_for_, line) != line && named(line.file) != files.end()) file_ = line.file;
  auto file = named(file_) != files.end() ? named(file_) : files.begin();
  if (files.size() > 1) {
    Choices names;
    for (const trace::SourceFile& each : files) names.push_back(std::filesystem::path(each.name).filename().string());
    const Rect menu = area.cut_top(control_height(), em(0.3F)).cut_left(dropdown_width(names, "File"));
    if (const auto chosen = dropdown(menu, "File", names, file - files.begin())) file = files.begin() + *chosen;
  }
  file_ = file->name;
  return &*file;
}

void SourcePanel::lay_out(const trace::SourceFile& file, const Workspace& workspace, float width) {
  const auto* lesson = dynamic_cast<const LessonWorkspace*>(&workspace);
  const bool is_variant =
      lesson != nullptr && !workspace.stage().empty() && &file == workspace.stage().recording().trace().sources.data();
  const bool is_same =
      is_variant == is_variant_ && (is_variant ? code_ == lesson->shown_code() : file_text_ == file.text);
  if (is_same && laid_out_for_.x == width && laid_out_for_.y == em()) return;
  is_variant_ = is_variant;
  file_text_ = file.text;
  laid_out_for_ = {width, em()};
  code_ = is_variant ? lesson->shown_code() : course::Code();
  for (const std::string_view text : is_variant ? std::vector<std::string_view>() : base::split_lines(file.text))
    code_.push_back({static_cast<uint32_t>(code_.size() + 1), std::string(text)});
  rows_ = lay_out_code(course::text_of(code_), width - gutter_width(), trace::is_python_file(file.name));
  followed_ = {0, 0.0F};
}

bool SourcePanel::is_on_leading_side(const CodeRow& row, const Stage* stage) const {
  return stage == nullptr || line_of(row).side != (stage->lead() == 0 ? CodeSide::second : CodeSide::first);
}

// The step's own lines, or the difference that is shown, until the reader goes elsewhere.
bool SourcePanel::is_wanted(const CodeRow& row, const trace::SourceLocation& current, const Stage* stage) const {
  const course::CodeLine& line = line_of(row);
  if (stage != nullptr && is_variant_ && !stage->emphases.lines.empty() && stage->is_as_step_left_it())
    return std::ranges::count(stage->emphases.lines, line.number) != 0;
  return trace::SourceLocation{file_, line.number} == current && is_on_leading_side(row, stage);
}

void SourcePanel::draw(const Rect& area, Workspace& workspace, Display& display) {
  if (area.height() < em(2.5F)) return;
  Rect inside = card(area);
  const std::optional<BuildFailure>& failure = workspace.build_failure();
  const bool broken = failure && !failure->sources.empty();
  if (!broken && workspace.stage().empty()) return;
  Stage* stage = broken ? nullptr : &workspace.stage();
  const std::vector<trace::SourceFile>& files = broken ? failure->sources : stage->recording().trace().sources;
  if (files.empty()) return placeholder(inside, "This run carries no source text.");
  const trace::SourceLocation current = broken ? failure->errors.front().location : stage->line();
  const trace::SourceFile& file = *choose_file(inside, files, current);
  inside.left -= em(0.4F);
  lay_out(file, workspace, inside.width());
  if (is_variant_) draw_heading(inside.cut_top(em(1.2F), em(0.2F)), stage->sides().size() == 2, display);

  const SourceRemarks remarks = remarks_for(workspace, file.name);
  ScrollArea page(inside, "source");
  const auto wanted = std::ranges::find_if(rows_, [&](const CodeRow& row) { return is_wanted(row, current, stage); });
  const bool follow = std::exchange(followed_, {wanted - rows_.begin(), inside.height()}) != followed_;
  for (auto row = rows_.begin(); row != rows_.end(); ++row) {
    const Rect place = page.next(code_row_height());
    const float margin = std::min(em(4), inside.height() * 0.3F);
    if (follow && row == wanted && (place.top < inside.top + margin / 2 || place.bottom > inside.bottom - 2 * margin)) {
      ImGui::SetScrollY(std::max(
          page.used_height() - code_row_height() * std::ceil(inside.height() * 0.3F / code_row_height()), 0.0F));
    }
    if (place.bottom > inside.top && place.top < inside.bottom) draw_row(place, *row, current, stage);
    if (row == wanted && (place.top < inside.top - 1 || place.bottom > inside.bottom + 1))
      landmark("cut the line that matters", place);
    if ((row + 1 != rows_.end() && row[1].continued) || !is_on_leading_side(*row, stage)) continue;
    const auto [first, last] = remarks.equal_range(line_of(*row).number);
    for (auto remark = first; remark != last; ++remark) {
      const float indent = gutter_width() + em(1);
      Rect note = page.next(paragraph_height(remark->second.text, page.width() - indent, tiny_font) + em(0.15F));
      note.left += indent;
      paragraph(note, remark->second.text, remark->second.color, tiny_font);
    }
  }
}

void SourcePanel::draw_heading(Rect row, bool is_difference, Display& display) {
  constexpr double confirming_seconds = 2;
  const auto press = [&](std::string_view text, std::string_view tip) {
    return button(row.cut_right(button_width(text, tiny_font), em(0.1F)), text, Emphasis::quiet, tip, tiny_font);
  };
  const std::string form = trace::is_python_file(file_) ? "one script that Python runs" : "one file that nvcc builds";
  display.open_export |= press("Save", "Save this variant as " + form);
  if (press(ImGui::GetTime() - copied_at_seconds_ < confirming_seconds ? "Copied" : "Copy",
            "Copy this variant as " + form)) {
    display.copy_code = true;
    copied_at_seconds_ = ImGui::GetTime();
  }
  label(row.inset(em(0.4F), 0), is_difference ? "What changes between the two" : "This variant's program",
        palette().muted, tiny_font);
}

void SourcePanel::draw_strip(Rect& area, Workspace& workspace) {
  Stage& stage = workspace.stage();
  if (stage.empty() || stage.recording().trace().sources.empty()) return;
  const trace::SourceFile& file = stage.recording().trace().sources[0];
  const trace::SourceLocation current = stage.line();
  const ScaledEm smaller(0.94F);  // so that a line of 120 columns fits 16:9
  file_ = file.name;
  lay_out(file, workspace, area.width() - em(1.1F));
  std::vector<const CodeRow*> shown;
  for (const CodeRow& row : rows_) {
    if (is_wanted(row, current, &stage)) shown.push_back(&row);
  }
  if (shown.size() > most_strip_rows) landmark("cut the lines that matter", area);
  // The strip keeps its height while the reader steps, so that the picture holds still.
  if (stage.is_as_step_left_it() || strip_rows_ == 0)
    strip_rows_ = std::clamp(shown.size(), least_strip_rows, most_strip_rows);
  while (!shown.empty() && shown.size() < strip_rows_ && shown.front() != rows_.data())
    shown.insert(shown.begin(), shown.front() - 1);
  shown.resize(std::min(shown.size(), strip_rows_));

  Rect inside = card(area.cut_bottom(code_row_height() * static_cast<float>(strip_rows_) + 2 * em(0.55F), em(0.5F)));
  inside.left -= em(0.4F);
  if (shown.empty()) landmark("cut the line that matters", inside);
  for (const CodeRow* row : shown) draw_row(inside.cut_top(code_row_height()), *row, current, &stage);
}

void SourcePanel::draw_row(Rect area, const CodeRow& row, const trace::SourceLocation& current, Stage* stage) const {
  const Palette& colors = palette();
  const course::CodeLine& code = line_of(row);
  const trace::SourceLocation line{file_, code.number};
  ImGui::PushID(static_cast<int>(&row - rows_.data()));
  const Pointer pointer = stage != nullptr ? pointer_in(area, fmt::format("line {}", code.number)) : Pointer{};
  ImGui::PopID();

  const bool is_lit = is_wanted(row, current, stage);
  const Color color = stage == nullptr || code.side == CodeSide::first ? colors.error
                      : code.side == CodeSide::second                  ? colors.good
                                                                       : colors.accent;
  const bool is_touched =
      stage != nullptr && is_on_leading_side(row, stage) && stage->cursor().highlight().has_line(line);
  if (is_lit || code.side != CodeSide::both) {
    fill(area, tint(color, (is_dark_theme() ? 0.22F : 0.14F) * (is_lit ? 1 : 0.7F)));
  } else if (is_touched || pointer.hovered) {
    fill(area, tint(is_touched ? color : colors.muted, 0.07F));
  }
  if (is_touched && code.side == CodeSide::both) fill(Rect(area).cut_left(2 * hairline()), color);
  const Rect gutter = area.cut_left(gutter_width());
  if (!row.continued) {
    if (code.side != CodeSide::both)
      label(gutter, code.side == CodeSide::first ? "−" : "+", color, {Face::code_bold, 0.9F});
    label({gutter.left, gutter.top, gutter.right - em(0.5F), gutter.bottom}, std::to_string(code.number),
          is_lit ? colors.ink : colors.comment, tiny_font, Align::right);
  }
  draw_code(area, row);
  if (pointer.hovered) show_hovered_variable(area, row, line, *stage);
  if (pointer.clicked)
    stage->pick(code.side == CodeSide::both    ? stage->lead()
                : code.side == CodeSide::first ? 0
                                               : 1,
                Selection::of_line(line));
}

}  // namespace stridelab::viewer
