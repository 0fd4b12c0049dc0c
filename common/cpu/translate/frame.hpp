// Where the registers and variables of one call context live.
#pragma once

#include "cpu/translate/builder.hpp"
#include "device/loaded_module.hpp"

namespace stridelab::cpu {

// A local variable or parameter: in a register if it is a scalar whose address is never taken, else in local memory.
struct Place {
  Slot slot = always;
  uint64_t offset_bytes = 0;
  uint64_t size_bytes = 0;

  [[nodiscard]] bool in_register() const { return slot != always; }
  // Of a whole register, or of the pieces in which it is copied.
  [[nodiscard]] ptx::Type type() const { return {ptx::Type::unsigned_integer, static_cast<uint8_t>(size_bytes)}; }
};

struct Frame {
  const ptx::Function* function = nullptr;
  std::vector<Slot> registers;  // as the function's
  std::vector<Place> places;    // as the function's variables
  uint64_t begin_bytes = 0, end_bytes = 0;
  uint32_t entry_block = 0;
  uint32_t return_block = 0;
  Slot return_choice = always;  // if it is reentered: which of the return block's targets made this call
};

// What is the same throughout one kernel's translation.
struct Translation {
  const device::LoadedModule& module;
  const device::CallTree& calls;
  const device::KernelDescription& kernel;
  Builder builder;
  std::vector<Frame> frames;  // as the contexts
  Slot stack_base = always;   // the local address of offset 0; only recursion moves it
  Slot carry_flag = always;   // made when first needed
};

void lay_out_frames(Translation& translation);

}  // namespace stridelab::cpu
