#include <fmt/format.h>

#include "base/files.hpp"
#include "cli/interruption.hpp"
#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/output/junit.hpp"
#include "cli/output/presentation.hpp"
#include "cli/output/terminal.hpp"
#include "course/exercise/grade_reports.hpp"
#include "model/run_file.hpp"
#include "runner/compile/python.hpp"
#include "runner/paths.hpp"

namespace stridelab::cli {
namespace {

namespace fs = std::filesystem;

ExitStatus status_of(course::Grade::Verdict verdict) {
  switch (verdict) {
    case course::Grade::Verdict::passed:
      return ExitStatus::clean;
    case course::Grade::Verdict::failed:
      return ExitStatus::failed;
    case course::Grade::Verdict::not_compiled:
      return ExitStatus::bad_input;
    default:
      return ExitStatus::unsupported;
  }
}

class CheckCommand : public Command {
 public:
  std::vector<Option> options() override {
    const std::vector<Option> own{
        {"NAME", "", "The lesson whose exercise this is: a name, a number or a folder", &name_, true},
        {"FILE", "", "The attempt. It is compiled and run with your own rights", &attempt_, true},
        course_option(course_file_),
        grading_backend_option(grade_options_.backend),
        output_option("--report", "FILE.json", "Write the grade as JSON", json_format, report_),
        output_option("--junit", "FILE.xml", "Write the grade as JUnit XML, a test case for each shape", xml_format,
                      junit_),
        output_option("--gradescope", "FILE.json", "Write the grade as Gradescope's results.json", json_format,
                      gradescope_),
        output_option("--trace", "FILE", "Save the run of the shape that the message shows, for `stridelab view`",
                      trace_format, trace_),
        {"--headless", "", "Changes nothing: this command opens no window", &headless_},
    };
    return own + presentation_.picture_options();
  }

  ExitStatus run() override {
    const course::Lesson lesson = course::load_catalogue(runner::lessons_folder(), course_file_).find(name_);
    outputs.prepare(files_of(lesson));
    if (lesson.is_python) runner::install_python();
    course::Grade grade = [&] {
      const Interruption interruption;
      return course::grade(lesson, attempt_, grade_options_, interruption.token());
    }();
    outputs.settle(grade.build.watched);
    say(course::format_grade(grade, error_stream_style(grade.build.executable)));
    if (!report_.empty()) base::write_atomically(report_, course::json_grade(lesson, attempt_, grade));
    if (!junit_.empty()) base::write_atomically(junit_, junit_grade(lesson, attempt_, grade));
    if (!gradescope_.empty()) base::write_atomically(gradescope_, course::gradescope_results(grade));
    if (grade.run && !trace_.empty()) model::save_run(*grade.run, trace_);
    if (grade.run && presentation_.wants_pictures()) {
      presentation_.draw(viewer::SavedSubject{std::make_shared<model::Run>(std::move(*grade.run))});
    }
    return status_of(grade.verdict);
  }

 private:
  std::string name_;
  fs::path attempt_, course_file_, report_, junit_, gradescope_, trace_;
  bool headless_ = false;
  course::GradeOptions grade_options_{.every_shape = true};
  Presentation presentation_;
};

const Registration<CheckCommand> check_registration(
    {.name = "check",
     .position = 60,
     .summary = "Grade one attempt at an exercise, as an autograder would",
     .examples = {"stridelab check pitched_allocation attempt.cu",
                  "stridelab check 8 attempt.cu --report grade.json --junit grade.xml",
                  "stridelab check ./my_lesson attempt.cu --png failure.png"},
     .exit_statuses = "0 passed; 1 failed; 2 the attempt is missing or does not compile, bad usage, or a mistake in\n"
                      "the lesson; 3 the attempt could not be judged."});

}  // namespace
}  // namespace stridelab::cli
