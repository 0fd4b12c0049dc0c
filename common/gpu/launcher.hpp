// Runs instrumented kernels, and brings back what they recorded.
#pragma once

#include "gpu/gpu_device.hpp"
#include "gpu/instrument.hpp"
#include "gpu/kernel.hpp"
#include "gpu/memory.hpp"

namespace stridelab::gpu {

class Launcher {
 public:
  struct Report {
    device::LaunchResult result;
    double kernel_seconds = 0;
    uint64_t bytes_moved = 0;  // only when kernels are being timed
    Card::Cost cost;
  };

  Launcher(Hardware& hardware, Memory& memory, const Options& options)
      : hardware_(hardware), memory_(memory), options_(options) {}

  // When kernels are being timed, it sends no events but faults. Throws device::Stopped at a limit.
  Report launch(const Kernel& kernel, const trace::Launch& launch, const device::BatchSink& sink);
  // Throws device::Stopped if the kernel is still running well after the time limit.
  Hardware::Outcome run(const Kernel& kernel, device::ModuleId module, const trace::Launch& launch);

  // For the program's own frames in a recursion.
  void ask_for_stack(uint64_t thread_bytes) { asked_stack_bytes_ = thread_bytes; }

 private:
  void prepare(const Kernel& kernel, trace::Launch& launch);
  void prepare_stack(const InstrumentedKernel& kernel);
  void allocate_logs();
  void bring_back(const Kernel& kernel, const trace::Launch& launch, const wire::State& state,
                  const device::BatchSink& sink, Report& report);
  [[noreturn]] void stop_at_time_limit(const Kernel& kernel, uint64_t site) const;

  Hardware& hardware_;
  Memory& memory_;
  const Options& options_;
  wire::Settings settings_{};
  uint64_t asked_stack_bytes_ = 1024;  // the driver's default
  uint64_t reserved_stack_bytes_ = 0;
};

}  // namespace stridelab::gpu
