// Passes on the first batches of a trial, in order and with their values, for the pictures.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "trace/records.hpp"

namespace stridelab::digest {

// What it passes on is the same for any number of workers. Any of them may call it.
class DetailStream {
 public:
  struct Room {
    uint64_t whole_bytes = 0;  // for a launch that may fit
    uint64_t part_bytes = 0;   // for one whose first blocks show that it will not
  };
  struct Outlet {
    std::function<void(trace::Detail&&)> send;
    // Optional. Many workers call it at once, before it is known whether the events fit. Returns the parcel's number.
    std::function<uint64_t(const trace::EventSpan&)> send_ahead;
  };

  DetailStream(Room room, trace::CallIndex call, uint64_t blocks, Outlet outlet);

  [[nodiscard]] bool wants(uint64_t task) const { return task < first_unwanted_task_; }
  // For as long as it wants the task.
  void add(uint64_t task, const trace::EventSpan& span);
  void end_task(uint64_t task);
  // After the trial, however it ended.
  void close() { drop_from(held_.begin()); }

  [[nodiscard]] uint64_t sent_bytes() const { return sent_bytes_; }
  [[nodiscard]] bool is_whole() const { return first_unwanted_task_ == UINT64_MAX; }

 private:
  struct Piece {
    trace::Detail detail;
    uint64_t event_count = 0, size_bytes = 0;
  };
  struct Held {
    std::vector<Piece> pieces;
    uint64_t size_bytes = 0;
    bool has_ended = false;
  };
  using HeldTasks = std::map<uint64_t, Held>;

  [[nodiscard]] Piece pack(const trace::EventSpan& span) const;
  void foresee(const trace::EventSpan& span);
  void send_what_is_due();
  void drop_what_cannot_fit();
  void drop_from(HeldTasks::iterator first);
  void drop(const Piece& piece) const;

  Room room_;
  trace::CallIndex call_;
  uint64_t blocks_, limit_bytes_;
  Outlet outlet_;
  std::mutex mutex_;
  HeldTasks held_;
  uint64_t due_task_ = 0, sent_bytes_ = 0, sent_events_ = 0, held_bytes_ = 0;
  std::atomic<uint64_t> first_unwanted_task_;
};

}  // namespace stridelab::digest
