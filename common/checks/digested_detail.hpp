// The events that come for the pictures alone: while a trial runs, or for the last launches when the program ends.
#pragma once

#include "checks/detail_keeper.hpp"
#include "model/live/program.hpp"

namespace stridelab::checks {

// Hands them to the keeper once their launch's digest is accepted. Throws trace::FormatError.
class DigestedDetail {
 public:
  DigestedDetail(const model::Program& program, DetailKeeper& keeper) : program_(program), keeper_(keeper) {}

  // `running` is the call of the launch that has not ended, or `none`.
  void add(trace::EventBatch&& batch, trace::CallIndex running);
  // These three are of the latest launch.
  void accept_trial();
  void forget_trial() { of_trial_.clear(); }
  [[nodiscard]] bool is_digested() const { return is_digested(program_.trace.launches.size() - 1); }

 private:
  [[nodiscard]] bool is_digested(size_t launch) const { return launch < is_digested_.size() && is_digested_[launch]; }
  void keep(size_t launch, trace::EventBatch&& batch);

  const model::Program& program_;
  DetailKeeper& keeper_;
  std::vector<bool> is_digested_;  // by launch
  std::vector<trace::EventBatch> of_trial_;
  trace::Moment kept_end_{0, 0};
};

}  // namespace stridelab::checks
