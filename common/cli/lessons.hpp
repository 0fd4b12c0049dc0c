// The lessons that a command works on.
#pragma once

#include "course/manifest/catalogue.hpp"

namespace stridelab::cli {

// All that a lesson is made of, so that no output replaces it.
std::vector<std::filesystem::path> files_of(const course::Lesson& lesson);

// The lessons that course_option() picks. Any that do not load are named on standard error.
course::Catalogue load_course(const std::filesystem::path& course_file);

// A command for the whole course does not install Python's packages unasked. This says which lessons it leaves out, and
// how to get them.
void leave_out_python_unless_installed(course::Catalogue& catalogue);

}  // namespace stridelab::cli
