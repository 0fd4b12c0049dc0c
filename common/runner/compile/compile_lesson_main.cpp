// The compiler behind stridelab_add_lesson(): compile-lesson FOLDER TREE NAME debug|optimized DEPFILE
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "runner/compile/build_record.hpp"
#include "runner/compile/compiler.hpp"
#include "runner/compile/diagnostics.hpp"
#include "runner/compile/prebuilt_lesson.hpp"
#include "runner/paths.hpp"

namespace stridelab::runner {
namespace {

std::string make_escaped(const fs::path& file) {
  return base::replace_all(base::replace_all(base::replace_all(file.string(), "$", "$$"), " ", "\\ "), "#", "\\#");
}

int compile_lesson(const fs::path& folder, const fs::path& tree, const std::string& name, bool optimized,
                   const fs::path& dependency_file) {
  const PrebuiltLesson lesson(tree, name, optimized);
  const base::TemporaryFolder work(dependency_file.parent_path());
  fs::create_directories(lesson.executable.parent_path());
  fs::current_path(folder);  // so that the record's names hold wherever the folder is installed
  const BuildRequest request{.sources = {"lesson.cu"}, .optimized = optimized};
  const std::string search_path =
      fs::equivalent(tree, installation_folder()) ? "$ORIGIN/../../lib" : library_folder().string();
  const Compiler compiler(request, find_toolkit(), work.path(), {});
  const Compiled compiled = compiler.link({compiler.compile(request.sources)}, lesson.executable, search_path);
  if (!compiled.log.empty()) {
    fmt::print(stderr, "In {}:\n{}", folder.string(), compiled.ok ? compiled.log : failed_build(compiled.log).log);
  }
  if (!compiled.ok) return 1;

  base::write_atomically(lesson.record, BuildRecord::of(request, compiled).bytes());
  std::string rule = make_escaped(lesson.executable) + ':';
  for (const std::string& header : compiled.headers) rule += ' ' + make_escaped(fs::canonical(header));
  base::write_atomically(dependency_file, rule + '\n');
  return 0;
}

}  // namespace
}  // namespace stridelab::runner

int main(int argc, char** argv) {
  try {
    if (argc != 6) throw std::invalid_argument("this program is run by stridelab_add_lesson()");
    return stridelab::runner::compile_lesson(argv[1], argv[2], argv[3], argv[4] == std::string_view("optimized"),
                                             argv[5]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "compile-lesson: {}\n", error.what());
    return 2;
  }
}
