// Runs one block after another on one core: takes its warps in turn and releases its barriers.
#pragma once

#include <deque>

#include "cpu/execute/warp_runner.hpp"
#include "cpu/execute/watchdog.hpp"

namespace stridelab::cpu {

// Why a block could not be finished, and where it was.
struct Halt {
  enum Cause : uint8_t { unsupported, out_of_time, deadlock };
  Cause cause;
  const Ending* ending;
};

class BlockRunner {
 public:
  BlockRunner(const LaunchState& launch, EventWriter::Sink sink, Watchdog& watchdog, Claimant* claimant = nullptr,
              Backup::Part* backup = nullptr);

  void defer_sums_to(DeferredSums* sums) { state_.sums = sums; }
  void keep_values(bool keeps) { state_.events.keep_values(keeps); }

  // After a fault, the other warps run as far as their next barrier, so that the trace shows all that went wrong.
  std::optional<Halt> run(uint32_t block_index);

  // The steps of run(), for blocks that take turns. A round gives each warp one turn.
  void start(uint32_t block_index);
  std::optional<Halt> run_round();
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool has_faulted() const { return has_faulted_; }
  [[nodiscard]] bool has_passed_barrier() const { return has_released_; }  // in the latest round

  // Sends the events that are left, and hands over the faults and text since the last call. What runs next
  // finds nothing of what ran before, which depends on the core.
  device::LaunchResult collect();

 private:
  Warp& start_warp(uint32_t index);
  Warp& make_warp();
  void retire(Warp*& warp);
  bool release_barriers();
  bool must_stop_inside_block();
  [[nodiscard]] Halt halt(Halt::Cause cause, const Warp& warp) const;

  BlockState state_;
  Watchdog& watchdog_;
  Reach reach_;
  uint64_t unreported_blocks_ = 0;  // that have ended
  Barriers barriers_;
  std::deque<Warp> warp_storage_;
  std::vector<Warp*> spare_warps_;  // the last one is still in the cache
  std::vector<Warp*> warps_;        // null before its start and after its end
  bool has_faulted_ = false;        // in any block since collect()
  uint64_t round_ = 0, rounds_given_way_ = 0;
  bool has_ended_ = false, has_released_ = false;
};

}  // namespace stridelab::cpu
