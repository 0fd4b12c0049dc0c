#include "gpu/kernel.hpp"

#include <fmt/format.h>

#include <utility>

namespace stridelab::gpu {
namespace {

device::ModuleId load_first_that_compiles(Hardware& hardware, std::span<const std::string> versions) try {
  return hardware.load_module(versions.front(), max_registers_per_thread);
} catch (const device::Stopped&) {
  if (versions.size() == 1) throw;
  return load_first_that_compiles(hardware, versions.subspan(1));
}

}  // namespace

Kernel::Kernel(const ptx::Function& entry, device::KernelId id, const Module& owner, Hardware& hardware)
    : module(owner), function(entry) {
  const device::CallTree calls(module.ptx(), function);
  description = device::describe_kernel(module, calls);
  instrumented = instrument({module, calls, description});
  description.loaded.description.id = id;
  description.loaded.description.sites = std::move(instrumented.sites);
  on_card = load_first_that_compiles(hardware, std::exchange(instrumented.versions, {}));
  settings_address = hardware.variable_address(on_card, "stridelab_settings");
  state_address = hardware.variable_address(on_card, "stridelab_state");
}

trace::SourceLocation Kernel::location_of(uint64_t site) const {
  return site < described().sites.size() ? described().sites[site].location : described().location;
}

void Kernel::stop(trace::Stop::Cause cause, std::string_view predicate) const {
  throw device::Stopped({cause, fmt::format("{} {}", described().name, predicate), described().location});
}

}  // namespace stridelab::gpu
