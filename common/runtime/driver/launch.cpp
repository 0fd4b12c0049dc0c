// Launching the kernels of a module, and questions about them.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantities.hpp"
#include "runtime/core/attributes.hpp"
#include "runtime/core/kernels/launch.hpp"
#include "runtime/core/kernels/resources.hpp"
#include "runtime/driver/modules.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

CUresult with_kernel(const char* name, CUfunction handle, const std::function<Status(Operation&, Function&)>& body) {
  return driver_api(name, Needs::nothing, [&](Operation& call) {
    Function* function = function_of(handle);
    return function != nullptr ? body(call, *function) : Status::invalid_handle;
  });
}

// The arguments as one buffer, which `extra` lists beside its size.
trace::Bytes packed_arguments(void* const* extra) {
  const std::byte* buffer = nullptr;
  size_t size_bytes = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<const std::byte*>(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size_bytes = *static_cast<const size_t*>(extra[1]);
  }
  return buffer != nullptr ? trace::Bytes(buffer, buffer + size_bytes) : trace::Bytes{};
}

CUresult launch_by_handle(const char* name, CUfunction handle, LaunchShape shape, void** pointers, void** extra) {
  return with_kernel(name, handle, [&](Operation& call, Function& function) {
    const trace::Kernel& kernel = function.kernel->description;
    const size_t wanted_bytes = kernel.parameters_bytes();
    trace::Bytes arguments;
    if (pointers != nullptr && extra != nullptr) {
      shape.argument_error = call.fail(Status::invalid_value, "Its arguments are given in two ways at once.");
    } else if (extra != nullptr) {
      arguments = packed_arguments(extra);
      if (arguments.size() > wanted_bytes || (arguments.empty() && wanted_bytes != 0)) {
        shape.argument_error = call.fail(arguments.empty() ? Status::invalid_value : Status::out_of_resources,
                                         fmt::format("Its arguments take {}, and the kernel's parameters {}.",
                                                     base::counted(arguments.size(), "byte"), wanted_bytes));
      }
    } else if ((pointers == nullptr ? 0 : call.caller.argument_count().value_or(SIZE_MAX)) < kernel.parameters.size()) {
      shape.argument_error = call.fail(Status::invalid_value, "It is given too few arguments.");
    } else {
      arguments = pack_arguments(kernel, pointers);
    }
    arguments.resize(wanted_bytes);
    return launch_kernel(call, function, shape, std::move(arguments));
  });
}

CUresult answer_resident_blocks(const char* name, int* blocks, CUfunction handle, int threads, size_t shared_bytes) {
  return with_kernel(name, handle, [&](Operation& call, Function& function) {
    return threads > 0 ? answer(blocks, resident_blocks(call.context, function, threads, shared_bytes))
                       : Status::invalid_value;
  });
}

}  // namespace

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  const LaunchShape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, handle_of(stream)};
  return launch_by_handle(__func__, handle, shape, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void** arguments) {
  const LaunchShape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, handle_of(stream), true};
  return launch_by_handle(__func__, handle, shape, arguments, nullptr);
}

// PyCUDA still calls it before each launch, which then gives the block again.
CUresult cuFuncSetBlockShape(CUfunction handle, int /*x*/, int /*y*/, int /*z*/) {
  return with_kernel(__func__, handle, [](Operation&, Function&) { return Status::success; });
}

CUresult cuFuncSetCacheConfig(CUfunction handle, CUfunc_cache /*preference*/) {
  return with_kernel(__func__, handle, [](Operation&, Function&) { return Status::success; });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction handle) {
  return with_kernel(__func__, handle, [&](Operation& call, Function& function) {
    Context& context = call.context;
    switch (which) {
      case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return answer(value, largest_block(context, function));
      case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
        return answer(value, function.kernel->static_shared_bytes);
      case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
        return answer(value, function.kernel->constant_bytes);
      case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
        return answer(value, function.kernel->local_bytes);
      case CU_FUNC_ATTRIBUTE_NUM_REGS:
        return answer(value, function.kernel->registers);
      case CU_FUNC_ATTRIBUTE_PTX_VERSION:
        return answer(value, function.kernel->architecture);
      case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
        return answer(value, compute_capability(context));
      case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return answer(value, max_dynamic_shared_bytes(context, function));
      case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return answer(value, function.shared_carveout_percent);
      default:
        return which < CU_FUNC_ATTRIBUTE_MAX ? answer(value, 0) : Status::invalid_value;
    }
  });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute which, int value) {
  return with_kernel(__func__, handle, [&](Operation& call, Function& function) {
    if (which == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return set_shared_carveout(function, value);
    if (which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return Status::invalid_value;
    return set_max_dynamic_shared_bytes(call.context, function, value);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction handle, int threads, size_t shared_bytes) {
  return answer_resident_blocks(__func__, blocks, handle, threads, shared_bytes);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction handle, int threads,
                                                              size_t shared_bytes, unsigned /*flags*/) {
  return answer_resident_blocks(__func__, blocks, handle, threads, shared_bytes);
}

// The largest of the blocks that keep the most threads resident.
CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction handle,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes, int most_threads) {
  int largest = 0, multiprocessors = 0;
  if (const CUresult result = cuFuncGetAttribute(&largest, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle))
    return result;
  if (blocks == nullptr || threads == nullptr || most_threads < 0) return CUDA_ERROR_INVALID_VALUE;
  cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0);
  int best_resident = 0;
  *blocks = *threads = 0;
  for (int size = most_threads != 0 ? std::min(most_threads, largest) : largest; size > 0;
       size = (size - 1) / trace::warp_lanes * trace::warp_lanes) {
    int resident = 0;
    answer_resident_blocks(__func__, &resident, handle, size,
                           shared_bytes_of != nullptr ? shared_bytes_of(size) : shared_bytes);
    if (resident * size <= best_resident) continue;
    best_resident = resident * size;
    *blocks = resident * multiprocessors;
    *threads = size;
  }
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* blocks, int* threads, CUfunction handle,
                                                   CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                                   int most_threads, unsigned /*flags*/) {
  return cuOccupancyMaxPotentialBlockSize(blocks, threads, handle, shared_bytes_of, shared_bytes, most_threads);
}
