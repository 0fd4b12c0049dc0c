#include "runtime/core/kernels/launch.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include "base/bytes.hpp"
#include "base/environment.hpp"
#include "base/quantities.hpp"
#include "runtime/core/attributes.hpp"
#include "runtime/core/kernels/digests.hpp"
#include "runtime/core/kernels/grid_parts.hpp"
#include "runtime/core/kernels/resources.hpp"
#include "runtime/core/ordering/shared_bytes.hpp"

namespace stridelab::runtime {
namespace {

// A kernel may reach any managed block, so each launch looks at them all. Beyond this many, the cost of a launch would
// grow with every allocation.
constexpr size_t max_managed_blocks_watched = 4096;

bool is_within_limits(Context& context, trace::Dim3 size, Attribute limit_of_x) {
  int limit = static_cast<int>(limit_of_x);
  return std::ranges::all_of(std::array{size.x, size.y, size.z}, [&](uint32_t extent) {
    return extent != 0 && std::cmp_less_equal(extent, attribute(context, static_cast<Attribute>(limit++)));
  });
}

Status check_resources(Operation& call, const Function& function) {
  const trace::Launch& launch = call.record.launch;
  const device::LoadedKernel& kernel = *function.kernel;
  if (kernel.local_bytes > max_local_bytes) {
    return call.fail(Status::invalid_value,
                     fmt::format("Each thread needs {} for its local arrays, and a card allows {}. Keep such arrays in "
                                 "memory from cudaMalloc.",
                                 base::format_bytes(kernel.local_bytes), base::format_bytes(max_local_bytes)));
  }
  if (const uint64_t most = threads_by_registers(call.context, function); launch.block.count() > most) {
    return call.fail(
        Status::out_of_resources,
        fmt::format("In a release build each thread takes {} registers, so a block can have at most {} threads, "
                    "and this one has {}. Use a smaller block, or give the kernel __launch_bounds__({}).",
                    kernel.registers, most, base::grouped(launch.block.count()), launch.block.count()));
  }
  if (!launch.is_cooperative) return Status::success;
  const uint64_t room = attribute(call.context, Attribute::multiprocessor_count) *
                        resident_blocks(call.context, function, launch.block.count(), launch.dynamic_shared_bytes);
  if (launch.grid.count() <= room) return Status::success;
  return call.fail(
      Status::cooperative_launch_too_large,
      fmt::format("All blocks of a cooperative launch must fit the device at once, and this device holds {} of "
                  "its {}. Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of "
                  "multiprocessors.",
                  base::grouped(room), base::grouped(launch.grid.count())));
}

Status check_launch(Operation& call, const Function& function) {
  Context& context = call.context;
  const trace::Launch& launch = call.record.launch;
  if (!is_within_limits(context, launch.grid, Attribute::max_grid_dim_x) ||
      !is_within_limits(context, launch.block, Attribute::max_block_dim_x) ||
      std::cmp_greater(launch.block.count(), attribute(context, Attribute::max_threads_per_block))) {
    return call.dialect.oversized_launch;
  }
  const bool fits = launch.block.count() <= function.kernel->max_threads_per_block &&
                    launch.dynamic_shared_bytes <= max_dynamic_shared_bytes(context, function) &&
                    launch.arguments.size() == function.kernel->description.parameters_bytes();
  return fits ? check_resources(call, function) : Status::invalid_value;
}

// Points arguments into registered memory at its twin. Returns the blocks that the host shares with this kernel.
std::vector<Block*> prepare_shared_memory(Operation& call, trace::Bytes& arguments) {
  Context& context = call.context;
  std::vector<Block*> shared = context.blocks.first_managed_blocks(max_managed_blocks_watched);
  const trace::AllocationId last_watched = shared.empty() ? 0 : shared.back()->record.id;
  if (context.blocks.managed_count() > shared.size() && context.records_values()) {
    call.leave_out(
        "The program had thousands of managed allocations. What the host wrote to the later ones was recorded only "
        "where a kernel's argument pointed to them, so their cells may show old values or none.");
  }
  for (size_t offset = 0; offset + sizeof(uint64_t) <= arguments.size(); offset += sizeof(uint64_t)) {
    auto word = base::load<uint64_t>(arguments, offset);
    if (context.registered.range_at(word)) {
      word = context.registered.device_address(call, word);
      std::memcpy(&arguments[offset], &word, sizeof word);
    }
    Block* block = context.blocks.live_cuda_block_at(word);
    if (block == nullptr || !block->is_shared_with_host()) continue;
    if (block->is(trace::MemoryKind::pinned) || block->record.id > last_watched) shared.push_back(block);
  }
  context.registered.copy_to_twins();
  for (Block* block : shared) context.snapshots.take_if_changed(call, *block);
  return shared;
}

void name_what_is_unchecked(Operation& call, const device::LoadedKernel& kernel) {
  if (kernel.allocates)
    call.leave_out("Accesses to memory that a kernel got from malloc or new were neither recorded nor checked.");
  if (kernel.copies_asynchronously) {
    call.leave_out(
        "A kernel's asynchronous copies to shared memory were done at once, so a missing wait for one "
        "of them was not looked for.");
  }
}

// As a card's driver does, when it reads CUDA_LAUNCH_BLOCKING at the first call.
bool launches_block() {
  static const bool blocks = base::environment_variable("CUDA_LAUNCH_BLOCKING") == "1";
  return blocks;
}

// Nothing if the launch has yet to be run.
std::optional<device::LaunchResult> try_to_digest(Context& context, const trace::Launch& launch,
                                                  const Function& function, trace::CallIndex index,
                                                  SharedBytes& shared_bytes) {
  if (digester() == nullptr) return std::nullopt;
  const auto array_at = [&](uint64_t address) {
    const Block* block = context.blocks.live_cuda_block_at(address);
    return block != nullptr ? digest::ArrayBounds{block->record.address, block->record.size_bytes}
                            : digest::ArrayBounds{};
  };
  auto digested = digester()->try_launch(context.device(), {launch, function.kernel->description, array_at}, index);
  if (!digested) return std::nullopt;
  shared_bytes.add(digested->summary);
  return std::move(digested->result);
}

void run_kernel(Operation& call, const Function& function) {
  Context& context = call.context;
  const std::vector<Block*> shared = prepare_shared_memory(call, call.record.launch.arguments);
  call.note_host_pointers(call.record.launch.arguments);
  name_what_is_unchecked(call, *function.kernel);
  call.record.launch.tables = context.images.tables_for(function.kernel->description);
  GridParts parts(call, function);
  const trace::Call asked = call.record;

  SharedBytes shared_bytes(context);
  trace::CallIndex index = 0;
  const auto start = [&](trace::Call& record) {
    const Point own = call.enqueue(record);
    if (launches_block()) context.ordering.await(record, {own});
  };
  const device::BatchSink sink = [&](trace::EventBatch&& batch) {
    batch.call = index;
    shared_bytes.add(batch, function.kernel->description);
    if (digester() != nullptr) digester()->note(batch);
    send(std::move(batch));
  };
  start(call.record);
  index = call.send_record(Status::success);
  std::optional<device::LaunchResult> digested = try_to_digest(context, asked.launch, function, index, shared_bytes);
  const Outbox::Pause pause(digested ? nullptr : outbox());
  device::LaunchResult result =
      digested ? std::move(*digested)
               : context.device().launch(asked.launch, parts.is_split() ? parts.collector() : sink);
  for (uint32_t part = 1; part <= parts.count(); ++part) {
    result.event_count = parts.send(part, sink);
    if (part == parts.count()) break;
    send(trace::LaunchEnd{.call = index, .event_count = result.event_count, .events_lost = result.events_lost});
    trace::Call next = asked;
    next.launch.part = part + 1;
    start(next);
    index = call.send_call(std::move(next));
  }
  shared_bytes.hand_over(index);
  context.work.add(result);
  context.registered.copy_from_twins();
  for (Block* block : shared) context.snapshots.mark_known(*block);
  const Status fault = context.work.fault();
  if (result.fault == device::Fault::trap && function.kernel->can_sync_grid && !asked.launch.is_cooperative)
    result.message = "it trapped, as grid.sync() does unless the kernel was started by cudaLaunchCooperativeKernel";
  send(trace::LaunchEnd{index, fault, failed(fault) ? call.dialect.error_name(fault) : "", std::move(result.message),
                        std::move(result.location), result.event_count, result.events_lost, result.timing});
}

}  // namespace

trace::Bytes pack_arguments(const trace::Kernel& kernel, void* const* arguments) {
  trace::Bytes packed(kernel.parameters_bytes());
  for (const trace::KernelParameter& parameter : kernel.parameters) {
    std::memcpy(packed.data() + parameter.offset_bytes, *arguments++, parameter.size_bytes);
  }
  return packed;
}

Status launch_kernel(Operation& call, const Function& function, const LaunchShape& shape, trace::Bytes arguments) {
  const trace::Kernel& kernel = function.kernel->description;
  call.record.kind = trace::CallKind::launch;
  call.record.function = function.name;
  call.record.launch = {kernel.id, shape.grid, shape.block, shape.dynamic_shared_bytes, std::move(arguments)};
  call.record.launch.is_cooperative = shape.is_cooperative;

  const bool stream_exists = call.use_stream(shape.stream);
  if (const Status status = call.require(Needs::device); failed(status)) return status;
  if (!stream_exists) return Status::invalid_handle;
  if (failed(shape.argument_error)) return shape.argument_error;
  if (const Status status = check_launch(call, function); failed(status)) {
    call.context.graphs.spoil(call.stream());
    return status;
  }
  if (call.context.graphs.is_capturing()) {
    const auto again = [function, shape = shape, packed = call.record.launch.arguments](Operation& later,
                                                                                        Handle stream) mutable {
      shape.stream = stream;
      return launch_kernel(later, function, shape, packed);
    };
    if (const auto captured = call.context.graphs.capture(call, again)) return *captured;
  }
  call.record.error_inherited = failed(call.context.work.fault());
  if (!call.record.error_inherited) run_kernel(call, function);
  if (launches_block()) call.context.work.wait();
  return call.context.work.known_fault();
}

}  // namespace stridelab::runtime
