// Questions about kernels, and their occupancy.
#include <algorithm>

#include "base/rounding.hpp"
#include "runtime/attributes.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

constexpr int compiled_for = 75;
// Only ptxas decides on registers, so we assume a number that limits no launch.
constexpr int assumed_registers = 32;
constexpr int register_granularity = 256;  // for each warp
constexpr uint64_t shared_granularity_bytes = 128;

cudaError_t with_function(const char* name, const void* host_function,
                          const std::function<cudaError_t(Context&, Function&)>& body) {
  return api(name, Needs::device, [&](ApiCall& call) {
    Function* function = call.context.modules.function(call, host_function);
    return function != nullptr ? body(call.context, *function) : cudaErrorInvalidResourceHandle;
  });
}

uint64_t resident_blocks(Context& context, const Function& function, uint64_t threads, uint64_t dynamic_shared_bytes) {
  if (threads > function.kernel->max_threads_per_block) return 0;
  if (dynamic_shared_bytes > max_dynamic_shared_bytes(context, function)) return 0;
  const auto limit = [&](cudaDeviceAttr which) { return static_cast<uint64_t>(attribute(context, which)); };
  const uint64_t lanes = base::round_up(threads, trace::warp_lanes);
  const uint64_t registers =
      lanes / trace::warp_lanes * base::round_up(assumed_registers * trace::warp_lanes, register_granularity);
  const uint64_t shared_bytes = base::round_up(
      function.kernel->static_shared_bytes + dynamic_shared_bytes + limit(cudaDevAttrReservedSharedMemoryPerBlock),
      shared_granularity_bytes);
  return std::min({limit(cudaDevAttrMaxBlocksPerMultiprocessor), limit(cudaDevAttrMaxThreadsPerMultiProcessor) / lanes,
                   limit(cudaDevAttrMaxRegistersPerMultiprocessor) / registers,
                   limit(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / std::max<uint64_t>(shared_bytes, 1)});
}

cudaError_t answer_occupancy(const char* name, int* blocks, const void* host_function, int threads,
                             size_t dynamic_shared_bytes) {
  return with_function(name, host_function, [&](Context& context, Function& function) {
    if (threads <= 0) return cudaErrorInvalidValue;
    return answer(blocks, resident_blocks(context, function, threads, dynamic_shared_bytes));
  });
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* host_function) {
  return with_function(__func__, host_function, [&](Context& context, Function& function) {
    cudaFuncAttributes result{};
    result.sharedSizeBytes = function.kernel->static_shared_bytes;
    result.maxThreadsPerBlock = static_cast<int>(function.kernel->max_threads_per_block);
    result.numRegs = assumed_registers;
    result.ptxVersion = compiled_for;
    result.binaryVersion = attribute(context, cudaDevAttrComputeCapabilityMajor) * 10 +
                           attribute(context, cudaDevAttrComputeCapabilityMinor);
    result.maxDynamicSharedSizeBytes = static_cast<int>(max_dynamic_shared_bytes(context, function));
    result.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return answer(attributes, result);
  });
}

cudaError_t cudaFuncSetAttribute(const void* host_function, cudaFuncAttribute which, int value) {
  return with_function(__func__, host_function, [&](Context& context, Function& function) {
    if (which == cudaFuncAttributePreferredSharedMemoryCarveout) {
      return value >= -1 && value <= 100 ? cudaSuccess : cudaErrorInvalidValue;
    }
    if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) refuse("cudaFuncSetAttribute for clusters");
    const uint64_t limit_bytes = attribute(context, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (value < 0 || value + function.kernel->static_shared_bytes > limit_bytes) return cudaErrorInvalidValue;
    function.max_dynamic_shared_bytes = value;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* host_function, cudaFuncCache /*preference*/) {
  return with_function(__func__, host_function, [](Context&, Function&) { return cudaSuccess; });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* host_function, cudaSharedMemConfig /*bank_size*/) {
  return with_function(__func__, host_function, [](Context&, Function&) { return cudaSuccess; });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* host_function, int threads,
                                                          size_t dynamic_shared_bytes) {
  return answer_occupancy(__func__, blocks, host_function, threads, dynamic_shared_bytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* host_function, int threads,
                                                                   size_t dynamic_shared_bytes, unsigned /*flags*/) {
  return answer_occupancy(__func__, blocks, host_function, threads, dynamic_shared_bytes);
}
