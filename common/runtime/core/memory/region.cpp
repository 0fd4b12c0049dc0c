#include "runtime/core/memory/region.hpp"

#include <algorithm>

namespace stridelab::runtime {

Region::Region(Operation& call, trace::Endpoint& endpoint, const trace::Extent& extent, bool is_destination)
    : device_(call.context.device()),
      endpoint_(endpoint),
      span_bytes_(trace::span_bytes(endpoint, extent)),
      size_bytes_(trace::span_bytes({}, extent)),
      is_destination_(is_destination) {
  Context& context = call.context;
  const uint64_t address = endpoint.address;
  block_ = context.blocks.live_cuda_block_at(address);
  if (block_ != nullptr) {
    usable_bytes_ = cuda_bytes_ = block_->range().bytes_from(address);
    host_can_touch_ = block_->is_shared_with_host();
  } else if (const trace::AllocationId freed = context.blocks.freed_id_at(address);
             freed != trace::none && host::accessible_bytes(address, false) == 0) {
    is_freed_ = true;
    endpoint.allocation = freed;
  } else {
    const host::AddressRange used{address, std::max<uint64_t>(span_bytes_, 1)};
    if (is_recording()) block_ = call.caller.buffer_for_copy(used, is_destination);
    if (block_ != nullptr && !block_->is(trace::MemoryKind::host_unknown)) {
      usable_bytes_ = block_->range().bytes_from(address);
    }
    if (const auto registered = context.registered.range_at(address)) cuda_bytes_ = registered->bytes_from(address);
  }
  if (block_ != nullptr) endpoint.allocation = block_->record.id;
}

bool Region::is_accepted() const {
  if (is_known_to_cuda()) return span_bytes_ <= cuda_bytes_;
  return endpoint_.address != 0 && !is_freed_;
}

bool Region::is_whole_block() const {
  return block_ != nullptr && is_contiguous() && endpoint_.address == block_->record.address &&
         size_bytes_ >= block_->record.size_bytes;
}

std::optional<trace::View> Region::view(const trace::Extent& extent, int dimensions) const {
  if (block_ == nullptr || dimensions < 2) return std::nullopt;
  const trace::Allocation& allocation = block_->record;
  trace::View view{.allocation = allocation.id,
                   .address = endpoint_.address,
                   .type = allocation.type,
                   .is_read = !is_destination_,
                   .is_written = is_destination_};
  const uint64_t element_bytes = view.type.element_bytes;
  if (element_bytes == 0 || extent.width_bytes % element_bytes != 0) {
    view.type = {"unsigned char", trace::ScalarKind::unsigned_integer, 1};
  }
  // A single row needs no pitch, and a single slice no ysize.
  const uint64_t pitch_bytes = std::max(endpoint_.pitch_bytes, extent.width_bytes);
  view.type.extents = {extent.height_rows, extent.width_bytes / view.type.element_bytes};
  view.strides_bytes = {static_cast<int64_t>(pitch_bytes), view.type.element_bytes};
  if (dimensions == 3) {
    const uint64_t slice_bytes =
        trace::saturated_product(pitch_bytes, std::max(endpoint_.slice_rows, extent.height_rows));
    view.type.extents.insert(view.type.extents.begin(), extent.depth_slices);
    view.strides_bytes.insert(view.strides_bytes.begin(), static_cast<int64_t>(slice_bytes));
  }
  return view;
}

std::optional<uint64_t> Region::unmapped_address() const {
  if (usable_bytes_ != UINT64_MAX) return std::nullopt;
  const uint64_t mapped_bytes = host::accessible_bytes(endpoint_.address, is_destination_);
  return mapped_bytes < span_bytes_ ? std::optional(endpoint_.address + mapped_bytes) : std::nullopt;
}

size_t Region::inside_bytes(uint64_t offset_bytes, size_t size_bytes) const {
  return offset_bytes < usable_bytes_ ? std::min(size_bytes, usable_bytes_ - offset_bytes) : 0;
}

bool Region::copy_at_once_to(const Region& destination) const {
  const auto is_plain = [](const Region& side) {
    return side.is_contiguous() && side.size_bytes_ <= side.usable_bytes_;
  };
  if (host_can_touch_ == destination.host_can_touch_ || !is_plain(*this) || !is_plain(destination)) return false;
  if (host_can_touch_) {
    destination.write(0, {host::bytes_at(address()), size_bytes_});
  } else {
    read(0, {host::bytes_at(destination.address()), size_bytes_});
  }
  return true;
}

void Region::read(uint64_t offset_bytes, std::span<std::byte> into) const {
  if (!host_can_touch_) return device_.read(endpoint_.address + offset_bytes, into);
  const size_t inside = inside_bytes(offset_bytes, into.size());
  std::copy_n(host::bytes_at(endpoint_.address + offset_bytes), inside, into.begin());
  std::ranges::fill(into.subspan(inside), std::byte{0});
}

void Region::write(uint64_t offset_bytes, std::span<const std::byte> from) const {
  if (!host_can_touch_) return device_.write(endpoint_.address + offset_bytes, from);
  std::copy_n(from.begin(), inside_bytes(offset_bytes, from.size()), host::bytes_at(endpoint_.address + offset_bytes));
}

void Region::fill(uint64_t offset_bytes, std::byte value, uint64_t size_bytes) const {
  if (!host_can_touch_) return device_.fill(endpoint_.address + offset_bytes, value, size_bytes);
  std::fill_n(host::bytes_at(endpoint_.address + offset_bytes), inside_bytes(offset_bytes, size_bytes), value);
}

}  // namespace stridelab::runtime
