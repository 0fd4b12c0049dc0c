// Modules and kernels as the card has them.
#pragma once

#include "device/kernel_description.hpp"
#include "gpu/hardware.hpp"
#include "gpu/instrument.hpp"
#include "gpu/wire.hpp"

namespace stridelab::gpu {

// Its variables live in the program's memory, so every instrumented kernel of the module shares them.
struct Module : device::LoadedModule {
  explicit Module(std::string_view ptx) : LoadedModule(ptx, wire::function_tag) {}

  // When kernels are timed the driver gets the module too, and the user's variables are those of its copy.
  std::optional<device::ModuleId> as_compiled;
};

// One kernel, instrumented and loaded.
struct Kernel {
  Kernel(const ptx::Function& entry, device::KernelId id, const Module& owner, Hardware& hardware);

  [[nodiscard]] const trace::Kernel& described() const { return description.loaded.description; }
  [[nodiscard]] Hardware::Entry entry_in(device::ModuleId loaded) const {
    return {loaded, function.name, described().parameters};
  }
  // The kernel's heading for an unknown site.
  [[nodiscard]] trace::SourceLocation location_of(uint64_t site) const;
  [[noreturn]] void stop(trace::Stop::Cause cause, std::string_view predicate) const;

  const Module& module;
  const ptx::Function& function;
  device::KernelDescription description;
  InstrumentedKernel instrumented;
  device::ModuleId on_card = 0;
  uint64_t settings_address = 0, state_address = 0;
};

}  // namespace stridelab::gpu
