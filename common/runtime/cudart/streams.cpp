// Streams, events and waiting.
#include "runtime/core/ordering/waiting.hpp"
#include "runtime/cudart/api.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

cudaError_t create_stream(const char* function, cudaStream_t* stream, unsigned flags, int priority) {
  return api(function, Needs::device, [&](Operation& call) {
    if (flags > cudaStreamNonBlocking || stream == nullptr) return Status::invalid_value;
    *stream = reinterpret_cast<cudaStream_t>(call.context.streams.create_stream(flags == cudaStreamDefault, priority));
    if (is_recording())
      call.context.streams.find(handle_of(*stream))->name =
          call.caller.name_of_variable(host::address_of(static_cast<void*>(stream)));
    return Status::success;
  });
}

cudaError_t create_event(const char* function, cudaEvent_t* event, unsigned flags) {
  return api(function, Needs::device, [&](Operation& call) {
    constexpr unsigned all_flags = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    if (flags > all_flags || event == nullptr) return Status::invalid_value;
    if ((flags & cudaEventInterprocess) != 0 && (flags & cudaEventDisableTiming) == 0)
      return call.fail(Status::invalid_value, "cudaEventInterprocess needs cudaEventDisableTiming too.");
    *event = reinterpret_cast<cudaEvent_t>(call.context.streams.create_event((flags & cudaEventDisableTiming) == 0));
    return Status::success;
  });
}

cudaError_t record_on_stream(const char* function, cudaEvent_t event, cudaStream_t stream) {
  return api(function, Needs::device,
             [&](Operation& call) { return record_event(call, handle_of(event), handle_of(stream)); });
}

cudaError_t run_callback(const char* function, cudaStream_t stream, const Callback& callback) {
  return api(function, Needs::device,
             [&](Operation& call) { return enqueue_callback(call, handle_of(stream), callback); });
}

}  // namespace

cudaError_t cudaDeviceSynchronize() { return api(__func__, Needs::nothing, synchronize_device); }

// Its old name, which CUDA 12 still declares.
extern "C" cudaError_t cudaThreadSynchronize() { return api(__func__, Needs::nothing, synchronize_device); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  answer(least, least_stream_priority);
  answer(greatest, greatest_stream_priority);
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, Needs::device, [&](Operation& call) {
    return call.context.streams.destroy_stream(handle_of(stream)) ? Status::success : Status::invalid_handle;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, Needs::nothing, [&](Operation& call) { return synchronize_stream(call, handle_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api(__func__, Needs::nothing, [&](Operation& call) { return query_stream(call, handle_of(stream)); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return on_stream(__func__, stream, [&](Operation& call) {
    const bool is_non_blocking = call.stream().kind == trace::StreamKind::non_blocking;
    return answer(flags, is_non_blocking ? cudaStreamNonBlocking : cudaStreamDefault);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return on_stream(__func__, stream, [&](Operation& call) { return answer(priority, call.stream().priority); });
}

// A stream's attributes are hints about speed.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID, const cudaStreamAttrValue*) {
  return on_stream(__func__, stream, [](Operation&) { return Status::success; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api(__func__, Needs::device, [&](Operation& call) {
    if (flags > cudaEventWaitExternal) return Status::invalid_value;
    if (flags == cudaEventWaitExternal && !call.context.graphs.is_capturing()) return Status::illegal_state;
    return make_stream_wait(call, handle_of(stream), handle_of(event));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
  return run_callback(__func__, stream, [=](Status fault) { callback(stream, error_of(fault), data); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t callback, void* data) {
  return run_callback(__func__, stream, [=](Status fault) {
    if (!failed(fault)) callback(data);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, Needs::device, [&](Operation& call) {
    return call.context.streams.destroy_event(handle_of(event)) ? Status::success : Status::invalid_handle;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_on_stream(__func__, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return record_on_stream(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, Needs::nothing, [&](Operation& call) { return synchronize_event(call, handle_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api(__func__, Needs::nothing, [&](Operation& call) { return query_event(call, handle_of(event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__, Needs::device, [&](Operation& call) {
    double seconds = 0;
    const Status status = elapsed_seconds(call, handle_of(start), handle_of(end), seconds);
    return failed(status) ? status : answer(milliseconds, seconds * 1000);
  });
}
