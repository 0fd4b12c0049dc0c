#include "trace/events.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace stridelab::trace {
namespace {

template <class T>
void assign(BulkVector<T>& to, std::span<const T> from) {
  to.clear();
  to.resize(from.size());
  std::ranges::copy(from, to.data());
}

}  // namespace

void EventSpan::copy_to(EventBatch& batch) const {
  assign(batch.events, events);
  assign(batch.patterns, patterns);
  assign(batch.values, values);
}

EventBatch part_of(const EventBatch& batch, size_t begin, size_t end, bool with_values) {
  EventBatch part{batch.call, batch.first_event + begin};
  assign(part.events, std::span(batch.events).subspan(begin, end - begin));
  std::vector<uint32_t> new_pattern(batch.patterns.size(), none);
  size_t zero_bytes = 0;
  for (Event& event : part.events) {
    if (!event.is_access()) continue;
    if (new_pattern[event.pattern] == none) {
      new_pattern[event.pattern] = part.patterns.size();
      part.patterns.push_back(batch.patterns[event.pattern]);
    }
    event.pattern = new_pattern[event.pattern];
    const size_t values_bytes = event.values_bytes();
    const uint32_t old_offset = std::exchange(event.values_offset, part.values.size());
    if (with_values) {
      part.values.insert(part.values.end(), &batch.values[old_offset], &batch.values[old_offset] + values_bytes);
    } else {
      zero_bytes = std::max(zero_bytes, values_bytes);
    }
  }
  if (!with_values) part.values.assign(zero_bytes, std::byte{});
  return part;
}

}  // namespace stridelab::trace
