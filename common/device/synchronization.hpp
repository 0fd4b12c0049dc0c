// What a single instruction says about how threads signal to one another.
#pragma once

#include "ptx/module.hpp"
#include "trace/kernel.hpp"

namespace stridelab::device {

trace::WarpCall warp_call_of(const ptx::Instruction& instruction);

// Fills in all that the instruction alone tells: scope, ordering, operation and warp call.
void describe_synchronization(const ptx::Instruction& instruction, trace::Site& site);

}  // namespace stridelab::device
