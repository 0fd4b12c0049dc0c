#include "cpu/execute/worker_pool.hpp"

#include <chrono>

#include "base/threads.hpp"

namespace stridelab::cpu {
namespace {

// Waking a thread takes about as long as this, and in a loop of launches the next one comes sooner. Meanwhile
// any other thread may have the core.
constexpr std::chrono::microseconds time_to_stay_awake{60};

void wait_for_change(const std::atomic<uint32_t>& value, uint32_t old) {
  const auto bedtime = std::chrono::steady_clock::now() + time_to_stay_awake;
  while (value == old && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

WorkerPool::~WorkerPool() {
  is_ending_ = true;
  ++jobs_begun_;
  jobs_begun_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void WorkerPool::run(unsigned count, const Job& job) {
  if (count <= 1) return job(0);
  while (helpers_.size() + 1 < count)
    helpers_.push_back(base::start_without_signals([this, worker = helpers_.size() + 1] { serve(worker); }));
  const OpenJob open{job, count, jobs_begun_ + 1};
  open_job_ = &open;
  ++jobs_begun_;
  jobs_begun_.notify_all();
  job(0);
  open_job_ = nullptr;
  for (uint32_t inside = 0; (inside = helpers_inside_) != 0;) wait_for_change(helpers_inside_, inside);
}

void WorkerPool::serve(unsigned worker) {
  for (uint32_t jobs_seen = 0;;) {
    wait_for_change(jobs_begun_, jobs_seen);
    // run() does not return while a helper is inside.
    ++helpers_inside_;
    jobs_seen = jobs_begun_;
    if (const OpenJob* open = open_job_; open != nullptr && open->number == jobs_seen && worker < open->worker_count)
      open->job(worker);
    if (--helpers_inside_ == 0) helpers_inside_.notify_one();
    if (is_ending_) return;
  }
}

}  // namespace stridelab::cpu
