#include "runner/compile/python.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <mutex>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/compile/build_cache.hpp"
#include "runner/compile/toolkit.hpp"
#include "runner/paths.hpp"

namespace stridelab::runner {
namespace {

std::vector<std::string> environment_command(const char* task) {
  return {"sh", python_folder() / "environment.sh", task};
}

fs::path interpreter_for(const BuildRequest& request) {
  const std::optional<fs::path> named = request.python.empty() ? find_python() : request.python;
  if (!named) {
    throw ToolkitError(
        "this needs Stridelab's Python environment, which is not installed yet. `stridelab doctor --install-python` "
        "installs it");
  }
  // A link is not followed, since it is what tells Python which virtual environment it is in.
  const std::optional<fs::path> found = named->has_parent_path() ? fs::absolute(*named) : base::find_on_path(*named);
  if (!found || access(found->c_str(), X_OK) != 0 || fs::is_directory(*found))
    throw ToolkitError(fmt::format("the Python interpreter {} is not a program", named->string()));
  return *found;
}

std::vector<std::string> compiler_options(const BuildRequest& request) {
  std::vector<std::string> options = request.nvcc_options;
  for (const fs::path& folder : request.include_folders) options.push_back("-I" + fs::absolute(folder).string());
  for (const std::string& definition : request.definitions) options.push_back("-D" + definition);
  return options;
}

// python/stridelab/inspection/settings.py reads these.
base::Environment script_settings(const BuildRequest& request) {
  const Toolkit toolkit = find_toolkit();
  const BuildCache cache(cache_folder() / "kernels");
  fs::create_directories(cache.folder());
  cache.trim();
  const std::string own_path = base::environment_variable("PYTHONPATH");
  return {{"PYTHONPATH", (python_folder() / "startup").string() + (own_path.empty() ? "" : ":" + own_path)},
          {"STRIDELAB_LIBRARIES", library_folder()},
          {"STRIDELAB_NVCC", toolkit.nvcc},
          {"STRIDELAB_CXX", toolkit.host_compiler},
          {"STRIDELAB_KERNEL_CACHE", cache.folder()},
          {"STRIDELAB_KERNEL_OPTIONS", fmt::to_string(fmt::join(compiler_options(request), "\n"))},
          {"STRIDELAB_FIRST_SOURCE", fs::absolute(request.sources.front())}};
}

}  // namespace

std::optional<fs::path> find_python() {
  if (std::string chosen = base::environment_variable("STRIDELAB_PYTHON"); !chosen.empty()) return chosen;
  // Asking starts a shell, so the answer is kept. An environment that is missing may yet be installed.
  static std::mutex asking;
  static std::optional<fs::path> installed;
  const std::lock_guard lock(asking);
  if (!installed) {
    const base::Finished found = base::run_to_end({.command = environment_command("find")});
    if (found.status == 0) installed = base::trim(found.log, "\n");
  }
  return installed;
}

void install_python() {
  if (find_python()) return;
  base::Process installer({.command = environment_command("install"), .error = STDERR_FILENO});
  if (installer.wait() != 0) throw ToolkitError("the Python environment was not installed");
}

Build script_program(const BuildRequest& request) {
  Build build{.status = Build::Status::built,
              .executable = {.file = request.sources.back(),
                             .interpreter = interpreter_for(request),
                             .environment = script_settings(request)}};
  std::vector<Source>& sources = build.executable.sources;
  for (const fs::path& script : request.sources)
    sources.push_back({script, fs::absolute(script).lexically_normal(), base::read_text(script), sources.empty()});
  return build;
}

}  // namespace stridelab::runner
