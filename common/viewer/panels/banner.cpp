#include <fmt/ranges.h>

#include "base/text.hpp"
#include "report/report.hpp"
#include "viewer/model/exercise_workspace.hpp"
#include "viewer/panels/chrome.hpp"
#include "viewer/widgets/landmarks.hpp"

namespace stridelab::viewer {
namespace {

struct Notice {
  Color color = 0;
  std::string heading, text;
  std::optional<size_t> finding;
};

std::string at_line(std::string_view what, const trace::SourceLocation& location) {
  return location.line == 0 ? std::string(what) : fmt::format("{}, line {}", what, location.line);
}

std::optional<Notice> build_notice(const Workspace& workspace) {
  const std::string_view stale = workspace.stage().empty() ? "" : " The picture is of the last run that worked.";
  if (!workspace.problem().empty()) return Notice{palette().error, "Not run", workspace.problem() + std::string(stale)};
  if (!workspace.build_failure() || workspace.build_failure()->errors.empty()) return std::nullopt;
  const runner::CompileError& error = workspace.build_failure()->errors.front();
  return Notice{palette().error, at_line("Compile error", error.location),
                fmt::format("{}.{}", base::capitalized(error.message), stale)};
}

std::optional<Notice> finding_notice(const Stage& stage, bool only_if_chosen) {
  const replay::Cursor& cursor = stage.sides()[0].cursor;
  const std::vector<model::Finding>& findings = cursor.recording().findings();
  if (findings.empty() || stage.hides_findings()) return std::nullopt;
  const size_t index = cursor.finding().value_or(0);
  const model::Finding& finding = findings[index];
  if ((only_if_chosen || finding.severity == model::Severity::note) && !cursor.finding()) return std::nullopt;
  return Notice{severity_color(finding.severity),
                at_line(base::capitalized(report::severity_name(finding.severity)), finding.location), finding.message,
                index};
}

std::optional<Notice> grade_notice(const Workspace& workspace) {
  const auto* exercise = dynamic_cast<const ExerciseWorkspace*>(&workspace);
  if (exercise == nullptr || !exercise->grade()) return std::nullopt;
  const course::Grade& grade = *exercise->grade();
  if (grade.passed()) return Notice{palette().good, "Passed", grade.summary};
  if (exercise->faults().empty()) return Notice{palette().warning, "Not judged", grade.summary};
  const course::Fault& fault = exercise->faults().front();
  return Notice{palette().error, "Not yet", grade.summary + "\n" + fault.message, fault.finding};
}

std::optional<Notice> incomplete_notice(const model::Run& run) {
  std::vector<std::string> sentences = run.results.omissions;
  if (run.trace.stop) sentences.insert(sentences.begin(), run.trace.stop->sentence());

  if (sentences.empty()) return std::nullopt;
  for (std::string& sentence : sentences) sentence = base::capitalized(sentence) + (sentence.ends_with('.') ? "" : ".");
  return Notice{palette().warning, run.trace.stop ? at_line("Stopped", run.trace.stop->location) : "Not all is shown",
                fmt::format("{}", fmt::join(sentences, " "))};
}

// The heading runs into the text. What does not fit in `max_lines` is in the tooltip and under Findings.
// Returns whether it was clicked.
bool draw_notice(Rect& area, const Notice& notice, float max_lines, float scale) {
  const Font font{Face::text, scale}, heading{Face::bold, font.scale};
  const float heading_width = text_width(notice.heading, heading) + em(0.3F);
  const std::string text =
      std::string(static_cast<size_t>(std::ceil(heading_width / text_width(std::string(20, ' '), font) * 20)), ' ') +
      notice.text;
  const float line = paragraph_height("x", em(5), font),
              needed = paragraph_height(text, area.width() - 2 * em(0.85F), font);
  const bool is_cut = needed > line * max_lines;
  const Rect box = area.cut_top(std::min(needed, line * max_lines) + em(0.7F), em(0.4F));
  fill(box, tint(notice.color, is_dark_theme() ? 0.16F : 0.1F), em(0.4F));
  fill({box.left, box.top, box.left + em(0.25F), box.bottom}, notice.color, em(0.1F));
  const Pointer pointer = pointer_in(box, notice.finding ? "finding banner" : notice.heading);
  if (pointer.hovered && is_cut) tooltip(notice.text);

  const Rect inside = box.inset(em(0.85F), em(0.35F));
  if (is_cut) {
    landmark("cut " + notice.text, box);
    text_at({inside.right + em(0.05F), inside.bottom - em(1.1F)}, "…", notice.color, small_font);
  }
  const ClipTo clip({inside.left, inside.top, box.right, inside.bottom + hairline()});
  paragraph(inside, notice.heading, notice.color, heading);
  paragraph(inside, text, palette().ink, font);
  return pointer.clicked;
}

}  // namespace

Color severity_color(model::Severity severity) {
  return severity == model::Severity::error     ? palette().error
         : severity == model::Severity::warning ? palette().warning
                                                : palette().accent;
}

float draw_banner(const Rect& area, Workspace& workspace, const Display& display) {
  Stage& stage = workspace.stage();
  std::array<std::optional<Notice>, 2> notices{build_notice(workspace)};
  if (!notices[0]) notices[0] = grade_notice(workspace);
  if (!stage.empty()) {
    if (!notices[0]) notices[0] = finding_notice(stage, display.presenter);
    notices[1] = incomplete_notice(stage.recording().run());
  }
  const bool crowded = area.height() < em(36);
  const float max_lines = crowded && notices[0] && notices[1] ? 3 : 6;
  const float scale = display.presenter ? 0.75F : crowded ? 0.86F : 0.93F;
  Rect rest = area;
  for (const std::optional<Notice>& notice : notices) {
    const bool clicked = notice && draw_notice(rest, *notice, max_lines, scale);
    if (!clicked || !notice->finding) continue;
    stage.take_lead(0);
    stage.show_finding(*notice->finding);
  }
  return rest.top - area.top;
}

}  // namespace stridelab::viewer
