#include "gpu/function_rewriter.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "device/result_uses.hpp"
#include "device/synchronization.hpp"
#include "gpu/guarded_access.hpp"
#include "gpu/wire.hpp"

namespace stridelab::gpu {
namespace {

using ptx::Instruction;
using ptx::Operand;
using trace::EventKind;

constexpr uint32_t turns_between_time_checks = 256;

std::string copy_name(const KernelSource& source, uint32_t context) {
  const std::string& name = source.calls.contexts()[context].function->name;
  return context == 0 ? name : fmt::format("{}$sl{}", name, context);
}

// ptxas fuses these into one rounding when it optimises, which it would not do for the -G build as compiled.
bool may_be_fused(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const auto type = ptx::type_named(type_name(instruction));
  return (opcode == "add" || opcode == "sub" || opcode == "mul") && type && !type->is_integer() &&
         std::ranges::none_of(std::array{"rn", "rz", "rm", "rp"},
                              [&](const char* mode) { return instruction.has(mode); });
}

class FunctionRewriter {
 public:
  FunctionRewriter(const KernelSource& source, uint32_t context, PtxWriter& out, InstrumentedKernel& kernel)
      : source_(source),
        text_(source.module.text()),
        context_(context),
        function_(*source.calls.contexts()[context].function),
        operands_(source, function_),
        out_(out),
        kernel_(kernel),
        copied_to_(function_.body_begin) {}

  void rewrite() {
    out_.append(heading_of(source_, context_) + "{");
    out_.append(PtxWriter::registers);
    for (uint32_t index = 0; index < function_.instructions.size(); ++index) {
      const Instruction& instruction = function_.instructions[index];
      copy_declarations_up_to(instruction.text.begin);
      if (device::jumps_back(instruction, index)) write_time_check(instruction);
      rewrite(instruction, index);
      copied_to_ = instruction.text.end;
    }
    copy_declarations_up_to(function_.text.end);
    out_.append("\n");
  }

 private:
  // Keeps labels, braces and declarations, but for those of variables that now live elsewhere.
  void copy_declarations_up_to(size_t end) {
    for (const ptx::Variable& variable : function_.variables) {
      if (is_threads_own(variable.space) || variable.text.begin < copied_to_ || variable.text.begin >= end) continue;
      copy_without_line_numbers(variable.text.begin);
      copied_to_ = text_.find(';', variable.text.end) + 1;
    }
    copy_without_line_numbers(end);
  }

  void copy_without_line_numbers(size_t end) {
    for (std::string_view rest = text_.substr(copied_to_, end - copied_to_); !rest.empty();) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      const std::string_view words = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
      if (!words.starts_with(".loc\t") && !words.starts_with(".loc ")) out_.append(line);
      rest.remove_prefix(line.size());
    }
  }

  void rewrite(const Instruction& instruction, uint32_t index) {
    const std::string& opcode = instruction.opcode;
    if (is_access(instruction)) {
      if (is_private(instruction, operands_)) return write_as_is(instruction);
      conditionally(instruction, &FunctionRewriter::write_access);
    } else if (device::warp_call_of(instruction) != trace::WarpCall::not_one && !instruction.operands.empty()) {
      conditionally(instruction, &FunctionRewriter::write_warp_call);
    } else if (opcode == "bar" || opcode == "barrier") {
      conditionally(instruction, &FunctionRewriter::write_barrier);
    } else if (opcode == "membar" || opcode == "fence") {
      conditionally(instruction, &FunctionRewriter::write_fence);
    } else if (opcode == "trap" || opcode == "brkpt") {
      conditionally(instruction, &FunctionRewriter::write_trap);
    } else if (opcode == "cvta" || opcode == "isspacep") {
      conditionally(instruction, &FunctionRewriter::write_space_instruction);
    } else if (opcode == "call") {
      write_call(instruction, index);
    } else if (std::ranges::none_of(instruction.operands, &Operand::in_brackets)) {
      write_as_is(instruction);
    } else if (!opcode.starts_with("prefetch")) {
      refuse(instruction, instruction.name());
    }
  }

  void conditionally(const Instruction& instruction, void (FunctionRewriter::*write)(const Instruction&)) {
    const size_t condition = instruction.guard ? out_.begin_condition(operands_.text(*instruction.guard)) : 0;
    (this->*write)(instruction);
    if (instruction.guard) out_.end_condition(condition);
  }

  [[nodiscard]] std::string guard_text(const Instruction& instruction) const {
    return instruction.guard ? fmt::format("@{} ", operands_.text(*instruction.guard)) : "";
  }

  void write_as_is(const Instruction& instruction) {
    std::string name = instruction.name();
    if (source_.module.ptx().is_debug && may_be_fused(instruction)) name.insert(instruction.opcode.size(), ".rn");
    if (instruction.operands.size() == 2 && instruction.operands[1].name == "%dynamic_smem_size") {
      out_.instruction("{}ld.const.u32 {}, [stridelab_settings+{}]", guard_text(instruction),
                       operands_.text(instruction.operands[0]), offsetof(wire::Settings, dynamic_shared_bytes));
      return;
    }
    out_.instruction("{}{} {}", guard_text(instruction), name, operands_.text(instruction.operands));
  }

  void write_access(const Instruction& access) {
    const std::optional<SiteShape> shape = shape_of(access);
    if (!shape) refuse(access, access.name());
    write_guarded_access(out_, access, operands_, add_site(access, *shape));
  }

  void write_mark(const Instruction& instruction, SiteShape shape, std::string lanes, std::string number) {
    out_.instruction("activemask.b32 %sl_active");
    out_.call("stridelab_mark", {{32, "%sl_active"},
                                 {32, std::move(lanes)},
                                 {32, std::to_string(add_site(instruction, shape))},
                                 {32, std::move(number)}});
  }

  void write_barrier(const Instruction& barrier) {
    const size_t first_input = barrier.has("red") ? 1 : 0;
    if (barrier.operands.size() <= first_input) refuse(barrier, barrier.name());
    const std::string input = operands_.text(barrier.operands[first_input]);
    write_mark(barrier, {.kind = EventKind::barrier_arrive, .waits = !barrier.has("arrive")}, "%sl_active", input);
    write_as_is(barrier);
  }

  // The mask is the last operand. The call is given one that the card is sure to accept.
  void write_warp_call(const Instruction& call) {
    const uint32_t site = add_site(call, {EventKind::outside_mask});
    const Operand& mask = call.operands.back();
    std::vector<std::string> operands;
    operands.reserve(call.operands.size());
    for (const Operand& operand : call.operands) operands.push_back(operands_.text(operand));
    if (mask.kind != Operand::integer || static_cast<uint32_t>(mask.bits) != UINT32_MAX) {
      out_.instruction("activemask.b32 %sl_active");
      out_.call("stridelab_check_mask", {{32, "%sl_active"}, {32, operands.back()}, {32, std::to_string(site)}},
                "%sl_64");
      out_.instruction("cvt.u32.u64 %sl_32, %sl_64");
      operands.back() = "%sl_32";
    }
    if (call.has("warp")) write_mark(call, {EventKind::warp_sync}, operands.back(), "0");
    out_.instruction("{} {}", call.name(), fmt::join(operands, ", "));
  }

  void write_fence(const Instruction& fence) {
    write_as_is(fence);
    write_mark(fence, {EventKind::fence}, "%sl_active", "0");
  }

  void write_halt(const Instruction& instruction, wire::Halt why) {
    out_.call("stridelab_halt",
              {{32, std::to_string(add_site(instruction))}, {32, std::to_string(static_cast<int>(why))}});
  }

  void write_trap(const Instruction& trap) {
    write_halt(trap, source_.calls.site(context_, trap).is_emulated ? wire::Halt::outside_surface : wire::Halt::trap);
  }

  // Generic addresses are the program's own: a shared one carries a tag, and the others are unchanged.
  void write_space_instruction(const Instruction& instruction) {
    const ptx::Space space = space_of(instruction);
    if (is_threads_own(space)) {
      write_as_is(instruction);
      if (space == ptx::Space::param && instruction.opcode == "cvta" && !instruction.has("to"))
        out_.instruction("or.b64 {0}, {0}, {1:#x}", operands_.text(instruction.operands.at(0)), wire::hidden_tag);
      return;
    }
    const std::string result = operands_.text(instruction.operands.at(0)),
                      input = operands_.text(instruction.operands.at(1));
    if (instruction.opcode == "isspacep") {
      out_.instruction("and.b64 %sl_64, {}, {:#x}", input, wire::tag_mask);
      out_.instruction("setp.eq.u64 {}, %sl_64, {:#x}", result, wire::shared_tag);
      if (space == ptx::Space::shared) return;
      out_.instruction("isspacep.{} %sl_p, {}", instruction.modifiers.front(), input);
      out_.instruction("not.pred {0}, {0}", result);
      out_.instruction("and.pred {0}, {0}, %sl_p", result);
    } else if (space == ptx::Space::shared) {
      out_.instruction("and.b64 {}, {}, 0xffffffff", result, input);
      if (!instruction.has("to")) out_.instruction("or.b64 {0}, {0}, {1:#x}", result, wire::shared_tag);
    } else {
      out_.instruction("mov.b64 {}, {}", result, input);
    }
  }

  // All lanes check together, so that the check splits no warp.
  void write_time_check(const Instruction& branch) {
    out_.instruction("add.u32 %sl_turns, %sl_turns, 1");
    out_.instruction("setp.ge.u32 %sl_p, %sl_turns, {}", turns_between_time_checks);
    out_.instruction("activemask.b32 %sl_active");
    out_.instruction("vote.sync.any.pred %sl_p, %sl_p, %sl_active");
    const size_t condition = out_.begin_condition("%sl_p");
    out_.instruction("mov.u32 %sl_turns, 0");
    out_.call("stridelab_check_time", {{32, std::to_string(add_site(branch))}});
    out_.instruction("bar.warp.sync %sl_active");
    out_.end_condition(condition);
  }

  void write_call(const Instruction& call, uint32_t index) {
    const Operand target = ptx::call_operands(call).target;
    const std::vector<uint32_t>& callees = source_.calls.contexts()[context_].callees.at(index);
    const std::string callee = target.kind == Operand::reg ? choose_callee(target, callees)
                               : callees.empty()           ? stand_in(call, target.name)
                                                           : copy_name(source_, callees.front());
    out_.append(text_.substr(call.text.begin, target.text.begin - call.text.begin));
    out_.append(callee);
    out_.append(text_.substr(target.text.end, call.text.end - target.text.end));
    out_.append("\n");
    if (target.name == "__assertfail") conditionally(call, &FunctionRewriter::write_assertion_end);
  }

  void write_assertion_end(const Instruction& call) { write_halt(call, wire::Halt::assertion); }

  // Returns the register that then holds the address of the copy.
  std::string choose_callee(const Operand& pointer, const std::vector<uint32_t>& callees) {
    kernel_.calls_through_pointers = true;
    out_.instruction("mov.u64 %sl_real, {}", out_.use("stridelab_bad_call"));
    for (const uint32_t callee : callees) {
      const uint64_t address = source_.module.address_of(*source_.calls.contexts()[callee].function);
      out_.instruction("setp.eq.u64 %sl_p, {}, {:#x}", operands_.text(pointer), address);
      out_.instruction("mov.u64 %sl_64, {}", copy_name(source_, callee));
      out_.instruction("selp.b64 %sl_real, %sl_64, %sl_real, %sl_p");
    }
    return "%sl_real";
  }

  // The recorder's replacement for a function that the driver would supply.
  std::string stand_in(const Instruction& call, const std::string& name) {
    if (name == "__assertfail") return std::string(out_.use("stridelab_assertfail"));
    if (name != "vprintf" && name != "malloc" && name != "free") refuse(call, device::plain_name(name));
    kernel_.allocates |= name != "vprintf";
    return std::string(out_.use("stridelab_" + name));
  }

  uint32_t add_site(const Instruction& instruction, SiteShape shape = {}) {
    kernel_.sites.push_back(source_.calls.site(context_, instruction));
    kernel_.shapes.push_back(shape);
    return kernel_.sites.size() - 1;
  }

  [[noreturn]] void refuse(const Instruction& instruction, std::string_view what) const {
    throw device::Stopped({trace::Stop::Cause::unsupported,
                           fmt::format("{} uses {}, which cannot be recorded on the GPU",
                                       source_.description.loaded.description.name, what),
                           source_.calls.site(context_, instruction).location});
  }

  const KernelSource& source_;
  std::string_view text_;
  uint32_t context_;
  const ptx::Function& function_;
  Operands operands_;
  PtxWriter& out_;
  InstrumentedKernel& kernel_;
  size_t copied_to_;
};

}  // namespace

std::string heading_of(const KernelSource& source, uint32_t context) {
  const ptx::Function& function = *source.calls.contexts()[context].function;
  const std::string_view text = source.module.text();
  return fmt::format("{}{}{}", text.substr(function.text.begin, function.name_text.begin - function.text.begin),
                     copy_name(source, context),
                     text.substr(function.name_text.end, function.body_begin - 1 - function.name_text.end));
}

void rewrite_function(const KernelSource& source, uint32_t context, PtxWriter& out, InstrumentedKernel& kernel) {
  FunctionRewriter(source, context, out, kernel).rewrite();
}

}  // namespace stridelab::gpu
