// Barriers, fences and traps, and the instructions at which the lanes of a warp meet.
#include <algorithm>

#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"
#include "cpu/instructions/requests.hpp"

namespace stridelab::cpu {
namespace {

// The lanes that this one named in op.in[0] and that have come.
LaneMask partners(const Op& op, const Warp& warp, int lane) {
  return warp.row<uint32_t>(op.in[0])[lane] & warp.offering;
}

template <class Test>
LaneMask lanes_where(LaneMask lanes, Test test) {
  LaneMask found = 0;
  trace::for_each_lane(lanes, [&](int lane) { found |= test(lane) ? lane_bits[lane] : 0; });
  return found;
}

// `answer` gives a lane's number for out[0] and its predicate for out[1].
template <class Answer>
void answer_lanes(const Op& op, Warp& warp, LaneMask lanes, Answer answer) {
  const LaneMask truths = lanes_where(lanes, [&](int lane) {
    const auto [number, truth] = answer(lane);
    warp.row<uint32_t>(op.out[0])[lane] = number;
    return truth;
  });
  write_predicate(warp, op.out[1], lanes, truths);
}

// Ends the block at `op`, whose answers then go to operand 0: a number, a predicate, or both.
void await_answers(Decoder& d, Ending::Kind kind, Op op, ptx::Type type) {
  op.out = {d.add_register(u32), d.add_register(pred)};
  d.pause(kind, op);
  const ptx::Operand& destination = d.operand(0);
  if (destination.kind != ptx::Operand::pair) return d.write(destination, type, op.out[type == pred]);
  d.write(destination.elements[0], u32, op.out[0]);
  d.write(destination.elements[1], pred, op.out[1]);
}

void record_lanes_outside_mask(const Op& op, Warp& warp, LaneMask lanes) {
  const auto* masks = warp.row<uint32_t>(op.in[0]);
  LaneMask outside = 0;
  for (int lane = 0; lane < warp_lanes; ++lane) outside |= lane_bits[lane] & ~masks[lane];
  outside &= lanes;
  if (outside == 0) return;
  trace::Event event = warp.event(trace::EventKind::outside_mask, op.site, outside);
  event.address = masks[std::countr_zero(outside)];
  warp.record(event);
}

// A warp call's mask is its last operand.
Slot read_mask(Decoder& d) {
  const Slot mask = d.read(d.operand_count() - 1, u32);
  d.emit({.run = record_lanes_outside_mask, .in = {mask}, .site = d.add_site(), .has_effects = true});
  return mask;
}

Slot offer(Decoder& d, size_t operand, ptx::Type type) {
  if (type == pred) return select(d, u64, d.constant(u64, 1), d.constant(u64, 0), d.read(operand, pred));
  return d.resize(d.read(operand, type), type, u64);
}

void shuffle(const Op& op, Warp& warp, LaneMask lanes) {
  enum Direction : uint8_t { up, down, butterfly, indexed };
  answer_lanes(op, warp, lanes, [&](int lane) {
    const int distance = static_cast<int>(warp.row<uint32_t>(op.in[2])[lane] % warp_lanes);
    const uint32_t bounds = warp.row<uint32_t>(op.in[3])[lane];
    const int segment = static_cast<int>(bounds >> 8 & 31);
    const int limit = (lane & segment) | (static_cast<int>(bounds & 31) & ~segment);
    const int wanted = std::array{lane - distance, lane + distance, lane ^ distance,
                                  (lane & segment) | (distance & ~segment)}[op.mode.variant];
    const bool in_range = op.mode.variant == up ? wanted >= limit : wanted <= limit;
    const int source = in_range ? wanted : lane;
    return std::pair(warp.offering & lane_bits[source] ? static_cast<uint32_t>(warp.offered[source]) : 0, in_range);
  });
}

void decode_shuffle(Decoder& d) {
  d.take_one({"sync"});
  const Op op{.run = shuffle,
              .in = {read_mask(d), offer(d, 1, d.take_type()), d.read(2, u32), d.read(3, u32)},
              .mode = {.variant = d.take_one({"up", "down", "bfly", "idx"})}};
  await_answers(d, Ending::rendezvous, op, u32);
}

void vote(const Op& op, Warp& warp, LaneMask lanes) {
  const LaneMask in_favour = lanes_where(warp.offering, [&](int lane) { return warp.offered[lane] != 0; });
  answer_lanes(op, warp, lanes, [&](int lane) {
    const LaneMask voters = partners(op, warp, lane), ballot = in_favour & voters;
    return std::pair(
        ballot, std::array{ballot == voters, ballot != 0, ballot == 0 || ballot == voters, false}[op.mode.variant]);
  });
}

void decode_vote(Decoder& d) {
  d.take_one({"sync"});
  const Op op{.run = vote,
              .in = {read_mask(d), offer(d, 1, pred)},
              .mode = {.variant = d.take_one({"all", "any", "uni", "ballot"})}};
  await_answers(d, Ending::rendezvous, op, d.take_type());
}

void match(const Op& op, Warp& warp, LaneMask lanes) {
  answer_lanes(op, warp, lanes, [&](int lane) {
    const LaneMask asked = partners(op, warp, lane);
    const LaneMask same = lanes_where(asked, [&](int other) { return warp.offered[other] == warp.offered[lane]; });
    const bool wants_all = op.mode.variant != 0;
    return std::pair(wants_all && same != asked ? 0 : same, same == asked);
  });
}

void decode_match(Decoder& d) {
  d.take_one({"sync"});
  const Op op{
      .run = match, .in = {read_mask(d), offer(d, 1, d.take_type())}, .mode = {.variant = d.take_one({"any", "all"})}};
  await_answers(d, Ending::rendezvous, op, u32);
}

void reduce_lanes(const Op& op, Warp& warp, LaneMask lanes) {
  const uint32_t sign = op.mode.type.is_signed() ? 1U << 31 : 0;
  answer_lanes(op, warp, lanes, [&](int lane) {
    auto total = static_cast<uint32_t>(warp.offered[lane]);
    trace::for_each_lane(partners(op, warp, lane) & ~lane_bits[lane], [&](int other) {
      const auto value = static_cast<uint32_t>(warp.offered[other]);
      const bool is_less = (value ^ sign) < (total ^ sign);
      total = std::array{total + value, is_less ? value : total, is_less ? total : value,
                         total & value, total | value,           total ^ value}[op.mode.variant];
    });
    return std::pair(total, false);
  });
}

void decode_reduce(Decoder& d) {
  d.take_one({"sync"});
  const ptx::Type type = d.take_type();
  if (!type.is_integer()) throw Unsupported{};
  const Op op{.run = reduce_lanes,
              .in = {read_mask(d), offer(d, 1, type)},
              .mode = {.type = type, .variant = d.take_one({"add", "min", "max", "and", "or", "xor"})}};
  await_answers(d, Ending::rendezvous, op, u32);
}

void active_mask(const Op& op, Warp& warp, LaneMask lanes) {
  write_result<uint32_t>(op, warp, lanes, [&](int) { return lanes; });
}

void decode_active_mask(Decoder& d) { d.map(active_mask, d.take_type(), {}); }

// One event for each set of lanes that named each other, made by the lowest of them.
void record_warp_sync(const Op& op, Warp& warp, LaneMask lanes) {
  trace::for_each_lane(lanes, [&](int lane) {
    const LaneMask together = partners(op, warp, lane) | lane_bits[lane];
    if (std::countr_zero(together) == lane) warp.record(warp.event(trace::EventKind::warp_sync, op.site, together));
  });
}

void count_votes(const Op& op, Warp& warp, LaneMask lanes) {
  const uint32_t votes = warp.block.barrier_votes;
  const bool needs_all = op.mode.variant == 1;
  answer_lanes(op, warp, lanes,
               [&](int) { return std::pair(votes, needs_all ? votes == warp.block.barrier_threads : votes != 0); });
}

void decode_barrier(Decoder& d) {
  d.take("cta");
  d.take("aligned");
  Op op{.site = d.add_site()};
  if (d.take("warp")) {
    d.take_one({"sync"});
    op.run = record_warp_sync;
    op.in = {read_mask(d), d.constant(u64, 0)};
    return d.pause(Ending::rendezvous, op);
  }
  enum Form : uint8_t { sync, arrive, reduce };
  const uint8_t form = d.take_one({"sync", "arrive", "red"});
  const size_t number = form == reduce ? 1 : 0;
  const bool has_count = d.operand_count() == (form == reduce ? 4 : 2);
  op.in = {d.read(number, u32), has_count ? d.read(number + 1, u32) : d.constant(u32, 0)};
  if (form != reduce) return d.pause(form == sync ? Ending::barrier : Ending::arrival, op);
  op.run = count_votes;
  op.in[2] = d.read(d.operand_count() - 1, pred);
  op.mode.variant = d.take_one({"popc", "and", "or"});
  await_answers(d, Ending::barrier, op, d.take_type());
}

void record_fence(const Op& op, Warp& warp, LaneMask lanes) {
  warp.record(warp.event(trace::EventKind::fence, op.site, lanes));
}

void decode_fence(Decoder& d) {
  take_memory_hints(d);
  if (!d.instruction().has("cta")) d.translation().builder.program.note_communication();
  d.emit({.run = record_fence, .site = d.add_site(), .has_effects = true});
}

// A sleep may last any time from 0 up.
void decode_sleep(Decoder& d) { d.take_type(); }

void trap(const Op& op, Warp& warp, LaneMask /*lanes*/) {
  if (warp.block.launch.program.sites[op.site].is_emulated)
    return warp.fail(device::Fault::illegal_address, op.site, device::surface_overrun);
  warp.fail(device::Fault::trap, op.site, "the kernel called __trap()");
}

void decode_trap(Decoder& d) { d.emit({.run = trap, .site = d.add_site(), .has_effects = true}); }

}  // namespace

void add_synchronization(InstructionSet& set) {
  set.insert({{"shfl", {decode_shuffle}},
              {"vote", {decode_vote}},
              {"match", {decode_match}},
              {"redux", {decode_reduce}},
              {"activemask", {decode_active_mask}},
              {"bar", {decode_barrier}},
              {"barrier", {decode_barrier}},
              {"membar", {decode_fence}},
              {"fence", {decode_fence}},
              {"nanosleep", {decode_sleep}},
              {"trap", {decode_trap}}});
}

}  // namespace stridelab::cpu
