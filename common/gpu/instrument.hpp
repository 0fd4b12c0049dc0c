// Rewrites one kernel, and a copy of each function for each chain of calls, so that it records what it does.
#pragma once

#include "device/kernel_description.hpp"

namespace stridelab::gpu {

// With no more than this, a block of 1024 threads fits any card.
inline constexpr unsigned max_registers_per_thread = 64;

// What the decoder must know about a site, beyond trace::Site.
struct SiteShape {
  trace::EventKind kind = trace::EventKind::load;
  uint8_t width_bytes = 0;
  bool waits = false;  // a barrier that holds the thread, unlike bar.arrive
};

struct InstrumentedKernel {
  // Whole modules, of which the first that compiles is to be used. The kernel keeps its name, and all its shared memory
  // is dynamic.
  //
  // For sm_70 and later, ptxas takes the recorder's atomics for part of a lock, and lets the lanes that skipped a
  // branch run ahead of those in it. That would split requests that the kernel as compiled makes as one. It does not
  // for sm_60, so that target comes first unless the kernel may really hold a lock.
  std::vector<std::string> versions;
  std::vector<trace::Site> sites;
  std::vector<SiteShape> shapes;  // of each site; loops, traps and asserts have sites too, which no event names
  uint64_t local_bytes = 0;       // of the local variables of all its functions
  bool is_recursive = false;
  bool calls_through_pointers = false;
  bool allocates = false;  // calls malloc or free
};

struct KernelSource {
  const device::LoadedModule& module;
  const device::CallTree& calls;
  const device::KernelDescription& description;
};

// Throws device::Stopped for an instruction or call whose accesses it could not follow.
InstrumentedKernel instrument(const KernelSource& source);

// The module as compiled, but with a printf that prints nothing, for running a kernel many times.
std::string without_printf(const device::LoadedModule& module);

}  // namespace stridelab::gpu
