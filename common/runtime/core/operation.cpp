#include "runtime/core/operation.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "runtime/core/kernels/digests.hpp"
#include "runtime/core/process/children.hpp"

namespace stridelab::runtime {

namespace {

thread_local bool is_inside_operation = false;

}  // namespace

Operation::Operation(const Dialect& api_dialect, Caller& user_code, std::string_view function)
    : context(the_context()), dialect(api_dialect), caller(user_code), lock_(context.mutex), function_(function) {
  is_inside_operation = true;
  context.host_watch.lift();
}

Operation::~Operation() {
  context.host_watch.protect();
  is_inside_operation = false;
}

bool Operation::is_running() { return is_inside_operation; }

Status Operation::fail(Status status, std::string reason) {
  record.reason = std::move(reason);
  return status;
}

Status Operation::require(Needs needs) {
  if (needs == Needs::nothing) return Status::success;
  if (running_callback() != nullptr)
    return fail(Status::not_permitted, "It was called from a callback, and a callback may make no CUDA call.");
  if (needs == Needs::idle_device) context.work.wait();
  record.error_inherited = failed(context.work.known_fault());
  return context.work.known_fault();
}

bool Operation::use_stream(Handle handle) {
  stream_ = context.streams.find(handle);
  record.stream = stream_ != nullptr ? stream_->id : handle;
  record.stream_kind = stream_ != nullptr ? stream_->kind : trace::StreamKind::blocking;
  return stream_ != nullptr;
}

Point Operation::enqueue(trace::Call& next, Point also_after) {
  if (!is_recording()) return {};
  return context.ordering.enqueue(stream(), next, context.call_count, also_after);
}

Block* Operation::block_at(host::AddressRange used) {
  Block* block = context.blocks.live_cuda_block_at(used.address);
  return block != nullptr ? block : host_buffer_at(used);
}

void Operation::note_host_pointers(std::span<const std::byte> bytes) {
  // A kernel that follows a later pointer still faults; the finding only lacks the buffer's name.
  constexpr size_t max_words_searched = 4096;
  const size_t word_count = std::min(bytes.size() / sizeof(uint64_t), max_words_searched);
  for (size_t i = 0; i < word_count; ++i) host_buffer_at({base::load<uint64_t>(bytes, i * sizeof(uint64_t)), 1});
}

trace::SourceLocation Operation::line() {
  const std::vector<trace::SourceLocation> lines = caller.lines();
  return lines.empty() ? trace::SourceLocation{} : lines.front();
}

void Operation::leave_out(const std::string& sentence) {
  if (context.omissions.insert(sentence).second) send(trace::Unchecked{sentence, line(), true});
}

trace::CallIndex Operation::send_record(Status result) {
  sent_ = true;
  // Work that is queued behind a faulted kernel is accepted, but never done.
  if (!failed(result) && record.error_inherited) result = context.work.fault();
  record.status = result;
  if (failed(result)) record.error = dialect.error_name(result);
  if (is_recording() && record.is_step()) caller.improve_names();
  return send_call(std::move(record));
}

trace::CallIndex Operation::send_call(trace::Call&& call) {
  if (call.function.empty()) call.function = function_;
  if (is_recording()) {
    call.host_thread = host_thread_number();
    call.callers = caller.lines();
    if (!call.callers.empty()) {
      call.location = std::move(call.callers.front());
      call.callers.erase(call.callers.begin());
    }
    call.ranges = context.ranges.of_this_thread();
    call.api = dialect.api;
    caller.complete(call);
    context.host_watch.order.add(context.call_count, call);
    if (digester() != nullptr) digester()->note(call);
    send(std::move(call));
  } else {
    report_to_recorded_ancestor(call);
  }
  return context.call_count++;
}

void Operation::finish(Status result) {
  if (!sent_ && (failed(result) || record.kind != trace::CallKind::other)) send_record(result);
  if (context.host_watch.has_missed_accesses()) {
    leave_out(
        "The host worked so much beside unfinished work on its managed or pinned memory that not all of its accesses "
        "were checked for a missing wait.");
  }
}

namespace {

Status run_body(Operation& call, Needs needs, const OperationBody& body) {
  const std::string_view function = call.function();
  try {
    call.context.backend();
    Status result = call.require(needs);
    if (!failed(result)) result = body(call);
    call.finish(result);
    return result;
  } catch (const device::Stopped& stopped) {
    call.context.work.wait();
    if (!is_recording()) report_to_recorded_ancestor({.function = std::string(function)});
    trace::Stop stop = stopped.stop();
    if (stop.location.line == 0) stop.location = call.line();
    stop_run(stop);
  } catch (const std::bad_alloc&) {
    stop_run({trace::Stop::Cause::limit, "this computer ran out of memory in " + std::string(function), call.line()});
  }
}

}  // namespace

Status perform(const Dialect& dialect, Caller& caller, std::string_view function, Needs needs,
               const OperationBody& body) {
  std::optional<Operation> call(std::in_place, dialect, caller, function);
  const Status result = run_body(*call, needs, body);
  const std::function<void()> afterwards = std::move(call->afterwards);
  call.reset();
  if (afterwards) afterwards();
  return result;
}

void refuse(std::string_view what) {
  throw device::Stopped({trace::Stop::Cause::unsupported, std::string(what) + " is not supported by Stridelab"});
}

}  // namespace stridelab::runtime
