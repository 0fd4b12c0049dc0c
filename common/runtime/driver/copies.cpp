// Copies of one, two and three dimensions.
#include "runtime/cudart/copy_rules.hpp"
#include "runtime/driver/api.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

struct DriverSide {
  CUmemorytype memory;
  const void* on_host;
  CUdeviceptr on_device;
  cudaPos position;
  size_t pitch_bytes, slice_rows;

  [[nodiscard]] trace::Endpoint endpoint() const {
    if (memory == CU_MEMORYTYPE_ARRAY) refuse("a copy with a CUDA array through the driver API");
    const uint64_t start = memory == CU_MEMORYTYPE_HOST ? host::address_of(on_host) : on_device;
    return endpoint_at({.ptr = pointer_to(start), .pitch = pitch_bytes, .ysize = slice_rows}, position);
  }
  [[nodiscard]] bool is_valid() const { return memory >= CU_MEMORYTYPE_HOST && memory <= CU_MEMORYTYPE_UNIFIED; }
};

trace::Direction direction_between(const DriverSide& to, const DriverSide& from) {
  using enum trace::Direction;
  if (to.memory == CU_MEMORYTYPE_UNIFIED || from.memory == CU_MEMORYTYPE_UNIFIED) return inferred;
  if (from.memory == CU_MEMORYTYPE_HOST) return to.memory == CU_MEMORYTYPE_HOST ? host_to_host : host_to_device;
  return to.memory == CU_MEMORYTYPE_HOST ? device_to_host : device_to_device;
}

// A pitch or a height of 0 stands for the extent's own.
DriverSide with_defaults(DriverSide side, const trace::Extent& extent, int dimensions) {
  if (side.pitch_bytes == 0) side.pitch_bytes = extent.width_bytes;
  if (side.slice_rows == 0 && dimensions == 3) side.slice_rows = extent.height_rows;
  return side;
}

Status copy_between(Operation& call, DriverSide to, DriverSide from, trace::Extent extent, int dimensions,
                    OptionalStream stream) {
  if (!to.is_valid() || !from.is_valid())
    return call.fail(Status::invalid_value, "Its source or its destination was never set.");
  to = with_defaults(to, extent, dimensions);
  from = with_defaults(from, extent, dimensions);
  call.record.destination = to.endpoint();
  call.record.source = from.endpoint();
  call.record.extent = extent;
  call.record.dimensions = dimensions;
  call.record.direction = direction_between(to, from);
  return copy(call, options_for(stream, check_shapes(call.record, to.position, from.position)));
}

CUresult copy_rectangle(const char* function, const CUDA_MEMCPY2D* asked, OptionalStream stream) {
  return driver_api(function, Needs::nothing, [&](Operation& call) {
    if (asked == nullptr) return Status::invalid_value;
    const DriverSide to{asked->dstMemoryType, asked->dstHost,
                        asked->dstDevice,     {asked->dstXInBytes, asked->dstY, 0},
                        asked->dstPitch,      0};
    const DriverSide from{asked->srcMemoryType, asked->srcHost,
                          asked->srcDevice,     {asked->srcXInBytes, asked->srcY, 0},
                          asked->srcPitch,      0};
    return copy_between(call, to, from, {asked->WidthInBytes, asked->Height}, 2, stream);
  });
}

CUresult copy_box(const char* function, const CUDA_MEMCPY3D* asked, OptionalStream stream) {
  return driver_api(function, Needs::nothing, [&](Operation& call) {
    if (asked == nullptr) return Status::invalid_value;
    const DriverSide to{asked->dstMemoryType, asked->dstHost,
                        asked->dstDevice,     {asked->dstXInBytes, asked->dstY, asked->dstZ},
                        asked->dstPitch,      asked->dstHeight};
    const DriverSide from{asked->srcMemoryType, asked->srcHost,
                          asked->srcDevice,     {asked->srcXInBytes, asked->srcY, asked->srcZ},
                          asked->srcPitch,      asked->srcHeight};
    return copy_between(call, to, from, {asked->WidthInBytes, asked->Height, asked->Depth}, 3, stream);
  });
}

}  // namespace

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size_bytes) {
  return as_driver(__func__,
                   [&] { return cudaMemcpy(pointer_to(to), pointer_to(from), size_bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size_bytes) {
  return as_driver(__func__, [&] { return cudaMemcpy(pointer_to(to), from, size_bytes, cudaMemcpyHostToDevice); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size_bytes) {
  return as_driver(__func__, [&] { return cudaMemcpy(to, pointer_to(from), size_bytes, cudaMemcpyDeviceToHost); });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size_bytes) {
  return as_driver(__func__,
                   [&] { return cudaMemcpy(pointer_to(to), pointer_to(from), size_bytes, cudaMemcpyDeviceToDevice); });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size_bytes, CUstream stream) {
  return as_driver(__func__, [&] {
    return cudaMemcpyAsync(pointer_to(to), pointer_to(from), size_bytes, cudaMemcpyDefault, stream);
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size_bytes, CUstream stream) {
  return as_driver(__func__,
                   [&] { return cudaMemcpyAsync(pointer_to(to), from, size_bytes, cudaMemcpyHostToDevice, stream); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size_bytes, CUstream stream) {
  return as_driver(__func__,
                   [&] { return cudaMemcpyAsync(to, pointer_to(from), size_bytes, cudaMemcpyDeviceToHost, stream); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size_bytes, CUstream stream) {
  return as_driver(__func__, [&] {
    return cudaMemcpyAsync(pointer_to(to), pointer_to(from), size_bytes, cudaMemcpyDeviceToDevice, stream);
  });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* asked) { return copy_rectangle(__func__, asked, {}); }

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* asked) { return copy_rectangle(__func__, asked, {}); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* asked, CUstream stream) {
  return copy_rectangle(__func__, asked, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* asked) { return copy_box(__func__, asked, {}); }

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* asked, CUstream stream) { return copy_box(__func__, asked, stream); }
