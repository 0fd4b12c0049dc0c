#include <algorithm>

#include "checks/calls/watch_list.hpp"
#include "model/box.hpp"

namespace stridelab::checks {

template <class Visit>
void WatchList::for_each_open(ArrayId array, Visit&& visit) {
  if (array >= by_array_.size()) return;
  for (Watch& watch : by_array_[array]) {
    if (!watch.reader) visit(watch);
  }
}

WatchList::Watch& WatchList::watch(trace::CallIndex call, ArrayId array, uint32_t variant) {
  std::vector<Watch>& of_array = state_of(by_array_, array);
  const trace::Call& made = program_.trace.calls[call];
  const auto shared = std::ranges::find_if(of_array, [&](const Watch& each) {
    const trace::Call& earlier = program_.trace.calls[each.call];
    return each.variant == variant && earlier.location == made.location && earlier.callers == made.callers;
  });
  return shared != of_array.end() ? *shared : of_array.emplace_back(Watch{call, array, variant});
}

std::vector<const WatchList::Watch*> WatchList::watches() const {
  std::vector<const Watch*> all;
  for (const std::vector<Watch>& of_array : by_array_) {
    for (const Watch& each : of_array) all.push_back(&each);
  }
  std::ranges::stable_sort(all, {}, &Watch::call);
  return all;
}

uint64_t WatchList::state_bytes() const {
  uint64_t bytes = 0;
  for (const std::vector<Watch>& of_array : by_array_) {
    for (const Watch& each : of_array) bytes += sizeof(Watch) + each.bytes.size_bytes();
  }
  return bytes;
}

void WatchList::on_call(const trace::Call& call) {
  const ArrayId target = program_.array_of(call.destination.allocation);
  // Nothing reads freed memory, though the host may have read it unseen.
  if (call.kind == trace::CallKind::free && call.succeeded() && target < by_array_.size() &&
      !program_.arrays[target].host_sees) {
    for (Watch& each : by_array_[target]) each.bytes = {};
  }
  for (const trace::View& operand : operands_of(call)) {
    for_each_open(program_.array_of(operand.allocation), [&](Watch& watch) {
      program_.for_each_range(operand, [&](uint64_t begin, uint64_t end) {
        if (operand.is_read && watch.bytes.any(begin, end)) watch.reader = call.location;
        if (!operand.is_read) watch.bytes.remove(begin, end);
      });
    });
  }
  if (!moves_bytes(call)) return;
  const auto for_each_row = [&](const trace::Endpoint& side, auto visit) {
    for_each_open(program_.array_of(side.allocation), [&](Watch& watch) {
      const Array& array = program_.arrays[watch.array];
      Box(call, side, array.address).for_each_row(array.size_bytes, [&](uint64_t begin, uint64_t end, uint64_t) {
        visit(watch, begin, end);
      });
    });
  };
  for_each_row(call.source, [&](Watch& watch, uint64_t begin, uint64_t end) {
    if (!watch.reader && watch.bytes.any(begin, end)) watch.reader = call.location;
  });
  for_each_row(call.destination, [](Watch& watch, uint64_t begin, uint64_t end) { watch.bytes.remove(begin, end); });
}

void WatchList::on_requests(const Requests& requests) {
  if (by_array_.empty()) return;
  for (const Request& request : requests.all) {
    if (request.reach != Reach::inside) continue;
    for_each_open(request.array, [&](Watch& watch) {
      if (request.event->kind == trace::EventKind::store) {
        request.for_each_range([&](uint64_t begin, uint64_t end) { watch.bytes.remove(begin, end); });
      } else if (request.touches(watch.bytes)) {
        watch.reader = program_.kernel(requests.batch.call).sites[request.event->site].location;
      }
    });
  }
}

bool WatchList::may_be_read_by(const DigestedLaunch& launch) const {
  bool is_read = false;
  for (const DigestedLaunch::UsedArray& used : launch.arrays) {
    if (used.id >= by_array_.size()) continue;
    for (const Watch& watch : by_array_[used.id]) {
      is_read =
          is_read || (!watch.reader && (watch.bytes.any(used.bytes->read) || watch.bytes.any(used.bytes->atomic)));
    }
  }
  return is_read;
}

void WatchList::on_digest(const DigestedLaunch& launch) {
  for (const DigestedLaunch::UsedArray& used : launch.arrays)
    for_each_open(used.id, [&](Watch& watch) { watch.bytes.remove(used.bytes->written); });
}

}  // namespace stridelab::checks
