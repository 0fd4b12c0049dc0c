// The type of an array's elements: from its declaration, a kernel's parameter, its accesses or the array it is copied
// to.
#pragma once

#include "checks/explain/array_clues.hpp"

namespace stridelab::checks {

// `all` is by array. Bytes, if nothing tells.
trace::DeclaredType choose_element(const std::vector<ArrayClues>& all, ArrayId id, const Program& program);
trace::DeclaredType byte_element();

}  // namespace stridelab::checks
