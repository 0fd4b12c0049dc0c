#include "cli/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "runner/compile/python.hpp"
#include "runner/paths.hpp"

namespace stridelab::cli {

std::vector<std::filesystem::path> files_of(const course::Lesson& lesson) {
  return {lesson.source(), lesson.manifest(), lesson.text(), lesson.timings_file(),
          lesson.folder / "exercise/exercise.md"};
}

course::Catalogue load_course(const std::filesystem::path& course_file) {
  course::Catalogue catalogue = course::load_catalogue(runner::lessons_folder(), course_file);
  for (const std::string& problem : catalogue.problems) say(fmt::format("stridelab: {}\n", problem));
  return catalogue;
}

void leave_out_python_unless_installed(course::Catalogue& catalogue) {
  if (std::ranges::none_of(catalogue.lessons, &course::Lesson::is_python) || runner::find_python()) return;
  for (const course::Lesson& lesson : catalogue.lessons) {
    if (lesson.is_python)
      say(
          fmt::format("stridelab: {} is left out, because it needs Python's packages. `stridelab doctor "
                      "--install-python` installs them.\n",
                      lesson.id));
  }
  std::erase_if(catalogue.lessons, [](const course::Lesson& lesson) { return lesson.is_python; });
}

}  // namespace stridelab::cli
