#include "runtime/core/memory/transfer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/memory/region.hpp"
#include "runtime/core/ordering/shared_bytes.hpp"

namespace stridelab::runtime {
namespace {

using trace::Direction;

constexpr uint64_t max_kept_bytes = uint64_t{32} << 20;
constexpr uint64_t piece_bytes = uint64_t{1} << 20;

// Calls `visit(slice, row, size_bytes)` for each run of bytes, until it returns false.
template <class Visit>
void for_each_run(const trace::Extent& extent, bool is_contiguous, Visit&& visit) {
  if (is_contiguous) {
    visit(0, 0, extent.size_bytes());
    return;
  }
  for (uint64_t slice = 0; slice < extent.depth_slices; ++slice) {
    for (uint64_t row = 0; row < extent.height_rows; ++row) {
      if (!visit(slice, row, extent.width_bytes)) return;
    }
  }
}

// Returns the bytes, if they are to be kept.
trace::Bytes move_bytes(const Region& destination, const Region& source, const trace::Extent& extent, bool may_keep) {
  const uint64_t packed_bytes = trace::span_bytes({}, extent);
  const bool keep = may_keep && packed_bytes <= max_kept_bytes;
  if (!keep && source.copy_at_once_to(destination)) return {};
  trace::Bytes staging(keep ? packed_bytes : std::min(packed_bytes, piece_bytes));
  uint64_t kept_bytes = 0;
  const bool is_contiguous = destination.is_contiguous() && source.is_contiguous();
  for_each_run(extent, is_contiguous, [&](uint64_t slice, uint64_t row, uint64_t size_bytes) {
    const uint64_t to = destination.row_offset_bytes(slice, row), from = source.row_offset_bytes(slice, row);
    for (uint64_t done = 0; done < size_bytes; done += piece_bytes) {
      if (!keep && to + done >= destination.usable_bytes()) return false;
      const auto piece = std::span(staging).subspan(kept_bytes, std::min(piece_bytes, size_bytes - done));
      source.read(from + done, piece);
      destination.write(to + done, piece);
      if (keep) kept_bytes += piece.size();
    }
    return true;
  });
  return keep ? std::move(staging) : trace::Bytes{};
}

Status check_copy(const trace::Call& copy, const Region& destination, const Region& source) {
  const bool to_device = copy.direction == Direction::host_to_device || copy.direction == Direction::device_to_device;
  const bool from_device = copy.direction == Direction::device_to_host || copy.direction == Direction::device_to_device;
  const bool directions_fit =
      (!to_device || destination.is_known_to_cuda()) && (!from_device || source.is_known_to_cuda());
  return directions_fit && destination.is_accepted() && source.is_accepted() ? Status::success : Status::invalid_value;
}

bool may_hold_pointers(const Block* block) {
  if (block == nullptr) return true;
  const trace::ScalarKind scalar = block->record.type.scalar;
  return scalar == trace::ScalarKind::unknown || scalar >= trace::ScalarKind::pointer;
}

// NVIDIA's runtime would crash in its own memcpy. The call is recorded first, to explain the crash.
void crash_if_unmapped(Operation& call, const Region& region) {
  if (const auto address = is_recording() ? region.unmapped_address() : std::nullopt) {
    call.send_record(Status::success);
    call.caller.crash_at(*address);
  }
}

// Does `transfer`, which is recorded next, after recording what it would not show of the host's buffers.
template <class Transfer>
void with_snapshots(Operation& call, std::initializer_list<const Region*> regions, Transfer&& transfer) {
  Context& context = call.context;
  context.registered.copy_to_twins();
  for (const Region* region : regions) {
    if (region->block() != nullptr && !region->is_whole_block())
      context.snapshots.take_if_changed(call, *region->block());
  }
  transfer();
  for (const Region* region : regions) {
    if (region->block() != nullptr) context.snapshots.mark_known(*region->block());
  }
  const Block* written = (*regions.begin())->block();
  if (written != nullptr && written->is(trace::MemoryKind::pinned)) context.registered.copy_from_twins();
}

enum class HostWaits : uint8_t { for_nothing, for_earlier_work, for_the_transfer };

// As "API synchronization behavior" in CUDA's reference has it. Where that says "might", nothing is waited for, but
// for a copy into ordinary memory, which a card is seen to finish.
HostWaits waiting_of_copy(const Region& destination, const Region& source, bool is_asynchronous) {
  const auto is_on_host = [](const Region& side) { return !side.is_on_device() && !side.is_managed(); };
  if (!destination.is_known_to_cuda() || (is_on_host(destination) && is_on_host(source))) {
    return HostWaits::for_the_transfer;
  }
  if (is_asynchronous || (destination.is_on_device() && source.is_on_device())) return HostWaits::for_nothing;
  // Ordinary memory is staged, and may still be on its way when the call returns.
  const bool is_staged = destination.is_on_device() && !source.is_known_to_cuda();
  return is_staged ? HostWaits::for_earlier_work : HostWaits::for_the_transfer;
}

// Completes and sends the record of a transfer that was done. The destination comes first.
void send_transfer(Operation& call, HostWaits waits, std::initializer_list<const Region*> regions) {
  trace::Call& record = call.record;
  Ordering& ordering = call.context.ordering;
  if (waits == HostWaits::for_earlier_work) ordering.await(record, ordering.ends_of(call.stream()));
  const Point own = call.enqueue(record);
  if (waits == HostWaits::for_the_transfer) ordering.await(record, {own});
  for (const Region* region : regions) {
    if (auto view = region->view(record.extent, record.dimensions)) record.views.push_back(std::move(*view));
  }
  record.is_staged = waits == HostWaits::for_earlier_work;
  SharedBytes shared(call.context);
  for (const Region* region : regions) {
    if (waits == HostWaits::for_the_transfer || region->is_on_device() || !region->is_known_to_cuda()) continue;
    for_each_run(record.extent, region->is_contiguous(), [&](uint64_t slice, uint64_t row, uint64_t size_bytes) {
      const uint64_t begin = region->address() + region->row_offset_bytes(slice, row);
      shared.add(begin, begin + size_bytes, region == *regions.begin());
      return true;
    });
  }
  shared.hand_over(call.send_record(Status::success));
}

// The call's result, if it belongs to a stream capture.
std::optional<Status> capture(Operation& call, TransferOptions options,
                              Status (*transfer)(Operation&, const TransferOptions&)) {
  if (!call.context.graphs.is_capturing()) return std::nullopt;
  return call.context.graphs.capture(call,
                                     [asked = call.record, options, transfer](Operation& later, Handle stream) mutable {
                                       later.record = asked;
                                       options.stream = stream;
                                       return transfer(later, options);
                                     });
}

}  // namespace

Status copy(Operation& call, const TransferOptions& options) {
  trace::Call& record = call.record;
  record.kind = trace::CallKind::copy;
  const Region destination(call, record.destination, record.extent, true);
  const Region source(call, record.source, record.extent, false);
  const bool stream_exists = call.use_stream(options.stream);

  if (record.extent.is_empty()) return Status::success;
  if (const Status status = call.require(Needs::device); failed(status)) return status;
  if (failed(options.shape_error)) return options.shape_error;
  if (record.direction == Direction::invalid) return Status::invalid_direction;
  if (!stream_exists) return Status::invalid_handle;
  if (const Status status = check_copy(record, destination, source); failed(status)) return status;
  if (const auto captured = capture(call, options, copy)) return *captured;
  if (!options.is_asynchronous) call.context.work.wait();
  // Even an asynchronous copy waits if it must deliver to ordinary host memory.
  if (!destination.is_known_to_cuda()) call.context.work.wait_silently();
  if (!destination.is_known_to_cuda() && call.dialect.pageable_copy_prints) call.context.work.wait();
  if (failed(call.context.work.fault())) {
    record.error_inherited = true;
    return call.context.work.known_fault();
  }

  crash_if_unmapped(call, source);
  crash_if_unmapped(call, destination);
  with_snapshots(call, {&destination, &source},
                 [&] { record.data = move_bytes(destination, source, record.extent, call.context.records_values()); });
  if (destination.is_known_to_cuda() && !source.is_on_device() && may_hold_pointers(source.block())) {
    call.note_host_pointers(record.data);
  }
  if (record.data.empty() && call.context.records_values()) {
    call.leave_out(fmt::format(
        "The bytes of a copy of more than {} MiB were not recorded, so the cells that it wrote show no values.",
        max_kept_bytes >> 20));
  }
  send_transfer(call, waiting_of_copy(destination, source, options.is_asynchronous), {&destination, &source});
  return Status::success;
}

Status fill(Operation& call, const TransferOptions& options) {
  trace::Call& record = call.record;
  record.kind = trace::CallKind::memset;
  const Region region(call, record.destination, record.extent, true);
  const bool stream_exists = call.use_stream(options.stream);

  if (record.extent.is_empty()) return Status::success;
  if (const Status status = call.require(Needs::device); failed(status)) return status;
  if (failed(options.shape_error)) return options.shape_error;
  if (!stream_exists) return Status::invalid_handle;
  if (!region.is_known_to_cuda() || !region.is_accepted()) return Status::invalid_value;
  if (const auto captured = capture(call, options, fill)) return *captured;
  record.error_inherited = failed(call.context.work.fault());
  if (record.error_inherited) return Status::success;

  with_snapshots(call, {&region}, [&] {
    for_each_run(record.extent, region.is_contiguous(), [&](uint64_t slice, uint64_t row, uint64_t size_bytes) {
      region.fill(region.row_offset_bytes(slice, row), static_cast<std::byte>(record.memset_value), size_bytes);
      return true;
    });
  });
  const bool waits = !options.is_asynchronous && !region.is_on_device();
  send_transfer(call, waits ? HostWaits::for_the_transfer : HostWaits::for_nothing, {&region});
  return Status::success;
}

}  // namespace stridelab::runtime
