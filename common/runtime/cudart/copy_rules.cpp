#include "runtime/cudart/copy_rules.hpp"

#include <algorithm>

namespace stridelab::runtime {

TransferOptions options_for(OptionalStream stream, Status shape_error) {
  return {handle_of(stream.value_or(nullptr)), stream.has_value(), shape_error};
}

trace::Direction direction_of(cudaMemcpyKind kind) {
  return static_cast<trace::Direction>(std::min(static_cast<unsigned>(kind), unsigned{cudaMemcpyDefault} + 1));
}

trace::Endpoint endpoint_at(const cudaPitchedPtr& array, const cudaPos& position) {
  const uint64_t offset_bytes = (position.z * array.ysize + position.y) * array.pitch + position.x;
  return {host::address_of(array.ptr) + offset_bytes, array.pitch, array.ysize};
}

Status check_shape(const trace::Endpoint& array, const cudaPos& position, const trace::Extent& extent) {
  const bool has_slices = extent.depth_slices > 1, has_rows = has_slices || extent.height_rows > 1;
  if ((has_rows && extent.width_bytes > array.pitch_bytes) || (has_slices && extent.height_rows > array.slice_rows)) {
    return Status::invalid_pitch;
  }
  const bool leaves_row = array.pitch_bytes != 0 && position.x + extent.width_bytes > array.pitch_bytes;
  const bool leaves_slice = array.slice_rows != 0 && position.y + extent.height_rows > array.slice_rows;
  return leaves_row || leaves_slice ? Status::invalid_value : Status::success;
}

Status check_shapes(const trace::Call& copy, const cudaPos& to, const cudaPos& from) {
  if (copy.destination.address == 0 || copy.source.address == 0) return Status::invalid_value;
  const Status of_destination = check_shape(copy.destination, to, copy.extent);
  const Status of_source = check_shape(copy.source, from, copy.extent);
  return of_source == Status::success || of_destination == Status::invalid_pitch ? of_destination : of_source;
}

}  // namespace stridelab::runtime
