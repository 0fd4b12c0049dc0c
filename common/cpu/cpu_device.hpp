// The back end that needs no GPU: it interprets PTX.
#pragma once

#include <memory>

#include "device/device.hpp"
#include "device/limits.hpp"

namespace stridelab::cpu {

struct Options {
  unsigned worker_threads = 0;  // 0: one for each core
  device::LaunchLimits limits;
  uint64_t max_memory_bytes = uint64_t{8} << 30;  // more than this and cudaMalloc fails
};

std::unique_ptr<device::Device> make_device(const Options& options);

}  // namespace stridelab::cpu
