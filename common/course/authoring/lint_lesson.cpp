#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "course/authoring/lint.hpp"
#include "course/guide/guide.hpp"
#include "course/running/run_cache.hpp"
#include "report/report.hpp"

namespace stridelab::course {
namespace {

using model::Finding;
using Problems = std::vector<std::string>;

void locate(Problems& problems, const std::filesystem::path& file, uint32_t line) {
  for (std::string& problem : problems) problem = fmt::format("{}:{}: {}", file.string(), std::max(line, 1U), problem);
}

bool satisfies(const Finding& finding, const DeclaredFinding& declared, const trace::Trace& trace) {
  const trace::SourceLocation line{trace.sources[0].name, declared.line};
  return finding.kind == model::finding_kind_named(declared.kind) &&
         (declared.line == 0 || finding.location == line || std::ranges::count(finding.related, line) != 0);
}

void compare_findings(const Lesson& lesson, const Variant& variant, const model::Run& run, Problems& problems) {
  const std::vector<Finding>& findings = run.results.findings;
  for (const DeclaredFinding& declared : variant.findings) {
    if (std::ranges::any_of(findings, [&](const Finding& found) { return satisfies(found, declared, run.trace); }))
      continue;
    const auto elsewhere = std::ranges::find(findings, model::finding_kind_named(declared.kind), &Finding::kind);
    problems.push_back(elsewhere == findings.end()
                           ? fmt::format("it does not give the declared finding '{}'", declared.kind)
                           : fmt::format("'{}' is declared on line {} of lesson{}, but is found on line {}",
                                         declared.kind, declared.line, lesson.extension(), elsewhere->location.line));
  }
  bool goes_wrong = run.trace.exit_code != 0 || !variant.findings.empty();  // a declared note: right, but slow
  for (const Finding& finding : findings) {
    // A wrong result, and what comes with one, is declared with `result`.
    if (finding.severity == model::Severity::note ||
        (variant.mistake && (finding.kind == model::FindingKind::wrong_value || model::is_symptom(finding.kind))))
      continue;
    goes_wrong = true;
    if (variant.mistake && std::ranges::count(variant.findings, name_of(finding.kind), &DeclaredFinding::kind) != 0)
      continue;
    problems.push_back(
        fmt::format("{} '{}':\n{}",
                    variant.mistake ? "it does not declare its finding" : "it is not marked as a mistake, but gives",
                    finding.kind, report::finding_text(run, finding)));
  }
  if (variant.mistake && !goes_wrong) {
    problems.emplace_back("it is marked as a mistake, but gives no error or warning, and its result is right");
  }
}

Problems check_variant(const Lesson& lesson, const Variant& variant, const model::Run& run) {
  const trace::Trace& trace = run.trace;
  Problems problems;
  if (trace.stop) {
    problems.push_back("the run was stopped: " + trace.stop->sentence());
  } else if (trace.exit_code == 2) {
    problems.push_back(
        fmt::format("the program refuses its options; lesson{} and lesson.toml must name the same variants, "
                    "parameters and ranges:\n{}",
                    lesson.extension(), trace.output));
  } else {
    compare_findings(lesson, variant, run, problems);
    if (variant.right_result && *variant.right_result != (trace.exit_code == 0)) {
      problems.push_back(fmt::format("its result should be {}, but it exits with {}:\n{}",
                                     *variant.right_result ? "right" : "wrong", trace.exit_code, trace.output));
    }
  }
  return problems;
}

// The first line of lesson.md, from the step's heading on, whose placeholders have that problem.
uint32_t line_of_problem(const Lesson& lesson, const Step& step, const VariantRun& shown, const std::string& problem) {
  const std::string text = base::read_text(lesson.text());
  const uint32_t first = &step == &lesson.steps.front() ? 1 : step.text_line;
  uint32_t number = 0;
  for (const std::string_view line : base::split(text, '\n')) {
    Problems problems;
    if (++number >= first) expand_text(line, shown.values, &*shown.run, &problems);
    if (std::ranges::count(problems, problem) != 0) return number;
  }
  return first;
}

Problems check_step(const Lesson& lesson, const Step& step, const VariantRun& shown) {
  Problems in_manifest = resolve_step(step, shown.values, *shown.run).problems, in_text;
  if (step.prediction) {
    expand_text(step.prediction->question, shown.values, &*shown.run, &in_manifest);
    expand_text(step.prediction->explanation, shown.values, &*shown.run, &in_manifest);
  }
  expand_text(step.text, shown.values, &*shown.run, &in_text);
  locate(in_manifest, lesson.manifest(), step.manifest_line);
  for (const std::string& problem : in_text) {
    in_manifest.push_back(
        fmt::format("{}:{}: {}", lesson.text().string(), line_of_problem(lesson, step, shown, problem), problem));
  }
  return in_manifest;
}

// The window's sliders reach these, and an index that is wrong at the edge often shows only here.
Values smallest_sizes(const Lesson& lesson) {
  Values sizes;
  for (const Parameter& parameter : lesson.parameters) {
    if (parameter.macro.empty()) sizes[parameter.name] = parameter.min;
  }
  return sizes;
}

}  // namespace

void lint_lesson(const Lesson& lesson, trace::Backend backend, const LintSink& sink) {
  sink({"lesson.toml", "is well formed, and each line that it quotes exists", lesson.stale_lines});
  RunCache runs(lesson, backend);
  // False if it does not build: then neither will the rest.
  const auto check = [&](std::string subject, std::string proven, const VariantRequest& request,
                         const auto& problems_of) {
    const VariantRun& shown = runs.get(request);
    sink({std::move(subject), std::move(proven), shown.run ? problems_of(shown) : Problems{shown.build.log},
          !shown.run});
    return shown.run.has_value();
  };
  const auto check_at = [&](const Variant& variant, const Values& sizes) {
    return check(fmt::format("variant {}{}", variant.name, sizes.empty() ? "" : " at " + describe(sizes)),
                 variant.mistake ? "goes wrong as declared" : "is clean and right", {variant.name, sizes},
                 [&](const VariantRun& shown) {
                   Variant expected = variant;
                   if (!sizes.empty()) expected.findings.clear();
                   Problems problems = check_variant(lesson, expected, *shown.run);
                   locate(problems, lesson.manifest(), variant.manifest_line);
                   return problems;
                 });
  };
  for (const Variant& variant : lesson.variants) {
    if (!check_at(variant, {})) return;
  }
  if (const Values sizes = smallest_sizes(lesson); !sizes.empty()) check_at(lesson.variant(), sizes);
  for (const Step& step : lesson.steps) {
    check(fmt::format("step \"{}\"", step.heading), "points at things that exist", request_for(step),
          [&](const VariantRun& shown) { return check_step(lesson, step, shown); });
  }
}

}  // namespace stridelab::course
