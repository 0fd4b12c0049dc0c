// Reads one PTX instruction's modifiers and operands, and emits the operations that do its work.
#pragma once

#include "cpu/translate/frame.hpp"

namespace stridelab::cpu {

// The instruction becomes a stop, should a thread ever reach it.
struct Unsupported {
  std::string name;  // empty: the instruction's own
};

class Decoder {
 public:
  Decoder(Translation& translation, uint32_t context, const ptx::Instruction& instruction);

  [[nodiscard]] Translation& translation() const { return translation_; }
  [[nodiscard]] uint32_t context() const { return context_; }
  [[nodiscard]] Frame& frame() const { return translation_.frames[context_]; }
  [[nodiscard]] const ptx::Instruction& instruction() const { return instruction_; }
  [[nodiscard]] const std::string& opcode() const { return instruction_.opcode; }

  // Modifiers. One that nobody takes makes the instruction unsupported, so none is silently ignored.
  bool take(std::string_view modifier);
  std::optional<uint8_t> take_any(std::initializer_list<std::string_view> modifiers);  // gives its position
  uint8_t take_one(std::initializer_list<std::string_view> modifiers);
  void take_starting_with(std::string_view prefix);
  ptx::Type take_type();
  ptx::Space take_space();
  void require_all_taken() const;

  // Operands.
  [[nodiscard]] size_t operand_count() const { return instruction_.operands.size(); }
  [[nodiscard]] const ptx::Operand& operand(size_t index) const;
  Slot read(const ptx::Operand& source, ptx::Type type);
  Slot read(size_t index, ptx::Type type) { return read(operand(index), type); }
  // A wider register gets the value extended as `type` says.
  void write(const ptx::Operand& destination, ptx::Type type, Slot value);
  void write(size_t index, ptx::Type type, Slot value) { write(operand(index), type, value); }
  Slot constant(ptx::Type type, uint64_t bits) { return translation_.builder.constant(type, bits); }
  Slot add_register(ptx::Type type) { return translation_.builder.add_register(type); }

  // Operations. A null handler means that the type is not supported.
  void emit(Op op);
  Slot compute(Op op, ptx::Type result);
  Slot compute(Handler handler, ptx::Type result, std::array<Slot, 5> in = {}, Mode mode = {}) {
    return compute({.run = handler, .in = in, .mode = mode}, result);
  }
  // The common form: operand 0 is the result of the operands that follow.
  void map(Handler handler, ptx::Type result, std::initializer_list<ptx::Type> sources, Mode mode = {},
           Meaning meaning = Meaning::unknown);
  void copy(Slot to, Slot from);
  Slot resize(Slot value, ptx::Type from, ptx::Type to);
  uint32_t add_site();

  // Control. After end_block, operations go to the block given to continue_in.
  void end_block(Ending ending);
  void continue_in(uint32_t block) { translation_.builder.current_block = block; }
  uint32_t add_block() { return translation_.builder.add_block(); }
  // Ends the block, and goes on in a new one as its only target.
  void pause(Ending::Kind kind, const Op& op);
  // Lanes for which the instruction's guard holds go to `taken`.
  void branch_on_guard(uint32_t taken, uint32_t otherwise);

 private:
  Slot read_address(const ptx::Operand& source, ptx::Type type);

  Translation& translation_;
  uint32_t context_;
  const ptx::Instruction& instruction_;
  std::vector<std::string_view> modifiers_;  // not yet taken
};

}  // namespace stridelab::cpu
