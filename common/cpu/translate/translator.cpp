#include "cpu/translate/translator.hpp"

#include <span>

#include "cpu/instructions/instructions.hpp"
#include "cpu/translate/listing.hpp"
#include "cpu/translate/passes.hpp"

namespace stridelab::cpu {
namespace {

const InstructionSet& instruction_set() {
  static const InstructionSet set = [] {
    InstructionSet all;
    for (const auto add : {add_arithmetic, add_bitwise, add_floating, add_comparisons, add_conversions, add_moves,
                           add_loads_and_stores, add_atomics, add_synchronization, add_calls, add_packed_integers}) {
      add(all);
    }
    return all;
  }();
  return set;
}

void mark(const Op& /*op*/, Warp& /*warp*/, LaneMask /*lanes*/) {}

class FunctionTranslator {
 public:
  FunctionTranslator(Translation& translation, uint32_t context)
      : translation_(translation),
        builder_(translation.builder),
        context_(context),
        frame_(translation.frames[context]) {}

  void translate(bool with_marks) {
    const std::vector<ptx::Instruction>& instructions = frame_.function->instructions;
    for (const ptx::Instruction& instruction : instructions) {
      for (const ptx::Operand& operand : instruction.operands) {
        add_label(operand);
        for (const ptx::Operand& element : operand.elements) add_label(element);
      }
    }
    builder_.current_block = frame_.entry_block;
    for (uint32_t index = 0; index <= instructions.size(); ++index) {
      if (const auto label = labelled_blocks_.find(index); label != labelled_blocks_.end()) fall_into(label->second);
      if (index == instructions.size()) break;
      with_marks ? translate_with_marks(index) : translate(instructions[index]);
    }
    fall_into(frame_.return_block);
  }

 private:
  void add_label(const ptx::Operand& operand) {
    if (operand.kind == ptx::Operand::label && !labelled_blocks_.contains(operand.index))
      labelled_blocks_[operand.index] = builder_.add_block();
  }

  [[nodiscard]] uint32_t block_at(const ptx::Operand& label) const {
    if (label.kind != ptx::Operand::label) throw Unsupported{};
    return labelled_blocks_.at(label.index);
  }

  void fall_into(uint32_t block) {
    builder_.program.blocks[builder_.current_block].ending = {Ending::jump, {block}};
    builder_.current_block = block;
  }

  // An instruction's operations go to the current block, and to those that it adds.
  void translate_with_marks(uint32_t index) {
    std::vector<BasicBlock>& blocks = builder_.program.blocks;
    const Op heading{.run = mark, .site = context_, .immediate = index};
    const size_t first_added = blocks.size();
    blocks[builder_.current_block].ops.push_back(heading);
    translate(frame_.function->instructions[index]);
    for (BasicBlock& added : std::span(blocks).subspan(first_added)) {
      if (!added.ops.empty()) added.ops.insert(added.ops.begin(), heading);
    }
  }

  void translate(const ptx::Instruction& instruction) {
    Decoder decoder(translation_, context_, instruction);
    std::optional<uint32_t> skipped;
    try {
      if (instruction.guard) {
        const uint32_t guarded = builder_.add_block();
        decoder.branch_on_guard(guarded, skipped.emplace(builder_.add_block()));
        decoder.continue_in(guarded);
      }
      decode(decoder);
      decoder.require_all_taken();
    } catch (const Unsupported& unsupported) {
      const std::string name = unsupported.name.empty() ? "the instruction " + instruction.name() : unsupported.name;
      leave(decoder, {.kind = Ending::unsupported, .unsupported_name = name});
    }
    if (skipped) fall_into(*skipped);
  }

  void decode(Decoder& decoder) {
    const std::string& opcode = decoder.opcode();
    if (opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit") return decode_jump(decoder);
    const auto [first, last] = instruction_set().equal_range(opcode);
    for (auto entry = first; entry != last; ++entry) {
      if (entry->second.applies(decoder.instruction())) return entry->second.decode(decoder);
    }
    throw Unsupported{};
  }

  void decode_jump(Decoder& decoder) {
    decoder.take("uni");
    const bool is_table = decoder.take("idx");
    decoder.require_all_taken();
    if (decoder.opcode() == "exit") return leave(decoder, {Ending::exit});
    if (decoder.opcode() == "ret") return leave(decoder, {Ending::jump, {frame_.return_block}});
    if (!is_table) return leave(decoder, {Ending::jump, {block_at(decoder.operand(0))}});
    Ending table{Ending::table, {}, {.in = {decoder.read(0, u32)}}};
    for (const ptx::Operand& label : decoder.operand(1).elements) table.targets.push_back(block_at(label));
    if (table.targets.empty()) throw Unsupported{};
    leave(decoder, std::move(table));
  }

  // Nothing reaches what follows, up to the next label.
  static void leave(Decoder& decoder, Ending ending) {
    decoder.end_block(std::move(ending));
    decoder.continue_in(decoder.add_block());
  }

  Translation& translation_;
  Builder& builder_;
  uint32_t context_;
  Frame& frame_;
  std::map<uint32_t, uint32_t> labelled_blocks_;  // by instruction
};

void translate_in_order(Translation& translation, bool with_marks) {
  Builder& builder = translation.builder;
  lay_out_frames(translation);
  if (builder.program.recursion_bytes != 0) {
    builder.program.blocks[0].ops.push_back(
        {.run = copy_handler(4), .out = {translation.stack_base}, .in = {builder.constant(u32, local_origin)}});
  }
  for (uint32_t context = 0; context < translation.frames.size(); ++context)
    FunctionTranslator(translation, context).translate(with_marks);
  join_blocks(builder.program.blocks);
  order_blocks(builder.program.blocks);
}

}  // namespace

Program translate(const device::LoadedModule& module, const device::CallTree& calls,
                  const device::KernelDescription& kernel) {
  Translation translation{module, calls, kernel};
  translate_in_order(translation, false);
  remove_copies(translation.builder);
  fuse_operations(translation.builder);
  hoist_invariants(translation.builder);
  fuse_operations(translation.builder);
  assign_registers(translation.builder);
  return std::move(translation.builder.program);
}

Listing list(const device::LoadedModule& module, const device::CallTree& calls,
             const device::KernelDescription& kernel) {
  Translation translation{module, calls, kernel};
  translate_in_order(translation, true);
  Listing listing{.numbered = translation.builder.program,
                  .lane_bytes = translation.builder.lane_bytes,
                  .frames = std::move(translation.frames),
                  .stack_base = translation.stack_base};
  assign_registers(translation.builder);
  listing.runnable = std::move(translation.builder.program);
  return listing;
}

bool is_mark(const Op& op) { return op.run == mark; }

}  // namespace stridelab::cpu
