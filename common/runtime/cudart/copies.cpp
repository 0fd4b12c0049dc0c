// The many spellings of a copy and a memset, and the rules that each has for its pitches.
#include <algorithm>
#include <optional>

#include "runtime/core/memory/transfer.hpp"
#include "runtime/cudart/api.hpp"
#include "runtime/cudart/copy_rules.hpp"
#include "runtime/cudart/registration.hpp"

using namespace stridelab;
using namespace stridelab::runtime;
using host::address_of;

namespace {

Status copy_flat(Operation& call, uint64_t destination, uint64_t source, size_t size_bytes, cudaMemcpyKind kind,
                 const TransferOptions& options) {
  call.record.destination.address = destination;
  call.record.source.address = source;
  call.record.extent = {size_bytes};
  call.record.direction = direction_of(kind);
  return copy(call, options);
}

cudaError_t copy_1d(const char* function, void* destination, const void* source, size_t size_bytes, cudaMemcpyKind kind,
                    const TransferOptions& options) {
  return api(function, Needs::nothing, [&](Operation& call) {
    return copy_flat(call, address_of(destination), address_of(source), size_bytes, kind, options);
  });
}

cudaError_t copy_2d(const char* function, trace::Endpoint destination, trace::Endpoint source, trace::Extent extent,
                    cudaMemcpyKind kind, OptionalStream stream) {
  // A negative pitch walks upwards, which turns a picture over. No record can say so, so each row is a copy of its own.
  const auto walks_back = [](const trace::Endpoint& side) { return static_cast<int64_t>(side.pitch_bytes) < 0; };
  if ((walks_back(destination) || walks_back(source)) && extent.height_rows > 1 && extent.height_rows <= INT32_MAX &&
      extent.width_bytes != 0) {
    cudaError_t error = cudaSuccess;
    for (uint64_t row = 0; row < extent.height_rows && error == cudaSuccess; ++row) {
      const auto row_of = [&](const trace::Endpoint& side) {
        return trace::Endpoint{side.address + row * side.pitch_bytes,
                               walks_back(side) ? -side.pitch_bytes : side.pitch_bytes};
      };
      error = copy_2d(function, row_of(destination), row_of(source), {extent.width_bytes, 1, 1}, kind, stream);
    }
    return error;
  }
  return api(function, Needs::nothing, [&](Operation& call) {
    call.record.destination = destination;
    call.record.source = source;
    call.record.extent = extent;
    call.record.dimensions = 2;
    call.record.direction = direction_of(kind);
    return copy(call, options_for(stream, check_shapes(call.record)));
  });
}

// With a CUDA array on either side, the width and that side's position count its elements.
Status copy_3d_with_arrays(Operation& call, cudaMemcpy3DParms asked, OptionalStream stream) {
  trace::Call& record = call.record;
  Status shape_error = Status::success;
  const auto as_pitched = [&](cudaArray_t handle, cudaPitchedPtr& side, cudaPos& position) {
    if (handle == nullptr) return;
    const CudaArray* array = call.context.images.array_at(address_of(handle));
    // Then the handle is a leftover of a struct that was not zeroed.
    if (array == nullptr || side.ptr != nullptr) {
      shape_error = Status::invalid_value;
      return;
    }
    side = {handle, array->row_bytes(), array->width, array->rows()};
    position.x *= array->format.size_bytes();
    record.extent.width_bytes = asked.extent.width * array->format.size_bytes();
    if (record.extent.width_bytes > side.pitch || asked.extent.height > side.ysize) {
      shape_error = call.fail(
          Status::invalid_value,
          "Its extent is larger than the CUDA array. With an array, the width counts elements and not bytes.");
    }
  };
  as_pitched(asked.dstArray, asked.dstPtr, asked.dstPos);
  as_pitched(asked.srcArray, asked.srcPtr, asked.srcPos);
  record.destination = endpoint_at(asked.dstPtr, asked.dstPos);
  record.source = endpoint_at(asked.srcPtr, asked.srcPos);
  return copy(
      call, options_for(stream, failed(shape_error) ? shape_error : check_shapes(record, asked.dstPos, asked.srcPos)));
}

cudaError_t copy_3d(const char* function, const cudaMemcpy3DParms* asked, OptionalStream stream) {
  return api(function, Needs::nothing, [&](Operation& call) {
    if (asked == nullptr) return Status::invalid_value;
    call.record.destination = endpoint_at(asked->dstPtr, asked->dstPos);
    call.record.source = endpoint_at(asked->srcPtr, asked->srcPos);
    call.record.extent = {asked->extent.width, asked->extent.height, asked->extent.depth};
    call.record.dimensions = 3;
    call.record.direction = direction_of(asked->kind);
    if (asked->srcArray != nullptr || asked->dstArray != nullptr) return copy_3d_with_arrays(call, *asked, stream);
    return copy(call, options_for(stream, check_shapes(call.record, asked->dstPos, asked->srcPos)));
  });
}

struct SymbolCopy {
  const void* symbol;
  const void* other_side;
  size_t size_bytes, offset_bytes;
  cudaMemcpyKind kind;
};

// `usual_kind` is the direction of this call when the other side is on the host.
cudaError_t copy_symbol(const char* function, cudaMemcpyKind usual_kind, const SymbolCopy& asked,
                        OptionalStream stream) {
  return api(function, Needs::nothing, [&](Operation& call) {
    const Block* block = registered_variable(call, asked.symbol);
    Status shape_error = Status::success;
    if (block == nullptr) {
      shape_error = Status::invalid_symbol;
    } else if (asked.offset_bytes > block->record.size_bytes ||
               asked.size_bytes > block->record.size_bytes - asked.offset_bytes) {
      shape_error = Status::invalid_value;
    } else if (asked.kind != usual_kind && asked.kind != cudaMemcpyDeviceToDevice && asked.kind != cudaMemcpyDefault) {
      shape_error = Status::invalid_direction;
    }

    uint64_t destination = (block != nullptr ? block->record.address : address_of(asked.symbol)) + asked.offset_bytes;
    uint64_t source = address_of(asked.other_side);
    if (usual_kind == cudaMemcpyDeviceToHost) std::swap(destination, source);
    return copy_flat(call, destination, source, asked.size_bytes, asked.kind, options_for(stream, shape_error));
  });
}

cudaError_t set_bytes(const char* function, trace::Endpoint destination, int value, trace::Extent extent,
                      int dimensions, OptionalStream stream) {
  return api(function, Needs::nothing, [&](Operation& call) {
    call.record.destination = destination;
    call.record.extent = extent;
    call.record.dimensions = dimensions;
    call.record.memset_value = value;
    // Unlike a copy, a single row may be wider than the pitch.
    const bool is_one_row = extent.height_rows == 1 && extent.depth_slices == 1;
    const bool is_too_high = dimensions == 3 && extent.height_rows > destination.slice_rows;
    const bool fits = !is_too_high && (is_one_row || check_shape(destination, {}, extent) == Status::success);
    return fill(call, options_for(stream, fits ? Status::success : Status::invalid_value));
  });
}

Status check_peers(int one, int other) { return check_device(one | other); }

}  // namespace

cudaError_t cudaMemcpy(void* destination, const void* source, size_t size_bytes, cudaMemcpyKind kind) {
  return copy_1d(__func__, destination, source, size_bytes, kind, options_for({}));
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, size_t size_bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(__func__, destination, source, size_bytes, kind, options_for(stream));
}

cudaError_t cudaMemcpyPeer(void* destination, int to_device, const void* source, int from_device, size_t size_bytes) {
  return copy_1d(__func__, destination, source, size_bytes, cudaMemcpyDeviceToDevice,
                 options_for({}, check_peers(to_device, from_device)));
}

cudaError_t cudaMemcpyPeerAsync(void* destination, int to_device, const void* source, int from_device,
                                size_t size_bytes, cudaStream_t stream) {
  return copy_1d(__func__, destination, source, size_bytes, cudaMemcpyDeviceToDevice,
                 options_for(stream, check_peers(to_device, from_device)));
}

cudaError_t cudaMemcpy2D(void* destination, size_t destination_pitch, const void* source, size_t source_pitch,
                         size_t width_bytes, size_t height_rows, cudaMemcpyKind kind) {
  return copy_2d(__func__, {address_of(destination), destination_pitch}, {address_of(source), source_pitch},
                 {width_bytes, height_rows}, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void* destination, size_t destination_pitch, const void* source, size_t source_pitch,
                              size_t width_bytes, size_t height_rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_2d(__func__, {address_of(destination), destination_pitch}, {address_of(source), source_pitch},
                 {width_bytes, height_rows}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) { return copy_3d(__func__, parameters, {}); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_3d(__func__, parameters, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t size_bytes, size_t offset_bytes,
                               cudaMemcpyKind kind) {
  return copy_symbol(__func__, cudaMemcpyHostToDevice, {symbol, source, size_bytes, offset_bytes, kind}, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t size_bytes, size_t offset_bytes,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, cudaMemcpyHostToDevice, {symbol, source, size_bytes, offset_bytes, kind}, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* destination, const void* symbol, size_t size_bytes, size_t offset_bytes,
                                 cudaMemcpyKind kind) {
  return copy_symbol(__func__, cudaMemcpyDeviceToHost, {symbol, destination, size_bytes, offset_bytes, kind}, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* destination, const void* symbol, size_t size_bytes, size_t offset_bytes,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, cudaMemcpyDeviceToHost, {symbol, destination, size_bytes, offset_bytes, kind}, stream);
}

cudaError_t cudaMemset(void* pointer, int value, size_t size_bytes) {
  return set_bytes(__func__, {address_of(pointer)}, value, {size_bytes}, 1, {});
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t size_bytes, cudaStream_t stream) {
  return set_bytes(__func__, {address_of(pointer)}, value, {size_bytes}, 1, stream);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch_bytes, int value, size_t width_bytes, size_t height_rows) {
  return set_bytes(__func__, {address_of(pointer), pitch_bytes}, value, {width_bytes, height_rows}, 2, {});
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch_bytes, int value, size_t width_bytes, size_t height_rows,
                              cudaStream_t stream) {
  return set_bytes(__func__, {address_of(pointer), pitch_bytes}, value, {width_bytes, height_rows}, 2, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr array, int value, cudaExtent extent) {
  return set_bytes(__func__, endpoint_at(array, {}), value, {extent.width, extent.height, extent.depth}, 3, {});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr array, int value, cudaExtent extent, cudaStream_t stream) {
  return set_bytes(__func__, endpoint_at(array, {}), value, {extent.width, extent.height, extent.depth}, 3, stream);
}
