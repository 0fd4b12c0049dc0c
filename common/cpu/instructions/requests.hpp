// What loads, stores and atomics share: their addresses, and the path on which each lane is checked by itself.
#pragma once

#include <functional>

#include "cpu/execute/address_spaces.hpp"
#include "cpu/translate/decoder.hpp"

namespace stridelab::cpu {

using LaneAddresses = std::array<uint64_t, warp_lanes>;

// An operation on memory has its address in in[0] plus immediate. That register has 32 bits if the variant says so.
inline constexpr uint8_t short_address = 1;

void find_addresses(const Op& op, const Warp& warp, LaneAddresses& addresses);

// An operation with the address and site of a bracketed operand.
Op memory_op(Decoder& decoder, const ptx::Operand& address, ptx::Space space, ptx::Type type);

// Takes the modifiers of scope, ordering and caching, which a single memory has no use for.
void take_memory_hints(Decoder& decoder);

// Notes what an atomic or a volatile load found, so that a waiting loop can be told from a working one.
void emit_poll(Decoder& decoder, const Op& access, Slot found, ptx::Type type);

inline bool must_claim(const Warp& warp, const Region& region, trace::EventKind kind) {
  return kind == trace::EventKind::load ? region.owners != nullptr
                                        : warp.block.claimant && region.space == trace::Space::global;
}

inline bool must_back_up(const Warp& warp, const Region& region) {
  return warp.block.backup && region.space == trace::Space::global;
}

struct Request {
  trace::EventKind kind;
  uint8_t width_bytes;
  const LaneAddresses& addresses;
  const std::byte* values;           // one for each of the 32 lanes, read after the lanes were served
  const std::byte* found = nullptr;  // likewise, for an atomic
};

void record_lanes(const Op& op, Warp& warp, LaneMask lanes, const Request& request, trace::Space space, bool faulted);

// The site's latest region, if every lane can be served there with nothing more to check. Otherwise null.
const Region* region_for_all(const Op& op, Warp& warp, LaneMask lanes, const Request& request);

// Calls `serve` for each lane whose address is good, then records the request, and stops the warp if any was not.
[[gnu::noinline]] void serve_each_lane(
    const Op& op, Warp& warp, LaneMask lanes, const Request& request,
    const std::function<void(int lane, std::byte* bytes, trace::Space space)>& serve);

}  // namespace stridelab::cpu
