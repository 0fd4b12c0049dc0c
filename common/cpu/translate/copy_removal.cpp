#include <algorithm>
#include <ranges>

#include "cpu/translate/passes.hpp"

namespace stridelab::cpu {
namespace {

constexpr size_t max_distance = 64, max_inherited_copies = 64;  // these keep the passes linear

// A copy's readers read its source instead, for as long as neither has changed. With `across_blocks` that goes on into
// each block that has only one way in.
void bypass_copies(std::vector<BasicBlock>& blocks, size_t register_count, bool across_blocks) {
  struct LastWrite {
    uint64_t time = 0;
    std::optional<Slot> copied_from;
  };
  std::vector<LastWrite> writes(register_count);
  std::vector<uint32_t> ways_in(blocks.size());
  for (const BasicBlock& block : blocks) {
    for (const uint32_t target : block.ending.targets) ++ways_in[target];
  }
  std::vector<std::vector<std::pair<Slot, Slot>>> copies_by_block(blocks.size());  // that hold at its start
  uint64_t time = 0;
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    const uint64_t block_start = ++time;
    const auto source_of = [&](Slot slot) {
      const LastWrite& write = writes[slot];
      const bool holds = write.time > block_start && write.copied_from && writes[*write.copied_from].time < write.time;
      return holds ? *write.copied_from : slot;
    };
    std::vector<std::pair<Slot, Slot>> copies = std::move(copies_by_block[index]);
    for (const auto& [to, from] : copies) writes[to] = {++time, from};
    for_each_op(blocks[index], [&](Op& op) {
      for (Slot& slot : op.in) slot = source_of(slot);
      ++time;
      for (const Slot slot : op.out) {
        if (slot != always) writes[slot] = {time, op.is_copy ? std::optional(op.in[0]) : std::nullopt};
      }
      if (op.is_copy && across_blocks && copies.size() < max_inherited_copies) copies.emplace_back(op.out[0], op.in[0]);
    });
    std::erase_if(copies, [&](const auto& copy) { return source_of(copy.first) != copy.second; });
    for (const uint32_t target : blocks[index].ending.targets) {
      if (target > index && ways_in[target] == 1) copies_by_block[target] = copies;
    }
  }
}

bool holds_slot(std::span<const Slot> slots, Slot slot) { return std::ranges::count(slots, slot) != 0; }

// "t = a + b; r = t" becomes "r = a + b", and the block's other readers of t read r.
void compute_in_place(BasicBlock& block, size_t copy, const RegisterCounts& counts) {
  std::vector<Op>& ops = block.ops;
  const Slot from = ops[copy].in[0], to = ops[copy].out[0];
  std::vector<Slot*> readers;
  const auto note_readers = [&](Op& op) {
    for (Slot& slot : op.in) {
      if (slot == from) readers.push_back(&slot);
    }
  };
  Op* producer = nullptr;
  for (size_t i = copy; i-- > copy - std::min(copy, max_distance) && producer == nullptr;) {
    if (!ops[i].run) continue;
    if (ops[i].out[0] == from) {
      producer = &ops[i];
    } else if (holds_slot(ops[i].in, to) || holds_slot(ops[i].out, to)) {
      return;
    } else {
      note_readers(ops[i]);
    }
  }
  if (producer == nullptr || holds_slot(producer->out, to)) return;
  for (size_t i = copy + 1; i <= std::min(ops.size(), copy + max_distance) && readers.size() + 1 < counts.reads[from];
       ++i) {
    Op& later = i < ops.size() ? ops[i] : block.ending.op;
    note_readers(later);
    if (holds_slot(later.out, to)) break;
  }
  if (readers.size() + 1 != counts.reads[from]) return;
  for (Slot* reader : readers) *reader = to;
  producer->out[0] = to;
  ops[copy].run = nullptr;
}

void compute_in_place(Builder& builder) {
  RegisterCounts counts(builder);
  // Registers that gain readers have their counts spoilt, so they are marked as never to be replaced.
  for (const BasicBlock& block : builder.program.blocks) {
    for (const Op& op : block.ops) counts.writes[op.out[0]] += op.is_copy;
  }
  for (BasicBlock& block : builder.program.blocks) {
    for (size_t i = 0; i < block.ops.size(); ++i) {
      if (block.ops[i].is_copy && counts.writes[block.ops[i].in[0]] == 1) compute_in_place(block, i, counts);
    }
    std::erase_if(block.ops, [](const Op& op) { return !op.run; });
  }
}

}  // namespace

RegisterCounts::RegisterCounts(const Builder& builder) : reads(builder.lane_bytes.size()), writes(reads) {
  for (const BasicBlock& block : builder.program.blocks) {
    for_each_op(block, [&](const Op& op) {
      for (const Slot slot : op.in) ++reads[slot];
      for (const Slot slot : op.out) ++writes[slot];
    });
  }
}

void drop_unread_results(Builder& builder) {
  std::vector<uint32_t> reads = RegisterCounts(builder).reads;
  for (BasicBlock& block : builder.program.blocks | std::views::reverse) {
    for (Op& op : block.ops | std::views::reverse) {
      if (op.has_effects || std::ranges::any_of(op.out, [&](Slot slot) { return slot != always && reads[slot] != 0; }))
        continue;
      for (const Slot slot : op.in) --reads[slot];
      op.run = nullptr;
    }
    std::erase_if(block.ops, [](const Op& op) { return !op.run; });
  }
}

// The first round takes the copies that decoding leaves. Only then is it plain which ones carry a loop's variables.
void remove_copies(Builder& builder) {
  for (const bool across_blocks : {false, true}) {
    bypass_copies(builder.program.blocks, builder.lane_bytes.size(), across_blocks);
    drop_unread_results(builder);
    compute_in_place(builder);
  }
}

}  // namespace stridelab::cpu
