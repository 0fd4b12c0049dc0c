// The instruction set. Each file of this folder decodes one family and holds the handlers that run it.
#pragma once

#include "cpu/translate/decoder.hpp"

namespace stridelab::cpu {

struct InstructionForm {
  void (*decode)(Decoder&);
  bool (*applies)(const ptx::Instruction&) = [](const ptx::Instruction&) { return true; };
};
// An opcode such as `add` has an integer and a floating-point form.
using InstructionSet = std::multimap<std::string_view, InstructionForm, std::less<>>;

bool is_floating(const ptx::Instruction& instruction);
inline bool is_integer(const ptx::Instruction& instruction) { return !is_floating(instruction); }

void add_arithmetic(InstructionSet& set);
void add_bitwise(InstructionSet& set);
void add_floating(InstructionSet& set);
void add_comparisons(InstructionSet& set);
void add_conversions(InstructionSet& set);
void add_moves(InstructionSet& set);
void add_loads_and_stores(InstructionSet& set);
void add_atomics(InstructionSet& set);
void add_synchronization(InstructionSet& set);
void add_calls(InstructionSet& set);
void add_packed_integers(InstructionSet& set);

// Steps that several families need.
Handler copy_handler(uint8_t lane_bytes);
Handler multiply_add_handler(ptx::Type type);
// A base of 64 bits plus an index of 32, which is shifted left by the mode's variant.
Handler indexing_handler(bool is_signed);
Slot add_constant(Decoder& decoder, Slot value, ptx::Type type, uint64_t addend);
Slot convert_integer(Decoder& decoder, Slot value, ptx::Type from, ptx::Type to);
Slot select(Decoder& decoder, ptx::Type type, Slot if_true, Slot if_false, Slot condition);
Slot read_special_register(Decoder& decoder, const std::string& name, ptx::Type type);

enum class Logic : uint8_t { both, either, exactly_one };
Slot combine_predicates(Decoder& decoder, Logic logic, Slot first, Slot second);
inline Slot negate_predicate(Decoder& decoder, Slot value) {
  return combine_predicates(decoder, Logic::exactly_one, value, always);
}

// A piece of a local variable or parameter. `type` is at most 8 bytes.
Slot read_place(Decoder& decoder, const Place& place, uint64_t offset_bytes, ptx::Type type);
void write_place(Decoder& decoder, const Place& place, uint64_t offset_bytes, ptx::Type type, Slot value);

}  // namespace stridelab::cpu
