#include "runtime/python/script_caller.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>
#include <set>
#include <tuple>

#include "runtime/core/context.hpp"
#include "runtime/core/process/process.hpp"
#include "runtime/driver/nvrtc.hpp"
#include "runtime/native/crash.hpp"
#include "trace/stream.hpp"

namespace stridelab::runtime {
namespace {

using trace::View;

std::atomic<bool> has_script = false;
std::atomic<Inspector> the_inspector = nullptr;

// Where a block's name and shape are from, as Block::holder_depth. Each replaces those after it.
enum NamedBy : uint8_t { by_argument, by_variable, by_expression };

// What is remembered from one call to the next, under the core's lock.
struct ScriptState {
  // NumPy uses the same addresses again and again, so a buffer is known by its size and name too.
  std::map<std::tuple<uint64_t, uint64_t, std::string>, std::shared_ptr<Block>> host_buffers;
  std::map<trace::AllocationId, Block*> host_buffers_by_id;
  std::set<uint32_t> library_kernels;
  std::set<trace::AllocationId> typed_by_script;
};

ScriptState& script_state() {
  static auto* const state = new ScriptState;
  return *state;
}

// Of an array without gaps.
host::AddressRange range_of(const View& array) {
  uint64_t size_bytes = array.type.element_bytes;
  for (const uint64_t extent : array.type.extents) size_bytes *= extent;
  return {array.address, size_bytes};
}

// A module's variable has the name and the type of its declaration.
bool is_allocated_by_script(const trace::Allocation& record) { return record.kind <= trace::MemoryKind::pinned; }

bool is_laid_out_alike(const trace::Allocation& one, const trace::Allocation& other) {
  return one.type.element_name == other.type.element_name && one.type.extents == other.type.extents &&
         one.column_major == other.column_major;
}

void take_layout(trace::Allocation& record, const trace::DeclaredType& type, bool column_major) {
  record.type = type;
  if (type.extents.empty()) record.type.extents = {1};
  record.column_major = column_major;
  record.named_by_program = true;
}

// For memory that has no shape of its own, but has been copied from an array.
View view_of_whole(const trace::Allocation& record) {
  View view{record.id, record.address, record.name, record.type};
  const size_t rank = record.type.extents.size();
  view.strides_bytes.resize(rank);
  uint64_t stride_bytes = record.type.element_bytes;
  for (size_t step = 0; step < rank; ++step) {
    const size_t axis = record.column_major ? step : rank - 1 - step;
    view.strides_bytes[axis] = static_cast<int64_t>(stride_bytes);
    stride_bytes *= record.type.extents[axis];
  }
  return view;
}

void adopt_array(Block& block, const View& array, NamedBy source) {
  const bool is_whole = array.address == block.record.address && range_of(array).size_bytes == block.record.size_bytes;
  if (!is_whole || block.holder_depth <= source || !is_allocated_by_script(block.record)) return;
  if (array.name.empty() && script_state().typed_by_script.contains(block.record.id)) return;
  if (!array.name.empty()) {
    if (block.holder_depth > by_variable) block.record.name = array.name;
    block.holder_depth = source;
  }
  take_layout(block.record, array.type, array.column_major);
  script_state().typed_by_script.insert(block.record.id);
  send(block.record);
}

// A copy that has just made its own result shows no array yet; the variable that then gets it does.
void adopt_host_array(const View& array) {
  const auto found = script_state().host_buffers.find({array.address, range_of(array).size_bytes, array.name});
  if (found == script_state().host_buffers.end() || found->second->record.named_by_program) return;
  trace::Allocation& record = found->second->record;
  record.kind = trace::MemoryKind::host_heap;
  take_layout(record, array.type, array.column_major);
  send(record);
}

}  // namespace

void set_inspector(Inspector inspector) {
  has_script = true;
  the_inspector = inspector;
}

bool is_script() { return has_script; }

ScriptCaller::ScriptCaller(std::string_view function)
    : is_flat_copy_(function.find("2D") == std::string_view::npos && function.find("3D") == std::string_view::npos) {
  const Inspector inspect = the_inspector;
  if (inspect == nullptr || !is_recording()) return;
  give_thread_a_signal_stack();
  try {
    const char* answer = inspect(std::string(function).c_str());
    // Only Ctrl-C gets past the inspector's own handling of errors.
    if (answer == nullptr) stop_run({trace::Stop::Cause::cancelled, "the script was interrupted"});
    moment_ = trace::parse_script_moment(answer);
  } catch (const trace::FormatError& error) {
    stop_run({trace::Stop::Cause::unsupported, std::string("the script could not be inspected: ") + error.what()});
  }
  for (trace::SourceFile& source : moment_.new_sources) send(std::move(source));
}

std::string ScriptCaller::name_of_temporary(bool is_result) const {
  if (is_result && !moment_.target.empty()) return moment_.target;
  if (!is_result && !moment_.operand.empty()) return moment_.operand;
  return moment_.action.empty() ? "" : "result of " + moment_.action;
}

void ScriptCaller::name_allocation(Block& block, uint64_t /*slot*/) {
  block.record.name = name_of_temporary(true);
  block.holder_depth = by_expression;
}

void ScriptCaller::improve_names() {
  const Blocks& blocks = the_context().blocks;
  for (const View& array : moment_.arrays) {
    Block* block = blocks.live_cuda_block_at(array.address);
    if (block == nullptr) {
      adopt_host_array(array);
      continue;
    }
    const bool is_bare = array.type.element_bytes == 0;
    if (!is_bare) adopt_array(*block, array, by_variable);
    if (is_bare && array.address == block->record.address && block->holder_depth == by_expression) {
      block->holder_depth = by_variable;
      block->record.name = array.name;
      send(block->record);
    }
  }
  if (!moment_.arguments) return;
  // The shape that a kernel first gets is the one to draw, whatever the array was before.
  for (const trace::GivenArgument& given : *moment_.arguments) {
    const auto is_given = [&](const View& array) {
      return array.address == given.array.address && array.strides_bytes == given.array.strides_bytes &&
             array.type.extents == given.array.type.extents;
    };
    const auto array = std::ranges::find_if(moment_.arrays, is_given);
    Block* block = blocks.live_cuda_block_at(given.array.address);
    // A transposed view must not turn the picture of the array that it is a view of.
    if (array != moment_.arrays.end() && block != nullptr &&
        (array->name == block->record.name || block->record.type.extents.size() < 2))
      adopt_array(*block, *array, by_argument);
  }
}

// The largest, and of those the first.
const View* ScriptCaller::array_around(uint64_t address) const {
  const View* found = nullptr;
  for (const View& array : moment_.arrays) {
    if (range_of(array).holds(address) &&
        (found == nullptr || range_of(array).size_bytes > range_of(*found).size_bytes))
      found = &array;
  }
  return found;
}

Block& ScriptCaller::buffer_of(trace::Allocation wanted) const {
  ScriptState& state = script_state();
  std::shared_ptr<Block>& block = state.host_buffers[{wanted.address, wanted.size_bytes, wanted.name}];
  if (block == nullptr || !is_laid_out_alike(block->record, wanted)) {
    if (block != nullptr) state.host_buffers_by_id.erase(block->record.id);
    wanted.first_call = the_context().call_count;
    if (!moment_.lines.empty()) wanted.location = moment_.lines.front();
    block = the_context().blocks.add(std::move(wanted));
    state.host_buffers_by_id[block->record.id] = block.get();
    send(block->record);
  }
  return *block;
}

Block* ScriptCaller::buffer_at(host::AddressRange used) {
  const View* array = array_around(used.address);
  if (array == nullptr || array->name.empty() || !array->may_be_on_host ||
      the_context().blocks.live_cuda_block_at(used.address) != nullptr)
    return nullptr;
  return buffer_for_copy(used, false);
}

Block* ScriptCaller::buffer_for_copy(host::AddressRange used, bool is_destination) {
  trace::Allocation wanted{.name = name_of_temporary(is_destination)};
  if (const View* array = array_around(used.address); array != nullptr && array->may_be_on_host) {
    adopt_host_array(*array);
    wanted.kind = trace::MemoryKind::host_heap;
    wanted.address = array->address;
    wanted.size_bytes = range_of(*array).size_bytes;
    if (!array->name.empty()) wanted.name = array->name;
    take_layout(wanted, array->type, array->column_major);
  } else {
    // A package takes the size of a plain copy from the buffer itself.
    wanted.kind = is_flat_copy_ ? trace::MemoryKind::host_heap : trace::MemoryKind::host_unknown;
    wanted.address = used.address;
    wanted.size_bytes = std::min(used.size_bytes, host::accessible_bytes(used.address, false));
  }
  return wanted.size_bytes != 0 ? &buffer_of(std::move(wanted)) : nullptr;
}

// Numba has counted for itself, and sends an array as several values.
std::optional<size_t> ScriptCaller::argument_count() {
  if (!moment_.arguments || moment_.api == trace::Api::numba) return std::nullopt;
  return moment_.arguments->size();
}

// Memory from mem_alloc has no type of its own, so it takes that of each array that is uploaded into all of it.
void ScriptCaller::share_type(const trace::Call& copy) const {
  const ScriptState& state = script_state();
  Block* destination = the_context().blocks.live_cuda_block_at(copy.destination.address);
  const auto on_host = state.host_buffers_by_id.find(copy.source.allocation);
  const Block* source = on_host != state.host_buffers_by_id.end()
                            ? on_host->second
                            : the_context().blocks.live_cuda_block_at(copy.source.address);
  if (destination == nullptr || source == nullptr || !source->record.named_by_program) return;
  const uint64_t size_bytes = copy.extent.size_bytes();
  const bool copies_whole =
      copy.dimensions <= 1 && size_bytes == source->record.size_bytes && size_bytes == destination->record.size_bytes;
  const bool lacks_own_type =
      is_allocated_by_script(destination->record) && !state.typed_by_script.contains(destination->record.id);
  if (!copies_whole || !lacks_own_type) return;
  take_layout(destination->record, source->record.type, source->record.column_major);
  send(destination->record);
}

void ScriptCaller::complete(trace::Call& call) {
  call.api = moment_.api;
  const bool is_launch = call.kind == trace::CallKind::launch;
  const bool launches_users_kernel = is_launch && !script_state().library_kernels.contains(call.launch.kernel);
  if (call.kind == trace::CallKind::free) {
    call.function = "free";  // at whichever line dropped the last reference
  } else if (!moment_.action.empty() && call.kind != trace::CallKind::early_access && !launches_users_kernel) {
    call.function = moment_.action;
  }
  if (call.kind == trace::CallKind::copy && call.succeeded()) share_type(call);
  if (!launches_users_kernel || !moment_.arguments) return;
  call.launch.given = *moment_.arguments;
  for (trace::GivenArgument& given : call.launch.given) {
    const Block* block = the_context().blocks.live_cuda_block_at(given.array.address);
    if (block == nullptr) continue;
    const trace::Allocation& record = block->record;
    if (given.array.type.element_bytes == 0 && record.named_by_program && given.array.address == record.address)
      given.array = view_of_whole(record);
    given.array.allocation = record.id;
  }
}

void ScriptCaller::complete(trace::Kernel& kernel) {
  if (kernel.is_from_library()) script_state().library_kernels.insert(kernel.id);
  const trace::KernelNames& names = moment_.kernel;
  if (names.symbol != kernel.symbol || names.parameters.size() != kernel.parameters.size()) return;
  kernel.name = names.name;
  kernel.optimized = optimizes_at_run_time();
  // Such a kernel is a wrapper, on the line of the decorator, that calls the function which the user wrote.
  kernel.helper_lines.clear();
  for (trace::Site& site : kernel.sites) std::erase(site.callers, kernel.location);
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    kernel.parameters[i].name = names.parameters[i].name;
    kernel.parameters[i].type = names.parameters[i].type;
    kernel.parameters[i].pointee = names.parameters[i].pointee;
  }
  for (trace::SharedVariable& variable : kernel.shared_variables) {
    const auto named = std::ranges::find_if(names.shared_variables,
                                            [&](const auto& shared) { return variable.name.ends_with(shared.symbol); });
    if (named == names.shared_variables.end()) continue;
    variable.name = named->name;
    variable.type = named->type;
  }
}

void ScriptCaller::crash_at(uint64_t address) { crash(SIGSEGV, address); }

}  // namespace stridelab::runtime
