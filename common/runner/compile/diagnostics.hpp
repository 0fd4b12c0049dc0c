// Reads the errors in what the compilers and the linker printed.
#pragma once

#include "runner/compile/build.hpp"

namespace stridelab::runner {

// A failed or unsupported Build. Its errors, and their lines in the log, name the replacement of anything that CUDA
// has removed.
Build failed_build(std::string_view log);

}  // namespace stridelab::runner
