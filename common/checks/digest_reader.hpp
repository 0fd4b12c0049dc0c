// The checking side of digests: it asks the checks whether one will do, and remembers those that may be repeated.
#pragma once

#include "checks/check_runner.hpp"
#include "checks/digested_launch.hpp"

namespace stridelab::checks {

class DigestReader {
 public:
  DigestReader(Program& program, CheckRunner& checks, Profiler& profiler)
      : program_(program), checks_(checks), profiler_(profiler) {}

  // For the running launch, of which no event has come. If it refuses, nothing has changed.
  // Throws trace::FormatError.
  trace::Digest::Answer take(const trace::Digest& digest, const ProfilePointer& profile, std::span<Counters> by_site);

 private:
  struct Slot {
    digest::Summary summary;
    std::vector<ArrayId> array_by_use;
    ProfilePointer profile;
  };

  void validate_blocks(const trace::Digest& digest) const;
  void make_profile(const DigestedLaunch& launch, const digest::Summary& summary);
  void count(const DigestedLaunch& launch, const digest::Summary& summary, std::span<Counters> by_site);

  Program& program_;
  CheckRunner& checks_;
  Profiler& profiler_;
  std::array<Slot, trace::Digest::slot_count> slots_;
};

}  // namespace stridelab::checks
