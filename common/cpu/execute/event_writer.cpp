#include "cpu/execute/event_writer.hpp"

namespace stridelab::cpu {

EventWriter::Sink EventWriter::copying_to(device::BatchSink sink) {
  return [sink = std::move(sink)](const trace::EventSpan& span) {
    trace::EventBatch batch;
    span.copy_to(batch);
    sink(std::move(batch));
  };
}

uint32_t EventWriter::pattern_index(const trace::LanePattern& pattern) {
  uint64_t hash = 0;
  for (uint32_t lane = 0; lane < pattern.size(); ++lane)
    hash += uint64_t{static_cast<uint32_t>(pattern[lane])} * (lane * lane * 64 + 1);
  uint32_t& index = recent_patterns_[hash * 0x9E37'79B9'7F4A'7C15 >> 56];
  if (index >= patterns_.size() || patterns_[index] != pattern) {
    index = patterns_.size();
    patterns_.push_back(pattern);
  }
  return index;
}

void EventWriter::flush() {
  if (event_count_ == 0) return;
  sink_({{space_->events, event_count_}, patterns_, {space_->values, values_bytes_}});
  event_count_ = values_bytes_ = 0;
  patterns_.clear();
  recent_patterns_.fill(0);
  ++batch_serial_;
}

}  // namespace stridelab::cpu
