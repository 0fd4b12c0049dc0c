// What a kernel did: one fixed-size event for each request of a warp.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "trace/basics.hpp"
#include "trace/bulk_vector.hpp"

namespace stridelab::trace {

enum class EventKind : uint8_t {
  load,
  store,
  atomic,
  barrier_arrive,   // `lanes` of this warp reached the block barrier at `site`; `address` is its number
  barrier_release,  // once for the block, after the arrivals: they all go on
  warp_sync,        // __syncwarp() among `lanes`
  fence,
  outside_mask,  // `lanes` made a warp call whose mask leaves them out; `address` is the mask of the first
};

// Global and constant addresses lie in or near an Allocation, shared ones in or near a SharedVariable of the kernel.
// Local accesses are recorded only when they leave the thread's frames.
enum class Space : uint8_t { global, shared, constant, local };

// The byte offset of each lane from Event::address. Those of inactive lanes mean nothing.
// Most requests of one instruction have the same pattern, so events share them.
using LanePattern = std::array<int64_t, warp_lanes>;

struct Event {
  uint64_t address = 0;
  LaneMask lanes = 0;
  uint32_t site = 0;           // index into Kernel::sites
  uint32_t block = 0;          // linear index in the grid
  uint32_t pattern = 0;        // index into EventBatch::patterns; accesses only
  uint32_t values_offset = 0;  // into EventBatch::values; accesses only
  uint8_t warp = 0;            // within the block
  EventKind kind = EventKind::load;
  Space space : 4 = Space::global;
  bool faulted : 1 = false;   // the hardware refuses these lanes: nothing moved, values are 0, the warp stops
  bool is_timed : 1 = false;  // a Window follows its values
  uint8_t reserved : 2 = 0;
  uint8_t width_bytes = 0;  // for each lane: 1, 2, 4, 8 or 16

  [[nodiscard]] bool is_access() const { return kind <= EventKind::atomic; }
  [[nodiscard]] bool writes() const { return kind == EventKind::store || kind == EventKind::atomic; }
  [[nodiscard]] uint32_t thread(int lane) const { return warp * warp_lanes + lane; }  // linear, in the block
  // A value for each active lane in lane order. An atomic has the values it left, then those it found.
  [[nodiscard]] size_t values_bytes() const {
    return is_access() ? size_t{width_bytes} * std::popcount(lanes) * (kind == EventKind::atomic ? 2 : 1) : 0;
  }
};
static_assert(sizeof(Event) == 32);

// When an event happened, on a clock that all blocks of its launch share. Only blocks that ran at once and can signal
// to each other need one: otherwise the order of the events is that of time.
struct Window {
  uint32_t earliest = 0, latest = 0;
};

// A stretch of one launch's events. Blocks come in index order, each block's events together and in the order in
// which they happened. A batch may end inside a block.
struct EventBatch {
  CallIndex call = none;
  uint64_t first_event = 0;  // how many events of this launch come before, kept or not
  BulkVector<Event> events;
  BulkVector<LanePattern> patterns;
  BulkVector<std::byte> values;

  [[nodiscard]] uint64_t address(const Event& event, int lane) const {
    return event.address + static_cast<uint64_t>(patterns[event.pattern][lane]);
  }
  // What an active lane loaded or stored, or what its atomic left.
  [[nodiscard]] std::span<const std::byte> value(const Event& event, int lane) const {
    const size_t rank = std::popcount(event.lanes & ((LaneMask{1} << lane) - 1));
    return {values.data() + event.values_offset + rank * event.width_bytes, event.width_bytes};
  }
  // What an active lane's atomic found.
  [[nodiscard]] std::span<const std::byte> found(const Event& event, int lane) const {
    return {value(event, lane).data() + event.values_bytes() / 2, event.width_bytes};
  }
  [[nodiscard]] size_t size_bytes() const {
    return events.size() * sizeof(Event) + patterns.size() * sizeof(LanePattern) + values.size();
  }
};

// The same where they were written, for as long as a call lasts.
struct EventSpan {
  std::span<const Event> events;
  std::span<const LanePattern> patterns;
  std::span<const std::byte> values;  // empty if they were not recorded

  // What a batch of them counts against the limit on detail.
  [[nodiscard]] size_t kept_bytes() const {
    return sizeof(EventBatch) + events.size_bytes() + patterns.size_bytes() + values.size();
  }
  // Uses the memory that the batch has, if that is enough.
  void copy_to(EventBatch& batch) const;
};

inline EventSpan span_of(const EventBatch& batch) { return {batch.events, batch.patterns, batch.values}; }

// The events from `begin` to `end`, with only the patterns that they use, and their values or else zeros.
EventBatch part_of(const EventBatch& batch, size_t begin, size_t end, bool with_values = true);

template <class Visit>
void for_each_lane(LaneMask lanes, Visit&& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace stridelab::trace
