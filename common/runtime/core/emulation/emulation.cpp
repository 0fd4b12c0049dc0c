#include "runtime/core/emulation/emulation.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <set>
#include <utility>
#include "device/emulation.hpp"
#include "emulated_ptx.h"
#include "ptx/parser.hpp"
#include "runtime/core/emulation/emulated_call.hpp"
#include "runtime/core/emulation/wire.hpp"

namespace stridelab::runtime {
namespace {

using namespace emulated;
using ptx::Instruction;
using ptx::Operand;

// From sm_80 on, a card sets some shared memory aside in each block, and cooperative groups ask where it is.
constexpr const char *reserved_register = "%reserved_smem_offset_1", *reserved_variable = "cooperative_groups_scratch";

template <size_t Count>
std::optional<uint32_t> position_in(const std::array<std::string_view, Count>& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional<uint32_t>(found - names.begin());
}

// Of each modifier that is one of these, its position among them.
template <size_t Count>
std::vector<uint32_t> modifiers_among(const Instruction& instruction,
                                      const std::array<std::string_view, Count>& names) {
  std::vector<uint32_t> found;
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto position = position_in(names, modifier)) found.push_back(*position);
  }
  return found;
}

ptx::Space space_named_by(const Instruction& instruction) {
  return instruction.has("shared") || instruction.has("shared::cta") ? ptx::Space::shared : ptx::Space::generic;
}

// What stands for one instruction.
class Replacement {
 public:
  Replacement(const ptx::Edits& edits, const ptx::Function& function, const Instruction& instruction)
      : edits_(edits), instruction_(instruction), operands_(instruction.operands), call_(edits, function) {}

  std::string callee;  // empty if it calls nothing

  std::optional<std::string> write() {
    const std::string& opcode = instruction_.opcode;
    if (opcode == "tex" || opcode == "tld4") return texture();
    if (opcode == "suld" || opcode == "sust") return surface();
    if (opcode == "wmma") return matrix();
    if (opcode == "cp" && instruction_.has("async") && !instruction_.has("bulk")) return async_copy();
    if (opcode == "mbarrier") return barrier();
    if (opcode == "mov" && operands_.size() == 2) return special_register();
    return std::nullopt;
  }

 private:
  std::string calling(std::string_view name, size_t struct_bytes) {
    callee = std::string(device::emulation_prefix).append(name);
    return call_.text(callee, struct_bytes);
  }

  std::optional<std::string> special_register() {
    const std::string_view result = edits_.text_of(operands_[0].text), source = operands_[1].name;
    if (source == reserved_register) return fmt::format("mov.u32 {}, {};", result, reserved_variable);
    // These two are the halves of the address of a cooperative launch's workspace.
    const bool is_high_half = source == "%envreg1", is_low_half = source == "%envreg2";
    if (!is_high_half && !is_low_half) return std::nullopt;
    return fmt::format("ld.global.u32 {}, [{}+{}];", result, device::grid_workspace_variable, is_high_half ? 4 : 0);
  }

  bool put_place(const Operand& place) {
    const auto geometry =
        modifiers_among(instruction_, std::to_array<std::string_view>({"1d", "2d", "3d", "a1d", "a2d"}));
    if (geometry.empty() || place.elements.size() != 2 || place.elements[0].kind != Operand::reg) return false;
    call_.put(offsetof(ImageAccess, image), place.elements[0], sizeof(uint64_t));
    call_.put_each(offsetof(ImageAccess, coordinates), place.elements[1]);
    call_.put(offsetof(ImageAccess, dimensions), geometry[0] % 3 + 1);
    call_.put(offsetof(ImageAccess, is_layered), geometry[0] / 3);
    return true;
  }

  // There are no mipmaps, so a level or a gradient chooses nothing.
  std::optional<std::string> texture() {
    const size_t plain_count = instruction_.has("level") ? 3 : instruction_.has("grad") ? 4 : 2;
    if (operands_.size() != plain_count || operands_[0].kind != Operand::list || instruction_.has("f16") ||
        !put_place(operands_[1]))
      return std::nullopt;
    const auto channel = modifiers_among(instruction_, std::to_array<std::string_view>({"r", "g", "b", "a"}));
    call_.put(offsetof(ImageAccess, has_whole_coordinates), instruction_.modifiers.back() == "s32");
    call_.put(offsetof(ImageAccess, gathered_channel), channel.empty() ? 0 : channel[0] + 1);
    call_.take_each(offsetof(ImageAccess, values), operands_[0]);
    return calling("texture", sizeof(ImageAccess));
  }

  std::optional<std::string> surface() {
    const bool is_store = instruction_.opcode == "sust";
    const auto width = modifiers_among(instruction_, std::to_array<std::string_view>({"b8", "b16", "b32", "b64"}));
    const auto overrun = modifiers_among(instruction_, std::to_array<std::string_view>({"zero", "clamp", "trap"}));
    if (!instruction_.has("b") || operands_.size() != 2 || width.empty() || overrun.empty() ||
        !put_place(operands_[is_store ? 0 : 1]))
      return std::nullopt;
    const Operand& values = operands_[is_store ? 1 : 0];
    const size_t size_bytes = size_t{1} << width[0];
    call_.put(offsetof(ImageAccess, overrun), overrun[0]);
    call_.put(offsetof(ImageAccess, size_bytes), size_bytes * std::max<size_t>(values.elements.size(), 1));
    call_.put(offsetof(ImageAccess, is_store), is_store);
    is_store ? call_.put_each(offsetof(ImageAccess, values), values, size_bytes)
             : call_.take_each(offsetof(ImageAccess, values), values, size_bytes);
    return calling("surface", sizeof(ImageAccess));
  }

  std::optional<std::string> matrix() {
    constexpr auto shapes = std::to_array<std::string_view>({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8"});
    constexpr std::array<std::array<uint32_t, 3>, 4> sizes{{{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}}};
    const auto shape = modifiers_among(instruction_, shapes);
    const auto numbers = modifiers_among(
        instruction_, std::to_array<std::string_view>({"f16", "bf16", "tf32", "s8", "u8", "f32", "s32"}));
    if (shape.empty() || numbers.empty() || instruction_.has("satfinite")) return std::nullopt;
    const auto [m, n, k] = sizes[shape[0]];
    if (instruction_.has("mma")) return product(m, n, k, numbers);
    const bool is_store = instruction_.has("store"), is_b = instruction_.has("b"),
               is_accumulator = !is_b && !instruction_.has("a");
    const Operand& words = operands_.at(is_store ? 1 : 0);
    const uint32_t lines = is_b ? n : m, length = is_accumulator ? n : k;
    const bool lines_are_contiguous = instruction_.has("row") != is_b;
    call_.put_address(offsetof(FragmentAccess, address), operands_.at(is_store ? 0 : 1), space_named_by(instruction_));
    operands_.size() > 2 ? call_.put(offsetof(FragmentAccess, stride), operands_[2])
                         : call_.put(offsetof(FragmentAccess, stride), lines_are_contiguous ? length : lines);
    size_t offset_bytes = offsetof(FragmentAccess, lines);
    for (const uint64_t field : std::initializer_list<uint64_t>{lines, length, lines_are_contiguous, numbers[0],
                                                                words.elements.size(), is_accumulator, is_store})
      call_.put(std::exchange(offset_bytes, offset_bytes + sizeof(uint32_t)), field);
    is_store ? call_.put_each(offsetof(FragmentAccess, words), words)
             : call_.take_each(offsetof(FragmentAccess, words), words);
    return calling("fragment", sizeof(FragmentAccess));
  }

  // The types are those of the result, of both factors unless they are halves, and of the addend.
  std::optional<std::string> product(uint32_t m, uint32_t n, uint32_t k, const std::vector<uint32_t>& numbers) {
    if (operands_.size() != 4) return std::nullopt;
    const uint32_t factor = numbers.size() == 4 ? numbers[1] : static_cast<uint32_t>(Number::f16);
    size_t offset_bytes = 0;
    for (const uint64_t field :
         std::initializer_list<uint64_t>{m, n, k, factor, numbers.back(), numbers.front(), operands_[1].elements.size(),
                                         operands_[2].elements.size()})
      call_.put(std::exchange(offset_bytes, offset_bytes + sizeof(uint32_t)), field);
    call_.put_each(offsetof(FragmentProduct, a), operands_[1]);
    call_.put_each(offsetof(FragmentProduct, b), operands_[2]);
    call_.put_each(offsetof(FragmentProduct, c), operands_[3]);
    call_.take_each(offsetof(FragmentProduct, c), operands_[0]);
    return calling("product", sizeof(FragmentProduct));
  }

  // The copy is done at once, so there is nothing to wait for.
  std::optional<std::string> async_copy() {
    if (instruction_.has("noinc")) return barrier_step(BarrierStep::arrive, 0);
    if (!instruction_.has("global")) return "";
    if (operands_.size() < 3 || instruction_.has("L2::cache_hint")) return std::nullopt;
    call_.put_address(offsetof(AsyncCopy, to), operands_[0], ptx::Space::shared);
    call_.put_address(offsetof(AsyncCopy, from), operands_[1], ptx::Space::generic);
    call_.put(offsetof(AsyncCopy, size_bytes), operands_[2]);
    call_.put(offsetof(AsyncCopy, source_bytes), operands_.back());
    return calling("async_copy", sizeof(AsyncCopy));
  }

  std::optional<std::string> barrier() {
    if (instruction_.has("inval")) return "";
    if (instruction_.has("init")) return barrier_step(BarrierStep::initialize, 0);
    if (instruction_.has("expect_tx") || instruction_.has("shared::cluster") || operands_.size() < 2)
      return std::nullopt;
    if (instruction_.has("arrive") || instruction_.has("arrive_drop")) {
      call_.take(offsetof(BarrierAccess, state), operands_[0], sizeof(uint64_t));
      return barrier_step(instruction_.has("arrive") ? BarrierStep::arrive : BarrierStep::arrive_and_drop, 1);
    }
    if ((!instruction_.has("test_wait") && !instruction_.has("try_wait")) || operands_.size() < 3) return std::nullopt;
    call_.take(offsetof(BarrierAccess, is_done), operands_[0]);
    return barrier_step(instruction_.has("parity") ? BarrierStep::test_parity : BarrierStep::test, 1);
  }

  // The operand after the address is a count, a parity or a state.
  std::string barrier_step(BarrierStep step, size_t address) {
    call_.put_address(offsetof(BarrierAccess, barrier), operands_.at(address), space_named_by(instruction_));
    call_.put(offsetof(BarrierAccess, step), static_cast<uint64_t>(step));
    if (step == BarrierStep::test) {
      call_.put(offsetof(BarrierAccess, state), operands_[address + 1], sizeof(uint64_t));
    } else {
      operands_.size() > address + 1 ? call_.put(offsetof(BarrierAccess, count), operands_[address + 1])
                                     : call_.put(offsetof(BarrierAccess, count), 1);
    }
    return calling("barrier", sizeof(BarrierAccess));
  }

  const ptx::Edits& edits_;
  const Instruction& instruction_;
  const std::vector<Operand>& operands_;
  EmulatedCall call_;
};

// Most modules have none, and are spared a parse.
bool may_need_emulation(std::string_view code) {
  return std::ranges::any_of(
      std::array{"tex.", "tld4.", "suld.", "sust.", "wmma.", "cp.async", "mbarrier.", "%envreg", reserved_register},
      [&](const char* word) { return code.find(word) != std::string_view::npos; });
}

std::string definitions_of(const std::set<std::string>& callees) {
  const std::string_view text = reinterpret_cast<const char*>(emulated_ptx);
  static const ptx::Module library = ptx::parse(text);
  std::string definitions = "\n";
  for (const ptx::Function& function : library.functions) {
    if (callees.contains(function.name)) definitions.append(function.text.in(text)).append("\n");
  }
  return definitions;
}

}  // namespace

std::string with_emulation(std::string code) {
  if (!may_need_emulation(code)) return code;
  const ptx::Module module = ptx::parse(code);
  ptx::Edits edits(code);
  std::set<std::string> callees;
  for (const ptx::Function& function : module.functions) {
    for (const Instruction& instruction : function.instructions) {
      Replacement replacement(edits, function, instruction);
      std::optional<std::string> text = replacement.write();
      if (!text) continue;
      if (const std::optional<Operand>& guard = instruction.guard) {
        *text = fmt::format("@{0}{1} bra $sl_skip{2};\n{3}\n$sl_skip{2}:\n", guard->negated ? "" : "!",
                            function.registers[guard->index].name, instruction.text.begin, *text);
      }
      edits.replace(instruction.text, std::move(*text));
      callees.insert(replacement.callee);
    }
  }
  std::string definitions = definitions_of(callees);
  if (code.find("%envreg") != std::string::npos)
    definitions += fmt::format(".global .align 8 .u64 {};\n", device::grid_workspace_variable);
  if (code.find(reserved_register) != std::string::npos)
    definitions += fmt::format(".shared .align 16 .b8 {}[512];\n", reserved_variable);
  edits.insert(module.heading_end, std::move(definitions));
  return std::move(edits).apply();
}

}  // namespace stridelab::runtime
