// Host code is not optimised, so that its variables stay where the runtime can find them. Most of its time goes to
// loops that fill or check arrays and to std::vector, and those two can be optimised without moving any.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stridelab::runner {

// `host_code` is what nvcc hands to g++. Each loop that only computes becomes a lambda that is optimised and called on
// the spot, and every line keeps its number. The result may not compile, since no lambda can capture certain variables.
// Nothing if the program has pinned or managed memory.
std::optional<std::string> with_optimized_loops(std::string_view host_code);

}  // namespace stridelab::runner
