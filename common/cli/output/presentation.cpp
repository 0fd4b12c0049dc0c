#include "cli/output/presentation.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "cli/options/options.hpp"
#include "cli/options/values.hpp"
#include "cli/output/explanation.hpp"
#include "cli/output/terminal.hpp"
#include "model/run_file.hpp"
#include "runner/source_names.hpp"

namespace stridelab::cli {
namespace {

namespace fs = std::filesystem;
using Text = const std::string&;

constexpr const char* picture_group = "What the window or picture shows";

Option view_option(std::string name, std::string value_name, std::string help, decltype(Option::target) target) {
  return {std::move(name), std::move(value_name), std::move(help), std::move(target), false, picture_group};
}

void read_size(Text text, viewer::ViewOptions& view) {
  const size_t cross = text.find('x');
  if (cross == std::string::npos) throw std::invalid_argument(fmt::format("'{}' is not a size such as 1280x720", text));
  view.width_pixels = parse_count(text.substr(0, cross), 1, UINT16_MAX);
  view.height_pixels = parse_count(text.substr(cross + 1), 1, UINT16_MAX);
}

}  // namespace

std::vector<Option> Presentation::picture_options() {
  return {
      output_option("--png", "FILE", "Write the window's picture; needs no display, and implies --headless", png_format,
                    png_),
      output_option("--html", "FILE", "Write the window and the run as one web page; implies --headless", html_format,
                    html_),
      view_option("--size", "WxH", "In pixels (1600x900)", [this](Text text) { read_size(text, view_); }),
      view_option("--theme", "light|dark", "The colours (light)", &view_.theme),
      view_option("--presenter", "", "Large type and fewer panels, for a projector", &view_.presenter),
  };
}

std::vector<Option> Presentation::options() {
  const std::vector<Option> results{
      {"--headless", "", "Open no window", &headless_, false, results_group},
      output_option("--report", "FILE.json", "Write findings and counters as JSON; implies --headless", json_format,
                    report_),
  };
  return results + picture_options() +
         std::vector<Option>{
             output_option("--gif", "FILE", "Write the playback as an animation; implies --headless", gif_format, gif_),
             view_option("--arrays-only", "", "No text, source or controls, for slides", &view_.arrays_only),
             view_option("--moment", "WHEN", "end, finding, finding:N, call:N or call:N:EVENT", &view_.moment),
             view_option("--select", "WHAT",
                         "thread:BLOCK:THREAD, warp:BLOCK:WARP, block:BLOCK, cell:ARRAY:ROW:COL or line:N; with no "
                         "window, it is explained in text",
                         &view_.selection),
             view_option("--color", "BY", "access, thread, warp, block, order, touches or value", &view_.color_by),
             view_option("--image", "", "Draw arrays of bytes as the images that they are", &view_.as_images),
             view_option("--tab", "NAME", "explain, why, lines, findings, bytes, sectors, costs or output", &view_.tab),
         };
}

Option Presentation::trace_option() {
  return output_option("--trace", "FILE", "Save the run, with its source, for `stridelab view`", trace_format, trace_);
}

std::vector<Option> Presentation::lesson_options() {
  return {
      view_option("--step", "N", "A step of the lesson's text, with its variant, moment and selection",
                  [this](Text text) { view_.guided_step = parse_count(text, 1); }),
      view_option("--compare", "", "The mistake beside its fix", &view_.compare),
  };
}

ExitStatus Presentation::show_failure(const runner::Build& build) const {
  using Status = runner::Build::Status;
  say(build.status == Status::cancelled ? "stridelab: the build was cancelled\n" : build.log);
  const ExitStatus status = build.status == Status::failed ? ExitStatus::bad_input : ExitStatus::unsupported;
  if (report_.empty()) return status;
  model::Run nothing;
  nothing.trace.exit_code = static_cast<int>(status);
  nothing.results.complete = false;
  nothing.results.omissions = {"The program was not built, so it did not run."};
  const runner::Build shareable = runner::without_paths(build);
  for (const runner::CompileError& error : shareable.errors) {
    nothing.results.findings.push_back(
        {.kind = model::FindingKind::compile_error, .location = error.location, .message = error.message});
  }
  base::write_atomically(report_, report::json_report(nothing));
  return status;
}

ExitStatus Presentation::show(const std::shared_ptr<model::Run>& shared_run, const viewer::Subject& subject,
                              const runner::Executable& executable) const {
  const model::Run& run = *shared_run;
  if (may_spoil_ || !opens_window() || !run.results.complete)
    say(report::terminal_report(run, error_stream_style(executable)));
  // These come first, so that a selection that the run does not have loses neither.
  if (!report_.empty()) base::write_atomically(report_, report::json_report(run));
  if (!trace_.empty()) model::save_run(run, trace_);
  const bool only_pictures_are_wanted = wants_pictures() && report_.empty();
  const bool wants_explanation = !view_.selection.empty() && !opens_window() && !only_pictures_are_wanted;
  // A program that ended early may never have made what is selected.
  const bool stopped_before_any_launch = run.trace.stop && run.trace.launches.empty();
  if (wants_explanation && !stopped_before_any_launch) {
    const Explanation explanation = explain_selection(shared_run, view_);
    if (!explanation.text.empty()) say('\n' + explanation.text);
    if (!report_.empty()) base::write_atomically(report_, report::json_report(run, &explanation.json));
  }
  if (!is_headless() && !can_open_window()) {
    say(fmt::format("stridelab: {}\n", has_graphics()
                                           ? "there is no display, so no window; --png FILE writes its picture"
                                           : "this build has no window; --trace FILE saves the run to view elsewhere"));
  }
  const bool cancelled = run.trace.stop && run.trace.stop->cause == trace::Stop::Cause::cancelled;
  if (!cancelled || wants_pictures() || std::holds_alternative<viewer::SavedSubject>(subject)) draw(subject);
  return static_cast<ExitStatus>(report::exit_status(run));
}

void Presentation::draw(const viewer::Subject& subject) const {
  if (!png_.empty()) cli::write_png(subject, view_, png_);
  if (!gif_.empty()) cli::write_gif(subject, view_, gif_);
  if (!html_.empty()) cli::write_html(subject, view_, html_);
  if (opens_window()) cli::open_window(subject, view_);
}

}  // namespace stridelab::cli
