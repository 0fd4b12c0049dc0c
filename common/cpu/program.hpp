// A kernel, decoded once into operations that each act on a whole warp.
#pragma once

#include <array>

#include "device/kernel_description.hpp"

namespace stridelab::cpu {

using trace::LaneMask;
using trace::warp_lanes;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

// A register: its number during translation, then its byte offset in a warp's register file. A register is a row of
// 32 lanes of 32 or 64 bits, or one LaneMask for a predicate. Narrower values ignore their lane's upper bits.
using Slot = uint32_t;
inline constexpr Slot always = 0;  // the predicate that is true in all lanes; also stands for "no register"

enum class Rounding : uint8_t { nearest, zero, down, up };

// The modifiers that are too rare to deserve a handler of their own.
struct Mode {
  ptx::Type type, source_type;
  Rounding rounding = Rounding::nearest;
  bool flush_subnormals = false;
  bool saturate = false;
  uint8_t variant = 0;  // means something to one handler
};

// What the passes may know of an operation. All but the first compute each lane from that lane of their inputs alone.
enum class Meaning : uint8_t {
  unknown,
  arithmetic,
  same_for_launch,  // an argument, or the size of the block or the grid
  sum,              // of integers, as are the rest
  product,
  wide_product,  // of 32 bits, to 64
  widening,      // likewise
  left_shift,
  indexing,  // see indexing_handler()
  negation,  // of a predicate
};

struct Op;
struct Warp;
using Handler = void (*)(const Op& op, Warp& warp, LaneMask lanes);  // `lanes` is never empty

struct Op {
  Handler run = nullptr;
  std::array<Slot, 4> out{};
  std::array<Slot, 5> in{};
  uint32_t site = 0;
  uint64_t immediate = 0;
  Mode mode;
  Meaning meaning = Meaning::unknown;
  bool is_signed = false;       // of what is widened
  bool has_effects = false;     // beyond writing `out`
  bool is_copy = false;         // of in[0] to out[0]
  bool owns_whole_row = false;  // nobody needs what the inactive lanes of out[0] held
};

// How a basic block ends. Only here can a warp split, wait or give way.
struct Ending {
  enum Kind : uint8_t {
    jump,
    branch,      // to targets[0] where op.in[0] XOR op.immediate holds, else to targets[1]
    table,       // to targets[op.in[0]]
    barrier,     // number op.in[0], for op.in[1] threads (0: all), counting the predicate op.in[2]
    arrival,     // the same, without waiting
    rendezvous,  // of the lanes named by op.in[0], which offer each other the 64-bit op.in[1]
    exit,
    unsupported,
  };
  Kind kind = exit;
  std::vector<uint32_t> targets;
  Op op;  // after a barrier or rendezvous it runs, if it has a handler
  uint32_t context = 0;
  const ptx::Instruction* instruction = nullptr;
  std::string unsupported_name;
};

struct BasicBlock {
  std::vector<Op> ops;
  Ending ending;
};

struct Constant {
  Slot slot = always;
  uint8_t lane_bytes = 0;  // 0 for a predicate
  uint64_t bits = 0;
};

struct Program {
  // In an order such that running the earliest waiting lanes first brings a split warp back together.
  std::vector<BasicBlock> blocks;
  std::vector<Constant> constants;
  std::vector<Op> prologue;  // computes what is the same for every warp of a launch, once for each register file
  std::vector<trace::Site> sites;
  uint32_t register_bytes = 0;
  uint32_t cleared_register_bytes = 0;  // those at the end of the file, which might be read before they are written
  uint64_t frame_bytes = 0;             // of local memory for each thread
  uint64_t recursion_bytes = 0;         // more of it, for recursive calls
  uint64_t recursion_step_bytes = 0;    // the most that one such call takes
  bool blocks_communicate = false;      // through atomics or fences
  bool order_matters = false;           // to that, as it does not to sums of 32-bit integers whose old values go unused

  void note_communication(bool depends_on_order = true) {
    blocks_communicate = true;
    order_matters = order_matters || depends_on_order;
  }
};

// Where the other spaces lie among generic addresses. Global and constant addresses are generic as they are.
inline constexpr uint64_t window_bytes = uint64_t{1} << 32;
inline constexpr uint64_t shared_window = 0x3000'0000'0000;
inline constexpr uint64_t local_window = shared_window + window_bytes;
inline constexpr uint64_t argument_window = local_window + window_bytes;
inline constexpr uint64_t local_origin = 1 << 24;  // so that no local variable is at address 0

constexpr uint64_t window_of(ptx::Space space) {
  return space == ptx::Space::shared ? shared_window : space == ptx::Space::local ? local_window : 0;
}

}  // namespace stridelab::cpu
