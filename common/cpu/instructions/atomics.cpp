// atom and red. No other core has the same cells meanwhile, so plain reads and writes are atomic enough.

#include <cstring>
#include "cpu/instructions/float_rules.hpp"
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"
#include "cpu/instructions/requests.hpp"

namespace stridelab::cpu {
namespace {

enum Operation : uint8_t {
  add,
  exchange,
  compare_and_swap,
  bit_and,
  bit_or,
  bit_xor,
  increment,
  decrement,
  minimum,
  maximum
};

template <class T>
T sum(T old, T operand, ptx::Type type, trace::Space space) {
  if (type.is_integer()) return old + operand;
  if (type == f64) return to_lane(from_lane<double>(old) + from_lane<double>(operand));
  if (type == f32) {
    const bool flushes = space == trace::Space::global;
    return to_lane(finished(flushed(from_lane<float>(old), flushes) + flushed(from_lane<float>(operand), flushes),
                            {.flush_subnormals = flushes}));
  }
  const auto half = [&](int shift) {
    const double sum =
        from_short_float(type, Lane<T>{old} >> shift) + from_short_float(type, Lane<T>{operand} >> shift);
    return to_short_float(sum, {.type = type}) << shift;
  };
  return half(0) | half(16);
}

template <class T>
[[gnu::noinline]] T updated(T old, T operand, T replacement, const Mode& mode, trace::Space space) {
  using Signed = std::make_signed_t<T>;
  const bool is_less = mode.type.is_signed() ? static_cast<Signed>(operand) < static_cast<Signed>(old) : operand < old;
  switch (mode.variant >> 1) {
    case add:
      return sum(old, operand, mode.type, space);
    case exchange:
      return operand;
    case compare_and_swap:
      return old == operand ? replacement : old;
    case bit_and:
      return old & operand;
    case bit_or:
      return old | operand;
    case bit_xor:
      return old ^ operand;
    case increment:
      return old >= operand ? 0 : old + 1;
    case decrement:
      return old == 0 || old > operand ? operand : old - 1;
    case minimum:
      return is_less ? operand : old;
    default:
      return is_less ? old : operand;
  }
}

template <class T>
void atomic(const Op& op, Warp& warp, LaneMask lanes) {
  LaneAddresses addresses;
  find_addresses(op, warp, addresses);
  std::array<T, warp_lanes> found{}, left{};
  const Request request{trace::EventKind::atomic, sizeof(T), addresses, reinterpret_cast<std::byte*>(left.data()),
                        reinterpret_cast<std::byte*>(found.data())};
  const auto *operands = warp.row<Lane<T>>(op.in[1]), *replacements = warp.row<Lane<T>>(op.in[2]);
  const bool counts = op.mode.variant >> 1 == add && op.mode.type.is_integer();  // as most do
  const auto serve = [&](int lane, std::byte* bytes, trace::Space space) {
    T old;
    std::memcpy(&old, bytes, sizeof(T));
    const T result =
        counts ? old + operands[lane] : updated<T>(old, operands[lane], replacements[lane], op.mode, space);
    std::memcpy(bytes, &result, sizeof(T));
    found[lane] = old;
    left[lane] = result;
  };
  const auto is_deferred = [&](const Region& region) {
    return warp.block.sums && region.space == trace::Space::global;
  };
  if (const Region* cached = region_for_all(op, warp, lanes, request)) {
    Region region = *cached;  // a copy, which the stores cannot be taken to change
    if (is_deferred(region)) region.bytes = warp.block.sums->bytes_for(region);
    trace::for_each_lane(
        lanes, [&](int lane) { serve(lane, region.bytes + (addresses[lane] - region.address), region.space); });
    record_lanes(op, warp, lanes, request, region.space, false);
  } else {
    serve_each_lane(op, warp, lanes, request, [&](int lane, std::byte* bytes, trace::Space space) {
      const Region& region = warp.block.sites[op.site].region;
      serve(lane, is_deferred(region) ? warp.block.sums->bytes_for(region) + (bytes - region.bytes) : bytes, space);
    });
  }
  write_result<Lane<T>>(op, warp, lanes, [&](int lane) { return found[lane]; });
}

struct WordAtomic {
  static void run(const Op& op, Warp& warp, LaneMask lanes) { atomic<uint32_t>(op, warp, lanes); }
};

void decode_atomic(Decoder& d) {
  take_memory_hints(d);
  d.take("noftz");
  const bool returns = d.opcode() == "atom";
  const uint8_t operation = d.take_one({"add", "exch", "cas", "and", "or", "xor", "inc", "dec", "min", "max"});
  const ptx::Space space = d.take_space();
  const ptx::Type type = d.take_type();
  if (!type.is_integer() && operation != add) throw Unsupported{};
  Op op = memory_op(d, d.operand(returns), space, type);
  op.run = type.size_bytes == 2   ? atomic<uint16_t>
           : type.size_bytes == 4 ? Vectorized<WordAtomic>::handler()
           : type.size_bytes == 8 ? atomic<uint64_t>
                                  : nullptr;
  op.mode.variant |= operation << 1;  // above short_address
  op.in[1] = d.read(returns + 1, type);
  if (operation == compare_and_swap) op.in[2] = d.read(returns + 2, type);
  const Slot found = d.compute(op, type);
  Program& program = d.translation().builder.program;
  const bool is_unused = program.sites[op.site].result == trace::ResultUse::unused;
  const bool only_counts = is_unused && operation == add && type.is_integer() && type.size_bytes == 4;
  if (space != ptx::Space::shared) program.note_communication(!only_counts);
  if (!returns) return;
  if (!is_unused) emit_poll(d, op, found, type);
  d.write(0, type, found);
}

}  // namespace

void add_atomics(InstructionSet& set) { set.insert({{"atom", {decode_atomic}}, {"red", {decode_atomic}}}); }

}  // namespace stridelab::cpu
