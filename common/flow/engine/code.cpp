#include "flow/engine/code.hpp"

#include "cpu/instructions/transfers.hpp"
#include "flow/engine/control.hpp"

namespace stridelab::flow {
namespace {

// 0 unless the operation is such a transfer.
uint8_t transfer_bytes(const cpu::Op& op, cpu::Handler (*handler_for)(size_t)) {
  for (const uint8_t width_bytes : {1, 2, 4, 8, 16}) {
    if (op.run == handler_for(width_bytes)) return width_bytes;
  }
  return 0;
}

std::pair<Action, uint8_t> action_of(const cpu::Op& op, const ptx::Instruction& instruction) {
  if (const uint8_t width_bytes = transfer_bytes(op, cpu::load_handler)) return {Action::load, width_bytes};
  if (const uint8_t width_bytes = transfer_bytes(op, cpu::store_handler)) return {Action::store, width_bytes};
  if (cpu::saves_register(op)) return {Action::save, 0};
  if (cpu::restores_register(op)) return {Action::restore, 0};
  const std::string& opcode = instruction.opcode;
  const bool gives_value = op.out[0] != cpu::always;
  if (!op.has_effects) return {opcode == "selp" && op.in[2] != cpu::always ? Action::select : Action::compute, 0};
  if ((opcode == "atom" || opcode == "red") && gives_value) return {Action::atomic, op.mode.type.size_bytes};
  const std::string callee = opcode == "call" ? ptx::call_operands(instruction).target.name : "";
  if (callee == "vprintf") return {Action::print, 0};
  if (callee == "__assertfail" || opcode == "trap") return {Action::stop, 0};
  // What is left either reads a clock or only serves the recording.
  return {gives_value ? Action::compute : Action::nothing, 0};
}

Action action_of(const cpu::Ending& ending) {
  if (ending.kind == cpu::Ending::branch || ending.kind == cpu::Ending::table) return Action::branch;
  if (ending.kind == cpu::Ending::barrier) return Action::barrier;
  if (ending.kind != cpu::Ending::rendezvous || ending.op.out[0] == cpu::always) return Action::nothing;
  return ending.instruction->opcode == "shfl" ? Action::shuffle : Action::vote;
}

}  // namespace

Code::Code(const device::LoadedModule& module, const trace::Kernel& kernel, cpu::Handler step)
    : module_(module),
      calls_(module.ptx(), module.kernel(kernel.symbol)),
      description_(device::describe_kernel(module, calls_)),
      listing_(cpu::list(module, calls_, description_)),
      tables_(module.compiler_tables()),
      deciders_(find_deciders(listing_.numbered.blocks)) {
  for (uint32_t block = 0; block < program().blocks.size(); ++block) add_block(block, step);
}

void Code::add(Operation operation, const cpu::Op& numbered, const cpu::Op& runnable) {
  operation.runnable = runnable;
  operation.out = numbered.out;
  operation.in = numbered.in;
  operation.is_copy = numbered.is_copy;
  has_block_votes_ |= operation.action == Action::barrier && operation.out[0] != cpu::always;
  operations_.push_back(operation);
}

void Code::add_block(uint32_t block, cpu::Handler step) {
  const cpu::BasicBlock& numbered = listing_.numbered.blocks[block];
  cpu::BasicBlock& runnable = listing_.runnable.blocks[block];
  const size_t first = operations_.size();
  const auto belonging_to = [&](uint32_t context, size_t index) {
    static const ptx::Instruction no_instruction;
    const std::vector<ptx::Instruction>& instructions = listing_.frames[context].function->instructions;
    return Operation{.block = block,
                     .context = context,
                     .index = static_cast<uint32_t>(index),
                     .instruction = index < instructions.size() ? &instructions[index] : &no_instruction};
  };
  Operation current = belonging_to(0, 0);
  for (size_t i = 0; i < numbered.ops.size(); ++i) {
    const cpu::Op& op = numbered.ops[i];
    if (cpu::is_mark(op)) {
      current = belonging_to(op.site, op.immediate);
      if (i + 1 == numbered.ops.size() || cpu::is_mark(numbered.ops[i + 1])) add(current, {}, {});
    } else {
      std::tie(current.action, current.width_bytes) = action_of(op, *current.instruction);
      add(current, op, runnable.ops[i]);
    }
  }

  cpu::Ending& ending = runnable.ending;
  if (ending.instruction) {
    current = belonging_to(ending.context,
                           ending.instruction - listing_.frames[ending.context].function->instructions.data());
  }
  current.action = action_of(ending);
  current.width_bytes = 0;
  if (current.action == Action::branch) add(current, numbered.ending.op, ending.op);
  runnable.ops.clear();
  for (size_t index = first; index < operations_.size(); ++index)
    runnable.ops.push_back({.run = step, .immediate = index});
  if (ending.kind != cpu::Ending::barrier && ending.kind != cpu::Ending::rendezvous) return;
  add(current, numbered.ending.op, ending.op);
  ending.op.run = step;
  ending.op.immediate = operations_.size() - 1;
}

bool Code::is_users(uint32_t context) const {
  return !device::user_lines(module_.ptx(), calls_.contexts()[context].function->location).empty();
}

trace::Site Code::site(const Operation& operation) const {
  return calls_.site(operation.context, *operation.instruction);
}

}  // namespace stridelab::flow
