#include "cpu/execute/resident_grid.hpp"

#include <deque>
#include <utility>
#include "base/bytes.hpp"
#include "device/device_text.hpp"

namespace stridelab::cpu {
namespace {

// A block that passes no barrier for this long may be waiting for another in a way of its own.
constexpr int patience_rounds = 256;
// No block's events can be sent before those of the blocks in front of it.
constexpr uint64_t max_resident_event_bytes = uint64_t{512} << 20;

// Until it reaches grid.sync(), so that between two of those the blocks run one after another.
std::optional<Halt> take_turn(BlockRunner& block, std::span<const std::byte> barrier) {
  const auto arrivals = base::load<uint32_t>(barrier);
  for (int rounds = 0; rounds < patience_rounds && !block.has_ended() && base::load<uint32_t>(barrier) == arrivals;) {
    if (const std::optional<Halt> halt = block.run_round()) return halt;
    rounds = block.has_passed_barrier() ? 0 : rounds + 1;
  }
  return std::nullopt;
}

}  // namespace

GridOutcome run_resident_grid(LaunchState& launch, std::span<const std::byte> barrier, Watchdog& watchdog,
                              const device::BatchSink& sink) {
  number_threads(launch);
  std::vector<std::vector<trace::EventBatch>> held(launch.launch.grid.count());
  uint64_t held_bytes = 0;
  GridOutcome outcome;
  std::deque<BlockRunner> blocks;
  for (uint32_t index = 0; index < held.size(); ++index) {
    const auto hold = [&, index](trace::EventBatch&& batch) {
      held_bytes += batch.size_bytes();
      outcome.result.events_lost |= held_bytes > max_resident_event_bytes;
      if (!outcome.result.events_lost) held[index].push_back(std::move(batch));
    };
    blocks.emplace_back(launch, EventWriter::copying_to(hold), watchdog).start(index);
  }
  while (!outcome.halt && !std::ranges::all_of(blocks, &BlockRunner::has_ended) &&
         std::ranges::none_of(blocks, &BlockRunner::has_faulted)) {
    for (BlockRunner& block : blocks) {
      if (!outcome.halt) outcome.halt = take_turn(block, barrier);
    }
  }
  device::LaunchResult& all = outcome.result;
  for (size_t index = 0; index < blocks.size(); ++index) {
    device::LaunchResult own = blocks[index].collect();
    if (all.fault == device::Fault::none)
      std::tie(all.fault, all.message, all.location) = std::tie(own.fault, own.message, own.location);
    device::append_device_text(all.standard_output, own.standard_output);
    device::append_device_text(all.standard_error, own.standard_error);
    for (trace::EventBatch& batch : held[index]) {
      batch.first_event = std::exchange(all.event_count, all.event_count + batch.events.size());
      sink(std::move(batch));
    }
  }
  return outcome;
}

}  // namespace stridelab::cpu
