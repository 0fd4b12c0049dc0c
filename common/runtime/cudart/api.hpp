// What every function of the runtime API has in common.
#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include "host/frames.hpp"
#include "runtime/core/operation.hpp"

namespace stridelab::runtime {

// Runs the body of an API function, and keeps its error for cudaGetLastError. `frames` stand in for the stack.
cudaError_t api(std::string_view function, Needs needs, const OperationBody& body,
                std::vector<host::Frame> frames = {});
// The same for one that needs the device and a stream. The body finds that in `call.stream()`.
cudaError_t on_stream(const char* function, cudaStream_t stream, const OperationBody& body);

// For a function that performs several operations. It is told the API and the name by which the program called it.
using Operations = std::function<Status(const Dialect&, Caller&, std::string_view function)>;
cudaError_t as_called(std::string_view function, const Operations& operations, std::vector<host::Frame> frames = {});

// Many functions of the driver API are those of the runtime API under another name. While this thread's alias is set,
// its calls are recorded under that name, and leave no last error.
struct Alias {
  std::string_view function;
  const Dialect& dialect;
};
const Alias*& current_alias();
// Such a call gives its thread the primary context, unless it has one.
bool& has_called_runtime_api();

cudaError_t error_of(Status status);
// The calling thread's.
cudaError_t& last_error();

// What stream 0 stands for in the call that this thread is making.
Handle& default_stream();
inline Handle handle_of(cudaStream_t stream) { return stream != nullptr ? host::address_of(stream) : default_stream(); }
inline Handle handle_of(cudaEvent_t event) { return host::address_of(event); }

// Stores a query's answer where the program asked for it.
template <class Answer, class Value>
Status answer(Answer* destination, Value value) {
  if (destination == nullptr) return Status::invalid_value;
  *destination = static_cast<Answer>(value);
  return Status::success;
}

// For a call that takes the number of a device. There is one.
inline Status check_device(int device) { return device == 0 ? Status::success : Status::invalid_device; }

}  // namespace stridelab::runtime
