// A launch that is run on trial: its events are read where they are made, and it can still be undone at its end.
#pragma once

#include "trace/events.hpp"

namespace stridelab::device {

// Thrown by a reader that has met what it cannot handle. The launch is undone.
struct TrialFailed {};

// One worker's. A task is a run of blocks, the same for any number of workers, and a worker takes its tasks in order.
class TrialReader {
 public:
  TrialReader() = default;
  TrialReader(const TrialReader&) = delete;
  TrialReader& operator=(const TrialReader&) = delete;
  virtual ~TrialReader() = default;

  // These two return whether the events that come next need their values.
  virtual bool start_task(uint64_t task) = 0;
  virtual bool read(const trace::EventSpan& span) = 0;
  virtual void end_task() = 0;
};

class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  virtual void start(unsigned worker_count, uint64_t task_count) = 0;
  // Called on that worker's thread, if it takes part.
  virtual TrialReader& make_reader(unsigned worker) = 0;
  // A few times a second, from any worker.
  virtual void report(uint64_t ended_blocks) = 0;
  // Once every block has ended well. Blocks ran at once, with nothing to keep them apart, so the launch may stand only
  // if none used what another wrote.
  virtual bool may_stand() = 0;
};

}  // namespace stridelab::device
