// STRIDELAB_ROUNDS=20 makes the tests of made-up programs try twenty times as many, and STRIDELAB_SEED other ones.
#pragma once

#include <cstdint>
#include <string>

#include "base/environment.hpp"

namespace stridelab::test {

inline uint64_t rounds() { return std::stoull(base::environment_variable("STRIDELAB_ROUNDS", "1")); }
inline uint64_t first_seed() { return std::stoull(base::environment_variable("STRIDELAB_SEED", "0")); }

}  // namespace stridelab::test
