// Integer arithmetic. It wraps, as on the hardware, so it is done on unsigned values.
#include <algorithm>
#include <limits>
#include <utility>

#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"

namespace stridelab::cpu {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

template <class T>
using Wide = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, int32_t, std::conditional_t<sizeof(T) == 4, int64_t, Int128>>,
    std::conditional_t<sizeof(T) == 2, uint32_t, std::conditional_t<sizeof(T) == 4, uint64_t, Uint128>>>;

constexpr TypeList<uint16_t, uint32_t, int16_t, int32_t> widenable_types;

int32_t saturate(int64_t value) { return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)); }

Handler sum(ptx::Type type) {
  return fast(unsigned_types, as_unsigned(type), []<class T>(T a, T b) -> T { return a + b; });
}

// Narrower ones leave the upper bits of their lanes in no known state.
Meaning meaning_of_sum(ptx::Type type) { return type.size_bytes >= 4 ? Meaning::sum : Meaning::arithmetic; }

Handler saturating_sum(ptx::Type type) {
  return rare(TypeList<int32_t>{}, type,
              []<class T>(T a, T b, Mode mode) { return saturate(a + (mode.variant ? -int64_t{b} : b)); });
}

// The carry flag of the extended-precision instructions. A subtraction leaves its borrow there.
Slot carry_flag(Decoder& d) {
  Slot& flag = d.translation().carry_flag;
  return flag = flag == always ? d.add_register(pred) : flag;
}

Slot add_with_carry(Decoder& d, ptx::Type type, Slot a, Slot b, bool subtracts, bool takes_carry) {
  const std::array<Slot, 5> in{a, b, takes_carry ? carry_flag(d) : d.constant(pred, 0)};
  const Mode mode{.variant = subtracts};
  const Slot result = d.compute(
      rare(word_types, as_unsigned(type),
           []<class T>(T x, T y, bool carry, Mode how) -> T { return how.variant ? x - y - carry : x + y + carry; }),
      type, in, mode);
  if (d.take("cc")) {
    const auto carries = []<class T>(T x, T y, bool carry, Mode how) -> bool {
      return how.variant ? x < Uint128{y} + carry : Uint128{x} + y + carry > std::numeric_limits<T>::max();
    };
    d.copy(carry_flag(d), d.compute(rare(word_types, as_unsigned(type), carries), pred, in, mode));
  }
  return result;
}

void decode_add(Decoder& d) {
  const ptx::Type type = d.take_type();
  const bool subtracts = d.opcode().starts_with("sub"), takes_carry = d.opcode().ends_with('c');
  if (takes_carry || d.instruction().has("cc")) {
    d.write(0, type, add_with_carry(d, type, d.read(1, type), d.read(2, type), subtracts, takes_carry));
  } else if (d.take("sat")) {
    d.map(saturating_sum(type), type, {type, type}, {.variant = subtracts});
  } else {
    d.map(subtracts ? fast(unsigned_types, as_unsigned(type), []<class T>(T a, T b) -> T { return a - b; }) : sum(type),
          type, {type, type}, {}, subtracts ? Meaning::arithmetic : meaning_of_sum(type));
  }
}

enum Part : uint8_t { low, high, wide };

Handler product(ptx::Type type, Part part) {
  if (part == low)
    return fast(unsigned_types, as_unsigned(type), []<class T>(T a, T b) -> T { return Lane<T>{a} * b; });
  if (part == wide) return fast(widenable_types, type, []<class T>(T a, T b) -> Wide<T> { return Wide<T>{a} * b; });
  return fast(integer_types, type, []<class T>(T a, T b) -> T { return Wide<T>{a} * b >> 8 * sizeof(T); });
}

Handler product_of_24_bits(ptx::Type type) {
  return rare(types_of_32_bits, type, []<class T>(T a, T b, Mode mode) -> T {
    const auto narrow = [](T value) { return Wide<T>{static_cast<T>(static_cast<uint32_t>(value) << 8) >> 8}; };
    return narrow(a) * narrow(b) >> (mode.variant == high ? 16 : 0);
  });
}

void decode_multiply(Decoder& d) {
  const ptx::Type type = d.take_type();
  const auto part = static_cast<Part>(d.take_one({"lo", "hi", "wide"}));
  const ptx::Type result{type.kind, static_cast<uint8_t>(type.size_bytes * (part == wide ? 2 : 1))};
  if (d.instruction().modifiers.size() == 2 && d.opcode() == "mad" && part == low) {
    return d.map(multiply_add_handler(type), type, {type, type, type}, {}, Meaning::arithmetic);
  }
  const bool has_24_bits = d.opcode().ends_with("24") && part != wide;
  const bool is_plain = !has_24_bits && part != high && type.size_bytes == 4;
  Slot value = d.compute({.run = has_24_bits ? product_of_24_bits(type) : product(type, part),
                          .in = {d.read(1, type), d.read(2, type)},
                          .mode = {.variant = part},
                          .meaning = !is_plain      ? Meaning::arithmetic
                                     : part == wide ? Meaning::wide_product
                                                    : Meaning::product,
                          .is_signed = type.is_signed()},
                         result);
  if (d.opcode() == "madc" || d.instruction().has("cc")) {
    value = add_with_carry(d, result, value, d.read(3, result), false, d.opcode() == "madc");
  } else if (d.opcode().starts_with("mad")) {
    value = d.compute(d.take("sat") ? saturating_sum(result) : sum(result), result, {value, d.read(3, result)});
  }
  d.write(0, result, value);
}

// A GPU does not trap on these: dividing by 0 gives all ones, and the one overflow wraps.
template <class T>
T quotient(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  // Vector units divide no integers, and a double has bits enough to give the exact quotient of 32.
  using Exact = std::conditional_t<sizeof(T) == 4, double, T>;
  const auto plain = static_cast<T>(static_cast<Exact>(a) / static_cast<Exact>(divisor));
  return b == 0 ? static_cast<T>(-1) : negates ? static_cast<T>(0 - to_lane(a)) : plain;
}

void decode_divide(Decoder& d) {
  const ptx::Type type = d.take_type();
  // -G leaves even these to a division.
  const ptx::Operand& divisor = d.operand(2);
  const uint64_t literal = divisor.kind == ptx::Operand::integer ? divisor.bits + divisor.offset : 0;
  if (type == u32 && std::has_single_bit(literal) && literal <= INT32_MAX) {
    const auto shifted = []<class T>(T a, T /*divisor*/, Mode mode) -> T { return a >> mode.variant; };
    const auto masked = []<class T>(T a, T b) -> T { return a & (b - 1); };
    return d.map(d.opcode() == "div" ? fast<uint32_t>(shifted) : fast<uint32_t>(masked), type, {type, type},
                 {.variant = static_cast<uint8_t>(std::countr_zero(literal))}, Meaning::arithmetic);
  }
  const auto handler_of = [&](auto function) {
    constexpr TypeList<uint16_t, uint64_t, int16_t, int64_t> other_types;
    return type.size_bytes == 4 ? fast(types_of_32_bits, type, function) : rare(other_types, type, function);
  };
  const auto remainder = []<class T>(T a, T b) -> T {
    return b == 0 ? static_cast<T>(-1) : static_cast<T>(to_lane(a) - to_lane(quotient(a, b)) * to_lane(b));
  };
  d.map(d.opcode() == "div" ? handler_of([]<class T>(T a, T b) { return quotient(a, b); }) : handler_of(remainder),
        type, {type, type}, {}, Meaning::arithmetic);
}

void decode_sign(Decoder& d) {
  const ptx::Type type = d.take_type();
  d.map(d.opcode() == "neg" ? fast(unsigned_types, as_unsigned(type), []<class T>(T a) -> T { return 0 - a; })
                            : rare(integer_types, type,
                                   []<class T>(T a) -> T { return std::cmp_less(a, 0) ? 0 - to_lane(a) : to_lane(a); }),
        type, {type});
}

void decode_extreme(Decoder& d) {
  const ptx::Type type = d.take_type();
  d.map(d.opcode() == "min" ? fast(integer_types, type, []<class T>(T a, T b) { return a < b ? a : b; })
                            : fast(integer_types, type, []<class T>(T a, T b) { return a < b ? b : a; }),
        type, {type, type});
}

void decode_absolute_difference(Decoder& d) {
  const ptx::Type type = d.take_type();
  d.map(
      rare(integer_types, type,
           []<class T>(T a, T b, T c) -> T { return to_lane(c) + to_lane(std::max(a, b)) - to_lane(std::min(a, b)); }),
      type, {type, type, type});
}

// The variant is the first byte of b that is used, plus 4 if a has two halves rather than four bytes.
void decode_dot_product(Decoder& d) {
  Mode mode{d.take_type(), d.take_type()};
  if (d.opcode() == "dp2a") mode.variant = 4 + 2 * d.take_one({"lo", "hi"});
  const auto dot = []<class T>(T a, T b, T total, Mode how) {
    const auto piece = [](T word, int index, int bits, ptx::Type type) -> T {
      const T at_top = word << (32 - bits * (index + 1));
      return type.is_signed() ? static_cast<int32_t>(at_top) >> (32 - bits) : at_top >> (32 - bits);
    };
    const int a_bits = how.variant >= 4 ? 16 : 8;
    for (int i = 0; i < 32 / a_bits; ++i)
      total += piece(a, i, a_bits, how.type) * piece(b, i + how.variant % 4, 8, how.source_type);
    return total;
  };
  d.map(rare(only_u32, u32, dot), u32, {u32, u32, u32}, mode);
}

}  // namespace

Slot add_constant(Decoder& decoder, Slot value, ptx::Type type, uint64_t addend) {
  const Slot constant = decoder.constant(type, type.size_bytes == 8 ? addend : static_cast<uint32_t>(addend));
  return decoder.compute({.run = sum(type), .in = {value, constant}, .meaning = meaning_of_sum(type)}, type);
}

Handler multiply_add_handler(ptx::Type type) {
  return fast(unsigned_types, as_unsigned(type), []<class T>(T a, T b, T c) -> T { return Lane<T>{a} * b + c; });
}

Handler indexing_handler(bool is_signed) {
  return fast(types_of_32_bits, is_signed ? s32 : u32, []<class T>(uint64_t base, T index, Mode mode) {
    return base + (static_cast<uint64_t>(index) << mode.variant);
  });
}

void add_arithmetic(InstructionSet& set) {
  for (const char* opcode : {"add", "sub", "addc", "subc"}) set.insert({opcode, {decode_add, is_integer}});
  for (const char* opcode : {"mul", "mad", "madc", "mul24", "mad24"})
    set.insert({opcode, {decode_multiply, is_integer}});
  for (const char* opcode : {"div", "rem"}) set.insert({opcode, {decode_divide, is_integer}});
  for (const char* opcode : {"abs", "neg"}) set.insert({opcode, {decode_sign, is_integer}});
  for (const char* opcode : {"min", "max"}) set.insert({opcode, {decode_extreme, is_integer}});
  for (const char* opcode : {"dp4a", "dp2a"}) set.insert({opcode, {decode_dot_product}});
  set.insert({"sad", {decode_absolute_difference}});
}

}  // namespace stridelab::cpu
