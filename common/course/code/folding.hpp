// Takes the choices that a known variant has already made out of a program.
#pragma once

#include "base/cpp_tokens.hpp"

namespace stridelab::course {

// Puts true or false for each call of variant(), and then keeps only the branches that this leaves. A form that it does
// not know keeps its true or false, and so its meaning.
void fold_variant(base::Tokens& tokens, const std::string& variant);

}  // namespace stridelab::course
