// What a kernel does with the values of its atomics and volatile loads, which tells a wait from a mere update.
#pragma once

#include <cstddef>
#include <span>

#include "device/call_tree.hpp"

namespace stridelab::device {

ResultUses find_result_uses(std::span<const CallContext> contexts);

// True if a loop holds a volatile load or an atomic whose value can decide something.
bool may_wait_in_a_loop(const CallTree& calls);

bool jumps_back(const ptx::Instruction& instruction, size_t index);

}  // namespace stridelab::device
