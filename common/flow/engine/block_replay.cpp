#include "flow/engine/block_replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/quantities.hpp"
#include "flow/engine/replayed_warp.hpp"

namespace stridelab::flow {
namespace {

// 128 MiB of tape, and a fraction of a second.
constexpr size_t max_steps = 8'000'000;

// Shuffles the lanes' own numbers, to learn who reads whom.
uint32_t note_shuffle(const Operation& operation, ReplayedWarp& warp, LaneMask lanes) {
  const auto offered = warp.offered;
  for (int lane = 0; lane < trace::warp_lanes; ++lane) warp.offered[lane] = lane + 1;
  operation.runnable.run(operation.runnable, warp, lanes);
  warp.offered = offered;
  auto& sources = warp.tape.shuffles.emplace_back();
  trace::for_each_lane(lanes, [&](int lane) {
    sources[lane] = static_cast<int8_t>(warp.row<uint32_t>(operation.runnable.out[0])[lane] - 1);
  });
  return warp.tape.shuffles.size() - 1;
}

uint32_t note_choice(const Operation& operation, ReplayedWarp& warp, LaneMask lanes) {
  const cpu::Op& op = operation.runnable;
  if (operation.action == Action::shuffle) return note_shuffle(operation, warp, lanes);
  if (operation.action == Action::select) return lanes & warp.predicate(op.in[2]);
  return operation.action == Action::branch ? lanes & (warp.predicate(op.in[0]) ^ op.immediate) : 0;
}

// Warps were run in turn. Where the device took another order, that order says which store a load saw.
void put_in_recorded_order(Tape& tape) {
  std::vector<std::pair<uint32_t, Step>> keyed;
  std::array<uint32_t, trace::warp_lanes> latest{};
  uint32_t latest_of_all = 0;
  const auto is_early = [&](const Step& step) {
    return step.memory == Memory::recorded && std::exchange(latest_of_all, step.detail) > step.detail;
  };
  if (std::ranges::none_of(tape.steps, is_early)) return;
  for (const Step& step : tape.steps) {
    if (step.memory == Memory::recorded) latest[step.warp] = std::max(latest[step.warp], step.detail);
    keyed.emplace_back(latest[step.warp], step);
  }
  std::ranges::stable_sort(keyed, {}, &std::pair<uint32_t, Step>::first);
  std::ranges::transform(keyed, tape.steps.begin(), &std::pair<uint32_t, Step>::second);
}

class BlockReplay {
 public:
  BlockReplay(Tape& tape, const RecordingFacts& facts)
      : launch_{tape.code->program(), *tape.launch, no_memory_,
                tape.code->description().dynamic_shared_offset_bytes + tape.launch->dynamic_shared_bytes},
        block_{launch_, cpu::EventWriter([](const trace::EventSpan&) {})} {
    block_.index = tape.block;
    block_.coordinates = tape.launch->grid.coordinates(tape.block);
    for (uint32_t thread = 0; thread < tape.launch->block.count(); ++thread) {
      const trace::Dim3 id = tape.launch->block.coordinates(thread);
      for (size_t axis = 0; axis < 3; ++axis) launch_.thread_ids[axis][thread] = id.along(axis);
    }
    const bool needs_all = tape.watched == none || tape.code->has_block_votes();
    for (uint32_t index = 0; index < tape.launch->block.warp_count(); ++index) {
      if (needs_all || index == tape.watched / trace::warp_lanes) warps_.emplace_back(block_, index, tape, facts);
    }
  }

  void run() {
    for (bool goes_on = true; goes_on;) {
      bool gave_way = false;
      for (ReplayedWarp& warp : warps_) gave_way |= run(warp);
      goes_on = gave_way || release_barriers();
    }
    for (ReplayedWarp& warp : warps_) warp.require_all_events_used();
  }

 private:
  // Returns whether it could go on at once.
  bool run(ReplayedWarp& warp) {
    if (warp.has_stopped) return false;
    const cpu::Pause pause = cpu::run_warp(warp, barriers_, false);
    if (pause == cpu::Pause::unsupported) {
      warp.give_up(fmt::format("The replay ends at {}, which it does not support.",
                               launch_.program.blocks[warp.groups.back().block].ending.unsupported_name));
    }
    return pause == cpu::Pause::gave_way;
  }

  // The loaded values are recorded, so no warp needs another's progress, except for the count of a vote.
  bool release_barriers() {
    bool released = false;
    for (ReplayedWarp& warp : warps_) {
      for (cpu::LaneGroup& group : warp.groups) {
        if (warp.has_stopped || group.state != cpu::LaneGroup::at_barrier) continue;
        block_.barrier_threads = barriers_[group.awaited].arrived;
        block_.barrier_votes = barriers_[group.awaited].votes;
        cpu::resume(warp, group);
        released = true;
      }
    }
    barriers_ = {};
    return released;
  }

  cpu::GlobalMemory no_memory_{0};
  cpu::LaunchState launch_;
  cpu::BlockState block_;
  cpu::Barriers barriers_;
  std::deque<ReplayedWarp> warps_;
};

}  // namespace

void replay_step(const cpu::Op& op, cpu::Warp& running, LaneMask lanes) {
  auto& warp = static_cast<ReplayedWarp&>(running);
  const auto index = static_cast<uint32_t>(op.immediate);
  const Operation& operation = warp.tape.code->operations()[index];
  if (warp.tape.steps.size() >= max_steps) {
    return warp.give_up(
        fmt::format("This block runs for longer than the {} steps that a replay follows.", base::grouped(max_steps)));
  }
  if (operation.width_bytes != 0) return warp.access(index, lanes);
  const uint32_t detail = note_choice(operation, warp, lanes);
  const Action action = operation.action;
  if (action == Action::stop) {
    warp.stop();
  } else if (operation.runnable.run && action != Action::nothing && action != Action::print) {
    operation.runnable.run(operation.runnable, warp, lanes);
  }
  warp.note({index, lanes, detail, warp.index});
}

void replay_block(Tape& tape, const RecordingFacts& facts) {
  BlockReplay(tape, facts).run();
  put_in_recorded_order(tape);
}

}  // namespace stridelab::flow
