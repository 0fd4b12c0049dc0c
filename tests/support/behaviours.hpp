// One program that does whatever its first argument names, so that many tests share one build.
#pragma once

#include "support/editing.hpp"
#include "support/stridelab.hpp"

namespace stridelab::test {

inline fs::path behaviours_program() { return source_folder() / "tests/support/behaviours.cu"; }

// The line of that program which ends in `// <mark>`.
inline uint32_t marked_line(const std::string& mark) { return line_of(behaviours_program(), "// " + mark + '\n'); }

}  // namespace stridelab::test
