// Comparisons, and choosing by them.
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "cpu/instructions/float_rules.hpp"
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"

namespace stridelab::cpu {
namespace {

constexpr TypeList<uint16_t, uint32_t, uint64_t, int16_t, int32_t, int64_t, float, double> comparable_types;

// Every comparison is one of five, perhaps with its operands swapped and its answer negated.
struct Comparison {
  enum Basis : uint8_t { equal, less, less_or_equal, less_or_greater, ordered };
  std::string_view name;
  Basis basis;
  bool swapped = false;
  bool negated = false;
};

Comparison take_comparison(Decoder& d, ptx::Type type) {
  using enum Comparison::Basis;
  static constexpr Comparison comparisons[] = {{"eq", equal},
                                               {"lt", less},
                                               {"lo", less},
                                               {"le", less_or_equal},
                                               {"ls", less_or_equal},
                                               {"gt", less, true},
                                               {"hi", less, true},
                                               {"ge", less_or_equal, true},
                                               {"hs", less_or_equal, true},
                                               {"equ", less_or_greater, false, true},
                                               {"neu", equal, false, true},
                                               {"ltu", less_or_equal, true, true},
                                               {"leu", less, true, true},
                                               {"gtu", less_or_equal, false, true},
                                               {"geu", less, false, true},
                                               {"num", ordered},
                                               {"nan", ordered, false, true}};
  if (d.take("ne")) return type.is_integer() ? Comparison{"ne", equal, false, true} : Comparison{"ne", less_or_greater};
  for (const Comparison& comparison : comparisons) {
    if (d.take(comparison.name)) return comparison;
  }
  throw Unsupported{};
}

#ifdef __x86_64__
// Every loop and guard has one of these, and no compiler finds the instruction that gives the mask at once.
template <class T, int relation>
[[gnu::target("avx512f")]] void compare_words(const Op& op, Warp& warp, LaneMask lanes) {
  constexpr unsigned unused_bits = 32 - 8 * sizeof(T);
  const auto *lefts = reinterpret_cast<const __v16su*>(warp.row<uint32_t>(op.in[0])),
             *rights = reinterpret_cast<const __v16su*>(warp.row<uint32_t>(op.in[1]));
  LaneMask answers = 0;
#pragma GCC unroll 2
  for (int half = 0; half < 2; ++half) {
    const auto left = reinterpret_cast<__m512i>(lefts[half] << unused_bits),
               right = reinterpret_cast<__m512i>(rights[half] << unused_bits);
    answers |= LaneMask{std::is_signed_v<T> ? _mm512_cmp_epi32_mask(left, right, relation)
                                            : _mm512_cmp_epu32_mask(left, right, relation)}
               << 16 * half;
  }
  write_predicate(warp, op.out[0], lanes, answers ^ op.immediate);
}

template <class T>
constexpr std::array<Handler, 3> word_comparisons{compare_words<T, _MM_CMPINT_EQ>, compare_words<T, _MM_CMPINT_LT>,
                                                  compare_words<T, _MM_CMPINT_LE>};
#endif

Handler comparison_handler(Comparison::Basis basis, ptx::Type type) {
#ifdef __x86_64__
  if (vector_unit() == VectorUnit::avx512 && basis <= Comparison::less_or_equal) {
    if (stands_for<int32_t>(type)) return word_comparisons<int32_t>[basis];
    if (stands_for<uint32_t>(type)) return word_comparisons<uint32_t>[basis];
    if (stands_for<int16_t>(type)) return word_comparisons<int16_t>[basis];  // as a debug build tests a bool
  }
#endif
  switch (basis) {
    case Comparison::equal:
      return fast(comparable_types, type, []<class T>(T a, T b) { return a == b; });
    case Comparison::less:
      return fast(comparable_types, type, []<class T>(T a, T b) { return a < b; });
    case Comparison::less_or_equal:
      return fast(comparable_types, type, []<class T>(T a, T b) { return a <= b; });
    case Comparison::less_or_greater:
      return rare(float_types, type, []<class T>(T a, T b) { return std::islessgreater(a, b); });
    default:
      return rare(float_types, type, []<class T>(T a, T b) { return !std::isunordered(a, b); });
  }
}

Slot compare(Decoder& d, Comparison comparison, ptx::Type type, std::array<Slot, 5> in, bool flushes) {
  if (is_short_float(type) || (flushes && type == f32)) {
    const auto widen = []<class T>(T bits, Mode mode) -> float {
      return is_short_float(mode.type) ? static_cast<float>(from_short_float(mode.type, bits, mode.flush_subnormals))
                                       : flushed(from_lane<float>(bits), true);
    };
    for (size_t i = 0; i < 2; ++i)
      in[i] = d.compute(rare(only_u32, u32, widen), f32, {in[i]}, {.type = type, .flush_subnormals = flushes});
    type = f32;
  }
  if (comparison.swapped) std::swap(in[0], in[1]);
  return d.compute(
      {.run = comparison_handler(comparison.basis, type), .in = in, .immediate = comparison.negated ? all_lanes : 0},
      pred);
}

// The answer for each half of an f16x2, or else the answer and its opposite.
std::array<Slot, 2> read_and_compare(Decoder& d, ptx::Type type) {
  const Comparison comparison = take_comparison(d, type);
  const bool flushes = d.take("ftz");
  const Slot a = d.read(1, type), b = d.read(2, type);
  const ptx::Type half{type.kind, 2};
  const Slot first = compare(d, comparison, type.paired ? half : type, {a, b}, flushes);
  if (!type.paired) return {first, negate_predicate(d, first)};
  const Handler upper_half = rare(only_u32, u32, []<class T>(T halves) { return halves >> 16; });
  return {first,
          compare(d, comparison, half, {d.compute(upper_half, f16, {a}), d.compute(upper_half, f16, {b})}, flushes)};
}

void decode_set(Decoder& d) {
  const ptx::Type result = d.opcode() == "set" ? d.take_type() : pred;
  const ptx::Type type = d.take_type();
  std::array<Slot, 2> answers = read_and_compare(d, type);
  if (const auto logic = d.take_any({"and", "or", "xor"})) {
    for (Slot& answer : answers) answer = combine_predicates(d, static_cast<Logic>(*logic), answer, d.read(3, pred));
  }
  if (const ptx::Operand& both = d.operand(0); both.kind == ptx::Operand::pair) {
    for (size_t i = 0; i < answers.size(); ++i) d.write(both.elements[i], pred, answers[i]);
    return;
  }
  if (result == pred) return d.write(0, pred, answers[0]);
  const uint32_t truth = result == f32          ? std::bit_cast<uint32_t>(1.0F)
                         : !result.is_integer() ? to_short_float(1, {.type = result})
                         : type.paired          ? UINT16_MAX
                                                : UINT32_MAX;
  Slot value = select(d, u32, d.constant(u32, truth), d.constant(u32, 0), answers[0]);
  if (type.paired) value = select(d, u32, add_constant(d, value, u32, truth << 16), value, answers[1]);
  d.write(0, result, value);
}

void decode_select(Decoder& d) {
  const ptx::Type type = d.take_type();
  Slot condition = always;
  if (d.opcode() == "selp") {
    condition = d.read(3, pred);
  } else {
    const ptx::Type tested = d.take_type();
    condition = compare(d, {"le", Comparison::less_or_equal}, tested, {d.constant(tested, 0), d.read(3, tested)},
                        d.take("ftz"));
  }
  d.write(0, type, select(d, type, d.read(1, type), d.read(2, type), condition));
}

void decode_classify(Decoder& d) {
  const ptx::Type type = d.take_type();
  const uint8_t question = d.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const auto classify = []<class T>(T a, Mode mode) {
    const int kind = std::fpclassify(a);
    return std::array{
        std::isfinite(a),    kind == FP_INFINITE, kind != FP_NAN, kind == FP_NAN, kind == FP_NORMAL || kind == FP_ZERO,
        kind == FP_SUBNORMAL}[mode.variant];
  };
  d.map(rare(float_types, type, classify), pred, {type}, {.variant = question});
}

}  // namespace

Slot select(Decoder& decoder, ptx::Type type, Slot if_true, Slot if_false, Slot condition) {
  if (type == pred) throw Unsupported{};
  const Handler handler =
      fast(word_types, type.size_bytes == 8 ? u64 : u32, []<class T>(T a, T b, bool first) { return first ? a : b; });
  return decoder.compute(handler, type, {if_true, if_false, condition});
}

void add_comparisons(InstructionSet& set) {
  set.insert({{"setp", {decode_set}},
              {"set", {decode_set}},
              {"selp", {decode_select}},
              {"slct", {decode_select}},
              {"testp", {decode_classify}}});
}

}  // namespace stridelab::cpu
