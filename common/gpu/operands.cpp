#include "gpu/operands.hpp"

#include <fmt/format.h>

namespace stridelab::gpu {

const ptx::Variable* Operands::variable(const ptx::Operand& operand) const {
  return source_.module.ptx().variable_named(function_, operand);
}

std::optional<uint64_t> Operands::address(const ptx::Operand& operand) const {
  if (const ptx::Variable* named = variable(operand)) {
    if (is_threads_own(named->space)) return std::nullopt;
    const bool is_shared = named->space == ptx::Space::shared;
    return (is_shared ? source_.description.shared_addresses.at(named)
                      : source_.module.address_of(*named).value_or(0)) +
           operand.offset;
  }
  return operand.kind == ptx::Operand::symbol ? source_.module.address_of(operand.name) : std::nullopt;
}

const ptx::Register* Operands::reg(const ptx::Operand& operand) const {
  return operand.kind == ptx::Operand::reg ? &function_.registers[operand.index] : nullptr;
}

std::string Operands::text(const ptx::Operand& operand) const {
  if (const auto number = address(operand)) return fmt::format("{:#x}", *number);
  if (operand.kind == ptx::Operand::pair) return text(operand.elements[0]) + "|" + text(operand.elements[1]);
  return std::string(operand.text.in(source_.module.text()));
}

std::string Operands::text(const std::vector<ptx::Operand>& operands) const {
  std::string joined;
  for (const ptx::Operand& operand : operands) joined += (joined.empty() ? "" : ", ") + text(operand);
  return joined;
}

std::string_view type_name(const ptx::Instruction& instruction) {
  std::string_view found;
  for (const std::string& modifier : instruction.modifiers) {
    if (ptx::type_named(modifier)) found = modifier;
  }
  return found;
}

ptx::Space space_of(const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto space = ptx::space_named(modifier)) return *space;
  }
  return ptx::Space::generic;
}

}  // namespace stridelab::gpu
