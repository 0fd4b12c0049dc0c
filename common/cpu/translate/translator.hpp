// Turns a kernel, with a copy of each function that it calls, into a Program.
#pragma once

#include "cpu/program.hpp"
#include "device/loaded_module.hpp"

namespace stridelab::cpu {

Program translate(const device::LoadedModule& module, const device::CallTree& calls,
                  const device::KernelDescription& kernel);

}  // namespace stridelab::cpu
