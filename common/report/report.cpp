#include "report/report.hpp"

#include <fmt/color.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "wording/describe.hpp"
#include "wording/wrong_cells.hpp"

namespace stridelab::report {
namespace {

constexpr std::string_view indent = "    ";

std::string styled(std::string_view text, fmt::text_style look, const TextStyle& style) {
  return style.color ? fmt::format(look, "{}", text) : std::string(text);
}

std::string heading(const model::Run& run, const trace::SourceLocation& location, std::string_view label,
                    fmt::terminal_color color, const TextStyle& style) {
  std::string place = location.file.empty() ? run.trace.program : location.file;
  if (const auto path = style.paths.find(place); path != style.paths.end()) place = path->second;
  if (location.line != 0) place += fmt::format(":{}", location.line);
  return fmt::format("{} {} ", styled(place + ":", fmt::emphasis::bold, style),
                     styled(fmt::format("{}:", label), fmt::emphasis::bold | fmt::fg(color), style));
}

// Empty if the source is not at hand.
std::string quoted_line(const model::Run& run, const trace::SourceLocation& location) {
  const auto source = std::ranges::find(run.trace.sources, location.file, &trace::SourceFile::name);
  if (source == run.trace.sources.end() || location.line == 0) return {};
  const std::vector<std::string_view> lines = base::split_lines(source->text);
  if (location.line > lines.size()) return {};
  std::string text(lines[location.line - 1]);
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("{}{:>4} | {}\n", indent, location.line, base::trim(text));
}

std::string wrapped(std::string_view paragraph, size_t width_columns) {
  std::string text, line;
  for (const auto word : std::views::split(paragraph, ' ')) {
    if (!line.empty() && indent.size() + line.size() + 1 + word.size() > width_columns) {
      text += fmt::format("{}{}\n", indent, std::exchange(line, {}));
    }
    if (!line.empty()) line += ' ';
    line.append(word.begin(), word.end());
  }
  return line.empty() ? text : fmt::format("{}{}{}\n", text, indent, line);
}

std::string related_lines(const model::Run& run, const model::Finding& finding) {
  constexpr size_t most_shown = 4;
  std::string text;
  for (const trace::SourceLocation& location : finding.related | std::views::take(most_shown)) {
    text += location.file == finding.location.file ? quoted_line(run, location)
                                                   : fmt::format("{}{}:{}\n", indent, location.file, location.line);
  }
  return text.empty() ? text : fmt::format("{}See also:\n{}", indent, text);
}

std::string timings(const trace::Trace& trace) {
  constexpr double giga = 1e9;
  std::string text;
  for (const trace::LaunchDetail& launch : trace.launches) {
    const std::optional<trace::LaunchTiming>& timing = launch.end.timing;
    if (!timing || !(timing->median_seconds > 0)) continue;
    text += fmt::format("stridelab: {}: {:.4g} ms (median of {})", trace.calls[launch.call].function,
                        timing->median_seconds * 1000, timing->repeats);
    const double rate = static_cast<double>(timing->bytes_moved) / timing->median_seconds,
                 best = timing->device_copy_bytes_per_second;
    if (rate > 0 && best > 0)
      text += fmt::format(", {:.0f} GB/s, {:.0f}% of cudaMemcpy's {:.0f} GB/s", rate / giga, 100 * rate / best,
                          best / giga);
    text += fmt::format(" on {}\n", trace.device.name);
  }
  return text;
}

std::vector<std::string> compared_arrays(const model::Run& run) {
  std::vector<std::string> names;
  if (!run.expectation) return names;
  for (const model::ComparedArray& array : run.expectation->arrays) names.push_back(array.shape.name);
  return names;
}

std::string matches(const model::Run& run) {
  std::string text;
  if (!run.expectation) return text;
  for (const model::ComparedArray& array : run.expectation->arrays) {
    if (array.wrong_count() != 0 || array.compared_count() == 0) continue;
    const std::string sentences =
        fmt::format("{} matches {} in {}. {}", array.shape.name, array.source,
                    base::counted(array.compared_count(), "cell"), wording::describe_tolerance(array.tolerance));
    text += fmt::format("stridelab: {}\n", base::trim(sentences));
  }
  return text;
}

std::string place_of_run(const trace::DeviceInfo& device) {
  if (device.backend == trace::Backend::automatic) return {};
  if (device.backend != trace::Backend::cpu) return " on " + device.name;
  return device.reason.empty() ? " on the CPU" : fmt::format(" on the CPU ({})", device.reason);
}

}  // namespace

std::string_view severity_name(model::Severity severity) {
  static constexpr std::array<std::string_view, 3> names{"error", "warning", "note"};
  return names[static_cast<size_t>(severity)];
}

size_t count_findings(const model::Results& results, model::Severity severity) {
  return std::ranges::count(results.findings, severity, &model::Finding::severity);
}

int exit_status(const model::Run& run) {
  if (run.trace.stop) return trace::stopped_status;
  const bool failed =
      run.trace.exit_code != 0 || run.trace.crash || count_findings(run.results, model::Severity::error) != 0;
  if (failed) return 1;
  return run.results.complete ? 0 : trace::stopped_status;
}

std::string summary(const model::Run& run) {
  std::vector<std::string> counts;
  for (const model::Severity severity : {model::Severity::error, model::Severity::warning, model::Severity::note}) {
    const size_t count = count_findings(run.results, severity);
    if (count != 0) counts.push_back(base::counted(count, severity_name(severity)));
  }
  std::string text = counts.empty() ? "no findings" : fmt::to_string(fmt::join(counts, ", "));
  if (!run.results.complete) return text + " so far, but the run is incomplete";
  text += " in " + base::counted(run.trace.launches.size(), "launch") + place_of_run(run.trace.device);
  return run.trace.exit_code == 0 ? text : fmt::format("{}; the program exited with {}", text, run.trace.exit_code);
}

std::string coverage(const model::Run& run) {
  const auto was_recorded = [](const trace::LaunchDetail& launch) { return !launch.end.timing; };
  std::vector<std::string_view> checked{"the CUDA calls"}, unchecked;
  if (std::ranges::any_of(run.trace.launches, was_recorded)) checked.emplace_back("the kernels' memory accesses");
  const std::vector<std::string> compared = compared_arrays(run);
  const std::string values = fmt::format("the values of {}", fmt::join(compared, ", "));
  if (!compared.empty()) {
    checked.emplace_back(values);
  } else {
    unchecked.emplace_back("whether the computed values are right");
  }
  unchecked.emplace_back("the host code's own memory accesses");
  (run.results.covers_waits ? checked : unchecked).emplace_back("missing waits between the host and streams");
  return fmt::format("Checked, for this input: {}. Not checked: {}.", fmt::join(checked, "; "),
                     fmt::join(unchecked, "; "));
}

std::string next_step(const model::Run& run) {
  const bool failed_without_exception = run.trace.exit_code != 0 && run.trace.exception() == nullptr;
  const bool checks_found_no_cause =
      run.results.complete && std::ranges::none_of(run.results.findings, model::names_a_cause);
  if (!failed_without_exception || !checks_found_no_cause || run.expectation) return {};
  return fmt::format(
      "The program failed, but no access was illegal. To see which cells are wrong and why, add --against GOOD.{} "
      "with a program that works, or --expect NAME=FILE.npy with the right values of one array.",
      run.trace.is_of_script() ? "py" : "cu");
}

std::string finding_text(const model::Run& run, const model::Finding& finding, const TextStyle& style) {
  static constexpr std::array colors{fmt::terminal_color::red, fmt::terminal_color::magenta, fmt::terminal_color::cyan};
  const std::string_view message = finding.message;
  const size_t full_stop = std::min(message.find(". "), message.size());
  std::string text = heading(run, finding.location, severity_name(finding.severity),
                             colors[static_cast<size_t>(finding.severity)], style);
  std::string_view headline = message.substr(0, full_stop);
  if (headline.ends_with('.')) headline.remove_suffix(1);
  text += fmt::format("{} [{}]\n", headline, finding.kind);
  text += quoted_line(run, finding.location);
  text += wrapped(message.substr(std::min(full_stop + 2, message.size())), style.width_columns);
  for (const std::string_view line : base::split_lines(finding.picture)) {
    if (!line.empty()) text += fmt::format("{0}{0}{1}\n", indent, line);
  }
  return finding.severity == model::Severity::note ? text : text + related_lines(run, finding);
}

std::string terminal_report(const model::Run& run, const TextStyle& style) {
  std::string text;
  for (const model::Finding& finding : run.results.findings) text += finding_text(run, finding, style) + '\n';
  if (const auto& stop = run.trace.stop) {
    text += heading(run, stop->location, "stopped", fmt::terminal_color::red, style) + stop->sentence() + '\n';
    text += quoted_line(run, stop->location);
  }
  for (const std::string& omission : run.results.omissions) text += fmt::format("stridelab: {}\n", omission);
  text += matches(run);
  const bool nothing_serious = count_findings(run.results, model::Severity::note) == run.results.findings.size();
  if (nothing_serious && run.results.complete) text += fmt::format("stridelab: {}\n", coverage(run));
  if (const std::string hint = next_step(run); !hint.empty()) text += fmt::format("stridelab: {}\n", hint);
  return text + timings(run.trace) + fmt::format("stridelab: {}\n", summary(run));
}

}  // namespace stridelab::report
