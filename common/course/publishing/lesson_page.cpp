#include "course/publishing/lesson_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/files.hpp"
#include "course/code/variant_code.hpp"
#include "course/guide/facts.hpp"
#include "course/publishing/html.hpp"
#include "course/running/run_cache.hpp"
#include "course/text/markdown.hpp"
#include "model/array_finder.hpp"
#include "report/report.hpp"
#include "wording/describe.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;

std::string folded(const std::string& summary, const std::string& body) {
  return html("<details><summary>{}</summary>\n", summary) + body + "</details>\n";
}

std::string figure(const std::string& file, const std::string& caption) {
  return html(
      "<figure><a href=\"{0}\"><img src=\"{0}\" alt=\"{1}\" loading=\"lazy\"></a>"
      "<figcaption>{1}</figcaption></figure>\n",
      file, caption);
}

std::string finding_html(const model::Finding& finding) {
  return html("<p class=\"finding {0}\"><strong>Line {1}, {0}:</strong> {2}</p>\n",
              report::severity_name(finding.severity), finding.location.line, finding.message);
}

std::string exercise_html(const Lesson& lesson) {
  const Exercise& exercise = *lesson.exercise;
  std::string body = "<h2>Exercise</h2>\n" + markdown_to_html(exercise.task);
  body += source_listing(base::read_text(exercise.starter));
  for (size_t i = 0; i < exercise.hints.size(); ++i) {
    body += folded(fmt::format("Hint {}", i + 1), markdown_to_html(exercise.hints[i]));
  }
  return body + "<p>To have your answer checked, run <code>stridelab learn</code>.</p>\n";
}

std::string timings_html(const Lesson& lesson) {
  const RecordedTimings& recorded = *lesson.timings;
  std::string body = html("<h2>Measured on {}</h2>\n", recorded.card) +
                     "<table>\n<tr><th>Variant</th><th>Kernel</th><th>Sizes</th><th>Median ms</th><th>GB/s</th></tr>\n";
  for (const Timing& timing : recorded.timings) {
    body +=
        html("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", lesson.variant(timing.variant).title,
             timing.kernel, describe(timing.sizes), timing.median_ms, format_number(timing.gb_per_second));
  }
  return body + html(
                    "</table>\n<p>The same card's <code>cudaMemcpy</code> reaches {} GB/s. Recorded with "
                    "<code>{}</code>.</p>\n",
                    format_number(recorded.device_copy_gb_per_second), recorded.command);
}

class LessonWriter {
 public:
  LessonWriter(const Lesson& lesson, fs::path folder, std::string stem, const Illustrator& illustrator)
      : lesson_(lesson), folder_(std::move(folder)), stem_(std::move(stem)), illustrator_(illustrator) {}

  std::string body() {
    std::string body = html("<h1>{}</h1>\n<p class=\"belief\"><strong>The wrong belief:</strong> {}</p>\n",
                            lesson_.title, lesson_.belief);
    for (const Step& step : lesson_.steps) body += step_html(step);
    body += "<h2>Every variant</h2>\n";
    for (const Variant& variant : lesson_.variants) body += variant_html(variant);
    if (lesson_.timings) body += timings_html(lesson_);
    return lesson_.exercise ? body + exercise_html(lesson_) : body;
  }

 private:
  const VariantRun& run_of(const VariantRequest& request) {
    const VariantRun& shown = runs_.get(request);
    require_run(lesson_, shown);
    return shown;
  }

  [[nodiscard]] std::string caption(const VariantRun& shown) const {
    const std::string& title = lesson_.variant(shown.variant).title;
    return shown.values.empty() ? title : fmt::format("{} ({})", title, describe(shown.values));
  }

  std::string illustrate(const decltype(Illustrator::picture)& draw, const Scene& scene, std::string_view extension) {
    if (!draw) return {};
    const std::string file = fmt::format("pictures/{}-{}.{}", stem_, ++picture_count_, extension);
    fs::create_directories(folder_ / "pictures");
    draw(scene, folder_ / file);
    return figure(file, caption(scene.run));
  }

  static std::string text_html(std::string_view markdown, const VariantRun& shown) {
    return markdown_to_html(expand_text(markdown, shown.values, &*shown.run), glossary_page_name);
  }

  static std::string answer_html(const Focus& focus, const model::Run& run, const Prediction& prediction) {
    constexpr size_t max_listed = 8;
    std::string cells;
    for (const Cell& cell : focus.answer | std::views::take(max_listed)) {
      const model::ArrayShape& array = *model::find_array(run.results, cell.array);
      const model::Position at = model::position_of(array, cell.offset_bytes);
      cells += (cells.empty() ? "" : "; ") + wording::describe_position(array, at);
      if (at.region != model::Region::cell)
        cells += at.region == model::Region::padding ? " (padding)" : " (out of bounds)";
    }
    if (focus.answer.size() > max_listed) cells += fmt::format("; and {} more", focus.answer.size() - max_listed);
    return html("<p>In <code>{}</code> it {} <strong>{}</strong>.</p>\n", prediction.array,
                prediction.writes ? "writes" : "reads", cells.empty() ? "nothing" : cells);
  }

  [[nodiscard]] Code code_of(const VariantRun& shown) const {
    return variant_code(lesson_, shown.run->trace.sources.at(0).text, shown.variant, shown.values);
  }

  static std::string excerpt(Code code, const std::vector<uint32_t>& lines) {
    std::erase_if(code, [&](const CodeLine& line) { return std::ranges::count(lines, line.number) == 0; });
    return preformatted(text_of(code));
  }

  // With the numbers that its lines have in the findings, and with signs in a difference.
  static std::string numbered(const Code& code) {
    std::string text;
    for (const CodeLine& line : code)
      text += fmt::format("{}{:>3}  {}\n", " -+"[static_cast<size_t>(line.side)], line.number, line.text);
    return preformatted(text);
  }

  std::string step_html(const Step& step) {
    const VariantRun& shown = run_of(request_for(step));
    const Focus focus = resolve_step(step, shown.values, *shown.run);
    const VariantRun* fix =
        step.view == View::compare ? &run_of({lesson_.variant(step.variant).fix, shown.values}) : nullptr;
    const auto picture = [&](bool revealed) {
      return illustrate(illustrator_.picture, {lesson_, step, shown, fix, focus, revealed}, "png");
    };
    std::string body = step.text_line == 0 ? "" : html("<h2>{}</h2>\n", step.heading);
    body += text_html(step.text, shown);
    if (step.manifest_line != 0 || &step == &lesson_.steps.front()) body += picture(false);
    if (!step.lines.empty()) body += excerpt(code_of(shown), step.lines);
    if (step.prediction) {
      std::string answer = answer_html(focus, *shown.run, *step.prediction);
      answer += text_html(step.prediction->explanation, shown) + picture(true);
      body += "<div class=\"predict\">\n" + text_html(step.prediction->question, shown) +
              folded("Show the answer", answer) + "</div>\n";
    } else if (focus.finding && !step.hides_findings) {
      body += finding_html(shown.run->results.findings[*focus.finding]);
    }
    return step.is_answer ? folded("Show the answer: " + step.heading, body) : body;
  }

  std::string variant_html(const Variant& variant) {
    const VariantRun& shown = run_of({variant.name});
    const Step whole_run{.heading = variant.title, .variant = variant.name};
    const Focus focus = resolve_step(whole_run, shown.values, *shown.run);
    std::string body = illustrate(illustrator_.animation, {lesson_, whole_run, shown, nullptr, focus, true}, "gif");
    for (const model::Finding& finding : shown.run->results.findings) body += finding_html(finding);
    body += html("<pre><code>$ stridelab lesson {} --variant {}\n{}</code></pre>\n", lesson_.name, variant.name,
                 shown.run->trace.output);
    body += "<h3>The program</h3>\n" + numbered(code_of(shown));
    if (!variant.fix.empty()) {
      Code changes = code_difference(
          code_of(shown), variant_code(lesson_, shown.run->trace.sources[0].text, variant.fix, shown.values));
      std::erase_if(changes, [](const CodeLine& line) { return line.side == CodeLine::Side::both; });
      body += folded("What changes in: " + lesson_.variant(variant.fix).title, numbered(changes));
    }
    return folded((variant.mistake ? "Mistake: " : "") + variant.title, body);
  }

  const Lesson& lesson_;
  fs::path folder_;
  std::string stem_;
  const Illustrator& illustrator_;
  RunCache runs_{lesson_, trace::Backend::cpu};
  int picture_count_ = 0;
};

}  // namespace

std::string lesson_page_body(const Lesson& lesson, const fs::path& folder, const std::string& stem,
                             const Illustrator& illustrator) {
  return LessonWriter(lesson, folder, stem, illustrator).body();
}

}  // namespace stridelab::course
