#include "runtime/driver/api.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

namespace stridelab::runtime {
namespace {

std::atomic<bool> has_initialized_driver = false;

// The two APIs number alike the errors that both have.
CUresult result_of(cudaError_t error) {
  switch (error) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidPitchValue:
    case cudaErrorInvalidMemcpyDirection:
      return CUDA_ERROR_INVALID_VALUE;
    default:
      return static_cast<CUresult>(error);
  }
}

// Null for a number that is no error.
const char* name_of_result(CUresult result) {
  static constexpr auto names = std::to_array<std::pair<int, const char*>>({
#include "driver_errors.inc"
  });
  const auto* found = std::ranges::find(names, static_cast<int>(result), &std::pair<int, const char*>::first);
  return found != names.end() ? found->second : nullptr;
}

constexpr Dialect driver_dialect{
    .error_name = [](Status status) { return name_of_result(result_of(error_of(status))); }, .api = trace::Api::driver};

cudaError_t refuse_call(Status status, const char* reason) {
  return api({}, Needs::nothing, [&](Operation& call) { return call.fail(status, reason); });
}

}  // namespace

CUresult as_driver(std::string_view function, const std::function<cudaError_t()>& twin, Needing needing) {
  // The header renames many functions; the user wrote the plain name.
  const Alias alias{function.substr(0, function.find('_')), driver_dialect};
  const Alias* outer = std::exchange(current_alias(), &alias);
  if (has_called_runtime_api()) has_initialized_driver = true;
  cudaError_t error = cudaSuccess;
  if (!has_initialized_driver) {
    error = refuse_call(Status::not_initialized, "Call cuInit(0) before any other function of the driver API.");
  } else if (needing == Needing::context && context_stack().empty()) {
    error = refuse_call(Status::invalid_context,
                        "This host thread has no current context. Make one, or push one that another thread made.");
  } else {
    error = twin();
  }
  current_alias() = outer;
  return result_of(error);
}

CUresult driver_api(std::string_view function, Needs needs, const OperationBody& body) {
  return as_driver(function, [&] { return api(function, needs, body); });
}

CUresult device_api(std::string_view function, CUdevice device, const OperationBody& body) {
  const auto checked = [&](Operation& call) { return device == 0 ? body(call) : Status::invalid_device; };
  return as_driver(function, [&] { return api(function, Needs::nothing, checked); }, Needing::initialization);
}

std::vector<CUcontext>& context_stack() {
  // Never destroyed, since a destructor may free memory after thread-local objects are gone.
  thread_local auto* const stack = new std::vector<CUcontext>;
  if (std::exchange(has_called_runtime_api(), false) && stack->empty()) stack->push_back(primary_context());
  return *stack;
}

CUcontext primary_context() { return reinterpret_cast<CUcontext>(&the_context()); }

}  // namespace stridelab::runtime

using namespace stridelab::runtime;

CUresult cuInit(unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  has_initialized_driver = true;
  return device_api(__func__, 0, [](Operation&) { return Status::success; });
}

CUresult cuDriverGetVersion(int* version) {
  const bool had_called = has_called_runtime_api();
  const cudaError_t error = cudaDriverGetVersion(version);
  has_called_runtime_api() = had_called;
  return result_of(error);
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *name = name_of_result(error);
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  if (text == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *text = name_of_result(error) != nullptr ? cudaGetErrorString(static_cast<cudaError_t>(error)) : nullptr;
  return *text != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
