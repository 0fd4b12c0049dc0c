#include "cpu/translate/decoder.hpp"

#include <algorithm>
#include <utility>

#include "cpu/instructions/instructions.hpp"

namespace stridelab::cpu {
namespace {

uint64_t literal_bits(const ptx::Operand& literal, ptx::Type type) {
  uint64_t bits = literal.bits + literal.offset;
  if (literal.kind == ptx::Operand::float64 && type == f32)
    bits = std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
  if (literal.kind == ptx::Operand::float32 && type == f64)
    bits = std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(bits))});
  if (type == pred) return (bits != 0) != literal.negated;
  return type.size_bytes == 8 ? bits : static_cast<uint32_t>(bits);
}

}  // namespace

Decoder::Decoder(Translation& translation, uint32_t context, const ptx::Instruction& instruction)
    : translation_(translation),
      context_(context),
      instruction_(instruction),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()) {}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<uint8_t> Decoder::take_any(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view& modifier : modifiers) {
    if (take(modifier)) return &modifier - modifiers.begin();
  }
  return std::nullopt;
}

uint8_t Decoder::take_one(std::initializer_list<std::string_view> modifiers) {
  if (const auto position = take_any(modifiers)) return *position;
  throw Unsupported{};
}

void Decoder::take_starting_with(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

ptx::Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    const auto type = ptx::type_named(modifier);
    if (type && type->size_bytes <= 8 && take(modifier)) return *type;
  }
  throw Unsupported{};
}

ptx::Space Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = ptx::space_named(modifier); space && take(modifier)) return *space;
  }
  return ptx::Space::generic;
}

void Decoder::require_all_taken() const {
  if (!modifiers_.empty()) throw Unsupported{};
}

const ptx::Operand& Decoder::operand(size_t index) const {
  if (index >= operand_count()) throw Unsupported{};
  return instruction_.operands[index];
}

Slot Decoder::read(const ptx::Operand& source, ptx::Type type) {
  switch (source.kind) {
    case ptx::Operand::reg: {
      const Slot value = resize(frame().registers[source.index], frame().function->registers[source.index].type, type);
      if (source.negated) return negate_predicate(*this, value);
      return source.offset == 0 ? value : add_constant(*this, value, type, source.offset);
    }
    case ptx::Operand::integer:
    case ptx::Operand::float32:
    case ptx::Operand::float64:
      return constant(type, literal_bits(source, type));
    case ptx::Operand::special:
      return read_special_register(*this, source.name, type);
    case ptx::Operand::variable:
    case ptx::Operand::symbol:
      return read_address(source, type);
    default:
      throw Unsupported{};
  }
}

// A name stands for its address in its own space.
Slot Decoder::read_address(const ptx::Operand& source, ptx::Type type) {
  const ptx::Function& function = *frame().function;
  const ptx::Variable* named = translation_.module.ptx().variable_named(function, source);
  std::optional<uint64_t> address;
  if (!named) {
    address = translation_.module.address_of(source.name);
  } else if (const auto shared = translation_.kernel.shared_addresses.find(named);
             shared != translation_.kernel.shared_addresses.end()) {
    address = shared->second;
  } else if (source.kind == ptx::Operand::symbol || named->space == ptx::Space::global ||
             named->space == ptx::Space::constant) {
    address = translation_.module.address_of(*named);
  } else if (function.is_kernel && source.index < function.parameters.size()) {
    address = argument_window + translation_.kernel.loaded.description.parameters[source.index].offset_bytes;
  } else {
    return resize(
        add_constant(*this, translation_.stack_base, u32, frame().places[source.index].offset_bytes + source.offset),
        u32, type);
  }
  if (!address) throw Unsupported{device::plain_name(source.name) + " from another file"};
  return constant(type, literal_bits({.kind = ptx::Operand::integer, .bits = *address, .offset = source.offset}, type));
}

void Decoder::write(const ptx::Operand& destination, ptx::Type type, Slot value) {
  if (destination.kind == ptx::Operand::sink) return;
  if (destination.kind != ptx::Operand::reg) throw Unsupported{};
  copy(frame().registers[destination.index], resize(value, type, frame().function->registers[destination.index].type));
}

Slot Decoder::resize(Slot value, ptx::Type from, ptx::Type to) {
  if ((from == pred) != (to == pred)) throw Unsupported{};
  return lane_bytes_of(from) == lane_bytes_of(to) ? value : convert_integer(*this, value, from, to);
}

void Decoder::emit(Op op) {
  if (!op.run) throw Unsupported{};
  translation_.builder.program.blocks[translation_.builder.current_block].ops.push_back(op);
}

Slot Decoder::compute(Op op, ptx::Type result) {
  op.out[0] = add_register(result);
  emit(op);
  return op.out[0];
}

void Decoder::map(Handler handler, ptx::Type result, std::initializer_list<ptx::Type> sources, Mode mode,
                  Meaning meaning) {
  if (operand_count() != sources.size() + 1) throw Unsupported{};
  std::array<Slot, 5> in{};
  for (size_t i = 0; i < sources.size(); ++i) in.at(i) = read(i + 1, sources.begin()[i]);
  write(0, result, compute({.run = handler, .in = in, .mode = mode, .meaning = meaning}, result));
}

void Decoder::copy(Slot to, Slot from) {
  const std::vector<uint8_t>& lane_bytes = translation_.builder.lane_bytes;
  if (lane_bytes[to] != lane_bytes[from]) throw Unsupported{};
  emit({.run = copy_handler(lane_bytes[to]), .out = {to}, .in = {from}, .is_copy = true});
}

uint32_t Decoder::add_site() {
  std::vector<trace::Site>& sites = translation_.builder.program.sites;
  sites.push_back(translation_.calls.site(context_, instruction_));
  return sites.size() - 1;
}

void Decoder::end_block(Ending ending) {
  ending.context = context_;
  ending.instruction = &instruction_;
  translation_.builder.program.blocks[translation_.builder.current_block].ending = std::move(ending);
}

void Decoder::pause(Ending::Kind kind, const Op& op) {
  const uint32_t next = add_block();
  end_block({kind, {next}, op});
  continue_in(next);
}

void Decoder::branch_on_guard(uint32_t taken, uint32_t otherwise) {
  ptx::Operand guard = *instruction_.guard;
  const bool negated = std::exchange(guard.negated, false);
  end_block({Ending::branch, {taken, otherwise}, {.in = {read(guard, pred)}, .immediate = negated ? all_lanes : 0}});
}

}  // namespace stridelab::cpu
