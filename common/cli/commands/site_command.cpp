#include <fmt/format.h>

#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/output/graphics.hpp"
#include "runner/paths.hpp"
#include "web/site.hpp"

namespace stridelab::cli {
namespace {

class SiteCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"DIR", "", "The folder to write. An earlier site in it is replaced; other files stay", &folder_, true},
            course_option(course_file_),
            {"--no-pictures", "", "Leave the pictures out of the plain text pages; needs no graphics", &no_pictures_}};
  }

  ExitStatus run() override {
    course::Catalogue catalogue = course::load_catalogue(runner::lessons_folder(), course_file_);
    if (!catalogue.problems.empty()) throw Failure(ExitStatus::bad_input, catalogue.problems.front());
    leave_out_python_unless_installed(catalogue);
    course::Illustrator stills;
    if (!no_pictures_ && has_graphics()) stills.picture = handout_illustrator().picture;
    try {
      web::write_site(catalogue, folder_, stills,
                      [](const course::Lesson& lesson) { say(fmt::format("Recording {}\n", lesson.title)); });
    } catch (const viewer::GraphicsError& error) {
      throw Failure(ExitStatus::unsupported, error.what());
    }
    fmt::print("{}\n", (folder_ / "index.html").string());
    return ExitStatus::clean;
  }

 private:
  std::filesystem::path folder_, course_file_;
  bool no_pictures_ = false;
};

const Registration<SiteCommand> site_registration({"site",
                                                   85,
                                                   "Write the course as a static site: the live window in any browser",
                                                   {"stridelab site public",
                                                    "stridelab site week3 --course week3.toml"}});

}  // namespace
}  // namespace stridelab::cli
