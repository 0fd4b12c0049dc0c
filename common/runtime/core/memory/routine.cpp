#include "runtime/core/memory/routine.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "device/address_map.hpp"
#include "runtime/core/memory/region.hpp"

namespace stridelab::runtime {
namespace {

constexpr uint64_t max_kept_result_bytes = uint64_t{32} << 20;
constexpr uint64_t address_space_bytes = uint64_t{1} << 48;  // an operand that spans more fits in no allocation

// The matrices of a batch become one view where they lie evenly spaced, in order.
void add_batch(std::deque<trace::View>& batch, std::vector<trace::View>& views) {
  trace::View& first = batch.front();
  const uint64_t step_bytes = batch.size() > 1 ? batch[1].address - first.address : 0;
  bool is_even = first.type.extents.size() == 2 && step_bytes < trace::max_span_bytes &&
                 step_bytes >= first.type.extents[0] * first.strides_bytes[0];
  for (size_t i = 1; is_even && i < batch.size(); ++i)
    is_even = batch[i].allocation == first.allocation && batch[i].address == first.address + i * step_bytes;
  if (is_even) {
    for (size_t i = 1; i < batch.size(); ++i)
      first.data.insert(first.data.end(), batch[i].data.begin(), batch[i].data.end());
    first.type.extents.insert(first.type.extents.begin(), batch.size());
    first.strides_bytes.insert(first.strides_bytes.begin(), static_cast<int64_t>(step_bytes));
    batch.resize(1);
  }
  std::ranges::move(batch, std::back_inserter(views));
}

}  // namespace

trace::View& Routine::view_of(const RoutineOperand& operand, trace::AllocationId allocation) {
  std::deque<trace::View>& batch = views_[operand.name];
  if (batch.empty()) names_.push_back(operand.name);
  const uint64_t address = host::address_of(operand.address);
  if (!batch.empty() && batch.back().address == address) return batch.back();
  trace::View view{allocation, address, std::string(operand.name), operand.element};
  const auto element_bytes = static_cast<int64_t>(operand.element.element_bytes);
  if (operand.form != RoutineOperand::Form::single) {
    view.type.extents = {operand.run_count};
    view.strides_bytes = {static_cast<int64_t>(operand.step) * element_bytes};
  }
  if (operand.form >= RoutineOperand::Form::by_columns) {
    view.type.extents.push_back(operand.run_length);
    view.strides_bytes.push_back(element_bytes);
  }
  view.column_major = operand.form == RoutineOperand::Form::by_columns;
  view.may_be_on_host = operand.may_be_on_host;
  return batch.emplace_back(std::move(view));
}

// Calls move_run(region, offset, packed offset, size) for what lies inside the operand's array.
template <class Move>
trace::View* Routine::move(const RoutineOperand& operand, bool writes, Move&& move_run) {
  const uint64_t element_bytes = operand.element.element_bytes;
  trace::Extent extent{operand.run_length * element_bytes, operand.run_count};
  if (extent.is_empty()) return nullptr;
  trace::Endpoint endpoint{host::address_of(operand.address), trace::saturated_product(operand.step, element_bytes)};
  const Region region(call_, endpoint, extent, writes);
  const uint64_t span_bytes = trace::span_bytes(endpoint, extent);
  trace::View* view = nullptr;
  if (endpoint.allocation != trace::none && span_bytes < address_space_bytes) {
    view = &view_of(operand, endpoint.allocation);
    (writes ? view->is_written : view->is_read) = true;
  } else if (call_.record.reason.empty()) {
    call_.record.reason =
        fmt::format("Its {} {}.", operand.name, endpoint.address == 0 ? "is a null pointer" : "lies in no allocation");
  }
  // A card notices an overrun only beyond the pages that it has mapped.
  const bool is_reachable =
      region.is_known_to_cuda() || region.is_freed() || (operand.may_be_on_host && !region.unmapped_address());
  const uint64_t usable_bytes = region.is_freed() ? 0 : std::min(region.usable_bytes(), trace::max_span_bytes);
  if (!is_reachable || span_bytes > usable_bytes + device::AddressMap::page_bytes) throw Faulted{};

  if (Block* block = region.block(); block != nullptr && std::ranges::count(blocks_, block) == 0) {
    call_.context.snapshots.take_if_changed(call_, *block);
    blocks_.push_back(block);
  }
  if (region.is_contiguous()) extent = {extent.size_bytes()};
  for (uint64_t run = 0; run < extent.height_rows && run * endpoint.pitch_bytes < usable_bytes; ++run) {
    const uint64_t offset_bytes = run * endpoint.pitch_bytes,
                   size_bytes = std::min(extent.width_bytes, usable_bytes - offset_bytes);
    move_run(region, offset_bytes, run * extent.width_bytes, size_bytes);
    if (!region.is_on_device())
      shared_.add(endpoint.address + offset_bytes, endpoint.address + offset_bytes + size_bytes, writes);
  }
  return view;
}

trace::Bytes Routine::read(const RoutineOperand& operand) {
  trace::Bytes bytes;
  const auto make_room = [&] { bytes.resize(operand.run_length * operand.run_count * operand.element.element_bytes); };
  move(operand, false, [&](const Region& region, uint64_t offset_bytes, uint64_t packed_bytes, uint64_t size_bytes) {
    make_room();
    region.read(offset_bytes, std::span(bytes).subspan(packed_bytes, size_bytes));
  });
  make_room();
  return bytes;
}

void Routine::write(const RoutineOperand& operand, trace::Bytes bytes) {
  trace::View* view =
      move(operand, true, [&](const Region& region, uint64_t offset_bytes, uint64_t packed_bytes, uint64_t size_bytes) {
        region.write(offset_bytes, std::span(bytes).subspan(packed_bytes, size_bytes));
      });
  if (view == nullptr || !call_.context.records_values()) return;
  if (bytes.size() <= max_kept_result_bytes) {
    view->data = std::move(bytes);
  } else {
    call_.leave_out(fmt::format("A library's result of more than {} MiB was not recorded, so its cells show no values.",
                                max_kept_result_bytes >> 20));
  }
}

void Routine::finish() {
  Context& context = call_.context;
  trace::Call& record = call_.record;
  for (const std::string_view name : names_) add_batch(views_[name], record.views);
  for (Block* block : blocks_) context.snapshots.mark_known(*block);
  const Point own = call_.enqueue(record);
  if (makes_host_wait_) context.ordering.await(record, {own});
  shared_.hand_over(call_.send_record(Status::success));
}

Status Routine::submit(Operation& call, Handle stream, const Work& work) {
  Context& context = call.context;
  if (!call.use_stream(stream)) return call.fail(Status::invalid_handle, "Its stream has been destroyed.");
  if (context.graphs.is_capturing()) {
    const auto again = [work](Operation& later, Handle on) { return submit(later, on, work); };
    if (const auto captured = context.graphs.capture(call, again)) return *captured;
  }
  call.record.kind = trace::CallKind::library;
  call.record.error_inherited = failed(context.work.fault());
  if (call.record.error_inherited) return Status::success;
  Routine routine(call);
  try {
    work(routine);
  } catch (const Faulted&) {
    context.work.add({.fault = device::Fault::illegal_address});
    for (auto& [name, batch] : routine.views_) {
      for (trace::View& view : batch) view.data.clear();
    }
  }
  routine.finish();
  if (routine.makes_host_wait_) context.work.wait_silently();
  return context.work.known_fault();
}

}  // namespace stridelab::runtime
