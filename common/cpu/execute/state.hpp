// What an operation can see and change: its warp, its block and its launch.
#pragma once

#include "cpu/device_heap.hpp"
#include "cpu/execute/backup.hpp"
#include "cpu/execute/claims.hpp"
#include "cpu/execute/deferred_sums.hpp"
#include "cpu/execute/event_writer.hpp"
#include "cpu/global_memory.hpp"
#include "cpu/program.hpp"

namespace stridelab::cpu {

struct LaunchState {
  const Program& program;
  const trace::Launch& launch;
  GlobalMemory& memory;
  uint64_t shared_bytes = 0;
  uint64_t recursion_bytes = program.recursion_bytes;  // for as many calls as fit a card's stack
  uint64_t stack_limit_bytes = 0;                      // the size of that stack
  DeviceHeap* heap = nullptr;
  alignas(64) std::array<std::array<uint32_t, trace::max_block_threads>, 3> thread_ids{};  // x, y and z of each thread
};

// What the last request at a site looked like. The next one nearly always has the same shape.
struct SiteCache {
  enum Shape : uint8_t { scattered, contiguous_halves, uniform_halves };  // of each half of a full warp

  alignas(64) trace::LanePattern pattern{};          // from the first active lane
  std::array<uint32_t, warp_lanes> short_pattern{};  // the same, to compare with 32-bit addresses
  LaneMask lanes = 0;
  Shape shape = scattered;
  int64_t lowest_offset = 0;
  uint64_t span_bytes = 0;
  uint64_t offset_bits = 0;  // all offsets ORed, to check alignment at once
  Region region;
  uint64_t batch_serial = 0;
  uint32_t pattern_index = 0;
  uint64_t latest_address = 0;

  // A whole warp's load that follows the pattern from one of these first addresses needs no other check.
  struct Rut {
    uint64_t batch_serial = 0;  // in which this holds
    uint64_t first_address = 0, address_count = 0;
    uint64_t window_address = 0;  // by which an event's address is lower
  } rut;
};

// One worker's state. It serves block after block.
struct BlockState {
  const LaunchState& launch;
  EventWriter events;
  std::vector<SiteCache> sites;
  trace::Bytes shared;
  bool has_reached_shared = false;  // in any block so far
  uint32_t index = 0;
  trace::Dim3 coordinates;
  uint32_t barrier_threads = 0, barrier_votes = 0;  // of the barrier being released
  device::LaunchResult result;
  Claimant* claimant = nullptr;    // if the launch may use several cores
  Backup::Part* backup = nullptr;  // in a trial, which has no claims
  DeferredSums* sums = nullptr;    // if the launch's atomics run on several cores
};

// Lanes of a warp that are at the same place.
struct LaneGroup {
  enum State : uint8_t { ready, giving_way, at_barrier, at_rendezvous };
  uint32_t block = 0;  // index of a basic block
  LaneMask lanes = 0;
  State state = ready;
  uint32_t awaited = 0;  // the barrier's number, or the lanes of the rendezvous
};

struct Warp {
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  BlockState& block;
  std::byte* registers = nullptr;
  LaneMask active = 0;  // of the running group; a fault clears it
  LaneMask live = 0;
  uint8_t index = 0;
  std::vector<LaneGroup> groups;  // all but the running one

  std::vector<CacheLine> register_file;
  trace::Bytes local;  // lane after lane
  uint64_t local_stride_bytes = 0;
  std::array<std::vector<uint64_t>, warp_lanes> saved_registers;  // across recursive calls

  std::array<uint64_t, warp_lanes> offered{};  // at a rendezvous
  LaneMask offering = 0;

  // A digest of what this turn of a loop saw in atomics and volatile loads. If it repeats, the loop is waiting.
  uint64_t polled = 0, polled_before = 0;
  uint64_t clock = 0;

  template <class Lane>
  [[nodiscard]] Lane* row(Slot slot) const {
    return reinterpret_cast<Lane*>(registers + slot);
  }
  [[nodiscard]] LaneMask& predicate(Slot slot) const { return *row<LaneMask>(slot); }
  [[nodiscard]] trace::Event event(trace::EventKind kind, uint32_t site, LaneMask lanes) const {
    return {.lanes = lanes, .site = site, .block = block.index, .warp = index, .kind = kind, .space = {}};
  }
  void record(const trace::Event& event) const {
    block.events.make_room();
    block.events.add(event, 0);
  }

  // Stops this warp. The first fault is the one that the launch reports.
  void fail(device::Fault fault, uint32_t site, std::string message = {}) {
    active = 0;
    if (block.result.fault != device::Fault::none) return;
    block.result.fault = fault;
    block.result.message = std::move(message);
    block.result.location = block.launch.program.sites[site].location;
  }
};

}  // namespace stridelab::cpu
