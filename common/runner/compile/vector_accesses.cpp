#include "runner/compile/vector_accesses.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "runner/compile/user_line.hpp"

namespace stridelab::runner {
namespace {

using ptx::Instruction;
using ptx::Operand;

constexpr uint32_t widest_vector_bytes = 16;  // a float4

struct MemoryAccess {
  const Instruction* instruction;
  const Operand* address;
  bool is_store;
  uint32_t element_bytes, count;
};

// Those that may reach global memory through a register.
std::optional<MemoryAccess> global_access(const ptx::Function& function, const Instruction& instruction) {
  const bool is_store = instruction.opcode == "st";
  if ((!is_store && instruction.opcode != "ld") || instruction.operands.size() != 2 || instruction.modifiers.empty())
    return std::nullopt;
  const Operand& address = instruction.operands[is_store ? 0 : 1];
  const std::optional<ptx::Type> type = ptx::type_named(instruction.modifiers.back());
  const bool is_elsewhere = std::ranges::any_of(std::array{"param", "local", "shared", "const", "volatile"},
                                                [&](const char* word) { return instruction.has(word); });
  if (!type || is_elsewhere || address.kind != Operand::reg ||
      function.registers[address.index].name.starts_with("%SP"))
    return std::nullopt;
  return MemoryAccess{&instruction, &address, is_store, type->size_bytes,
                      instruction.has("v4")   ? 4U
                      : instruction.has("v2") ? 2U
                                              : 1U};
}

// Accesses of one kind and size, at fixed distances from one pointer.
struct Neighbours {
  std::map<int64_t, MemoryAccess> by_offset;  // the first at each
};

std::vector<Neighbours> neighbours_in(const ptx::Module& module, const ptx::Function& function) {
  struct Sum {
    size_t root;  // the instruction that made the pointer
    int64_t offset_bytes = 0;
  };
  std::map<uint32_t, Sum> sums;  // by register
  std::map<std::tuple<size_t, bool, uint32_t>, Neighbours> found;
  for (size_t index = 0; index < function.instructions.size(); ++index) {
    const Instruction& instruction = function.instructions[index];
    const std::vector<Operand>& operands = instruction.operands;
    const std::optional<MemoryAccess> access = global_access(function, instruction);
    if (access && access->count == 1 && sums.contains(access->address->index) &&
        user_line(module, instruction.location).line != 0) {
      const Sum& sum = sums[access->address->index];
      found[{sum.root, access->is_store, access->element_bytes}].by_offset.try_emplace(
          sum.offset_bytes + access->address->offset, *access);
    }
    if (operands.empty() || operands[0].kind != Operand::reg || operands[0].in_brackets) continue;
    const bool follows = operands.size() > 1 && operands[1].kind == Operand::reg && sums.contains(operands[1].index);
    if (follows && instruction.opcode == "mov") {
      sums[operands[0].index] = Sum(sums[operands[1].index]);
    } else if (follows && instruction.opcode == "add" && operands.back().kind == Operand::integer) {
      const Sum before = sums[operands[1].index];
      sums[operands[0].index] = {before.root, before.offset_bytes + static_cast<int64_t>(operands.back().bits)};
    } else {
      sums[operands[0].index] = {index};
    }
  }
  std::vector<Neighbours> all;
  for (auto& [key, group] : found) {
    if (group.by_offset.size() > 1) all.push_back(std::move(group));
  }
  return all;
}

// Its fields fill whole vectors with no gap, so the first of them starts one.
bool fills_vectors(const Neighbours& group, uint32_t width_bytes) {
  const auto& [first, access] = *group.by_offset.begin();
  const int64_t span_bytes = group.by_offset.rbegin()->first + access.element_bytes - first;
  return span_bytes % width_bytes == 0 && std::cmp_equal(span_bytes, group.by_offset.size() * access.element_bytes);
}

std::string guard_text(const ptx::Function& function, const Neighbours& group, const MemoryAccess& earliest,
                       uint32_t width_bytes) {
  const auto own = std::ranges::find(group.by_offset, earliest.instruction,
                                     [](const auto& entry) { return entry.second.instruction; });
  const int64_t to_start_bytes = earliest.address->offset - (own->first - group.by_offset.begin()->first);
  const std::string type = width_bytes == widest_vector_bytes ? "v4.b32" : fmt::format("b{}", 8 * width_bytes);
  const std::string data = width_bytes == widest_vector_bytes ? "{$sl_32, $sl_32b, $sl_32c, $sl_32d}"
                                                              : fmt::format("$sl_{}", 8 * width_bytes);
  return fmt::format(
      "{{\n.reg .b64 $sl_at, $sl_64;\n.reg .b32 $sl_32, $sl_32b, $sl_32c, $sl_32d;\n.reg .b16 $sl_16;\n.reg .pred "
      "$sl_off;\n"
      "add.s64 $sl_at, {}, {};\nand.b64 $sl_64, $sl_at, {};\nsetp.ne.u64 $sl_off, $sl_64, 0;\n@$sl_off {};\n}}\n",
      function.registers[earliest.address->index].name, to_start_bytes, width_bytes - 1,
      earliest.is_store ? fmt::format("st.{} [$sl_at], {}", type, data)
                        : fmt::format("ld.{} {}, [$sl_at]", type, data));
}

}  // namespace

bool may_merge_accesses(const ptx::Module& debug) {
  return std::ranges::any_of(debug.functions, [&](const ptx::Function& function) {
    return std::ranges::any_of(neighbours_in(debug, function), [](const Neighbours& group) {
      return fills_vectors(group, 2 * group.by_offset.begin()->second.element_bytes);
    });
  });
}

void add_alignment_guards(const ptx::Module& debug, const ptx::Module& release, ptx::Edits& debug_text) {
  using Place = std::pair<trace::SourceLocation, bool>;  // and whether it stores
  std::map<Place, std::set<uint32_t>> widths;            // of all accesses there
  for (const ptx::Function& function : release.functions) {
    for (const Instruction& instruction : function.instructions) {
      if (const auto access = global_access(function, instruction))
        widths[{user_line(release, instruction.location), access->is_store}].insert(access->element_bytes *
                                                                                    access->count);
    }
  }
  std::map<Place, std::vector<std::pair<const ptx::Function*, Neighbours>>> groups;
  const auto earliest_of = [](const Neighbours& group) {
    return std::ranges::min_element(group.by_offset, {}, [](const auto& entry) { return entry.second.instruction; })
        ->second;
  };
  for (const ptx::Function& function : debug.functions) {
    for (Neighbours& group : neighbours_in(debug, function)) {
      const MemoryAccess earliest = earliest_of(group);
      groups[{user_line(debug, earliest.instruction->location), earliest.is_store}].emplace_back(&function,
                                                                                                 std::move(group));
    }
  }
  for (const auto& [place, candidates] : groups) {
    // A line with two groups, or in two copies of a template, does not say which of them was merged.
    if (candidates.size() != 1) continue;
    const auto& [function, group] = candidates.front();
    const MemoryAccess earliest = earliest_of(group);
    const std::set<uint32_t>& merged = widths[place];
    const uint32_t width_bytes = merged.empty() ? 0 : *merged.rbegin();
    // A wider access of the debug build's own on that line may be all that the release build has there.
    const bool has_own_vector = std::ranges::any_of(function->instructions, [&](const Instruction& instruction) {
      const auto access = global_access(*function, instruction);
      return access && access->is_store == place.second && access->element_bytes * access->count == width_bytes &&
             user_line(debug, instruction.location) == place.first;
    });
    const bool was_merged =
        width_bytes > earliest.element_bytes && width_bytes <= widest_vector_bytes && !has_own_vector;
    const bool is_conditional = earliest.instruction->guard.has_value();
    if (was_merged && !is_conditional && fills_vectors(group, width_bytes))
      debug_text.insert(earliest.instruction->text.begin, guard_text(*function, group, earliest, width_bytes));
  }
}

}  // namespace stridelab::runner
