// The handlers of ld and st. They move op.mode.type elements between memory and out[0...] or in[1...].
#pragma once

#include "cpu/program.hpp"

namespace stridelab::cpu {

// Null unless the width is 1, 2, 4, 8 or 16.
Handler load_handler(size_t width_bytes);
// Of 4 or 8 bytes, at in[1] + (in[2] << shift). in[1] is the same in all lanes, and in[0] is room for the addresses.
// The shift is in the mode's variant, above short_address.
Handler indexed_load_handler(size_t width_bytes);
Handler store_handler(size_t width_bytes);

}  // namespace stridelab::cpu
