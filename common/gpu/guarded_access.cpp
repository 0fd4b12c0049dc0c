#include "gpu/guarded_access.hpp"

#include <algorithm>

#include "gpu/wire.hpp"

namespace stridelab::gpu {
namespace {

using ptx::Instruction;
using ptx::Operand;

bool is_atomic(const Instruction& access) { return access.opcode == "atom" || access.opcode == "red"; }
size_t address_index(const Instruction& access) { return access.opcode == "st" || access.opcode == "red" ? 0 : 1; }

class AccessWriter {
 public:
  AccessWriter(PtxWriter& out, const Instruction& access, const Operands& operands)
      : out_(out),
        access_(access),
        operands_(operands),
        type_name_(type_name(access)),
        type_(*ptx::type_named(type_name_)) {}

  void write(uint32_t site) {
    std::vector<Argument> arguments{{64, "%sl_address"},
                                    {32, "%sl_active"},
                                    {32, std::to_string(shape_of(access_)->width_bytes)},
                                    {32, is_atomic(access_) ? "1" : "0"}};
    write_generic_address(access_.operands[address_index(access_)]);
    out_.instruction("activemask.b32 %sl_active");
    out_.call("stridelab_guard", arguments, "%sl_real");
    out_.instruction("mov.b64 %sl_low, 0");
    out_.instruction("mov.b64 %sl_high, 0");
    if (is_atomic(access_)) {
      write_atomic();
    } else {
      write_load_or_store();
    }
    arguments.insert(arguments.end(),
                     {{32, std::to_string(site)}, {64, "%sl_real"}, {64, "%sl_low"}, {64, "%sl_high"}});
    out_.call("stridelab_record", arguments);
  }

 private:
  void write_generic_address(const Operand& operand) {
    const ptx::Register* base = operands_.reg(operand);
    if (!base) {
      out_.instruction("mov.u64 %sl_address, {:#x}",
                       operands_.address(operand).value_or(operand.bits + operand.offset));
    } else if (base->type.size_bytes == 4) {
      out_.instruction("cvt.u64.u32 %sl_address, {}", base->name);
      out_.instruction("add.s64 %sl_address, %sl_address, {}", operand.offset);
    } else {
      out_.instruction("add.s64 %sl_address, {}, {}", base->name, operand.offset);
    }
    const ptx::Variable* variable = operands_.variable(operand);
    const ptx::Space space = variable ? variable->space : space_of(access_);
    if (space == ptx::Space::local) out_.instruction("cvta.local.u64 %sl_address, %sl_address");
    if (space != ptx::Space::shared) return;
    out_.instruction("and.b64 %sl_address, %sl_address, 0xffffffff");
    out_.instruction("or.b64 %sl_address, %sl_address, {:#x}", wire::shared_tag);
  }

  // Without those that suit only one space, as the guard gives a generic address.
  [[nodiscard]] std::string generic_modifiers() const {
    std::string kept;
    for (const std::string& modifier : access_.modifiers) {
      if (!ptx::space_named(modifier) && modifier != "nc") kept += "." + modifier;
    }
    return kept;
  }

  void write_load_or_store() {
    const bool is_store = access_.opcode == "st";
    const Operand& data = access_.operands[is_store ? 1 : 0];
    if (is_store) {
      out_.instruction("st{} [%sl_real], {}", generic_modifiers(), operands_.text(data));
    } else {
      out_.instruction("ld{} {}, [%sl_real]", generic_modifiers(), operands_.text(data));
    }
    int position_bits = 0;
    for (const Operand& element : data.kind == Operand::list ? data.elements : std::vector{data}) {
      if (element.kind != Operand::sink) pack(element, position_bits);
      position_bits += type_.size_bytes * 8;
    }
  }

  // A register may be wider than the access.
  void pack(const Operand& element, int position_bits) {
    const ptx::Register* reg = operands_.reg(element);
    const int bits = reg ? reg->type.size_bytes * 8 : std::max(16, type_.size_bytes * 8);
    const std::string type = !reg && bits >= 32 ? std::string(type_name_) : fmt::format("b{}", bits);
    out_.instruction("mov.{} %sl_{}, {}", type, bits, operands_.text(element));
    widen("%sl_64", fmt::format("%sl_{}", bits), bits);
    const char* word = position_bits < 64 ? "%sl_low" : "%sl_high";
    out_.instruction("bfi.b64 {0}, %sl_64, {0}, {1}, {2}", word, position_bits % 64, type_.size_bytes * 8);
  }

  void widen(std::string_view to, std::string_view from, int bits) {
    if (bits == 64) return out_.instruction("mov.b64 {}, {}", to, from);
    out_.instruction("cvt.u64.u{} {}, {}", bits, to, from);
  }

  // A reduction becomes an atomic too, as the trace holds what it found.
  void write_atomic() {
    const int bits = type_.size_bytes * 8;
    const std::string found = fmt::format("%sl_found{}", bits), left = fmt::format("%sl_left{}", bits);
    const std::vector<Operand> inputs(access_.operands.begin() + address_index(access_) + 1, access_.operands.end());
    out_.instruction("atom{} {}, [%sl_real], {}", generic_modifiers(), found, operands_.text(inputs));
    write_value_left(left, found, inputs);
    widen("%sl_low", left, bits);
    widen("%sl_high", found, bits);
    if (access_.opcode == "atom" && access_.operands[0].kind != Operand::sink)
      out_.instruction("mov.b{} {}, {}", bits, operands_.text(access_.operands[0]), found);
  }

  // Worked out rather than read back, since another thread may have changed it already.
  void write_value_left(const std::string& left, const std::string& found, const std::vector<Operand>& inputs) {
    const std::string input = operands_.text(inputs.front());
    if (access_.has("exch")) {
      out_.instruction("mov.{} {}, {}", type_name_, left, input);
    } else if (access_.has("cas")) {
      out_.instruction("setp.eq.{} %sl_p, {}, {}", type_name_, found, input);
      out_.instruction("selp.{} {}, {}, {}, %sl_p", type_name_, left, operands_.text(inputs.back()), found);
    } else if (access_.has("inc")) {
      out_.instruction("setp.ge.u32 %sl_p, {}, {}", found, input);
      out_.instruction("add.u32 {}, {}, 1", left, found);
      out_.instruction("selp.u32 {0}, 0, {0}, %sl_p", left);
    } else if (access_.has("dec")) {
      out_.instruction("sub.u32 {}, {}, 1", left, found);  // wraps from 0 to the largest value
      out_.instruction("min.u32 {0}, {0}, {1}", left, input);
    } else {
      for (const char* operation : {"add", "min", "max", "and", "or", "xor"}) {
        if (access_.has(operation)) out_.instruction("{}.{} {}, {}, {}", operation, type_name_, left, found, input);
      }
    }
  }

  PtxWriter& out_;
  const Instruction& access_;
  const Operands& operands_;
  std::string_view type_name_;
  ptx::Type type_;
};

}  // namespace

bool is_access(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return (opcode == "ld" || opcode == "ldu" || opcode == "st" || is_atomic(instruction)) &&
         instruction.operands.size() >= 2;
}

bool is_private(const Instruction& access, const Operands& operands) {
  const Operand& address = access.operands[address_index(access)];
  if (const ptx::Variable* variable = operands.variable(address)) return is_threads_own(variable->space);
  const ptx::Register* base = operands.reg(address);
  return space_of(access) == ptx::Space::param || (base && base->name.starts_with("%SP") && !is_atomic(access));
}

std::optional<SiteShape> shape_of(const Instruction& access) {
  const auto type = ptx::type_named(type_name(access));
  const int elements = access.has("v8") ? 8 : access.has("v4") ? 4 : access.has("v2") ? 2 : 1;
  if (!type || type->size_bytes > 8 || elements * type->size_bytes > 16) return std::nullopt;
  if (is_atomic(access) && elements > 1) return std::nullopt;
  const trace::EventKind kind = is_atomic(access)       ? trace::EventKind::atomic
                                : access.opcode == "st" ? trace::EventKind::store
                                                        : trace::EventKind::load;
  return SiteShape{kind, static_cast<uint8_t>(elements * type->size_bytes)};
}

void write_guarded_access(PtxWriter& out, const Instruction& access, const Operands& operands, uint32_t site) {
  AccessWriter(out, access, operands).write(site);
}

}  // namespace stridelab::gpu
