#include <fmt/format.h>

#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/output/graphics.hpp"
#include "cli/output/learn_terminal.hpp"
#include "runner/compile/python.hpp"

namespace stridelab::cli {
namespace {

class LearnCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"DIR", "", "The folder for your work (~/stridelab-exercises)", &folder_},
            {"--lesson", "NAME", "Start at this lesson's exercise: a name, a number or a folder", &name_},
            course_option(course_file_),
            grading_backend_option(grade_options_.backend),
            {"--headless", "", "Work in the terminal, even where there is a display", &headless_}};
  }

  ExitStatus run() override {
    course::Catalogue catalogue = load_course(course_file_);
    if (name_.empty()) leave_out_python_unless_installed(catalogue);
    const std::string first = name_.empty() ? "" : include_lesson(catalogue);
    course::Workbook workbook(catalogue, folder_);
    if (!first.empty()) workbook.select(workbook.find(first).value());
    if (headless_ || !can_open_window()) {
      learn_in_terminal(workbook, grade_options_);
    } else {
      say(fmt::format("Edit {} in your own editor. Every save is checked.\n", workbook.file().string()));
      cli::open_window(viewer::ExerciseSubject{catalogue, folder_, grade_options_}, {});
    }
    return ExitStatus::clean;
  }

 private:
  // Returns its name.
  std::string include_lesson(course::Catalogue& catalogue) const {
    const course::Lesson lesson = catalogue.find(name_);
    course::require_exercise(lesson);
    if (lesson.is_python) runner::install_python();
    const auto known = std::ranges::find(catalogue.lessons, lesson.name, &course::Lesson::name);
    (known != catalogue.lessons.end() ? *known : catalogue.lessons.emplace_back()) = lesson;
    return lesson.name;
  }

  std::filesystem::path folder_ = course::Workbook::default_folder(), course_file_;
  std::string name_;
  bool headless_ = false;
  course::GradeOptions grade_options_;
};

const Registration<LearnCommand> learn_registration(
    {"learn",
     50,
     "Do the exercises: edit a file, and every save is checked and drawn",
     {"stridelab learn", "stridelab learn my-exercises --headless", "stridelab learn --course week3.toml --lesson 8"}});

}  // namespace
}  // namespace stridelab::cli
