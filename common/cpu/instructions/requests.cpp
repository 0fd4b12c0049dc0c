#include "cpu/instructions/requests.hpp"

#include <algorithm>
#include <cstring>

#include "base/hashing.hpp"
#include "cpu/instructions/lanewise.hpp"

namespace stridelab::cpu {
namespace {

using device::Fault;
using trace::EventKind;

Fault fault_of(const Request& request, const Region& region, uint64_t address) {
  if (address % request.width_bytes != 0) return Fault::misaligned_address;
  if (!region.holds(address, request.width_bytes)) return Fault::illegal_address;
  if (request.kind == EventKind::atomic && region.space == trace::Space::local) return Fault::invalid_address_space;
  if (request.kind != EventKind::load && region.space == trace::Space::constant) return Fault::invalid_address_space;
  return Fault::none;
}

void poll(const Op& op, Warp& warp, LaneMask lanes) {
  LaneAddresses addresses;
  find_addresses(op, warp, addresses);
  uint64_t seen = 0;
  trace::for_each_lane(lanes, [&](int lane) {
    seen += base::hash_pair(addresses[lane] * warp_lanes + lane, warp.row<uint64_t>(op.in[1])[lane]);
  });
  warp.polled = base::hash_pair(warp.polled, seen);
}

}  // namespace

void record_lanes(const Op& op, Warp& warp, LaneMask lanes, const Request& request, trace::Space space, bool faulted) {
  const uint64_t first_address = request.addresses[std::countr_zero(lanes)];
  trace::LanePattern pattern;
  for (int lane = 0; lane < warp_lanes; ++lane)
    pattern[lane] =
        static_cast<int64_t>((request.addresses[lane] - first_address) & (lanes & lane_bits[lane] ? UINT64_MAX : 0));
  EventWriter& events = warp.block.events;
  events.make_room();
  trace::Event event = warp.event(request.kind, op.site, lanes);
  event.address = recorded_address(space, first_address);
  event.pattern = events.pattern_index(pattern);
  event.space = space;
  event.faulted = faulted;
  event.width_bytes = request.width_bytes;
  std::byte* next = events.add(event, event.values_bytes());
  if (next == nullptr) return;
  if (faulted) std::memset(next, 0, event.values_bytes());
  for (const std::byte* values : {request.values, request.found}) {
    if (!values || faulted) break;
    if (lanes == all_lanes) {
      next = std::copy_n(values, warp_lanes * request.width_bytes, next);
      continue;
    }
    trace::for_each_lane(
        lanes, [&](int lane) { next = std::copy_n(values + lane * request.width_bytes, request.width_bytes, next); });
  }
}

const Region* region_for_all(const Op& op, Warp& warp, LaneMask lanes, const Request& request) {
  Region& region = warp.block.sites[op.site].region;
  uint64_t lowest = UINT64_MAX, highest = 0, address_bits = 0;
  const uint64_t first_address = request.addresses[std::countr_zero(lanes)];
  for (int lane = 0; lane < warp_lanes; ++lane) {
    const uint64_t address =
        first_address + ((request.addresses[lane] - first_address) & (lanes & lane_bits[lane] ? UINT64_MAX : 0));
    lowest = address < lowest ? address : lowest;
    highest = address > highest ? address : highest;
    address_bits |= address;
  }
  const bool is_ordinary =
      region.is_recorded && (region.space == trace::Space::global || region.space == trace::Space::shared);
  const bool fits = region.holds(lowest, request.width_bytes) && region.holds(highest, request.width_bytes) &&
                    address_bits % request.width_bytes == 0;
  if (!is_ordinary || !fits || must_claim(warp, region, request.kind)) return nullptr;
  const bool is_backed_up =
      !must_back_up(warp, region) || Backup::Part::has_saved(region, lowest, highest - lowest + request.width_bytes);
  return is_backed_up ? &region : nullptr;
}

void find_addresses(const Op& op, const Warp& warp, LaneAddresses& addresses) {
  const auto add_offset = [&addresses, offset = op.immediate](const auto* row) {
    std::transform(row, row + warp_lanes, addresses.begin(), [offset](uint64_t base) { return base + offset; });
  };
  if (op.mode.variant & short_address)
    add_offset(warp.row<uint32_t>(op.in[0]));
  else
    add_offset(warp.row<uint64_t>(op.in[0]));
}

Op memory_op(Decoder& decoder, const ptx::Operand& address, ptx::Space space, ptx::Type type) {
  if (!address.in_brackets || type == pred) throw Unsupported{};
  ptx::Operand base = address;
  base.offset = 0;
  const uint64_t window = window_of(space);
  return {.in = {decoder.read(base, window != 0 ? u32 : u64)},
          .site = decoder.add_site(),
          .immediate = window + address.offset,
          .mode = {.type = type, .variant = window != 0 ? short_address : uint8_t{0}},
          .has_effects = true};
}

void take_memory_hints(Decoder& decoder) {
  decoder.take_any({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  decoder.take_any({"cta", "gpu", "sys", "gl"});
  decoder.take_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  decoder.take_any({"nc", "mmio"});
  decoder.take_starting_with("L1::");
  decoder.take_starting_with("L2::");
}

void emit_poll(Decoder& decoder, const Op& access, Slot found, ptx::Type type) {
  decoder.emit({.run = poll,
                .in = {access.in[0], decoder.resize(found, type, u64)},
                .immediate = access.immediate,
                .mode = access.mode,
                .has_effects = true});
}

void serve_each_lane(const Op& op, Warp& warp, LaneMask lanes, const Request& request,
                     const std::function<void(int lane, std::byte* bytes, trace::Space space)>& serve) {
  std::array<std::array<LaneMask, 4>, 2> recorded{};  // by whether they faulted, then by space
  Region& region = warp.block.sites[op.site].region;
  trace::for_each_lane(lanes, [&](int lane) {
    const uint64_t address = request.addresses[lane];
    if (!region.holds(address, request.width_bytes)) region = region_at(warp, address);
    const Fault fault = fault_of(request, region, address);
    if (fault == Fault::none) {
      if (must_claim(warp, region, request.kind))
        warp.block.claimant->claim(region, address, request.width_bytes, request.kind != EventKind::load);
      if (request.kind != EventKind::load && must_back_up(warp, region))
        warp.block.backup->save(region, address, request.width_bytes);
      serve(lane, lane_bytes(warp, region, address, lane), region.space);
    } else {
      warp.fail(fault, op.site);
    }
    if (region.is_recorded || fault != Fault::none)
      recorded[fault != Fault::none][static_cast<size_t>(region.space)] |= LaneMask{1} << lane;
  });
  for (const bool faulted : {false, true}) {
    for (size_t space = 0; space < recorded[faulted].size(); ++space) {
      if (recorded[faulted][space] != 0)
        record_lanes(op, warp, recorded[faulted][space], request, static_cast<trace::Space>(space), faulted);
    }
  }
  // The quick path trusts a cached region, so it must not find one that refuses this kind of access.
  if (warp.active == 0) region = {};
}

}  // namespace stridelab::cpu
