#include "model/live/requests.hpp"

#include <algorithm>

namespace stridelab::model {
namespace {

constexpr size_t reach_count = static_cast<size_t>(Reach::misaligned) + 1;
constexpr int64_t garbled_beyond_bytes = int64_t{1} << 56;

bool holds(const Array& array, uint64_t address, const ByteRange& bounds) {
  const uint64_t begin = address + bounds.begin - array.address;
  return begin < array.size_bytes && static_cast<uint64_t>(bounds.end - bounds.begin) <= array.size_bytes - begin;
}

}  // namespace

Requests Resolver::resolve(const trace::EventBatch& batch, size_t first_event, size_t event_count) {
  if (first_event == 0) {
    footprints_.start(batch);
    latest_by_site_.assign(program_.kernel(batch.call).sites.size(), trace::none);
  } else {
    footprints_.trim();
  }
  requests_.clear();
  const std::span events = std::span(batch.events).subspan(first_event, event_count);
  for (const trace::Event& event : events) {
    if (!event.is_access()) {
      requests_.push_back({&event});
      continue;
    }
    const Footprint& footprint = whole(event);
    if (const ArrayId id = latest_by_site_[event.site];
        id != trace::none && !event.faulted && std::abs(footprint.bounds.begin) <= garbled_beyond_bytes) {
      const Array& array = program_.arrays[id];
      if (holds(array, event.address, footprint.bounds) &&
          array.ref.is_shared() == (event.space == trace::Space::shared)) {
        requests_.push_back(
            {&event, &footprint, static_cast<int64_t>(event.address - array.address), id, Reach::inside});
        continue;
      }
    }
    split(batch, event);
  }
  return {batch, requests_, events};
}

Reach Resolver::reach_of(const trace::Event& event, ArrayId id, uint64_t address) const {
  const bool is_aligned = address % event.width_bytes == 0;
  if (id == trace::none) return event.space == trace::Space::local && !is_aligned ? Reach::misaligned : Reach::outside;
  const Array& array = program_.arrays[id];
  if (event.faulted && !is_aligned && holds(array, address, {0, 1})) return Reach::misaligned;
  if (!holds(array, address, {0, event.width_bytes})) return Reach::outside;
  if (array.freed_by != trace::none) return Reach::freed;
  return event.faulted ? Reach::nothing : Reach::inside;
}

void Resolver::add_lanes(const trace::Event& event, trace::LaneMask lanes, ArrayId id, Reach reach) {
  // Lanes that reach nothing are the innocent ones of a request that faulted.
  if (lanes == 0 || reach == Reach::nothing) return;
  if (reach == Reach::inside) latest_by_site_[event.site] = id;
  const uint64_t start = id == trace::none ? 0 : program_.arrays[id].address;
  requests_.push_back({&event, &footprints_.get(event.pattern, lanes, event.width_bytes),
                       static_cast<int64_t>(event.address - start), id, reach});
}

void Resolver::split(const trace::EventBatch& batch, const trace::Event& event) {
  // No array lies that far from another lane's address, and a footprint could not hold the offset.
  trace::LaneMask garbled = 0;
  trace::for_each_lane(event.lanes, [&](int lane) {
    const int64_t offset = batch.patterns[event.pattern][lane];
    if (offset < -garbled_beyond_bytes || offset > garbled_beyond_bytes) garbled |= trace::LaneMask{1} << lane;
  });

  const auto add_array = [&](const std::optional<PlacedArray>& array, trace::LaneMask lanes) {
    // A host buffer is out of a kernel's reach, so it is no array that the checks follow.
    const ArrayId id = array && !array->on_host ? program_.array_of(array->ref) : trace::none;
    std::array<trace::LaneMask, reach_count> by_reach{};
    trace::for_each_lane(lanes, [&](int lane) {
      by_reach[static_cast<size_t>(reach_of(event, id, batch.address(event, lane)))] |= trace::LaneMask{1} << lane;
    });
    for (size_t reach = 0; reach < reach_count; ++reach)
      add_lanes(event, by_reach[reach], id, static_cast<Reach>(reach));
  };
  program_.addresses().split_lanes(batch, event, event.lanes & ~garbled, add_array);
  add_lanes(event, garbled, trace::none, Reach::outside);
}

}  // namespace stridelab::model
