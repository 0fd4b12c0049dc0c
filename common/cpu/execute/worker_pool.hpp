// Threads that outlast a launch, since starting one takes longer than many a launch does.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace stridelab::cpu {

class WorkerPool {
 public:
  using Job = std::function<void(unsigned worker)>;

  explicit WorkerPool(unsigned size) : size_(size) {}
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  [[nodiscard]] unsigned size() const { return size_; }
  // The caller is worker 0. Each other one below `count` takes part only if it wakes before the caller's job has
  // returned, so the job must share out its work as workers come. It must not throw.
  void run(unsigned count, const Job& job);

 private:
  struct OpenJob {
    const Job& job;
    unsigned worker_count;
    uint32_t number;  // so that no helper does one twice
  };

  void serve(unsigned worker);

  unsigned size_;
  std::vector<std::thread> helpers_;
  std::atomic<uint32_t> jobs_begun_ = 0, helpers_inside_ = 0;
  std::atomic<const OpenJob*> open_job_ = nullptr;
  std::atomic<bool> is_ending_ = false;
};

}  // namespace stridelab::cpu
