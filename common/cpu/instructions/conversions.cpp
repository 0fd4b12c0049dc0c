// cvt. The common conversions have handlers of their own; the rest go through a long double, which holds any source.
#include <algorithm>

#include <utility>
#include "cpu/instructions/float_rules.hpp"
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"

namespace stridelab::cpu {
namespace {

constexpr TypeList<uint8_t, uint16_t, uint32_t, uint64_t, int8_t, int16_t, int32_t, int64_t> all_integer_types;
constexpr uint8_t to_whole_number = 1;  // Mode::variant

long double exact_value(uint64_t bits, const Mode& mode) {
  const ptx::Type type = mode.source_type;
  if (is_short_float(type)) return from_short_float(type, bits);
  if (type == f32) return flushed(from_lane<float>(bits), mode.flush_subnormals);
  if (type == f64) return from_lane<double>(bits);
  const int unused_bits = 64 - 8 * type.size_bytes;
  if (type.is_signed()) return static_cast<int64_t>(bits << unused_bits) >> unused_bits;
  return bits << unused_bits >> unused_bits;
}

uint64_t clamped_integer(long double value, const Mode& mode) {
  const int bits = 8 * mode.type.size_bytes;
  const bool is_signed = mode.type.is_signed();
  if (std::isnan(value))
    return mode.source_type == f64 || bits == 64 ? (is_signed ? ~uint64_t{0} : 1) << (bits - 1) : 0;
  const long double half_range = uint64_t{1} << (bits - 1);
  if (is_signed) return static_cast<int64_t>(std::clamp(value, -half_range, half_range - 1));
  return static_cast<uint64_t>(std::clamp(value, 0.0L, 2 * half_range - 1));
}

long double whole_number(long double value, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::nearbyint(value);
  if (rounding == Rounding::zero) return std::trunc(value);
  return rounding == Rounding::down ? std::floor(value) : std::ceil(value);
}

uint64_t converted_bits(uint64_t bits, const Mode& mode) {
  long double value = exact_value(bits, mode);
  if (mode.variant == to_whole_number) value = whole_number(value, mode.rounding);
  if (mode.type.is_integer()) return clamped_integer(value, mode);
  if (mode.type == f16) return to_half(saturated(value, mode.saturate));
  if (mode.type.kind == ptx::Type::brain_float) return to_bfloat(value, mode.rounding);
  if (mode.type == f32) return to_lane(finished(static_cast<float>(value), mode));
  return to_lane(saturated(static_cast<double>(value), mode.saturate));
}

template <class Result>
struct AnyConversion {
  template <class T>
  Result operator()(T bits, Mode mode) const {
    return converted_bits(bits, mode);
  }
};

template <class Result>
Handler any_conversion(ptx::Type from) {
  return from.size_bytes == 8 ? run_rounded<AnyConversion<Result>, uint64_t>
                              : run_rounded<AnyConversion<Result>, uint32_t>;
}

Handler common_conversion(const Mode& mode) {
  constexpr TypeList<int32_t, uint32_t, float, double> sources;
  if (mode.flush_subnormals || mode.saturate) return nullptr;
  if (mode.type == s32 && mode.source_type == f32 && mode.rounding == Rounding::zero) {
    return fast<float>([]<class T>(T a) {
      const auto in_range = static_cast<int32_t>(std::isnan(a) ? 0 : std::clamp<T>(a, -0x1p31, 0x1p31 - 128));
      return a >= T{0x1p31} ? INT32_MAX : in_range;
    });
  }
  if (mode.rounding != Rounding::nearest) return nullptr;
  if (mode.variant == to_whole_number) {
    return mode.type == mode.source_type
               ? fast(float_types, mode.type, []<class T>(T a) { return with_gpu_nan(std::nearbyint(a)); })
               : nullptr;
  }
  if (mode.type == f32)
    return fast(sources, mode.source_type, []<class T>(T a) { return with_gpu_nan(static_cast<float>(a)); });
  if (mode.type == f64) return fast(sources, mode.source_type, []<class T>(T a) { return static_cast<double>(a); });
  return nullptr;
}

// Keeps ten bits of the fraction; a tie goes away from zero.
void decode_convert_to_tf32(Decoder& d) {
  d.take_one({"rna"});
  d.take_type();
  d.map(rare(only_u32, u32,
             []<class T>(T bits) {
               return std::isnan(std::bit_cast<float>(bits)) ? bits : (bits + 0x1000) & ~T{0x1fff};
             }),
        u32, {f32});
}

// Two floats to a pair, the first in the upper half.
void convert_to_pair(Decoder& d, Mode mode) {
  const ptx::Type pair = std::exchange(mode.type, {mode.type.kind, 2});
  const auto half = [&](size_t operand) {
    return d.compute(any_conversion<uint32_t>(f32), mode.type, {d.read(operand, f32)}, mode);
  };
  d.write(
      0, pair,
      d.compute(rare(only_u32, u32, []<class T>(T high, T low) { return high << 16 | low; }), u32, {half(1), half(2)}));
}

void decode_convert(Decoder& d) {
  if (d.take("tf32")) return decode_convert_to_tf32(d);
  Mode mode{.type = d.take_type(),
            .source_type = d.take_type(),
            .flush_subnormals = d.take("ftz"),
            .saturate = d.take("sat")};
  const uint8_t rounding = d.take_any({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0);
  mode.rounding = static_cast<Rounding>(rounding % 4);
  mode.variant = rounding / 4;
  if (mode.type.paired && mode.source_type == f32) return convert_to_pair(d, mode);
  if (mode.type.paired || mode.source_type.paired || mode.type == pred || mode.source_type == pred ||
      d.operand_count() != 2)
    throw Unsupported{};

  Slot value = d.read(1, mode.source_type);
  if (mode.type.is_integer() && mode.source_type.is_integer() && !mode.saturate) {
    value = convert_integer(d, value, mode.source_type, mode.type);
    if (mode.type.size_bytes < 4) value = convert_integer(d, value, mode.type, u32);
  } else {
    Handler handler = common_conversion(mode);
    if (!handler)
      handler = mode.type.size_bytes == 8 ? any_conversion<uint64_t>(mode.source_type)
                                          : any_conversion<uint32_t>(mode.source_type);
    value = d.compute(handler, mode.type, {value}, mode);
  }
  d.write(0, mode.type, value);
}

}  // namespace

// Extends `from` to the whole lane of `to`, or cuts it to that lane.
Slot convert_integer(Decoder& decoder, Slot value, ptx::Type from, ptx::Type to) {
  if (!from.is_signed()) from = as_unsigned(from);
  if (from.size_bytes == lane_bytes_of(to)) return value;
  const Handler handler = to.size_bytes == 8
                              ? fast(all_integer_types, from, []<class T>(T a) { return static_cast<uint64_t>(a); })
                              : fast(all_integer_types, from, []<class T>(T a) { return static_cast<uint32_t>(a); });
  const Meaning meaning = from.size_bytes == 4 ? Meaning::widening : Meaning::arithmetic;
  return decoder.compute({.run = handler, .in = {value}, .meaning = meaning, .is_signed = from.is_signed()}, to);
}

void add_conversions(InstructionSet& set) { set.insert({"cvt", {decode_convert}}); }

}  // namespace stridelab::cpu
