#include "cpu/execute/block_runner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/execute/address_spaces.hpp"
#include "device/address_map.hpp"

namespace stridelab::cpu {
namespace {

// Letting other lanes overtake a loop costs the warp its reconvergence, so it is done only to a very long one.
constexpr uint32_t rounds_between_rotations = 64;
// After a fault, a loop may be waiting for the warp that had it. One that has given way this often is taken to.
constexpr uint32_t patience_after_fault_rounds = 64;
// Reading the clock takes as long as a warp of a short kernel. A long block asks the watchdog by itself.
constexpr uint64_t blocks_between_reports = 8;

}  // namespace

BlockRunner::BlockRunner(const LaunchState& launch, EventWriter::Sink sink, Watchdog& watchdog, Claimant* claimant,
                         Backup::Part* backup)
    : state_{launch, EventWriter(std::move(sink)), std::vector<SiteCache>(launch.program.sites.size()),
             trace::Bytes(device::reachable_shared_bytes(launch.shared_bytes))},
      watchdog_(watchdog),
      warps_(launch.launch.block.warp_count()) {
  state_.claimant = claimant;
  state_.backup = backup;
}

Warp& BlockRunner::make_warp() {
  const Program& program = state_.launch.program;
  Warp& warp = warp_storage_.emplace_back(Warp{.block = state_});
  warp.register_file.resize(program.register_bytes / sizeof(Warp::CacheLine));
  warp.registers = warp.register_file.front().bytes;
  warp.local_stride_bytes = program.frame_bytes + state_.launch.recursion_bytes + 2 * local_margin_bytes;
  for (const Constant& constant : program.constants) {
    if (constant.lane_bytes == 0) warp.predicate(constant.slot) = constant.bits != 0 ? all_lanes : 0;
    if (constant.lane_bytes == 4) std::fill_n(warp.row<uint32_t>(constant.slot), warp_lanes, constant.bits);
    if (constant.lane_bytes == 8) std::fill_n(warp.row<uint64_t>(constant.slot), warp_lanes, constant.bits);
  }
  for (const Op& op : program.prologue) op.run(op, warp, all_lanes);
  return warp;
}

// Whatever a thread could read before writing it starts as 0, so that no result depends on which core ran a block.
Warp& BlockRunner::start_warp(uint32_t index) {
  if (spare_warps_.empty()) spare_warps_.push_back(&make_warp());
  Warp& warp = *spare_warps_.back();
  spare_warps_.pop_back();
  const Program& program = state_.launch.program;
  const uint64_t threads_left = state_.launch.launch.block.count() - index * warp_lanes;
  warp.index = index;
  warp.live = threads_left >= warp_lanes ? all_lanes : (LaneMask{1} << threads_left) - 1;
  warp.groups.clear();
  warp.groups.push_back({0, warp.live});
  warp.polled = warp.polled_before = warp.clock = 0;
  if (const uint32_t size_bytes = program.cleared_register_bytes; size_bytes != 0)
    std::memset(warp.registers + program.register_bytes - size_bytes, 0, size_bytes);
  if (program.frame_bytes + program.recursion_bytes == 0) return warp;
  warp.local.resize(warp.local_stride_bytes * warp_lanes);
  for (int lane = 0; lane < warp_lanes; ++lane) {
    std::memset(&warp.local[lane * warp.local_stride_bytes + local_margin_bytes], 0, program.frame_bytes);
    warp.saved_registers[lane].clear();
  }
  return warp;
}

void BlockRunner::retire(Warp*& warp) {
  if (warp) spare_warps_.push_back(std::exchange(warp, nullptr));
}

Halt BlockRunner::halt(Halt::Cause cause, const Warp& warp) const {
  return {cause, &state_.launch.program.blocks[warp.groups.back().block].ending};
}

std::optional<Halt> BlockRunner::run(uint32_t block_index) {
  if (unreported_blocks_ >= blocks_between_reports && watchdog_.must_stop(std::exchange(unreported_blocks_, 0), false))
    return Halt{Halt::out_of_time, nullptr};
  start(block_index);
  std::optional<Halt> halted;
  while (!halted && !has_ended_) halted = run_round();
  for (Warp*& warp : warps_) retire(warp);
  if (!halted) ++unreported_blocks_;
  return halted;
}

bool BlockRunner::must_stop_inside_block() {
  return watchdog_.must_stop(std::exchange(unreported_blocks_, 0), reach_.has_moved_on(state_.sites));
}

void BlockRunner::start(uint32_t block_index) {
  state_.index = block_index;
  state_.coordinates = state_.launch.launch.grid.coordinates(block_index);
  if (state_.launch.shared_bytes != 0) std::ranges::fill(state_.shared, std::byte{});
  barriers_ = {};
  reach_.start_block();
  round_ = rounds_given_way_ = 0;
  has_ended_ = false;
}

std::optional<Halt> BlockRunner::run_round() {
  const bool is_long = ++round_ % rounds_between_rotations == 0;
  const Warp* unfinished = nullptr;
  bool gave_way = false, block_faulted = false;
  for (uint32_t index = 0; index < warps_.size(); ++index) {
    Warp*& warp = warps_[index];
    if (round_ == 1) warp = &start_warp(index);
    if (!warp) continue;
    const Pause pause = run_warp(*warp, barriers_, is_long);
    if (pause == Pause::unsupported) return halt(Halt::unsupported, *warp);
    if (pause == Pause::gave_way && must_stop_inside_block()) return halt(Halt::out_of_time, *warp);
    gave_way |= pause == Pause::gave_way;
    block_faulted |= pause == Pause::faulted;
    if (pause == Pause::finished || pause == Pause::faulted) retire(warp);
    if (warp) unfinished = warp;
  }
  has_faulted_ |= block_faulted;
  if (has_faulted_ && gave_way) ++rounds_given_way_;
  has_ended_ = !unfinished || block_faulted || rounds_given_way_ == patience_after_fault_rounds;
  if (has_ended_) return std::nullopt;
  has_released_ = release_barriers();
  if (!has_released_ && !gave_way) return halt(Halt::deadlock, *unfinished);
  if (is_long && must_stop_inside_block()) return halt(Halt::out_of_time, *unfinished);
  return std::nullopt;
}

bool BlockRunner::release_barriers() {
  uint32_t live_threads = 0;
  for (const Warp* warp : warps_) live_threads += warp ? std::popcount(warp->live) : 0;
  bool released = false;
  for (uint32_t number = 0; number < barriers_.size(); ++number) {
    Barrier& barrier = barriers_[number];
    const uint32_t needed = barrier.expected == 0 ? live_threads : std::min(barrier.expected, live_threads);
    if (barrier.arrived == 0 || barrier.arrived < needed) continue;
    state_.events.make_room();
    state_.events.add({.address = number,
                       .site = barrier.site,
                       .block = state_.index,
                       .kind = trace::EventKind::barrier_release,
                       .space = {}},
                      0);
    state_.barrier_threads = barrier.arrived;
    state_.barrier_votes = barrier.votes;
    for (Warp* warp : warps_) {
      if (!warp) continue;
      for (LaneGroup& group : warp->groups) {
        if (group.state == LaneGroup::at_barrier && group.awaited == number) resume(*warp, group);
      }
    }
    barrier = {};
    released = true;
  }
  return released;
}

device::LaunchResult BlockRunner::collect() {
  state_.events.flush();
  has_faulted_ = false;
  if (state_.has_reached_shared) std::ranges::fill(state_.shared, std::byte{});
  for (Warp& warp : warp_storage_) warp.local.clear();
  return std::exchange(state_.result, {});
}

}  // namespace stridelab::cpu
