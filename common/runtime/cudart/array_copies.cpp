// The copies of one and two dimensions that have a CUDA array on either side.
#include "runtime/cudart/copy_rules.hpp"

using namespace stridelab;
using namespace stridelab::runtime;
using host::address_of;

namespace {

// One side of a copy: a place in a CUDA array, or ordinary memory with its pitch.
struct Side {
  const void* memory;
  size_t x_bytes = 0, row = 0, pitch_bytes = 0;
  bool is_array = false;
};

Side in_array(cudaArray_const_t array, size_t x_bytes, size_t row) { return {array, x_bytes, row, 0, true}; }
Side in_memory(const void* memory, size_t pitch_bytes = 0) { return {memory, 0, 0, pitch_bytes}; }

// With no height, the bytes run on from row to row.
cudaError_t copy_with_array(const char* function, const Side& to, const Side& from, size_t width_bytes,
                            std::optional<size_t> height_rows, cudaMemcpyKind kind, OptionalStream stream) {
  return api(function, Needs::nothing, [&](Operation& call) {
    Status shape_error = Status::success;
    const auto endpoint_of = [&](const Side& side) -> trace::Endpoint {
      if (!side.is_array) {
        if (height_rows > 1 && side.pitch_bytes < width_bytes) shape_error = Status::invalid_pitch;
        return {address_of(side.memory), side.pitch_bytes};
      }
      const CudaArray* array = call.context.images.array_at(address_of(side.memory));
      if (array == nullptr) {
        shape_error = call.fail(Status::invalid_handle, "That is no CUDA array.");
        return {};
      }
      if (height_rows && (side.x_bytes + width_bytes > array->row_bytes() || side.row + *height_rows > array->rows())) {
        shape_error =
            call.fail(Status::invalid_value,
                      "The rectangle does not lie inside the CUDA array. Its width and its offset in x count bytes.");
      }
      return {address_of(side.memory) + side.row * array->row_bytes() + side.x_bytes,
              height_rows ? array->row_bytes() : 0};
    };
    call.record.destination = endpoint_of(to);
    call.record.source = endpoint_of(from);
    call.record.extent = {width_bytes, height_rows.value_or(1)};
    call.record.dimensions = height_rows ? 2 : 1;
    call.record.direction = direction_of(kind);
    const bool puts_array_on_host = kind == cudaMemcpyHostToHost || (to.is_array && kind == cudaMemcpyDeviceToHost) ||
                                    (from.is_array && kind == cudaMemcpyHostToDevice);
    if (puts_array_on_host) {
      shape_error =
          call.fail(Status::invalid_direction, "A CUDA array is on the device, and its cudaMemcpyKind says otherwise.");
    }
    return copy(call, options_for(stream, shape_error));
  });
}

}  // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t row, const void* from, size_t pitch_bytes,
                                size_t width_bytes, size_t height_rows, cudaMemcpyKind kind) {
  return copy_with_array(__func__, in_array(to, x_bytes, row), in_memory(from, pitch_bytes), width_bytes, height_rows,
                         kind, {});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x_bytes, size_t row, const void* from, size_t pitch_bytes,
                                     size_t width_bytes, size_t height_rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_with_array(__func__, in_array(to, x_bytes, row), in_memory(from, pitch_bytes), width_bytes, height_rows,
                         kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch_bytes, cudaArray_const_t from, size_t x_bytes, size_t row,
                                  size_t width_bytes, size_t height_rows, cudaMemcpyKind kind) {
  return copy_with_array(__func__, in_memory(to, pitch_bytes), in_array(from, x_bytes, row), width_bytes, height_rows,
                         kind, {});
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch_bytes, cudaArray_const_t from, size_t x_bytes, size_t row,
                                       size_t width_bytes, size_t height_rows, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_with_array(__func__, in_memory(to, pitch_bytes), in_array(from, x_bytes, row), width_bytes, height_rows,
                         kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x_bytes, size_t to_row, cudaArray_const_t from,
                                     size_t from_x_bytes, size_t from_row, size_t width_bytes, size_t height_rows,
                                     cudaMemcpyKind kind) {
  return copy_with_array(__func__, in_array(to, to_x_bytes, to_row), in_array(from, from_x_bytes, from_row),
                         width_bytes, height_rows, kind, {});
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t row, const void* from, size_t size_bytes,
                              cudaMemcpyKind kind) {
  return copy_with_array(__func__, in_array(to, x_bytes, row), in_memory(from), size_bytes, {}, kind, {});
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x_bytes, size_t row, size_t size_bytes,
                                cudaMemcpyKind kind) {
  return copy_with_array(__func__, in_memory(to), in_array(from, x_bytes, row), size_bytes, {}, kind, {});
}
