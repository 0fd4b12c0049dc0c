// What is done to a translated program, in this order. No pass adds, drops or moves a memory access.
#pragma once

#include "cpu/translate/builder.hpp"

namespace stridelab::cpu {

// Skips blocks that only jump, and joins those that always follow each other.
void join_blocks(std::vector<BasicBlock>& blocks);

// PTX does not say where lanes rejoin. This puts each block after those that lead to it, and each loop in one piece
// with a single way back, so that running the earliest lanes first rejoins them as soon as possible.
void order_blocks(std::vector<BasicBlock>& blocks);

// Drops the copies that decoding and -G leave, and results that nobody reads.
void remove_copies(Builder& builder);

// Makes one operation of the steps of an index or an address, which -G spells out one by one. It runs again
// after the next pass, which shows the loads whose base is the same for the whole launch.
void fuse_operations(Builder& builder);

// Moves arithmetic that is the same for a whole launch to its prologue, and what a loop does not change in front of it.
void hoist_invariants(Builder& builder);

// Turns register numbers into offsets. Values that die within their block share rows, which keeps a warp in the cache.
void assign_registers(Builder& builder);

// How often each register is read and written, by its number.
struct RegisterCounts {
  explicit RegisterCounts(const Builder& builder);

  std::vector<uint32_t> reads, writes;
};

void drop_unread_results(Builder& builder);

// Calls `visit` with each operation of a block, the one in its ending last.
template <class Block, class Visit>
void for_each_op(Block& block, Visit&& visit) {
  for (auto& op : block.ops) visit(op);
  visit(block.ending.op);
}

}  // namespace stridelab::cpu
