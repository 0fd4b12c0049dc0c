#include "gpu/sample_kernels.hpp"

#include <numeric>

#include "base/files.hpp"
#include "gpu/stock.hpp"

namespace stridelab::test {

std::string sample_ptx(bool optimized) {
  return base::read_file(data_folder() / (optimized ? "optimized.ptx" : "debug.ptx"));
}

SampleRun run_sample(device::Device& device, const SampleLaunch& launch, bool optimized) {
  SampleRun run{.data = std::vector<int32_t>(16384)};
  std::iota(run.data.begin(), run.data.end(), 0);
  const std::span bytes = std::as_writable_bytes(std::span(run.data));
  const device::ModuleId module = device.load_module(sample_ptx(optimized));
  run.data_address = device.allocate(bytes.size(), device::Visibility::device_only);
  device.write(run.data_address, bytes);
  const std::span argument = std::as_bytes(std::span(&run.data_address, 1));
  try {
    run.kernel = device.load_kernel(module, launch.kernel).description;
    run.result = device.launch(
        {run.kernel.id, launch.grid, launch.block, launch.dynamic_shared_bytes, {argument.begin(), argument.end()}},
        [&](trace::EventBatch&& batch) { run.batches.push_back(std::move(batch)); });
  } catch (const device::Stopped& stopped) {
    run.stop = stopped.stop();
  }
  device.read(run.data_address, bytes);
  return run;
}

}  // namespace stridelab::test
