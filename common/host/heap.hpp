// The heap blocks that the executable's own code has asked for and not yet freed. Any thread may call these.
#pragma once

#include <optional>

#include "host/address_space.hpp"

namespace stridelab::host {

struct HeapBlock {
  AddressRange range;
  uint64_t serial = 0;       // tells blocks at the same address apart
  uint64_t instruction = 0;  // that called the allocator
};

// These may allocate and free, so an allocator that calls them must expect to be entered again.
void add_heap_block(AddressRange range, uint64_t instruction);
std::optional<HeapBlock> remove_heap_block(uint64_t address);
// Undoes the removal, so that it is the same block as before.
void restore_heap_block(const HeapBlock& block);

std::optional<HeapBlock> heap_block_at(uint64_t address);
// False once the program has held so many blocks that a small one was left out.
bool knows_every_heap_block();

}  // namespace stridelab::host
