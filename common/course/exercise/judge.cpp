#include "course/exercise/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "course/exercise/shortcuts.hpp"

namespace stridelab::course {
namespace {

using Faults = std::vector<Fault>;

Faults findings_of(const model::Results& results) {
  Faults faults;
  for (size_t i = 0; i < results.findings.size(); ++i) {
    const model::Finding& finding = results.findings[i];
    // The exercise's own rules say more exactly which cells are missed or wrong.
    if (finding.severity == model::Severity::note || finding.kind == model::FindingKind::wrong_value ||
        model::is_symptom(finding.kind)) {
      continue;
    }
    faults.push_back({std::string(name_of(finding.kind)), finding.message, finding.location, finding.picture, i});
    if (finding.array) faults.back().cell = {*finding.array, finding.offset_bytes};
  }
  return faults;
}

// Frees do not count, because a destructor may make them after main() has returned.
bool returned_to_harness(const AttemptRun& attempt) {
  for (const trace::Call& call : attempt.run.trace.calls | std::views::reverse) {
    if (call.kind == trace::CallKind::snapshot) continue;
    if (!attempt.by_attempt(call)) return true;
    if (call.kind != trace::CallKind::free) return false;
  }
  return true;
}

std::optional<Fault> abnormal_end(const AttemptRun& attempt) {
  const trace::Trace& trace = attempt.run.trace;
  if (trace.stop) return Fault{"stopped", trace.stop->message, trace.stop->location};
  if (trace.crash) {
    return Fault{"crash", fmt::format("The host code crashed with signal {}.", trace.crash->signal_number),
                 trace.crash->location};
  }
  if (const trace::Unchecked* error = trace.exception()) return Fault{"exception", error->what, error->location};
  if (!trace.reached_exit || (trace.exit_code == 0 && !returned_to_harness(attempt))) {
    return Fault{"early-exit", "The program ended inside your code, before its result was checked. Return instead."};
  }
  const bool dropped =
      std::ranges::any_of(trace.launches, [](const auto& launch) { return launch.dropped_events != 0; });
  if (!attempt.run.results.complete || dropped) {
    return Fault{"stopped", "Your kernels made too many accesses to check them all, on an array this small."};
  }
  return std::nullopt;
}

Faults check_cells(const Exercise& exercise, const AttemptRun& attempt) {
  // A harness that gave up early may not have named its arrays yet.
  const auto applies = [&](const CellRule& rule) {
    return attempt.run.trace.exit_code == 0 || array_named(attempt.run, rule.array) != nullptr;
  };
  Faults faults;
  for (const CellRule& rule : exercise.writes | std::views::filter(applies))
    base::append(faults, check_writes(rule, attempt));
  if (!faults.empty()) return faults;
  for (const CellRule& rule : exercise.reads | std::views::filter(applies))
    base::append(faults, check_reads(rule, attempt));
  return faults;
}

Fault wrong_result(const model::Run& run) {
  const std::vector<model::Finding>& findings = run.results.findings;
  if (const auto wrong = std::ranges::find(findings, model::FindingKind::wrong_value, &model::Finding::kind);
      wrong != findings.end()) {
    return {"wrong-result", wrong->message,           wrong->location,
            wrong->picture, wrong - findings.begin(), Cell{*wrong->array, wrong->offset_bytes}};
  }
  // A harness that does without stridelab::check says what differs on the last line that starts in the first column.
  const trace::Trace& trace = run.trace;
  for (const std::string_view line : base::split(trace.output, '\n') | std::views::reverse) {
    if (!line.empty() && !line.starts_with(' ')) return {"wrong-result", fmt::format("The check failed: {}", line)};
  }
  return {"wrong-result", fmt::format("The check failed: it ended with status {}", trace.exit_code)};
}

Faults check_budgets(const Exercise& exercise, const AttemptRun& attempt) {
  const Scope facts = facts_of(attempt.shape, &attempt.run, attempt.by_attempt);
  Faults faults;
  for (const Budget& budget : exercise.budgets) {
    if (to_double(evaluate(budget.when, facts)) == 0) continue;
    const Number used = evaluate(budget.measure, facts), allowed = evaluate(budget.at_most, facts);
    if (to_double(used) <= to_double(allowed)) continue;
    faults.push_back(
        {"budget",
         fmt::format("The result is right, but it costs too much. {}: {}, and the budget is {}.{}", budget.what,
                     format_number(used), format_number(allowed), budget.advice.empty() ? "" : " " + budget.advice)});
  }
  return faults;
}

}  // namespace

std::set<std::string> files_of_attempt(const trace::Trace& trace, const runner::Executable& executable) {
  std::set<std::string> files;
  for (size_t i = 0; i < executable.sources.size(); ++i) {
    if (executable.sources[i].belongs_to_first) files.insert(trace.sources[i].name);
  }
  return files;
}

CallFilter calls_of_attempt(const trace::Trace& trace, const std::set<std::string>& files) {
  return [&trace, files](const trace::Call& call) {
    if (trace.is_folded(call)) return false;  // the package has done the work, and not the learner's kernel
    const auto in_attempt = [&](const trace::SourceLocation& location) { return files.contains(location.file); };
    return in_attempt(call.location) || std::ranges::any_of(call.callers, in_attempt) ||
           (call.launch.kernel < trace.kernels.size() && in_attempt(trace.kernels[call.launch.kernel].location));
  };
}

std::vector<Fault> judge(const Exercise& exercise, const AttemptRun& attempt) {
  const trace::Trace& trace = attempt.run.trace;
  Faults faults = findings_of(attempt.run.results);
  if (const auto end = abnormal_end(attempt)) {
    if ((end->kind != "crash" && end->kind != "exception") || faults.empty())
      faults.insert(faults.begin(), *end);  // a finding explains a crash
    return faults;
  }
  // A finding in the learner's own file is the cause; one in the harness is only a symptom of missing cells.
  const auto symptoms = std::ranges::stable_partition(
      faults, [&](const Fault& fault) { return attempt.files.contains(fault.location.file); });
  if (symptoms.begin() != faults.begin()) return faults;
  if (Faults cells = check_cells(exercise, attempt); !cells.empty()) return cells;
  if (!faults.empty()) return faults;
  if (trace.exit_code != 0) return {wrong_result(attempt.run)};
  if (const std::optional<Fault> shortcut = check_device_did_the_work(exercise, attempt)) return {*shortcut};
  return check_budgets(exercise, attempt);
}

}  // namespace stridelab::course
