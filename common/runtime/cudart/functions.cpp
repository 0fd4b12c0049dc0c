// Questions about kernels, and their occupancy.
#include "runtime/core/attributes.hpp"
#include "runtime/core/kernels/resources.hpp"
#include "runtime/cudart/api.hpp"
#include "runtime/cudart/registration.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

cudaError_t with_function(const char* name, const void* host_function,
                          const std::function<Status(Context&, Function&)>& body) {
  return api(name, Needs::device, [&](Operation& call) {
    Function* function = registered_function(call, host_function);
    return function != nullptr ? body(call.context, *function) : Status::invalid_handle;
  });
}

cudaError_t answer_occupancy(const char* name, int* blocks, const void* host_function, int threads,
                             size_t dynamic_shared_bytes) {
  return with_function(name, host_function, [&](Context& context, Function& function) {
    if (threads <= 0) return Status::invalid_value;
    return answer(blocks, resident_blocks(context, function, threads, dynamic_shared_bytes));
  });
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* host_function) {
  return with_function(__func__, host_function, [&](Context& context, Function& function) {
    cudaFuncAttributes result{};
    result.sharedSizeBytes = function.kernel->static_shared_bytes;
    result.maxThreadsPerBlock = static_cast<int>(largest_block(context, function));
    result.localSizeBytes = function.kernel->local_bytes;
    result.constSizeBytes = function.kernel->constant_bytes;
    result.numRegs = static_cast<int>(function.kernel->registers);
    result.ptxVersion = static_cast<int>(function.kernel->architecture);
    result.binaryVersion = compute_capability(context);
    result.maxDynamicSharedSizeBytes = static_cast<int>(max_dynamic_shared_bytes(context, function));
    result.preferredShmemCarveout = function.shared_carveout_percent;
    return answer(attributes, result);
  });
}

cudaError_t cudaFuncSetAttribute(const void* host_function, cudaFuncAttribute which, int value) {
  return with_function(__func__, host_function, [&](Context& context, Function& function) {
    if (which == cudaFuncAttributePreferredSharedMemoryCarveout) return set_shared_carveout(function, value);
    if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) refuse("cudaFuncSetAttribute for clusters");
    return set_max_dynamic_shared_bytes(context, function, value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* host_function, cudaFuncCache /*preference*/) {
  return with_function(__func__, host_function, [](Context&, Function&) { return Status::success; });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* host_function, cudaSharedMemConfig /*bank_size*/) {
  return with_function(__func__, host_function, [](Context&, Function&) { return Status::success; });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* host_function, int threads,
                                                          size_t dynamic_shared_bytes) {
  return answer_occupancy(__func__, blocks, host_function, threads, dynamic_shared_bytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* host_function, int threads,
                                                                   size_t dynamic_shared_bytes, unsigned /*flags*/) {
  return answer_occupancy(__func__, blocks, host_function, threads, dynamic_shared_bytes);
}
