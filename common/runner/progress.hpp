// How far a running program has come, and the words for it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "trace/records.hpp"

namespace stridelab::runner {

struct Progress {
  uint32_t calls = 0, launches = 0;  // so far, with the running one
  uint32_t digested_launches = 0;
  std::string kernel;  // of the latest launch
  bool is_in_launch = false;
  double launch_fraction = 0;          // of its blocks
  std::optional<double> seconds_left;  // in that launch, at its pace so far
};

// "Launch 3 (matmul): 40% of its blocks done, about 12 s left"
std::string describe(const Progress& progress);

// Times are seconds on any one clock.
class ProgressMeter {
 public:
  void follow(const trace::Record& record, double now_seconds);
  void count_digested_launch() { ++progress_.digested_launches; }
  [[nodiscard]] Progress read(double now_seconds) const;

 private:
  void set_ended_blocks(uint64_t count, bool is_trial, double now_seconds);

  Progress progress_;
  uint64_t blocks_ = 1;
  bool is_trial_ = false;
  double started_at_seconds_ = 0, moved_at_seconds_ = 0;
};

}  // namespace stridelab::runner
