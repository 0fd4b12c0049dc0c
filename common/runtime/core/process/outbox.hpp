// Carries records to `stridelab` on a thread of its own, so that the program seldom waits for the pipe.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "trace/records.hpp"

namespace stridelab::runtime {

// Lives until the process ends. Any thread may call it.
class Outbox {
 public:
  // While one exists the sender leaves the cores to the kernel, unless the launch is long or the queue large.
  class Pause {
   public:
    explicit Pause(Outbox* outbox);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Outbox* outbox_;
  };

  explicit Outbox(int descriptor);

  // Waits only if the queue is full.
  void send(trace::Record&& record);
  // Keeps a launch's detail back until the end, and drops that of the oldest launches if there is too much.
  void hold(std::vector<trace::EventBatch> batches, uint64_t max_held_bytes);
  // Writes what is queued or held and then the last record, on the calling thread. Whatever is sent afterwards is
  // dropped.
  void close_with(const trace::Record& last);

 private:
  struct HeldLaunch {
    std::vector<trace::Record> records;
    uint64_t size_bytes = 0;
  };

  [[noreturn]] void write_forever();
  void wait_for_work();
  size_t write_next();
  void write(const trace::Record& record, bool flush);
  void write_through(std::span<const std::byte> bytes) const;
  void set_paused(bool paused);

  int descriptor_;
  trace::Bytes buffer_;  // not a FILE, which the program or its forked child could flush too
  // A crash can leave the heap locked, so no thread allocates or frees while it holds either of these.
  std::mutex writing_;  // taken first
  std::mutex mutex_;
  std::condition_variable work_arrived_, work_done_;
  std::list<trace::Record> queue_;
  std::list<HeldLaunch> held_;
  size_t unwritten_bytes_ = 0;
  bool paused_ = false, closed_ = false;
  bool is_lingering_ = false, is_urgent_ = false;  // having emptied the queue, the sender lets some records gather
};

}  // namespace stridelab::runtime
