// What the copies of the runtime API have in common.
#pragma once

#include <optional>
#include "runtime/core/memory/transfer.hpp"
#include "runtime/cudart/api.hpp"

namespace stridelab::runtime {

using OptionalStream = std::optional<cudaStream_t>;  // that of an asynchronous call

TransferOptions options_for(OptionalStream stream, Status shape_error = Status::success);
trace::Direction direction_of(cudaMemcpyKind kind);
trace::Endpoint endpoint_at(const cudaPitchedPtr& array, const cudaPos& position);

// `position` is where the copy starts in its array. A pitch or ysize of 0 will do where none is needed.
Status check_shape(const trace::Endpoint& array, const cudaPos& position, const trace::Extent& extent);
Status check_shapes(const trace::Call& copy, const cudaPos& to = {}, const cudaPos& from = {});

}  // namespace stridelab::runtime
