#include "cli/options/options.hpp"

#include <fmt/format.h>

#include "runner/compile/sources.hpp"

namespace stridelab::cli {
namespace {

namespace fs = std::filesystem;
using Text = const std::string&;

trace::Backend parse_backend(Text text) {
  if (const std::optional<trace::Backend> backend = trace::backend_named(text)) return *backend;
  throw std::invalid_argument("'" + text + "' is not auto, cpu or gpu");
}

}  // namespace

Option output_option(std::string name, std::string value_name, std::string help, const FileFormat& format,
                     fs::path& target) {
  const auto read = [&target](Text text) {
    target = text;
    // Most likely the option's value was forgotten, and it has taken a source file's name.
    if (runner::is_source_file(target)) {
      throw std::invalid_argument(fmt::format("{} is a source file's name, and would be overwritten", text));
    }
    if (!target.has_filename() || fs::is_directory(target))
      throw std::invalid_argument(fmt::format("'{}' is not a file's name", text));
  };
  return {std::move(name), std::move(value_name), std::move(help), read, false, results_group, &format};
}

Option grading_backend_option(trace::Backend& backend) {
  Option option = backend_option(backend);
  option.help = "Where kernels run (cpu)";
  return option;
}

Option backend_option(trace::Backend& backend) {
  return {"--backend", "auto|cpu|gpu", "Where kernels run; auto takes a usable GPU, or else the CPU",
          [&](Text text) { backend = parse_backend(text); }};
}

Option shape_option(std::vector<model::ShapeOverride>& shapes) {
  return {"--shape", "NAME=SHAPE", "An array's shape: [[SLICESx]ROWSx]COLS[:TYPE][:column-major][:pitch=BYTES]",
          [&](Text text) { shapes.push_back(model::parse_shape_override(text)); }};
}

Option course_option(std::filesystem::path& course_file) {
  return {"--course", "FILE", "A course file, which picks and orders the lessons", &course_file};
}

}  // namespace stridelab::cli
