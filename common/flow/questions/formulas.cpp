#include "flow/questions/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "flow/text.hpp"

namespace stridelab::flow {
namespace {

// More would not be read. What lies deeper appears as its number.
constexpr int max_formula_parts = 48;
constexpr size_t max_formulas = 12;

constexpr ptx::Type any_integer{ptx::Type::signed_integer, 4}, address_type{ptx::Type::unsigned_integer, 8};

}  // namespace

// As in C++, from loose to tight.
enum Precedence : uint8_t { choice, bit_or, bit_xor, bit_and, equality, relation, shift, sum, product, unary, atom };

namespace {

struct Sign {
  const char* text;
  Precedence precedence;
};

const Sign* sign_of(const ptx::Instruction& instruction) {
  static const std::map<std::string_view, Sign> signs{
      {"add", {"+", sum}},       {"sub", {"-", sum}},     {"mul", {"*", product}},  {"div", {"/", product}},
      {"rem", {"%", product}},   {"shl", {"<<", shift}},  {"shr", {">>", shift}},   {"and", {"&", bit_and}},
      {"or", {"|", bit_or}},     {"xor", {"^", bit_xor}}, {"eq", {"==", equality}}, {"ne", {"!=", equality}},
      {"neu", {"!=", equality}}, {"lt", {"<", relation}}, {"le", {"<=", relation}}, {"gt", {">", relation}},
      {"ge", {">=", relation}},  {"lo", {"<", relation}}, {"ls", {"<=", relation}}, {"hi", {">", relation}},
      {"hs", {">=", relation}}};
  const bool compares = instruction.opcode == "setp" && !instruction.modifiers.empty();
  if (instruction.operands.size() != 3 || (!compares && instruction.has("hi"))) return nullptr;
  const auto found = signs.find(compares ? instruction.modifiers.front() : instruction.opcode);
  return found == signs.end() ? nullptr : &found->second;
}

// Of its sources; `first` gives that of a conversion's result.
ptx::Type type_of(const ptx::Instruction& instruction, bool first = false) {
  std::optional<ptx::Type> found;
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto type = ptx::type_named(modifier); type && !(first && found)) found = type;
  }
  return found.value_or(any_integer);
}

std::string special_name(const std::string& name) {
  for (const auto& [special, variable] : {std::pair("%tid", "threadIdx"), std::pair("%ctaid", "blockIdx"),
                                          std::pair("%ntid", "blockDim"), std::pair("%nctaid", "gridDim")}) {
    if (name.starts_with(special)) return variable + name.substr(std::string_view(special).size());
  }
  return name.substr(1);
}

bool is_literal(const ptx::Operand& operand, uint64_t bits) {
  return operand.kind == ptx::Operand::integer && operand.bits == bits;
}

bool is_instruction(const Value& value, std::string_view opcode) {
  return value.kind == Value::computed && value.operation->instruction->opcode == opcode;
}

}  // namespace

struct FormulaWriter::Text {
  std::string symbols, numbers;
  Precedence precedence = atom;

  static Text plain(const std::string& text) { return {text, text}; }

  [[nodiscard]] Text within(int needed) const {
    Text text = *this;
    if (precedence < needed) text = {"(" + symbols + ")", "(" + numbers + ")"};
    // A pointer's value is a sum.
    if (precedence == atom && needed > sum && numbers.find(" + ") != std::string::npos && !numbers.ends_with(')'))
      text.numbers = "(" + numbers + ")";
    return text;
  }
  [[nodiscard]] Text after(const std::string& prefix) const {
    const Text inner = within(unary);
    return {prefix + inner.symbols, prefix + inner.numbers, unary};
  }
  [[nodiscard]] Text joined(const Sign& sign, const Text& other) const {
    if (sign.text == std::string_view("+") && other.precedence == atom && other.symbols.starts_with('-'))
      return joined({"-", sum}, plain(other.symbols.substr(1)));
    // Few readers know how these bind.
    const int needed = sign.precedence <= bit_and || sign.precedence == shift ? product : sign.precedence;
    const Text left = within(precedence == sign.precedence ? precedence : needed), right = other.within(needed + 1);
    return {fmt::format("{} {} {}", left.symbols, sign.text, right.symbols),
            fmt::format("{} {} {}", left.numbers, sign.text, right.numbers), sign.precedence};
  }
};

uint32_t FormulaWriter::without_copies(uint32_t index) const {
  const auto widens = [](const Value& made) {
    return is_instruction(made, "cvt") && made.operands[0] != none &&
           type_of(*made.operation->instruction).is_integer() &&
           type_of(*made.operation->instruction, true).is_integer();
  };
  while (!value(index).name && (value(index).kind == Value::copied || widens(value(index))))
    index = value(index).operands[0];
  return index;
}

uint32_t FormulaWriter::without_negations(uint32_t index) const {
  // A test cannot lead back to itself, but a damaged run need not keep to that.
  for (int left = max_formula_parts; left > 0; --left) {
    index = without_copies(index);
    if (value(index).kind != Value::negated) break;
    index = value(index).operands[0];
  }
  return index;
}

// The compiler turns an index into bytes with a 64-bit product.
FormulaWriter::Scaled FormulaWriter::without_scale(uint32_t index) const {
  const Value& made = value(without_copies(index));
  if (made.name || (!is_instruction(made, "shl") && !is_instruction(made, "mul")) || made.operands[0] == none)
    return {index};
  const ptx::Instruction& instruction = *made.operation->instruction;
  const ptx::Operand& factor = instruction.operands.back();
  if (factor.kind != ptx::Operand::integer || (type_of(instruction).size_bytes != 8 && !instruction.has("wide")))
    return {index};
  return {made.operands[0], instruction.opcode == "shl" ? uint64_t{1} << factor.bits % 64 : factor.bits};
}

// Which operand of a sum is the address: the one further from 0.
std::optional<size_t> FormulaWriter::pointer_side(const Value& sum) const {
  if (!is_instruction(sum, "add") || sum.operands[0] == none) return std::nullopt;
  if (sum.operands[1] == none) return 0;
  const bool is_short = type_of(*sum.operation->instruction).size_bytes < 8;
  const auto size = [&](size_t side) {
    const uint64_t bits = value(sum.operands[side]).bits;
    return is_short ? int64_t{static_cast<int32_t>(bits)} : static_cast<int64_t>(bits);
  };
  return size(1) > size(0) ? 1 : 0;
}

std::string FormulaWriter::number(uint64_t bits, ptx::Type type) const {
  if (type.kind == ptx::Type::predicate) return bits != 0 ? "true" : "false";
  // No index comes near the addresses of the device.
  constexpr int64_t lowest_address = int64_t{1} << 40;
  const bool is_address = type.size_bytes == 8 && type.is_integer() && static_cast<int64_t>(bits) >= lowest_address;
  const trace::ScalarKind scalar = is_address                                 ? trace::ScalarKind::pointer
                                   : type.kind == ptx::Type::floating         ? trace::ScalarKind::floating
                                   : type.kind == ptx::Type::unsigned_integer ? trace::ScalarKind::unsigned_integer
                                                                              : trace::ScalarKind::signed_integer;
  return read_variable(inquiry_, call_, {.scalar = scalar, .size_bytes = type.size_bytes}, bits).value;
}

FormulaWriter::Text FormulaWriter::write(uint32_t index, ptx::Type type) {
  const Value& made = value(index = without_copies(index));
  if (!made.name) return write_made(made, type);
  used_.push_back(index);
  const std::string shown = read_variable(inquiry_, call_, *made.name, made.bits).value;
  return {made.name->text, shown.empty() ? number(made.bits, type) : shown};
}

FormulaWriter::Text FormulaWriter::write_made(const Value& made, ptx::Type type) {
  if (--parts_left_ < 0) return Text::plain(number(made.bits, type));
  switch (made.kind) {
    case Value::copied:
      return write(made.operands[0], type);
    case Value::negated:
      return write(made.operands[0], type).after("!");
    case Value::computed:
      return write_computed(made, type);
    case Value::returned: {
      const ptx::CallOperands call = ptx::call_operands(*made.operation->instruction);
      return write_function(device::plain_name(call.target.name), made, call.arguments.size(), type);
    }
    case Value::loaded: {
      const RecordedEvent& event = walk_.tape().events[made.operands[0]];
      const uint64_t address = event.address(walk_.lane());
      const model::ArrayShape* array = inquiry_.array_at(call_, event->space, address);
      const std::string shown = number(made.bits, type);
      return {array ? describe(*array, inquiry_.cell_in(*array, address).offset_bytes) : shown, shown};
    }
    default:
      return Text::plain(number(made.bits, type));
  }
}

FormulaWriter::Text FormulaWriter::write_operand(const Value& made, size_t source, ptx::Type type) {
  if (made.operands[source] != none) return write(made.operands[source], type);
  const ptx::Operand& operand = made.operation->instruction->operands[source + 1];
  if (operand.kind == ptx::Operand::special) {
    const bool is_all = made.operation->instruction->operands.size() == 2;
    return {special_name(operand.name), is_all ? fmt::to_string(made.bits) : special_name(operand.name)};
  }
  if (operand.kind == ptx::Operand::symbol || operand.kind == ptx::Operand::variable) {
    const ptx::Function& function = *walk_.tape().code->listing().frames[made.operation->context].function;
    const ptx::Variable* named = walk_.tape().code->module().ptx().variable_named(function, operand);
    return Text::plain(device::plain_name(named ? named->name : operand.name));
  }
  return Text::plain(number(operand.bits, type));
}

FormulaWriter::Text FormulaWriter::write_function(const std::string& function, const Value& made, size_t count,
                                                  ptx::Type type) {
  Text text = Text::plain(function + "(");
  for (size_t source = 0; source < count; ++source) {
    const Text argument = write_operand(made, source, type);
    text.symbols += (source == 0 ? "" : ", ") + argument.symbols;
    text.numbers += (source == 0 ? "" : ", ") + argument.numbers;
  }
  return {text.symbols + ")", text.numbers + ")"};
}

// Python lets a negative index count from the end. Where it is not negative, that choice says nothing.
bool FormulaWriter::only_tests_for_negative(const Value& choice_made) const {
  if (choice_made.operands[1] == none || choice_made.operands[2] == none) return false;
  const Value& test = value(without_copies(choice_made.operands[2]));
  if (test.kind != Value::computed || test.bits != 0 || test.operands[0] == none) return false;
  const ptx::Instruction& comparison = *test.operation->instruction;
  return comparison.opcode == "setp" && comparison.has("lt") && comparison.has("s64") &&
         is_literal(comparison.operands[2], 0) &&
         without_copies(test.operands[0]) == without_copies(choice_made.operands[1]);
}

FormulaWriter::Text FormulaWriter::write_computed(const Value& made, ptx::Type wanted) {
  const ptx::Instruction& instruction = *made.operation->instruction;
  const std::string& opcode = instruction.opcode;
  const size_t count = instruction.operands.size() - 1;
  const ptx::Type type = opcode == "mov" ? wanted : type_of(instruction);
  const auto is_list = [](const ptx::Operand& operand) { return !operand.elements.empty(); };
  if (count == 0 || count > made.operands.size() || std::ranges::any_of(instruction.operands, is_list))
    return Text::plain(number(made.bits, wanted));
  const auto operand = [&](size_t source) { return write_operand(made, source, type); };

  if (const std::optional<size_t> side = pointer_side(made); pointee_bytes_ != 0 && side && made.operands[1] != none) {
    if (const Scaled term = without_scale(made.operands[1 - *side]); term.scale == pointee_bytes_) {
      const Text pointer = operand(*side);
      return pointer.joined({"+", sum}, write(term.value, any_integer));
    }
  }
  if (const Sign* sign = sign_of(instruction)) {
    const Text left = operand(0);
    return left.joined(*sign, operand(1));
  }
  if ((opcode == "mad" || opcode == "fma") && count == 3 && !instruction.has("hi")) {
    const Text left = operand(0), times = left.joined({"*", product}, operand(1));
    return times.joined({"+", sum}, operand(2));
  }
  if (opcode == "selp" && count == 3) {
    if (is_literal(instruction.operands[1], 1) && is_literal(instruction.operands[2], 0))
      return write_operand(made, 2, cpu::pred);
    if (only_tests_for_negative(made)) return operand(1);
    const Text test = write_operand(made, 2, cpu::pred).within(bit_or), yes = operand(0), no = operand(1);
    return {fmt::format("{} ? {} : {}", test.symbols, yes.symbols, no.symbols),
            fmt::format("{} ? {} : {}", test.numbers, yes.numbers, no.numbers), choice};
  }
  if (opcode == "neg" || opcode == "not") return operand(0).after(opcode == "neg" ? "-" : "~");
  if (opcode == "cvt" && type_of(instruction, true).is_integer() && !type.is_integer())
    return operand(0).after("(int)");
  if (opcode == "mov" || opcode == "cvta" || (opcode == "cvt" && type_of(instruction, true) != type)) return operand(0);
  return write_function(opcode == "cvt" || opcode == "setp" || instruction.has("hi") ? instruction.name() : opcode,
                        made, count, type);
}

std::string FormulaWriter::add_subscripts(const Operation& access, uint32_t address) {
  const trace::SourceLocation line = walk_.tape().code->line(access);
  const auto add_bytes = [&](int64_t offset_bytes, bool is_alone) {
    const bool is_index = is_alone && offset_bytes % access.width_bytes == 0;
    const std::string shown = fmt::to_string(is_index ? offset_bytes / access.width_bytes : offset_bytes);
    formulas_.push_back({is_index ? "index" : "bytes added", shown, shown, shown, line});
  };
  int64_t fixed_bytes = 0;
  for (const ptx::Operand& operand : access.instruction->operands)
    fixed_bytes += operand.in_brackets ? operand.offset : 0;

  for (address = without_copies(address); !value(address).name; address = without_copies(address)) {
    const Value& made = value(address);
    const std::optional<size_t> side = pointer_side(made);
    if (!side) break;
    address = made.operands[*side];
    if (made.operands[1] == none) {
      fixed_bytes += static_cast<int64_t>(made.operation->instruction->operands[2].bits);
      continue;
    }
    const Scaled term = without_scale(made.operands[1 - *side]);
    const uint32_t subscript = without_copies(term.value);
    const Value& counted = value(subscript);
    const bool is_long = counted.operation && walk_.tape().code->listing().lane_bytes[counted.operation->out[0]] == 8;
    const ptx::Type type{ptx::Type::signed_integer, static_cast<uint8_t>(is_long ? 8 : 4)};
    parts_left_ = max_formula_parts;
    const Text text = write(subscript, type);
    formulas_.push_back({term.scale == 1 && access.width_bytes > 1 ? "bytes added" : "index", text.symbols,
                         text.numbers, counted.name ? text.numbers : number(counted.bits, type), line});
  }
  std::ranges::reverse(formulas_);
  if (fixed_bytes != 0 || formulas_.empty()) add_bytes(fixed_bytes, formulas_.empty());
  parts_left_ = max_formula_parts;
  return write(address, address_type).symbols;
}

void FormulaWriter::add_condition(const Operation& branch, uint32_t predicate) {
  const uint32_t test = without_negations(predicate);
  parts_left_ = max_formula_parts;
  const Text text = write(test, cpu::pred);
  formulas_.push_back(
      {"", text.symbols, text.numbers, number(value(test).bits, cpu::pred), walk_.tape().code->line(branch)});
}

std::vector<const Value*> FormulaWriter::compared_variables(uint32_t predicate) const {
  std::vector<const Value*> found;
  const Value& test = value(without_negations(predicate));
  if (!is_instruction(test, "setp")) return found;
  for (const uint32_t operand : test.operands) {
    if (operand != none && value(without_copies(operand)).name) found.push_back(&value(without_copies(operand)));
  }
  return found;
}

void FormulaWriter::add_variable(uint32_t index) {
  const Name& name = *value(index).name;
  const Variable variable = read_variable(inquiry_, call_, name, value(index).bits);
  // The compiler moves a variable from register to register, and a function's parameter is often its caller's namesake.
  const auto is_same = [&](const Value& other) { return !other.name || other.name->text == name.text; };
  while (value(index).kind == Value::copied && is_same(value(value(index).operands[0])) &&
         value(value(index).operands[0]).operation)
    index = value(index).operands[0];
  const Value& made = value(index);
  if (made.kind == Value::argument || made.kind == Value::literal || variable.value.empty()) return;
  const ptx::Type type{name.scalar == trace::ScalarKind::floating           ? ptx::Type::floating
                       : name.scalar == trace::ScalarKind::unsigned_integer ? ptx::Type::unsigned_integer
                                                                            : ptx::Type::signed_integer,
                       static_cast<uint8_t>(name.size_bytes)};
  parts_left_ = max_formula_parts;
  pointee_bytes_ = name.pointee_bytes;
  const Text text = write_made(made, type);
  formulas_.push_back(
      {name.text, text.symbols, text.numbers, variable.value, walk_.tape().code->line(*made.operation)});
}

std::vector<Formula> FormulaWriter::finish() {
  std::set<std::string> explained;
  // Explaining one may add others.
  for (size_t next = 0; next < used_.size() && formulas_.size() < max_formulas; ++next) {
    if (explained.insert(value(used_[next]).name->text).second) add_variable(used_[next]);
  }
  return std::move(formulas_);
}

}  // namespace stridelab::flow
