#include "device/kernel_description.hpp"

#include <algorithm>
#include <set>

#include "base/rounding.hpp"
#include "device/emulation.hpp"
#include "device/printf_formats.hpp"

namespace stridelab::device {
namespace {

constexpr size_t max_shared_slots = 120;  // keeps addresses positive as 32-bit integers
constexpr uint64_t dynamic_shared_alignment_bytes = 16;

std::vector<const ptx::Function*> distinct_functions(const CallTree& calls) {
  std::vector<const ptx::Function*> functions;
  std::set<const ptx::Function*> seen;
  for (const CallContext& context : calls.contexts()) {
    if (seen.insert(context.function).second) functions.push_back(context.function);
  }
  return functions;
}

// In order of declaration, with the dynamic arrays last.
std::vector<const ptx::Variable*> shared_variables(const ptx::Module& module, const CallTree& calls) {
  std::set<const ptx::Variable*> used;
  for (const ptx::Function* function : distinct_functions(calls)) {
    for (const ptx::Instruction& instruction : function->instructions) {
      for (const ptx::Operand& operand : instruction.operands) used.insert(module.variable_named(*function, operand));
    }
  }
  std::erase_if(used, [](const ptx::Variable* variable) { return !variable || variable->space != ptx::Space::shared; });
  std::vector<const ptx::Variable*> ordered(used.begin(), used.end());
  std::ranges::sort(ordered, {},
                    [](const ptx::Variable* variable) { return std::pair(variable->is_extern, variable->text.begin); });
  return ordered;
}

void lay_out_shared_memory(const std::vector<const ptx::Variable*>& variables, const DebugNames& names,
                           KernelDescription& kernel) {
  std::vector<trace::SharedVariable>& described = kernel.loaded.description.shared_variables;
  uint64_t& end_bytes = kernel.loaded.static_shared_bytes;
  bool has_dynamic = false;
  for (const ptx::Variable* variable : variables) {
    // All dynamic arrays are one.
    if (!has_dynamic) {
      has_dynamic = variable->is_extern;
      const uint64_t offset_bytes =
          base::round_up(end_bytes, has_dynamic ? dynamic_shared_alignment_bytes : variable->alignment_bytes);
      const uint64_t slot = std::min(described.size() + 1, max_shared_slots);
      const uint64_t size_bytes = has_dynamic ? 0 : variable->size_bytes;
      described.push_back({plain_name(variable->name), slot * shared_slot_bytes + shared_slot_bytes / 2 + offset_bytes,
                           size_bytes, names.variable_type(*variable)});
      if (!has_dynamic) end_bytes = offset_bytes + size_bytes;
    }
    kernel.shared_addresses[variable] = described.back().address;
  }
  kernel.dynamic_shared_offset_bytes = base::round_up(end_bytes, dynamic_shared_alignment_bytes);
}

std::vector<trace::SourceLocation> helper_lines(const ptx::Module& module, const CallTree& calls) {
  std::set<trace::SourceLocation> lines;
  for (const ptx::Function* function : distinct_functions(calls)) {
    for (const ptx::Instruction& instruction : function->instructions) {
      if (instruction.location == ptx::none) continue;
      // A helper's heading and its reading of parameters say nothing about the cause of a mistake.
      if (instruction.location == function->location || instruction.has("param")) continue;
      if (function->is_kernel && module.locations[instruction.location].inlined_at == ptx::none) continue;
      std::vector<trace::SourceLocation> chain = user_lines(module, instruction.location);
      if (function->is_kernel && !chain.empty()) chain.pop_back();
      lines.insert(chain.begin(), chain.end());
    }
  }
  return {lines.begin(), lines.end()};
}

void describe_needs(const ptx::Module& module, const CallTree& calls, LoadedKernel& kernel) {
  kernel.architecture = module.architecture;
  kernel.constant_bytes = module.constant_bytes();
  if (const std::optional<ptx::Resources>& resources = calls.contexts().front().function->resources) {
    kernel.registers = resources->registers;
    kernel.local_bytes = resources->frame_bytes;
  }
  for (const CallContext& context : calls.contexts()) {
    if (context.is_reentered && context.function->resources)
      kernel.recursion_frame_bytes = std::max(kernel.recursion_frame_bytes, context.function->resources->frame_bytes);
  }
  for (const ptx::Function* function : distinct_functions(calls)) {
    kernel.copies_asynchronously |= function->name == emulated_copy;
    for (const ptx::Instruction& instruction : function->instructions) {
      for (const ptx::Operand& operand : instruction.operands) {
        kernel.allocates |= operand.name == "malloc" || operand.name == "free";
        kernel.can_sync_grid |= operand.name == grid_workspace_variable;
      }
    }
  }
}

}  // namespace

KernelDescription describe_kernel(const LoadedModule& owner, const CallTree& calls) {
  const ptx::Module& module = owner.ptx();
  const DebugNames& names = owner.names();
  const ptx::Function& function = *calls.contexts().front().function;
  const std::vector<trace::SourceLocation> heading = user_lines(module, function.location);
  KernelDescription kernel;
  kernel.loaded.description = {.name = plain_name(function.name),
                               .location = heading.empty() ? trace::SourceLocation{} : heading.back(),
                               .optimized = !module.is_debug,
                               .parameters = names.parameters(function),
                               .helper_lines = helper_lines(module, calls),
                               .garbled_formats = garbled_formats(module, calls)};
  describe_needs(module, calls, kernel.loaded);
  if (function.max_threads != 0)
    kernel.loaded.max_threads_per_block = std::min(function.max_threads, kernel.loaded.max_threads_per_block);
  lay_out_shared_memory(shared_variables(module, calls), names, kernel);
  return kernel;
}

}  // namespace stridelab::device
