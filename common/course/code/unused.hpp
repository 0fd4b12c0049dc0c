// Removes what only other variants needed.
#pragma once

#include "base/cpp_tokens.hpp"

namespace stridelab::course {

// Drops each function, type, macro and constant that `original` uses and `tokens` no longer does.
void drop_newly_unused(base::Tokens& tokens, const base::Tokens& original);

}  // namespace stridelab::course
