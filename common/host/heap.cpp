#include "host/heap.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "base/lookup.hpp"

namespace stridelab::host {
namespace {

using Blocks = std::map<uint64_t, HeapBlock>;

// An entry is larger than a small block. Past this many, which take about 150 MiB, only large blocks get one.
constexpr size_t max_blocks_of_any_size = 2'000'000;
constexpr uint64_t large_block_bytes = 4096;

std::mutex mutex;
std::atomic<bool> has_skipped_a_block = false;
// How many blocks have each hash. Most calls of free() are for other memory, and leave without taking the lock.
constexpr int hash_bits = 14;
std::array<std::atomic<uint32_t>, size_t{1} << hash_bits> blocks_with_hash;
std::atomic<uint64_t> last_serial;

std::atomic<uint32_t>& count_for(uint64_t address) {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return blocks_with_hash[address * golden_ratio >> (64 - hash_bits)];
}

// Never destroyed: blocks are freed until the very end of the process.
Blocks& blocks() {
  static Blocks* const all = [] {
    const auto unlock = [] { mutex.unlock(); };
    pthread_atfork([] { mutex.lock(); }, unlock, unlock);
    return new Blocks;
  }();
  return *all;
}

// Nodes are made and destroyed outside the lock, since that enters the allocator.
void insert_heap_block(const HeapBlock& block) {
  const AddressRange& range = block.range;
  Blocks& all = blocks();
  Blocks added{{range.address, block}};
  const std::lock_guard lock(mutex);
  if (all.size() >= max_blocks_of_any_size && range.size_bytes < large_block_bytes) {
    has_skipped_a_block = true;
    return;
  }
  all.merge(added);
  ++count_for(range.address);
}

}  // namespace

void add_heap_block(AddressRange range, uint64_t instruction) {
  insert_heap_block({range, ++last_serial, instruction});
}

void restore_heap_block(const HeapBlock& block) { insert_heap_block(block); }

std::optional<HeapBlock> remove_heap_block(uint64_t address) {
  if (count_for(address).load(std::memory_order_relaxed) == 0) return std::nullopt;
  Blocks::node_type removed;
  const std::lock_guard lock(mutex);
  removed = blocks().extract(address);
  if (!removed) return std::nullopt;
  --count_for(address);
  return removed.mapped();
}

bool knows_every_heap_block() { return !has_skipped_a_block; }

std::optional<HeapBlock> heap_block_at(uint64_t address) {
  const Blocks& all = blocks();
  const std::lock_guard lock(mutex);
  const HeapBlock* block = base::starting_before(all, address);
  // A block of no bytes still has its address, and is the easiest of all to overrun.
  if (block == nullptr || (address != block->range.address && !block->range.holds(address))) return std::nullopt;
  return *block;
}

}  // namespace stridelab::host
