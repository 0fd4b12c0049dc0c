#include "runtime/cudart/api.hpp"

#include <utility>

#include "runtime/callers.hpp"
#include "runtime/cudart/registration.hpp"

namespace stridelab::runtime {
namespace {

const char* cudart_error_name(Status status) { return cudaGetErrorName(error_of(status)); }

constexpr Dialect cuda_13{cudart_error_name};
constexpr Dialect cuda_12{cudart_error_name, Status::invalid_configuration, true};

const Dialect& cudart_dialect() { return is_cuda_12() ? cuda_12 : cuda_13; }

cudaError_t remember(Status status) {
  if (failed(status) && status != Status::not_ready) last_error() = error_of(status);
  return error_of(status);
}

}  // namespace

cudaError_t as_called(std::string_view function, const Operations& operations, std::vector<host::Frame> frames) {
  // A script's inspector and a stream's callback may make calls of their own meanwhile.
  if (const Alias* alias = std::exchange(current_alias(), nullptr)) {
    const std::unique_ptr<Caller> caller = make_caller(alias->function, std::move(frames));
    const Status status = operations(alias->dialect, *caller, alias->function);
    current_alias() = alias;
    return error_of(status);
  }
  has_called_runtime_api() = true;
  const std::unique_ptr<Caller> caller = make_caller(function, std::move(frames));
  // CUDA 12's headers rename some functions; the user wrote the plain name.
  const std::string_view written = function.substr(0, function.find("_v2"));
  return remember(operations(cudart_dialect(), *caller, written));
}

cudaError_t api(std::string_view function, Needs needs, const OperationBody& body, std::vector<host::Frame> frames) {
  const auto operation = [&](const Dialect& dialect, Caller& caller, std::string_view name) {
    return perform(dialect, caller, name, needs, body);
  };
  return as_called(function, operation, std::move(frames));
}

cudaError_t on_stream(const char* function, cudaStream_t stream, const OperationBody& body) {
  return api(function, Needs::device,
             [&](Operation& call) { return call.use_stream(handle_of(stream)) ? body(call) : Status::invalid_handle; });
}

const Alias*& current_alias() {
  thread_local const Alias* alias = nullptr;
  return alias;
}

bool& has_called_runtime_api() {
  thread_local bool has_called = false;
  return has_called;
}

cudaError_t error_of(Status status) {
  switch (status) {
    case Status::success:
      return cudaSuccess;
    case Status::invalid_value:
      return cudaErrorInvalidValue;
    case Status::out_of_memory:
      return cudaErrorMemoryAllocation;
    case Status::invalid_configuration:
      return cudaErrorInvalidConfiguration;
    case Status::invalid_pitch:
      return cudaErrorInvalidPitchValue;
    case Status::invalid_symbol:
      return cudaErrorInvalidSymbol;
    case Status::invalid_direction:
      return cudaErrorInvalidMemcpyDirection;
    case Status::missing_configuration:
      return cudaErrorMissingConfiguration;
    case Status::invalid_function:
      return cudaErrorInvalidDeviceFunction;
    case Status::no_device:
      return cudaErrorNoDevice;
    case Status::invalid_device:
      return cudaErrorInvalidDevice;
    case Status::device_unavailable:
      return cudaErrorDevicesUnavailable;
    case Status::invalid_handle:
      return cudaErrorInvalidResourceHandle;
    case Status::not_ready:
      return cudaErrorNotReady;
    case Status::not_supported:
      return cudaErrorNotSupported;
    case Status::unsupported_limit:
      return cudaErrorUnsupportedLimit;
    case Status::peer_access_unsupported:
      return cudaErrorPeerAccessUnsupported;
    case Status::already_registered:
      return cudaErrorHostMemoryAlreadyRegistered;
    case Status::not_registered:
      return cudaErrorHostMemoryNotRegistered;
    case Status::out_of_resources:
      return cudaErrorLaunchOutOfResources;
    case Status::illegal_address:
      return cudaErrorIllegalAddress;
    case Status::misaligned_address:
      return cudaErrorMisalignedAddress;
    case Status::invalid_address_space:
      return cudaErrorInvalidAddressSpace;
    case Status::illegal_instruction:
      return cudaErrorIllegalInstruction;
    case Status::assertion:
      return cudaErrorAssert;
    case Status::launch_failure:
      return cudaErrorLaunchFailure;
    case Status::invalid_program_counter:
      return cudaErrorInvalidPc;
    case Status::not_permitted:
      return cudaErrorNotPermitted;
    case Status::illegal_state:
      return cudaErrorIllegalState;
    case Status::cooperative_launch_too_large:
      return cudaErrorCooperativeLaunchTooLarge;
    case Status::capture_unsupported:
      return cudaErrorStreamCaptureUnsupported;
    case Status::capture_invalidated:
      return cudaErrorStreamCaptureInvalidated;
    case Status::capture_unjoined:
      return cudaErrorStreamCaptureUnjoined;
    case Status::capture_isolation:
      return cudaErrorStreamCaptureIsolation;
    case Status::capture_implicit:
      return cudaErrorStreamCaptureImplicit;
    case Status::captured_event:
      return cudaErrorCapturedEvent;
    case Status::invalid_channels:
      return cudaErrorInvalidChannelDescriptor;
    case Status::invalid_filter:
      return cudaErrorInvalidFilterSetting;
    case Status::invalid_normalization:
      return cudaErrorInvalidNormSetting;
    case Status::not_initialized:
      return cudaErrorInitializationError;
    case Status::invalid_context:
      return cudaErrorDeviceUninitialized;
    case Status::invalid_image:
      return cudaErrorInvalidKernelImage;
    case Status::invalid_ptx:
      return cudaErrorInvalidPtx;
    case Status::file_not_found:
      return cudaErrorFileNotFound;
    case Status::name_not_found:
      return cudaErrorSymbolNotFound;
    case Status::invalid_length:
    case Status::unknown:
      break;
  }
  return cudaErrorUnknown;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

Handle& default_stream() {
  thread_local Handle stream = legacy_stream;
  return stream;
}

}  // namespace stridelab::runtime
