// Logic, shifts and bit fields.
#include <algorithm>
#include <utility>

#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"

namespace stridelab::cpu {
namespace {

template <class T>
constexpr uint32_t bits_of = 8 * sizeof(T);

template <class Combine>
void predicate_logic(const Op& op, Warp& warp, LaneMask lanes) {
  write_predicate(warp, op.out[0], lanes, Combine{}(warp.predicate(op.in[0]), warp.predicate(op.in[1])));
}

Handler logic_handler(Logic logic, ptx::Type type) {
  if (type == pred) {
    return std::array<Handler, 3>{predicate_logic<std::bit_and<>>, predicate_logic<std::bit_or<>>,
                                  predicate_logic<std::bit_xor<>>}[static_cast<size_t>(logic)];
  }
  const ptx::Type row = type.size_bytes == 8 ? u64 : u32;
  if (logic == Logic::both) return fast(word_types, row, []<class T>(T a, T b) { return a & b; });
  if (logic == Logic::either) return fast(word_types, row, []<class T>(T a, T b) { return a | b; });
  return fast(word_types, row, []<class T>(T a, T b) { return a ^ b; });
}

void decode_logic(Decoder& d) {
  const ptx::Type type = d.take_type();
  const Logic logic = d.opcode() == "and" ? Logic::both : d.opcode() == "or" ? Logic::either : Logic::exactly_one;
  const Slot second = d.opcode() != "not" ? d.read(2, type) : type == pred ? always : d.constant(type, ~uint64_t{0});
  const Meaning meaning = type != pred          ? Meaning::arithmetic
                          : d.opcode() == "not" ? Meaning::negation
                                                : Meaning::unknown;
  d.write(0, type,
          d.compute({.run = logic_handler(logic, type), .in = {d.read(1, type), second}, .meaning = meaning}, type));
}

void decode_logical_not(Decoder& d) {
  const ptx::Type type = d.take_type();
  d.map(rare(unsigned_types, type, []<class T>(T a) -> T { return a == 0; }), type, {type});
}

void decode_truth_table(Decoder& d) {
  const auto look_up = []<class T>(T a, T b, T c, T table) {
    T result = 0;
    for (int row = 0; row < 8; ++row) {
      if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
  };
  d.map(rare(only_u32, d.take_type(), look_up), u32, {u32, u32, u32, u32});
}

// A count beyond the width shifts everything out.
void decode_shift(Decoder& d) {
  const ptx::Type type = d.take_type();
  const auto left = []<class T>(T a, uint32_t count) -> T {
    return (Lane<T>{a} << (Lane<T>{count} % bits_of<T>)) & (Lane<T>{count} < bits_of<T> ? ~Lane<T>{0} : 0);
  };
  const auto right = []<class T>(T a, uint32_t count) -> T {
    const T shifted = a >> std::min<Lane<T>>(count, bits_of<T> - 1);
    return std::is_signed_v<T> || Lane<T>{count} < bits_of<T> ? shifted : 0;
  };
  d.map(d.opcode() == "shl" ? fast(unsigned_types, as_unsigned(type), left) : fast(integer_types, type, right), type,
        {type, u32}, {}, d.opcode() == "shl" ? Meaning::left_shift : Meaning::arithmetic);
}

void decode_funnel_shift(Decoder& d) {
  const uint8_t rightwards = d.take_one({"l", "r"}), clamps = d.take_one({"wrap", "clamp"});
  const auto funnel = []<class T>(T low, T high, T count, Mode mode) -> T {
    count = mode.saturate ? std::min<T>(count, 32) : count % 32;
    return (uint64_t{high} << 32 | low) >> (mode.variant ? count : 32 - count);
  };
  d.map(rare(only_u32, d.take_type(), funnel), u32, {u32, u32, u32}, {.saturate = clamps != 0, .variant = rightwards});
}

void decode_bit_count(Decoder& d) {
  const ptx::Type type = d.take_type();
  d.map(d.opcode() == "popc" ? fast(word_types, type, []<class T>(T a) -> uint32_t { return std::popcount(a); })
                             : rare(word_types, type, []<class T>(T a) -> uint32_t { return std::countl_zero(a); }),
        u32, {type});
}

void decode_find_highest(Decoder& d) {
  const ptx::Type type = d.take_type();
  const auto find = []<class T>(T a, Mode mode) -> uint32_t {
    const Lane<T> significant = std::cmp_less(a, 0) ? ~a : a;
    if (significant == 0) return UINT32_MAX;
    return mode.variant ? std::countl_zero(significant) : std::bit_width(significant) - 1;
  };
  d.map(rare(wide_integer_types, type, find), u32, {type}, {.variant = d.take("shiftamt")});
}

void decode_find_nth(Decoder& d) {
  const auto find = []<class T>(T mask, T base, int32_t offset) -> T {
    if (offset == 0) return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    int64_t remaining = std::abs(int64_t{offset});
    for (T position = base; position < 32; position += offset > 0 ? 1 : -1) {
      if ((mask >> position & 1) && --remaining == 0) return position;
    }
    return UINT32_MAX;
  };
  d.map(rare(only_u32, d.take_type(), find), u32, {u32, u32, s32});
}

void decode_reverse(Decoder& d) {
  const ptx::Type type = d.take_type();
  const auto reverse = []<class T>(T a) {
    T result = 0;
    for (uint32_t bit = 0; bit < bits_of<T>; ++bit, a >>= 1) result = result << 1 | (a & 1);
    return result;
  };
  d.map(rare(word_types, type, reverse), type, {type});
}

template <class T>
T low_bits(uint32_t count) {
  return count >= bits_of<T> ? ~T{0} : (T{1} << count) - 1;
}

void decode_extract(Decoder& d) {
  const ptx::Type type = d.take_type();
  const auto extract = []<class T>(T a, uint8_t position, uint8_t length) -> Lane<T> {
    if (length == 0) return 0;
    const uint32_t first = std::min<uint32_t>(position, bits_of<T>),
                   count = std::min<uint32_t>(length, bits_of<T> - first);
    const bool is_negative = std::is_signed_v<T> && (a >> (first + count - 1) & 1);
    const Lane<T> mask = low_bits<Lane<T>>(count);
    return (to_lane(a) >> first % bits_of<T> & mask) | (is_negative ? ~mask : 0);
  };
  d.map(rare(wide_integer_types, type, extract), type, {type, u32, u32});
}

void decode_insert(Decoder& d) {
  const ptx::Type type = d.take_type();
  const auto insert = []<class T>(T field, T into, uint8_t position, uint8_t length) {
    if (position >= bits_of<T>) return into;
    const T mask = low_bits<T>(length) << position;
    return (field << position & mask) | (into & ~mask);
  };
  d.map(rare(word_types, type, insert), type, {type, type, u32, u32});
}

void decode_bit_mask(Decoder& d) {
  const uint8_t clamps = d.take_one({"wrap", "clamp"});
  const auto mask = []<class T>(T position, T length, Mode mode) -> T {
    if (!mode.saturate) return low_bits<T>(length % 32) << position % 32;
    return position < 32 ? low_bits<T>(length) << position : 0;
  };
  d.map(rare(only_u32, d.take_type(), mask), u32, {u32, u32}, {.saturate = clamps != 0});
}

// Each named mode is a table of four ordinary selectors.
void decode_permute(Decoder& d) {
  const auto named_mode = d.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  const auto permute = []<class T>(T a, T b, T selectors, Mode mode) {
    static constexpr uint16_t tables[6][4] = {{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                              {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                              {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    if (mode.variant != 0) selectors = tables[mode.variant - 1][selectors % 4];
    T result = 0;
    for (int i = 0; i < 4; ++i, selectors >>= 4) {
      const T byte = (uint64_t{b} << 32 | a) >> 8 * (selectors & 7) & 0xff;
      result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
  };
  d.map(rare(only_u32, d.take_type(), permute), u32, {u32, u32, u32},
        {.variant = static_cast<uint8_t>(named_mode ? *named_mode + 1 : 0)});
}

}  // namespace

Slot combine_predicates(Decoder& decoder, Logic logic, Slot first, Slot second) {
  return decoder.compute(logic_handler(logic, pred), pred, {first, second});
}

void add_bitwise(InstructionSet& set) {
  for (const char* opcode : {"and", "or", "xor", "not"}) set.insert({opcode, {decode_logic}});
  set.insert({{"cnot", {decode_logical_not}},
              {"lop3", {decode_truth_table}},
              {"shl", {decode_shift}},
              {"shr", {decode_shift}},
              {"shf", {decode_funnel_shift}},
              {"popc", {decode_bit_count}},
              {"clz", {decode_bit_count}},
              {"bfind", {decode_find_highest}},
              {"fns", {decode_find_nth}},
              {"brev", {decode_reverse}},
              {"bfe", {decode_extract}},
              {"bfi", {decode_insert}},
              {"bmsk", {decode_bit_mask}},
              {"prmt", {decode_permute}}});
}

}  // namespace stridelab::cpu
