#include "web/html_file.hpp"

#include <fmt/format.h>

#include <memory>
#include <string>

#include "base/files.hpp"
#include "course/publishing/html.hpp"
#include "course/text/markup.hpp"
#include "report/report.hpp"
#include "viewer/model/lesson_workspace.hpp"
#include "viewer/model/subject.hpp"
#include "web/course_data.hpp"
#include "web/page.hpp"
#include "web/recorded_lesson.hpp"

namespace stridelab::web {
namespace {

// A larger run of a lesson goes alone: with every other step and variant at its sizes, the file could not be mailed.
constexpr size_t max_accompanied_bytes = 256 << 10;

std::string run_as_text(const model::Run& run) {
  std::string text = "<h2>Findings</h2>\n" + course::preformatted(report::terminal_report(run));
  if (!run.trace.output.empty()) text += "<h2>Output</h2>\n" + course::preformatted(run.trace.output);
  for (const trace::SourceFile& source : run.trace.sources)
    text += fmt::format("<h2>{}</h2>\n", course::escape_markup(source.name)) + course::source_listing(source.text);
  return text;
}

void add_lesson(nlohmann::json& page, const viewer::LessonSubject& subject, const viewer::LessonWorkspace& shown) {
  RecordedLesson recorded(shown.lesson(), subject.run_options, subject.request.optimized,
                          [&](const PackedRun& run) { page["runs"][run.name] = run.base64; });
  if (subject.run) recorded.add_run(subject.request, *subject.run);
  recorded.add_sizes({"as saved", shown.chosen_sizes()});
  page["course"] = course_json({.title = shown.lesson().title, .lessons = {shown.lesson()}});
  recorded.describe(page["course"]["lessons"][0]);
}

}  // namespace

void write_html(const viewer::Subject& subject, const viewer::ViewOptions& options, const std::filesystem::path& file) {
  const std::string script = viewer_script();
  const std::unique_ptr<viewer::Workspace> workspace = viewer::make_workspace(subject, options);
  viewer::finish_loading(*workspace, options);
  const model::Run& run = workspace->stage().recording().run();

  nlohmann::json page;
  viewer::Address address;
  const PackedRun packed = pack(run);
  const auto* lesson = std::get_if<viewer::LessonSubject>(&subject);
  if (lesson != nullptr && !lesson->run_options.time_kernels &&
      (options.compare || packed.base64.size() <= max_accompanied_bytes)) {
    add_lesson(page, *lesson, dynamic_cast<const viewer::LessonWorkspace&>(*workspace));
    address = workspace->address();
  } else {
    page["runs"][packed.name] = packed.base64;
    address = viewer::address_of(workspace->stage());
  }
  if (options.theme == "dark") address["theme"] = "dark";
  if (options.presenter) address["presenter"] = "1";
  if (options.arrays_only) address["arrays-only"] = "1";
  if (options.as_images) address["image"] = "1";
  page["address"] = address;

  const std::string text =
      fmt::format("<h1>{}</h1>\n{}<details><summary>Licences of the viewer</summary>\n<pre>{}</pre></details>\n",
                  course::escape_markup(workspace->title()), run_as_text(run),
                  course::escape_markup(base::read_file(module_folder() / "licences.txt")));
  const std::string scripts =
      fmt::format("<script>{}</script>\n<script>Stridelab.openFile({});</script>\n", script, script_safe(page));
  base::write_atomically(file, viewer_page(workspace->title(), text, scripts));
}

}  // namespace stridelab::web
