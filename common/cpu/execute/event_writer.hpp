// Gathers one worker's events into batches.
#pragma once

#include <memory>

#include "device/device.hpp"

namespace stridelab::cpu {

class EventWriter {
 public:
  using Sink = std::function<void(const trace::EventSpan&)>;

  explicit EventWriter(Sink sink) : sink_(std::move(sink)) {}
  // Gives the other sink each batch as a copy of its own.
  static Sink copying_to(device::BatchSink sink);

  // Between two batches.
  void keep_values(bool keeps) { keeps_values_ = keeps; }

  // Call this before each event: it may start a new batch.
  void make_room() {
    if (is_full()) flush();
  }
  [[nodiscard]] bool is_full() const { return event_count_ == max_events || values_bytes_ > max_values_bytes; }
  // Changes with each batch, and with it the meaning of pattern indices.
  [[nodiscard]] uint64_t batch_serial() const { return batch_serial_; }
  uint32_t pattern_index(const trace::LanePattern& pattern);

  // Returns where the event's values go, or null if they are not kept.
  std::byte* add(trace::Event event, size_t values_bytes) {
    event.values_offset = values_bytes_;
    std::construct_at(&space_->events[event_count_++], event);
    if (!keeps_values_) return nullptr;
    values_bytes_ += values_bytes;
    return space_->values + event.values_offset;
  }

  [[gnu::noinline]] void flush();  // rare, so it stays out of the instructions that record

 private:
  // Small enough to stay in a core's own cache.
  static constexpr size_t max_events = 4096;
  static constexpr size_t max_values_bytes = 512 << 10;
  static constexpr size_t max_event_values_bytes = 512;

  // Left uninitialised, so that a small launch touches little of it.
  struct Space {
    Space() {}  // NOLINT(modernize-use-equals-default)
    union {
      trace::Event events[max_events];
    };
    alignas(64) std::byte values[max_values_bytes + max_event_values_bytes];
  };

  Sink sink_;
  bool keeps_values_ = true;
  std::unique_ptr<Space> space_ = std::make_unique<Space>();
  size_t event_count_ = 0;
  size_t values_bytes_ = 0;
  std::vector<trace::LanePattern> patterns_;
  std::array<uint32_t, 256> recent_patterns_{};  // by hash
  uint64_t batch_serial_ = 1;
};

}  // namespace stridelab::cpu
