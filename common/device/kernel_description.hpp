// What both back ends tell the trace about a kernel.
#pragma once

#include "device/call_tree.hpp"
#include "device/device.hpp"
#include "device/loaded_module.hpp"

namespace stridelab::device {

// A shared address in the trace is a slot for the variable, plus the true offset in the block's shared memory. So an
// index that strays into the next variable still says which one it was meant for, and banks are kept.
inline constexpr uint32_t shared_slot_bytes = 1 << 24;
constexpr int32_t shared_offset(uint64_t address) {
  return static_cast<int32_t>(address % shared_slot_bytes) - static_cast<int32_t>(shared_slot_bytes / 2);
}

struct KernelDescription {
  LoadedKernel loaded;  // the back end adds the id and the sites
  std::map<const ptx::Variable*, uint32_t> shared_addresses;
  uint64_t dynamic_shared_offset_bytes = 0;
};
KernelDescription describe_kernel(const LoadedModule& owner, const CallTree& calls);

}  // namespace stridelab::device
