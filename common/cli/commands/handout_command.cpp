#include <fmt/format.h>
#include <algorithm>

#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/output/graphics.hpp"
#include "runner/compile/python.hpp"
#include "runner/paths.hpp"

namespace stridelab::cli {
namespace {

class HandoutCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"DIR", "", "The folder to write (handout)", &folder_},
            {"--lesson", "NAME", "Only this lesson: a name, a number or a folder. May be repeated", &names_},
            course_option(course_file_),
            {"--no-animations", "", "Still pictures only: quicker and smaller", &no_animations_},
            {"--no-pictures", "", "Text and source only; needs no graphics", &no_pictures_}};
  }

  ExitStatus run() override {
    course::Catalogue catalogue = course::load_catalogue(runner::lessons_folder(), course_file_);
    if (!names_.empty()) {
      std::vector<course::Lesson> chosen;
      chosen.reserve(names_.size());
      for (const std::string& name : names_) chosen.push_back(catalogue.find(name));
      catalogue.lessons = std::move(chosen);
      if (std::ranges::any_of(catalogue.lessons, &course::Lesson::is_python)) runner::install_python();
    } else if (!catalogue.problems.empty()) {
      throw Failure(ExitStatus::bad_input, catalogue.problems.front());
    }
    leave_out_python_unless_installed(catalogue);
    course::write_handout(catalogue, folder_, illustrator(),
                          [](const course::Lesson& lesson) { say(fmt::format("Writing {}\n", lesson.title)); });
    fmt::print("{}\n", (folder_ / "index.html").string());
    return ExitStatus::clean;
  }

 private:
  [[nodiscard]] course::Illustrator illustrator() const {
    if (no_pictures_) return {};
    if (!has_graphics()) {
      throw Failure(ExitStatus::unsupported,
                    "this build has no graphics; --no-pictures writes the text and source alone");
    }
    course::Illustrator drawing = handout_illustrator();
    if (no_animations_) drawing.animation = nullptr;
    return drawing;
  }

  std::filesystem::path folder_ = "handout", course_file_;
  std::vector<std::string> names_;
  bool no_animations_ = false, no_pictures_ = false;
};

const Registration<HandoutCommand> handout_registration(
    {"handout",
     90,
     "Write lessons as web pages, with their pictures and animations",
     {"stridelab handout", "stridelab handout site --course week3.toml",
      "stridelab handout site --lesson 8 --lesson ./my_lesson"}});

}  // namespace
}  // namespace stridelab::cli
