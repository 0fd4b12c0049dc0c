#include "runtime/core/backend.hpp"

#include <cstdlib>

#include "base/environment.hpp"
#include "cpu/cpu_device.hpp"
#include "runtime/core/process/settings.hpp"
#include "trace/architectures.hpp"
#include "trace/environment.hpp"

namespace stridelab::runtime {
namespace {

namespace environment = trace::environment;

device::LaunchLimits launch_limits() {
  device::LaunchLimits limits;
  read_setting(environment::max_kernel_seconds, limits.max_seconds);
  read_setting(environment::max_run_seconds, limits.run_seconds);
  limits.spares_progress = base::environment_variable(environment::max_kernel_seconds).empty();
  read_setting(environment::max_threads, limits.max_threads);
  return limits;
}

Backend open_cpu(std::string reason) {
  cpu::Options options{.limits = launch_limits()};
  read_setting(environment::workers, options.worker_threads);

  read_setting(environment::max_memory_bytes, options.max_memory_bytes);

  Backend backend{.device = cpu::make_device(options), .memory_limit_bytes = options.max_memory_bytes};
  backend.info = backend.device->info();
  backend.info.reason = std::move(reason);
  return backend;
}

Backend open_gpu() {
  gpu::Options options{.limits = launch_limits(),
                       .time_kernels = base::environment_variable(environment::time_kernels) == "1"};

  read_setting(environment::gpu_buffer_bytes, options.buffer_bytes);
  std::unique_ptr<gpu::Card> card = gpu::make_device(options);
  Backend backend{.card = card.get(), .info = card->info(), .times_kernels = options.time_kernels};
  backend.device = std::move(card);
  return backend;
}

}  // namespace

uint32_t requested_architecture() {
  uint32_t number = trace::architectures.front().number;
  read_setting(environment::architecture, number);
  return number;
}

Backend open_backend() {
  const auto choice = trace::backend_named(base::environment_variable(environment::backend, "auto"));
  if (!choice) refuse_setting(environment::backend, "auto, cpu or gpu");
  if (choice == trace::Backend::cpu) return open_cpu({});
  if (choice == trace::Backend::gpu) return open_gpu();
  try {
    return open_gpu();
  } catch (const device::Stopped& stopped) {
    return open_cpu(stopped.what());
  }
}

}  // namespace stridelab::runtime
