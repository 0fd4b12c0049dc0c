// One trial of one launch: it takes the fingerprint of the accesses and, unless that is all it is asked for, sums them
// up.
#pragma once

#include <memory>

#include "device/trial.hpp"
#include "digest/detail_stream.hpp"
#include "digest/joining.hpp"

namespace stridelab::digest {

class SummingTrial : public device::Trial {
 public:
  struct Outcome {
    uint64_t fingerprint = 0;  // a hash of every event but its values
    uint64_t event_count = 0;
    std::optional<Joined> sums;
  };
  struct Hooks {
    std::function<void(uint64_t ended_blocks)> report;
    std::function<bool(Outcome&&)> judge;  // returns whether the launch stands
  };

  SummingTrial(const LaunchFacts& facts, bool sums_up, DetailStream& detail, Hooks hooks);
  ~SummingTrial() override;

  void start(unsigned worker_count, uint64_t task_count) override;
  device::TrialReader& make_reader(unsigned worker) override;
  void report(uint64_t ended_blocks) override { hooks_.report(ended_blocks); }
  bool may_stand() override;

 private:
  class Reader;

  const LaunchFacts& facts_;
  bool sums_up_;
  DetailStream& detail_;
  Hooks hooks_;
  std::vector<std::unique_ptr<Reader>> readers_;  // by worker; null for one that took no part
  std::vector<uint64_t> events_by_task_;
};

}  // namespace stridelab::digest
