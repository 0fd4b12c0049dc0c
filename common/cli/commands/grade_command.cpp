#include <fmt/format.h>

#include <thread>

#include "base/files.hpp"
#include "cli/interruption.hpp"
#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/options/values.hpp"
#include "course/classroom/class_report.hpp"
#include "course/text/markup.hpp"
#include "runner/compile/python.hpp"
#include "runner/compile/toolkit.hpp"
#include "runner/paths.hpp"

namespace stridelab::cli {
namespace {

namespace fs = std::filesystem;

constexpr FileFormat csv_format{".csv", "file,verdict,"};

class GradeCommand : public Command {
 public:
  std::vector<Option> options() override {
    Option csv = output_option("--csv", "FILE", "Write a row for each attempt", csv_format, csv_);
    csv.required = true;
    return {
        {"NAME", "", "The lesson whose exercise this is: a name, a number or a folder", &name_, true},
        {"DIR", "", "The attempts, in any subfolders", &folder_, true},
        csv,
        {"--feedback", "DIR", "Where the students' pages go (beside the CSV, with its name and -feedback)", &feedback_},
        {"--jobs", "N", "How many attempts to grade at once (one for each core)",
         [this](const std::string& text) { jobs_ = parse_count(text, 1, UINT8_MAX); }},
        {"--no-sandbox", "", "Compile and run the attempts with your own rights", &no_sandbox_},
        course_option(course_file_)};
  }

  ExitStatus run() override {
    const course::Lesson lesson = course::load_catalogue(runner::lessons_folder(), course_file_).find(name_);
    course::require_exercise(lesson);
    outputs.prepare(files_of(lesson));
    if (lesson.is_python) runner::install_python();
    if (feedback_.empty()) feedback_ = fs::path(csv_).replace_extension() += "-feedback";
    const std::vector<course::Submission> submissions =
        course::find_submissions(folder_, lesson.extension(), {csv_, feedback_});
    if (submissions.empty())
      throw Failure(ExitStatus::bad_input, fmt::format("{} holds no {} files", folder_.string(), lesson.extension()));
    std::vector<fs::path> inputs;
    inputs.reserve(submissions.size());
    for (const course::Submission& submission : submissions) inputs.push_back(folder_ / submission.name);
    outputs.settle(inputs);

    const Interruption interruption;
    const course::ClassOptions options{
        feedback_ / ".marks", jobs_, [&](size_t done, const course::Submission& submission, const course::Mark& mark) {
          say(fmt::format("[{} of {}] {}: {}\n", done, submissions.size(), course::markup_characters(submission.name),
                          mark.verdict));
        }};
    const std::vector<course::Mark> marks =
        course::grade_class(lesson, submissions, sandbox(lesson), options, interruption.token());
    if (interruption.token().stop_requested())
      throw Failure(ExitStatus::unsupported, "grading was interrupted; the same command goes on from there");
    const course::GradedClass graded{lesson, submissions, marks};
    course::write_feedback(graded, feedback_);
    base::write_atomically(
        csv_, course::class_csv(graded, fs::absolute(feedback_).lexically_proximate(fs::absolute(csv_).parent_path())));
    fmt::print("{}", course::class_summary(graded));
    return std::ranges::count(marks, "not-judged", &course::Mark::verdict) == 0 ? ExitStatus::clean
                                                                                : ExitStatus::unsupported;
  }

 private:
  [[nodiscard]] course::Sandbox sandbox(const course::Lesson& lesson) const {
    try {
      return {!no_sandbox_, {lesson.folder, folder_, feedback_}, lesson.is_python};
    } catch (const course::SandboxError& error) {
      throw Failure(ExitStatus::unsupported,
                    fmt::format("{}, so nothing was graded. --no-sandbox runs the students' code with your own rights",
                                error.what()));
    } catch (const runner::ToolkitError& error) {
      throw Failure(ExitStatus::unsupported, error.what());
    }
  }

  std::string name_;
  fs::path folder_, csv_, feedback_, course_file_;
  unsigned jobs_ = std::max(std::thread::hardware_concurrency(), 1U);
  bool no_sandbox_ = false;
};

const Registration<GradeCommand> grade_registration(
    {.name = "grade",
     .position = 65,
     .summary = "Grade a whole class's attempts at an exercise",
     .examples = {"stridelab grade pitched_allocation submissions --csv grades.csv",
                  "stridelab grade ./my_lesson export --csv week3.csv --feedback pages"},
     .exit_statuses = "0 every attempt got a verdict, passing or not; 2 bad usage, no attempts, or a mistake in the\n"
                      "lesson; 3 some could not be judged, or grading could not start or was interrupted."});

// `grade` starts this inside each sandbox.
class GradePreparedCommand : public Command {
 public:
  std::vector<Option> options() override { return {}; }
  ExitStatus run() override {
    fmt::print("{}", course::grade_prepared_attempt());
    return ExitStatus::clean;
  }
};

const Registration<GradePreparedCommand> grade_prepared_registration({.name = "grade-prepared", .is_hidden = true});

}  // namespace
}  // namespace stridelab::cli
