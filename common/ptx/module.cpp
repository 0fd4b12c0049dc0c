#include "ptx/module.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>

namespace stridelab::ptx {

std::optional<Type> type_named(std::string_view name) {
  static const std::map<std::string_view, Type> types{{"b8", {Type::bits, 1}},
                                                      {"b16", {Type::bits, 2}},
                                                      {"b32", {Type::bits, 4}},
                                                      {"b64", {Type::bits, 8}},
                                                      {"b128", {Type::bits, 16}},
                                                      {"u8", {Type::unsigned_integer, 1}},
                                                      {"u16", {Type::unsigned_integer, 2}},
                                                      {"u32", {Type::unsigned_integer, 4}},
                                                      {"u64", {Type::unsigned_integer, 8}},
                                                      {"s8", {Type::signed_integer, 1}},
                                                      {"s16", {Type::signed_integer, 2}},
                                                      {"s32", {Type::signed_integer, 4}},
                                                      {"s64", {Type::signed_integer, 8}},
                                                      {"f16", {Type::floating, 2}},
                                                      {"f32", {Type::floating, 4}},
                                                      {"f64", {Type::floating, 8}},
                                                      {"f16x2", {Type::floating, 4, true}},
                                                      {"bf16", {Type::brain_float, 2}},
                                                      {"bf16x2", {Type::brain_float, 4, true}},
                                                      {"pred", {Type::predicate, 1}}};
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "shared" || name == "shared::cta") return Space::shared;
  if (name == "const") return Space::constant;
  if (name == "local") return Space::local;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::param;
  return std::nullopt;
}

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::string Instruction::name() const {
  std::string whole = opcode;
  for (const std::string& modifier : modifiers) whole.append(".").append(modifier);
  return whole;
}

const Function* Module::find_function(std::string_view name) const {
  const auto found = function_index.find(name);
  return found == function_index.end() ? nullptr : &functions[found->second];
}

const Variable* Module::find_variable(std::string_view name) const {
  const auto found = variable_index.find(name);
  return found == variable_index.end() ? nullptr : &variables[found->second];
}

const Variable* Module::variable_named(const Function& function, const Operand& operand) const {
  if (operand.kind == Operand::variable) return &function.variables[operand.index];
  return operand.kind == Operand::symbol ? find_variable(operand.name) : nullptr;
}

uint64_t Module::constant_bytes() const {
  uint64_t size_bytes = 0;
  for (const Variable& variable : variables) {
    if (variable.space == Space::constant) size_bytes += variable.size_bytes;
  }
  return size_bytes;
}

CallOperands call_operands(const Instruction& call) {
  CallOperands parts;
  auto next = call.operands.begin();
  const auto at_list = [&] { return next != call.operands.end() && next->kind == Operand::list; };
  if (at_list()) parts.results = next++->elements;
  if (next != call.operands.end()) parts.target = *next++;
  if (at_list()) parts.arguments = next->elements;
  return parts;
}

std::string resources_declaration(std::string_view function, const Resources& resources) {
  return fmt::format(".extern .func {}{}${}${}();\n", resources_prefix, resources.registers, resources.frame_bytes,
                     function);
}

uint32_t architecture_of(std::string_view text) {
  constexpr std::string_view directive = ".target sm_";
  uint32_t number = 0;
  if (const size_t position = text.find(directive); position != std::string_view::npos)
    std::from_chars(text.data() + position + directive.size(), text.data() + text.size(), number);
  return number;
}

}  // namespace stridelab::ptx
