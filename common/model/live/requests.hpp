// Events with their arrays looked up: what the checks read.
#pragma once

#include "model/live/footprint.hpp"
#include "model/live/program.hpp"

namespace stridelab::model {

enum class Reach : uint8_t {
  nothing,  // a barrier or fence
  inside,   // a live array
  outside,  // near `array`, or near none
  freed,
  misaligned,
};

// The lanes of an event that reach one array in one way. Nearly always that is all of them.
struct Request {
  const trace::Event* event = nullptr;
  const Footprint* footprint = nullptr;  // of these lanes
  int64_t offset_bytes = 0;              // of Event::address in the array; with no array, the address itself
  ArrayId array = trace::none;
  Reach reach = Reach::nothing;

  [[nodiscard]] bool is_shared() const { return event->space == trace::Space::shared; }
  [[nodiscard]] int first_lane() const { return std::countr_zero(footprint->lanes); }

  // Calls visit(begin, end) for each stretch of bytes. Only for Reach::inside.
  template <class Visit>
  void for_each_range(Visit&& visit) const {
    for (const ByteRange& range : footprint->ranges()) {
      visit(static_cast<uint64_t>(offset_bytes + range.begin), static_cast<uint64_t>(offset_bytes + range.end));
    }
  }
  [[nodiscard]] bool touches(const ByteSet& bytes) const {
    bool found = false;
    for_each_range([&](uint64_t begin, uint64_t end) { found = found || bytes.any(begin, end); });
    return found;
  }
};

// One lane's access, as a finding cites it.
struct Witness {
  trace::Moment moment;
  ThreadRef thread;
  uint32_t site = 0;
  trace::EventKind kind = trace::EventKind::load;
  uint8_t width_bytes = 0;
  ArrayId array = trace::none;
  int64_t offset_bytes = 0;
};

struct Requests {
  const trace::EventBatch& batch;
  std::span<const Request> all;
  std::span<const trace::Event> events;  // that they came from

  [[nodiscard]] uint64_t event_number(const Request& request) const {
    return batch.first_event + (request.event - batch.events.data());
  }
  [[nodiscard]] int64_t lane_offset(const Request& request, int lane) const {
    return static_cast<int64_t>(static_cast<uint64_t>(request.offset_bytes) +
                                static_cast<uint64_t>(batch.patterns[request.event->pattern][lane]));
  }
  [[nodiscard]] Witness witness(const Request& request, int lane) const {
    const trace::Event& event = *request.event;
    return {{batch.call, event_number(request)},
            {event.block, event.thread(lane)},
            event.site,
            event.kind,
            event.width_bytes,
            request.array,
            lane_offset(request, lane)};
  }
};

// The accesses of one LaneRun, complete in themselves, so that they can outlive their batch.
struct Sweep {
  int64_t offset_bytes = 0;
  int32_t stride_bytes = 0;
  uint32_t event = 0;  // its number in the launch; past 2^32 events it starts again
  uint32_t block = 0;
  uint16_t first_thread = 0;
  uint8_t thread_count = 0;
  uint8_t width_bytes = 0;

  static Sweep of(const Request& request, const LaneRun& run, uint64_t event_number) {
    return {request.offset_bytes + run.offset_bytes,
            run.stride_bytes,
            static_cast<uint32_t>(event_number),
            request.event->block,
            static_cast<uint16_t>(request.event->thread(run.first_lane)),
            run.lane_count,
            request.event->width_bytes};
  }
  [[nodiscard]] int64_t offset_of(int index) const { return offset_bytes + int64_t{stride_bytes} * index; }
  [[nodiscard]] uint32_t warp() const { return first_thread / trace::warp_lanes; }

  template <class Visit>
  void for_each_range(Visit&& visit) const {
    if (stride_bytes == 0 || stride_bytes == width_bytes) {
      visit(offset_bytes, offset_of(thread_count - 1) + width_bytes);
      return;
    }
    for (int i = 0; i < thread_count; ++i) visit(offset_of(i), offset_of(i) + width_bytes);
  }
};

class Resolver {
 public:
  explicit Resolver(const Program& program) : program_(program) {}

  // Calls visit(requests) for one stretch of the batch after another.
  void for_each_stretch(const trace::EventBatch& batch, auto&& visit) {
    constexpr size_t events_at_once = 1024;  // few enough to stay in the processor's cache from one check to the next
    for (size_t first = 0; first < batch.events.size(); first += events_at_once)
      visit(resolve(batch, first, std::min(events_at_once, batch.events.size() - first)));
  }
  // The footprint of all lanes of an event of that batch.
  const Footprint& whole(const trace::Event& event) {
    return footprints_.get(event.pattern, event.lanes, event.width_bytes);
  }

 private:
  Requests resolve(const trace::EventBatch& batch, size_t first_event, size_t event_count);
  [[nodiscard]] Reach reach_of(const trace::Event& event, ArrayId id, uint64_t address) const;
  void add_lanes(const trace::Event& event, trace::LaneMask lanes, ArrayId id, Reach reach);
  void split(const trace::EventBatch& batch, const trace::Event& event);

  const Program& program_;
  FootprintCache footprints_;
  std::vector<Request> requests_;
  std::vector<ArrayId> latest_by_site_;  // only a hint
};

}  // namespace stridelab::model
