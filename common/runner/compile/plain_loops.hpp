// Which loops of a program's host code only compute, and so can go into a lambda and be optimised.
#pragma once

#include <vector>

#include "base/cpp_tokens.hpp"

namespace stridelab::runner {

struct LoopText {
  size_t begin_bytes = 0, end_bytes = 0;
};

// In order, and none inside another. The tokens are of the code as nvcc writes it out, without its line markers.
std::vector<LoopText> plain_loops_in(const base::Tokens& tokens);

}  // namespace stridelab::runner
