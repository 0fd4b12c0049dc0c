// One function's operands as the instrumented kernel spells them: the symbols that it has given addresses to become
// numbers.
#pragma once

#include "gpu/instrument.hpp"

namespace stridelab::gpu {

class Operands {
 public:
  Operands(const KernelSource& source, const ptx::Function& function) : source_(source), function_(function) {}

  [[nodiscard]] const ptx::Variable* variable(const ptx::Operand& operand) const;
  // Of a global, constant or shared variable, or of a function, with the operand's offset.
  [[nodiscard]] std::optional<uint64_t> address(const ptx::Operand& operand) const;
  // Null unless the operand is a register.
  [[nodiscard]] const ptx::Register* reg(const ptx::Operand& operand) const;

  // For an operand without brackets.
  [[nodiscard]] std::string text(const ptx::Operand& operand) const;
  // All of an instruction's operands, with commas.
  [[nodiscard]] std::string text(const std::vector<ptx::Operand>& operands) const;

 private:
  const KernelSource& source_;
  const ptx::Function& function_;
};

// The last of the modifiers that names a type.
std::string_view type_name(const ptx::Instruction& instruction);
ptx::Space space_of(const ptx::Instruction& instruction);
// Variables of these spaces stay where the compiler put them, and keep the card's own addresses.
inline bool is_threads_own(ptx::Space space) { return space == ptx::Space::local || space == ptx::Space::param; }

}  // namespace stridelab::gpu
