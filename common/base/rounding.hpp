// Whole-number division and multiples, for values that are not negative.
#pragma once

#include <cstdint>

namespace stridelab::base {

constexpr auto divide_up(auto value, auto divisor) { return (value + divisor - 1) / divisor; }
constexpr uint64_t round_up(uint64_t value, uint64_t multiple) { return divide_up(value, multiple) * multiple; }

}  // namespace stridelab::base
