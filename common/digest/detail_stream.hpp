// Passes on the first batches of a trial, in order and with their values, for the pictures.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "device/device.hpp"

namespace stridelab::digest {

// What it passes on is the same for any number of workers. Any of them may call it.
class DetailStream {
 public:
  struct Room {
    uint64_t whole_bytes = 0;  // for a launch that may fit
    uint64_t part_bytes = 0;   // for one whose first blocks show that it will not
  };

  DetailStream(Room room, uint64_t blocks, device::BatchSink sink);

  [[nodiscard]] bool wants(uint64_t task) const { return task < first_unwanted_task_; }
  // For as long as it wants the task.
  void add(uint64_t task, const trace::EventSpan& span);
  void end_task(uint64_t task);

  [[nodiscard]] uint64_t sent_bytes() const { return sent_bytes_; }
  [[nodiscard]] bool is_whole() const { return first_unwanted_task_ == UINT64_MAX; }

 private:
  struct Held {
    std::vector<trace::EventBatch> batches;
    uint64_t size_bytes = 0;
    bool has_ended = false;
  };

  void foresee(const trace::EventBatch& batch);
  void send_what_is_due();
  void drop_what_cannot_fit();

  Room room_;
  uint64_t blocks_, limit_bytes_;
  device::BatchSink sink_;
  std::mutex mutex_;
  std::map<uint64_t, Held> held_;
  uint64_t due_task_ = 0, sent_bytes_ = 0, sent_events_ = 0, held_bytes_ = 0;
  std::atomic<uint64_t> first_unwanted_task_;
};

}  // namespace stridelab::digest
