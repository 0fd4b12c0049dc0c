#include <algorithm>
#include <span>

#include "cpu/translate/passes.hpp"

namespace stridelab::cpu {
namespace {

// A result can be computed earlier only if nothing could read the register before it is written: it is written once,
// and either in the first block or before all of its readers in their own.
std::vector<bool> find_movable_results(const Builder& builder) {
  const RegisterCounts counts(builder);
  std::vector<bool> is_movable(counts.reads.size());
  std::vector<uint32_t> later_reads(counts.reads.size());
  std::vector<const BasicBlock*> written_in(counts.reads.size());
  for (const BasicBlock& block : builder.program.blocks) {
    for_each_op(block, [&](const Op& op) {
      for (const Slot slot : op.in) {
        if (written_in[slot] == &block || written_in[slot] == builder.program.blocks.data()) ++later_reads[slot];
      }
      written_in[op.out[0]] = &block;
      is_movable[op.out[0]] = op.meaning != Meaning::unknown && op.meaning != Meaning::negation;
    });
  }
  for (Slot slot = 0; slot < is_movable.size(); ++slot)
    is_movable[slot] =
        is_movable[slot] && slot != always && counts.writes[slot] == 1 && later_reads[slot] == counts.reads[slot];
  return is_movable;
}

// Takes the movable operations whose inputs are all fixed out of the blocks. Their own results are then fixed too.
void move_fixed_ops(std::span<BasicBlock> blocks, const std::vector<bool>& is_movable, auto is_fixed, auto fix,
                    std::vector<Op>& destination) {
  for (BasicBlock& block : blocks) {
    std::vector<Op> staying;
    for (const Op& op : block.ops) {
      const bool moves = is_movable[op.out[0]] && std::ranges::all_of(op.in, is_fixed);
      if (moves) fix(op.out[0]);
      (moves ? destination : staying).push_back(op);
    }
    block.ops = std::move(staying);
  }
}

// The one block from which the loop from `head` to `last` is entered, if operations can be added to its end.
BasicBlock* only_way_in(std::vector<BasicBlock>& blocks, const std::vector<std::vector<uint32_t>>& sources,
                        uint32_t head, uint32_t last) {
  std::vector<uint32_t> ways_in;
  for (uint32_t block = head; block <= last; ++block) {
    std::ranges::copy_if(sources[block], std::back_inserter(ways_in),
                         [&](uint32_t from) { return from < head || from > last; });
  }
  if (head == 0 || ways_in.size() != 1) return nullptr;
  // Any other ending may write registers itself.
  const Ending::Kind kind = blocks[ways_in[0]].ending.kind;
  return kind == Ending::jump || kind == Ending::branch ? &blocks[ways_in[0]] : nullptr;
}

// An inner loop ends first, so what leaves it can then leave the outer one.
void hoist_out_of_loops(std::vector<BasicBlock>& blocks, const std::vector<bool>& is_movable) {
  std::vector<std::vector<uint32_t>> sources(blocks.size());
  for (uint32_t block = 0; block < blocks.size(); ++block) {
    for (const uint32_t target : blocks[block].ending.targets) sources[target].push_back(block);
  }
  std::vector<uint32_t> written_in_loop(is_movable.size(), trace::none);  // the loop's last block
  for (uint32_t last = 0; last < blocks.size(); ++last) {
    const Ending& ending = blocks[last].ending;
    if (ending.kind != Ending::jump || ending.targets[0] > last) continue;
    BasicBlock* way_in = only_way_in(blocks, sources, ending.targets[0], last);
    if (way_in == nullptr) continue;
    const std::span loop(&blocks[ending.targets[0]], &blocks[last] + 1);
    for (const BasicBlock& block : loop) {
      for_each_op(block, [&](const Op& op) {
        for (const Slot slot : op.out) written_in_loop[slot] = last;
      });
    }
    move_fixed_ops(
        loop, is_movable, [&](Slot slot) { return slot == always || written_in_loop[slot] != last; },
        [&](Slot slot) { written_in_loop[slot] = trace::none; }, way_in->ops);
  }
}

}  // namespace

void hoist_invariants(Builder& builder) {
  Program& program = builder.program;
  const std::vector<bool> is_movable = find_movable_results(builder);
  std::vector<bool> is_constant(is_movable.size());
  for (const Constant& constant : program.constants) is_constant[constant.slot] = true;
  move_fixed_ops(
      program.blocks, is_movable, [&](Slot slot) -> bool { return is_constant[slot]; },
      [&](Slot slot) { is_constant[slot] = true; }, program.prologue);
  // A recursive call saves only the registers that the function itself has.
  if (program.recursion_bytes == 0) hoist_out_of_loops(program.blocks, is_movable);
}

}  // namespace stridelab::cpu
