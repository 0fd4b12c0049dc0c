#include "replay/memory_image.hpp"

#include <utility>

#include "replay/lane_runs.hpp"

namespace stridelab::replay {

void MemoryImage::seek(Progress target) {
  if (target < applied_) {
    bytes_.clear();
    applied_ = {};
    has_gaps_ = false;
  }
  for (; applied_.calls < target.calls; applied_ = {applied_.calls + 1, 0}) apply_call(applied_.calls);
  if (target.events > applied_.events)
    apply_events(*recording_->launch_of(target.calls), applied_.events, target.events);
  applied_ = target;
}

void MemoryImage::seek_block(const LaunchIndex& launch, uint32_t block, EventId events) {
  bytes_.clear();
  if (const BlockUse* use = launch.block(block)) apply_events(launch, use->begin, std::min(use->end, events));
}

bool MemoryImage::read(int64_t offset_bytes, std::span<std::byte> bytes) const {
  if (offset_bytes < 0) return false;
  for (size_t index = 0; index < bytes.size(); ++index) {
    const uint16_t entry = bytes_.get(offset_bytes + index);
    if (entry < known) return false;
    bytes[index] = static_cast<std::byte>(entry);
  }
  return true;
}

bool MemoryImage::may_have_missed(int64_t offset_bytes) const {
  return has_gaps_ || std::cmp_greater_equal(offset_bytes, max_image_bytes);
}

void MemoryImage::apply_call(trace::CallIndex index) {
  const trace::Call& call = recording_->call(index);
  if (call.kind == trace::CallKind::launch) {
    if (const LaunchIndex* launch = recording_->launch_of(index)) apply_events(*launch, applied_.events, none);
  } else if (call.succeeded() && (call.kind == trace::CallKind::library || call.source.allocation == array_ ||
                                  call.destination.allocation == array_)) {
    for (const TransferSide& side : sides_of(*recording_, call)) {
      if (side.array == array_) apply_transfer(call, side);
    }
  }
}

void MemoryImage::apply_transfer(const trace::Call& call, const TransferSide& side) {
  const trace::Bytes& data = side.operand != nullptr ? side.operand->data : call.data;
  const trace::Extent& extent = side.extent;
  const bool has_data = data.size() == extent.size_bytes();
  // A copy shows what the host had put in its source. On the device, we know that already.
  const trace::Allocation& allocation = *recording_->allocation(array_);
  const bool host_may_write = allocation.on_host() || allocation.kind == trace::MemoryKind::pinned ||
                              allocation.kind == trace::MemoryKind::managed;
  if (side.is_source && !(has_data && (has_gaps_ || host_may_write))) return;
  const uint64_t width = extent.width_bytes;
  for (uint64_t slice = 0; slice < extent.depth_slices; ++slice) {
    for (uint64_t row = 0; row < extent.height_rows; ++row) {
      const int64_t start = side.row_start(slice, row);
      if (std::cmp_greater_equal(start, recording_->shape(array_).size_bytes)) return;
      if (call.kind == trace::CallKind::memset) {
        fill(start, width, known | static_cast<uint8_t>(call.memset_value));
      } else if (has_data) {
        write(start, std::span(data).subspan((slice * extent.height_rows + row) * width, width));
      } else {
        fill(start, width, 0);
        has_gaps_ = true;
      }
    }
  }
}

void MemoryImage::apply_events(const LaunchIndex& launch, EventId begin, EventId end) {
  const trace::Allocation* allocation = recording_->allocation(array_);
  if (begin == 0 && launch.lost_events() && allocation != nullptr && !allocation->on_host()) {
    bytes_.clear();  // the events that were not kept may have written anywhere
    has_gaps_ = true;
  }
  const ArrayUse* use = launch.use_of(array_);
  if (use == nullptr || !(use->written || has_gaps_)) return;
  const uint64_t array_address = recording_->shape(array_).address;
  for (auto request = first_from(use->requests, begin); request != use->requests.end() && request->event < end;
       ++request) {
    const trace::Event& event = launch.event(request->event);
    const trace::EventBatch& batch = launch.batch(request->event);
    if (event.faulted || !(event.writes() || has_gaps_)) continue;
    // Where lanes store to one address the lowest wins, so it goes last. Atomics take turns upwards.
    std::array<std::pair<int, int>, trace::warp_lanes> runs;
    size_t count = 0;
    for_each_run(batch.patterns[event.pattern], request->mask, event.width_bytes,
                 [&](int lane, int lanes) { runs[count++] = {lane, lanes}; });
    if (event.kind == trace::EventKind::store) std::reverse(runs.begin(), runs.begin() + count);
    for (const auto& [lane, lanes] : std::span(runs).first(count)) {
      write(static_cast<int64_t>(batch.address(event, lane) - array_address),
            {batch.value(event, lane).data(), size_t{event.width_bytes} * lanes});
    }
  }
}

template <class Visit>
void MemoryImage::update(int64_t offset_bytes, uint64_t size_bytes, Visit&& visit) {
  const auto limit = static_cast<int64_t>(std::min(recording_->shape(array_).size_bytes, max_image_bytes));
  const int64_t begin = std::max<int64_t>(offset_bytes, 0);
  const int64_t end = std::min(offset_bytes + static_cast<int64_t>(size_bytes), limit);
  if (begin >= end) return;
  bytes_.update(begin, end - begin,
                [&](std::span<uint16_t> entries, uint64_t before) { visit(entries, before + begin - offset_bytes); });
}

void MemoryImage::write(int64_t offset_bytes, std::span<const std::byte> bytes) {
  update(offset_bytes, bytes.size(), [&](std::span<uint16_t> entries, uint64_t before) {
    std::ranges::transform(bytes.subspan(before, entries.size()), entries.begin(),
                           [](std::byte value) { return known | std::to_integer<uint16_t>(value); });
  });
}

void MemoryImage::fill(int64_t offset_bytes, uint64_t size_bytes, uint16_t entry) {
  update(offset_bytes, size_bytes, [&](std::span<uint16_t> entries, uint64_t) { std::ranges::fill(entries, entry); });
}

}  // namespace stridelab::replay
