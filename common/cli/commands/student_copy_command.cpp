#include <fmt/format.h>

#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "course/classroom/student_copy.hpp"

namespace stridelab::cli {
namespace {

class StudentCopyCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"DIR", "", "A new folder to write", &folder_, true}, course_option(course_file_)};
  }

  ExitStatus run() override {
    course::write_student_copy(load_course(course_file_), folder_);
    fmt::print("{}\n", (folder_ / "course.toml").string());
    return ExitStatus::clean;
  }

 private:
  std::filesystem::path folder_, course_file_;
};

const Registration<StudentCopyCommand> student_copy_registration(
    {"student-copy",
     95,
     "Copy a course without its solutions, to hand out",
     {"stridelab student-copy week3-students --course week3.toml", "stridelab student-copy students"}});

}  // namespace
}  // namespace stridelab::cli
