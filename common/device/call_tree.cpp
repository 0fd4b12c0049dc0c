#include "device/call_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "device/device.hpp"
#include "device/emulation.hpp"
#include "device/result_uses.hpp"
#include "device/synchronization.hpp"

namespace stridelab::device {
namespace {

constexpr size_t max_instructions = 4'000'000;

std::vector<const ptx::Function*> functions_with_address_taken(const ptx::Module& module) {
  std::set<const ptx::Function*> found;
  for (const ptx::Variable& variable : module.variables) {
    for (const ptx::Relocation& relocation : variable.initial.relocations)
      found.insert(module.find_function(relocation.symbol));
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.opcode == "call") continue;
      for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind == ptx::Operand::symbol) found.insert(module.find_function(operand.name));
      }
    }
  }
  std::erase_if(found,
                [](const ptx::Function* function) { return !function || !function->has_body || function->is_kernel; });
  return {found.begin(), found.end()};
}

trace::ScalarKind scalar_kind(ptx::Type type) {
  if (type.kind == ptx::Type::floating || type.kind == ptx::Type::brain_float) return trace::ScalarKind::floating;
  if (type.kind == ptx::Type::bits) return trace::ScalarKind::unknown;
  return type.is_signed() ? trace::ScalarKind::signed_integer : trace::ScalarKind::unsigned_integer;
}

}  // namespace

CallTree::CallTree(const ptx::Module& module, const ptx::Function& kernel)
    : module_(module), address_taken_(functions_with_address_taken(module)) {
  enter(kernel, ptx::none, nullptr);
  for (uint32_t context = 0; context < contexts_.size(); ++context) {
    const ptx::Function& function = *contexts_[context].function;
    for (uint32_t index = 0; index < function.instructions.size(); ++index) {
      const ptx::Instruction& instruction = function.instructions[index];
      if (instruction.opcode != "call") continue;
      std::vector<uint32_t> entered;
      for (const ptx::Function* target : targets(function, instruction))
        entered.push_back(enter(*target, context, &instruction));
      contexts_[context].callees[index] = std::move(entered);
    }
  }
  result_uses_ = find_result_uses(contexts_);
}

uint32_t CallTree::enter(const ptx::Function& function, uint32_t parent, const ptx::Instruction* call) {
  for (uint32_t ancestor = parent; ancestor != ptx::none; ancestor = contexts_[ancestor].parent) {
    if (contexts_[ancestor].function != &function) continue;
    contexts_[ancestor].is_reentered = true;
    return ancestor;
  }
  instruction_count_ += function.instructions.size() + 1;
  if (instruction_count_ > max_instructions) {
    throw Stopped(
        {trace::Stop::Cause::limit,
         fmt::format("the kernel and the functions that it calls come to more than {} instructions", max_instructions),
         call ? site(parent, *call).location : trace::SourceLocation{}});
  }
  contexts_.push_back({&function, parent, call});
  return contexts_.size() - 1;
}

std::vector<const ptx::Function*> CallTree::targets(const ptx::Function& caller, const ptx::Instruction& call) const {
  const ptx::CallOperands operands = ptx::call_operands(call);
  std::vector<const ptx::Function*> found = address_taken_;
  if (operands.target.kind != ptx::Operand::reg) found = {module_.find_function(operands.target.name)};
  std::erase_if(found, [&](const ptx::Function* callee) {
    const auto fits = [&](const ptx::Operand& given, uint32_t declared) {
      return given.kind == ptx::Operand::variable &&
             caller.variables[given.index].size_bytes == callee->variables[declared].size_bytes;
    };
    return !callee || !callee->has_body || callee->is_kernel ||
           !std::ranges::equal(operands.arguments, callee->parameters, fits) ||
           !std::ranges::equal(operands.results, callee->results, fits);
  });
  return found;
}

trace::Site CallTree::site(uint32_t context, const ptx::Instruction& instruction) const {
  const uint32_t context_of_site = context;
  trace::Site site;
  const std::string& function = contexts_[context].function->name;
  site.is_emulated = function.starts_with(emulation_prefix) && function != emulated_copy;
  site.callers = user_lines(module_, instruction.location);
  for (; contexts_[context].call; context = contexts_[context].parent) {
    std::ranges::move(user_lines(module_, contexts_[context].call->location), std::back_inserter(site.callers));
  }
  if (site.callers.empty()) site.callers = user_lines(module_, contexts_[0].function->location);
  site.callers.erase(std::ranges::unique(site.callers).begin(), site.callers.end());
  if (!site.callers.empty()) {
    site.location = site.callers.front();
    site.callers.erase(site.callers.begin());
  }
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto type = ptx::type_named(modifier)) {
      site.scalar = scalar_kind(*type);
      site.scalar_bytes = type->size_bytes;
    }
  }
  describe_synchronization(instruction, site);
  if (const auto use = result_uses_.find({context_of_site, &instruction}); use != result_uses_.end())
    site.result = use->second;
  return site;
}

std::vector<trace::SourceLocation> user_lines(const ptx::Module& module, uint32_t location) {
  std::vector<trace::SourceLocation> lines;
  for (; location != ptx::none; location = module.locations[location].inlined_at) {
    const ptx::Location& here = module.locations[location];
    const auto file = module.files.find(here.file);
    if (file != module.files.end() && here.line != 0 && trace::is_user_file(file->second))
      lines.push_back({file->second, here.line});
  }
  return lines;
}

}  // namespace stridelab::device
