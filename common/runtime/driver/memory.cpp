// Allocating and freeing, and questions about pointers.
#include "runtime/core/memory/allocation.hpp"
#include "runtime/driver/api.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

Status refuse_empty_array(Operation& call) {
  return call.fail(Status::invalid_value, "The driver allocates no array of 0 bytes.");
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* address, size_t size_bytes) {
  return driver_api(__func__, Needs::nothing, [&](Operation& call) {
    if (size_bytes == 0) return refuse_empty_array(call);
    return allocate_flat(call, as_pointer(address), trace::MemoryKind::device, size_bytes);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch_bytes, size_t width_bytes, size_t height_rows,
                         unsigned access_bytes) {
  return driver_api(__func__, Needs::nothing, [&](Operation& call) {
    if (access_bytes != 4 && access_bytes != 8 && access_bytes != 16) {
      return call.fail(
          Status::invalid_value,
          "Its last argument, the size of the largest access, must be 4, 8 or 16. For smaller elements, pass 4.");
    }
    if (width_bytes == 0 || height_rows == 0) return call.fail(Status::invalid_value, "Its width or its height is 0.");
    return allocate_pitched(call, as_pointer(address), pitch_bytes, {width_bytes, height_rows}, 2);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size_bytes, unsigned flags) {
  if (size_bytes == 0) return driver_api(__func__, Needs::nothing, refuse_empty_array);
  return as_driver(__func__, [&] { return cudaMallocManaged(as_pointer(address), size_bytes, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t size_bytes, CUstream stream) {
  return as_driver(__func__, [&] { return cudaMallocAsync(as_pointer(address), size_bytes, stream); });
}

CUresult cuMemAllocHost(void** pointer, size_t size_bytes) {
  return as_driver(__func__, [&] { return cudaMallocHost(pointer, size_bytes); });
}

CUresult cuMemHostAlloc(void** pointer, size_t size_bytes, unsigned flags) {
  return as_driver(__func__, [&] { return cudaHostAlloc(pointer, size_bytes, flags); });
}

CUresult cuMemFree(CUdeviceptr address) {
  return as_driver(__func__, [&] { return cudaFree(pointer_to(address)); }, Needing::initialization);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return as_driver(__func__, [&] { return cudaFreeAsync(pointer_to(address), stream); });
}

CUresult cuMemFreeHost(void* pointer) {
  return as_driver(__func__, [&] { return cudaFreeHost(pointer); }, Needing::initialization);
}

CUresult cuMemHostRegister(void* pointer, size_t size_bytes, unsigned flags) {
  return as_driver(__func__, [&] { return cudaHostRegister(pointer, size_bytes, flags); });
}

CUresult cuMemHostUnregister(void* pointer) {
  return as_driver(__func__, [&] { return cudaHostUnregister(pointer); });
}

CUresult cuMemHostGetFlags(unsigned* flags, void* pointer) {
  return as_driver(__func__, [&] { return cudaHostGetFlags(flags, pointer); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned flags) {
  return as_driver(__func__, [&] { return cudaHostGetDevicePointer(as_pointer(address), pointer, flags); });
}

CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return as_driver(__func__, [&] { return cudaMemGetInfo(free_bytes, total_bytes); });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size_bytes, CUdeviceptr address) {
  return driver_api(__func__, Needs::nothing, [&](Operation& call) {
    const Block* block = call.context.blocks.live_cuda_block_at(
        call.context.registered.range_at(address) ? call.context.registered.device_address(call, address) : address);
    if (block == nullptr) return Status::name_not_found;
    answer(start, block->record.address);
    answer(size_bytes, block->record.size_bytes);
    return Status::success;
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute which, CUdeviceptr address) {
  return as_driver(__func__, [&] {
    cudaPointerAttributes all{};
    if (const cudaError_t error = cudaPointerGetAttributes(&all, pointer_to(address))) return error;
    if (all.type == cudaMemoryTypeUnregistered) return cudaErrorInvalidValue;
    const auto give = [&]<class Value>(Value found) { return error_of(answer(static_cast<Value*>(value), found)); };
    switch (which) {
      case CU_POINTER_ATTRIBUTE_CONTEXT:
        return give(context_stack().back());
      case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return give(all.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
      case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return give(all.devicePointer);
      case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return all.hostPointer != nullptr ? give(all.hostPointer) : cudaErrorInvalidValue;
      case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return give(all.type == cudaMemoryTypeManaged ? 1U : 0U);
      case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return give(0);
      default:
        return api({}, Needs::nothing, [](Operation&) -> Status { refuse("this attribute of a pointer"); });
    }
  });
}
