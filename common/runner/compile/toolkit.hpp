// The compilers that build users' programs.
#pragma once

#include <filesystem>
#include <stdexcept>

namespace stridelab::runner {

struct ToolkitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Toolkit {
  std::filesystem::path nvcc, host_compiler;

  // Changes when either compiler is replaced.
  [[nodiscard]] std::string identity() const;
};

// STRIDELAB_NVCC and STRIDELAB_CXX; else those that Stridelab was built with; else those on PATH or in
// /usr/local/cuda. Throws ToolkitError, which says what to do.
Toolkit find_toolkit();

}  // namespace stridelab::runner
