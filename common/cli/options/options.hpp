// Options that several commands have.
#pragma once

#include "base/lists.hpp"
#include "cli/command.hpp"
#include "runner/run.hpp"

namespace stridelab::cli {

inline constexpr const char* results_group = "Results";

// An option that names a file to write. It refuses a folder, and the name of a source file.
Option output_option(std::string name, std::string value_name, std::string help, const FileFormat& format,
                     std::filesystem::path& target);

// Grading is on the CPU unless asked otherwise, so that a verdict does not depend on the machine.
Option grading_backend_option(trace::Backend& backend);
Option backend_option(trace::Backend& backend);
Option shape_option(std::vector<model::ShapeOverride>& shapes);
Option course_option(std::filesystem::path& course_file);

using base::operator+;

}  // namespace stridelab::cli
