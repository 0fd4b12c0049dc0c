#include "runner/compile/toolkit.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/process.hpp"

namespace stridelab::runner {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') == std::string::npos) return base::find_on_path(name);
  return access(name.c_str(), X_OK) == 0 ? std::optional(fs::absolute(name)) : std::nullopt;
}

fs::path choose(const char* variable, const std::vector<std::string>& candidates, std::string_view advice) {
  if (const std::string chosen = base::environment_variable(variable); !chosen.empty()) {
    if (const auto program = find_program(chosen)) return *program;
    throw ToolkitError(fmt::format("{} is {}, which is not a program", variable, chosen));
  }
  for (const std::string& candidate : candidates) {
    if (const auto program = find_program(candidate)) return *program;
  }
  throw ToolkitError(fmt::format("{}, or set {} to its path", advice, variable));
}

std::string file_identity(const fs::path& file) {
  return fmt::format("{} {} {}", file.string(), fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace

std::string Toolkit::identity() const { return file_identity(nvcc) + ' ' + file_identity(host_compiler); }

Toolkit find_toolkit() {
  const fs::path nvcc = choose("STRIDELAB_NVCC", {STRIDELAB_BUILT_WITH_NVCC, "nvcc", "/usr/local/cuda/bin/nvcc"},
                               "nvcc was not found: install CUDA 12 or 13 (it needs no GPU) and put nvcc on PATH");
  // An nvcc refuses host compilers newer than itself, so prefer the one that came with it.
  const std::string companion = nvcc == STRIDELAB_BUILT_WITH_NVCC ? STRIDELAB_BUILT_WITH_CXX : "";
  return {nvcc, choose("STRIDELAB_CXX", {companion, nvcc.parent_path() / "x86_64-conda-linux-gnu-g++", "g++"},
                       "g++ was not found: install it")};
}

}  // namespace stridelab::runner
