#include "device/result_uses.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

namespace stridelab::device {
namespace {

using ptx::Instruction;
using ptx::Operand;
using trace::ResultUse;

bool can_be_signalled_to(const Instruction& instruction) {
  return instruction.opcode == "atom" ||
         (instruction.opcode == "ld" &&
          (instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire")));
}

// By context, and then by instruction.
std::vector<std::vector<bool>> find_loops(std::span<const CallContext> contexts) {
  std::vector<std::vector<bool>> in_loop;
  for (const CallContext& context : contexts) {
    const std::vector<Instruction>& all = context.function->instructions;
    const bool is_called_in_loop =
        context.call && in_loop[context.parent][context.call - contexts[context.parent].function->instructions.data()];
    size_t head = context.is_reentered || is_called_in_loop ? 0 : all.size();
    std::vector<bool>& own = in_loop.emplace_back(all.size());
    for (size_t index = all.size(); index-- > 0;) {
      if (jumps_back(all[index], index))
        head = std::min<size_t>(head, all[index].opcode == "brx" ? 0 : all[index].operands[0].index);
      own[index] = index >= head;
    }
  }
  return in_loop;
}

// Which values are made from which, through calls too, whatever the order of the instructions. A node is a register, a
// parameter or the stack frame of one context, or all other memory.
class ValueSources {
 public:
  explicit ValueSources(std::span<const CallContext> contexts) : contexts_(contexts), in_loop_(find_loops(contexts)) {
    uint32_t node_count = memory + 1;
    for (const CallContext& context : contexts) {
      frames_.push_back(node_count);
      node_count += 1 + context.function->registers.size() + context.function->variables.size();
    }
    sources_.resize(node_count);
    uses_.resize(node_count);
    raise(memory, ResultUse::copied);
    for (uint32_t context = 0; context < contexts.size(); ++context) {
      // Any function may have been given a pointer into the frame.
      sources_[memory].push_back(frames_[context]);
      sources_[frames_[context]].push_back(memory);
      for (uint32_t index = 0; index < contexts[context].function->instructions.size(); ++index) add(context, index);
    }
    while (!raised_.empty()) {
      const uint32_t node = raised_.back();
      raised_.pop_back();
      for (const uint32_t source : sources_[node]) raise(source, uses_[node]);
    }
  }

  [[nodiscard]] ResultUse use_of_result(uint32_t context, size_t index) const {
    ResultUse use = ResultUse::unused;
    for (const uint32_t node : nodes(context, contexts_[context].function->instructions[index].operands.at(0)))
      use = std::max(use, uses_[node]);
    return in_loop_[context][index] ? use : std::min(use, ResultUse::branch);
  }

 private:
  static constexpr uint32_t memory = 0;

  [[nodiscard]] uint32_t variable_node(uint32_t context, uint32_t variable) const {
    return frames_[context] + 1 + contexts_[context].function->registers.size() + variable;
  }

  [[nodiscard]] std::vector<uint32_t> nodes(uint32_t context, const Operand& operand) const {
    const ptx::Function& function = *contexts_[context].function;
    const bool is_variable = operand.kind == Operand::variable, is_register = operand.kind == Operand::reg;
    if (is_variable && function.variables[operand.index].space == ptx::Space::param)
      return {variable_node(context, operand.index)};
    if (operand.in_brackets)
      return {is_register && function.registers[operand.index].name.starts_with("%SP") ? frames_[context] : memory};
    if (is_register) return {frames_[context] + 1 + operand.index};
    std::vector<uint32_t> all;
    for (const Operand& element : operand.elements) std::ranges::copy(nodes(context, element), std::back_inserter(all));
    return all;
  }

  void raise(uint32_t node, ResultUse use) {
    if (node == memory) use = std::min(use, ResultUse::indirect);
    if (use <= uses_[node]) return;
    uses_[node] = use;
    raised_.push_back(node);
  }

  void raise(uint32_t context, const Operand& operand, ResultUse use) {
    for (const uint32_t node : nodes(context, operand)) raise(node, use);
  }

  void add(uint32_t context, uint32_t index) {
    const Instruction& instruction = contexts_[context].function->instructions[index];
    const ResultUse decision = in_loop_[context][index] ? ResultUse::loop : ResultUse::branch;
    if (instruction.guard) raise(context, *instruction.guard, decision);
    if (instruction.opcode == "call") return add_call(context, index);
    if (instruction.operands.empty()) return;
    if (instruction.opcode == "brx") return raise(context, instruction.operands[0], decision);
    std::vector<uint32_t> results = nodes(context, instruction.operands[0]);
    if (instruction.opcode == "atom") results.push_back(memory);
    for (const Operand& operand : instruction.operands) {
      if (operand.in_brackets && operand.kind == Operand::reg)
        raise(frames_[context] + 1 + operand.index, ResultUse::indirect);
      if (&operand == instruction.operands.data()) continue;
      for (const uint32_t result : results)
        std::ranges::copy(nodes(context, operand), std::back_inserter(sources_[result]));
    }
  }

  void add_call(uint32_t context, uint32_t index) {
    const ptx::CallOperands call = ptx::call_operands(contexts_[context].function->instructions[index]);
    const std::vector<uint32_t>& callees = contexts_[context].callees.at(index);
    if (callees.empty()) {
      for (const Operand& argument : call.arguments) raise(context, argument, ResultUse::copied);
    }
    for (const uint32_t callee : callees) {
      const ptx::Function& function = *contexts_[callee].function;
      for (size_t i = 0; i < call.arguments.size(); ++i)
        sources_[variable_node(callee, function.parameters[i])].push_back(
            variable_node(context, call.arguments[i].index));
      for (size_t i = 0; i < call.results.size(); ++i)
        sources_[variable_node(context, call.results[i].index)].push_back(variable_node(callee, function.results[i]));
    }
  }

  std::span<const CallContext> contexts_;
  std::vector<std::vector<bool>> in_loop_;
  std::vector<uint32_t> frames_;  // by context; its registers and variables follow
  std::vector<std::vector<uint32_t>> sources_;
  std::vector<ResultUse> uses_;
  std::vector<uint32_t> raised_;
};

}  // namespace

ResultUses find_result_uses(std::span<const CallContext> contexts) {
  ResultUses uses;
  for (uint32_t context = 0; context < contexts.size(); ++context) {
    for (const Instruction& instruction : contexts[context].function->instructions) {
      if (can_be_signalled_to(instruction)) uses[{context, &instruction}] = {};
    }
  }
  if (uses.empty()) return uses;
  const ValueSources sources(contexts);
  for (auto& [place, use] : uses)
    use = sources.use_of_result(place.first, place.second - contexts[place.first].function->instructions.data());
  return uses;
}

bool may_wait_in_a_loop(const CallTree& calls) {
  const std::vector<std::vector<bool>> in_loop = find_loops(calls.contexts());
  for (uint32_t context = 0; context < in_loop.size(); ++context) {
    for (size_t index = 0; index < in_loop[context].size(); ++index) {
      const Instruction& instruction = calls.contexts()[context].function->instructions[index];
      if (in_loop[context][index] && can_be_signalled_to(instruction) &&
          calls.site(context, instruction).result >= ResultUse::indirect)
        return true;
    }
  }
  return false;
}

bool jumps_back(const Instruction& instruction, size_t index) {
  if (instruction.opcode == "brx") return true;
  return instruction.opcode == "bra" && !instruction.operands.empty() && instruction.operands[0].index <= index;
}

}  // namespace stridelab::device
