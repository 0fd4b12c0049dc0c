#include "runtime/blocks.hpp"
#include "base/lookup.hpp"

namespace stridelab::runtime {

Block& Blocks::add(trace::Allocation record) {
  record.id = static_cast<trace::AllocationId>(blocks_.size());
  Block& block = blocks_.emplace_back(Block{std::move(record)});
  if (block.record.on_host()) return block;

  // A GPU's driver gives out freed addresses again.
  const host::AddressRange range = block.range();
  cuda_by_address_.erase(cuda_by_address_.lower_bound(range.address), cuda_by_address_.lower_bound(range.end()));
  cuda_by_address_[range.address] = &block;
  live_.insert(block.record.id);
  if (block.is(trace::MemoryKind::managed)) live_managed_.insert(block.record.id);
  if (block.is(trace::MemoryKind::device)) device_bytes_ += range.size_bytes;
  return block;
}

void Blocks::mark_freed(Block& block) {
  block.live = false;
  live_.erase(block.record.id);
  live_managed_.erase(block.record.id);
  if (block.is(trace::MemoryKind::device)) device_bytes_ -= block.record.size_bytes;
}

Block* Blocks::cuda_block_at(uint64_t address) const {
  Block* const* block = base::starting_before(cuda_by_address_, address);
  return block != nullptr && (*block)->range().holds(address) ? *block : nullptr;
}

Block* Blocks::live_cuda_block_at(uint64_t address) const {
  Block* block = cuda_block_at(address);
  return block != nullptr && block->live ? block : nullptr;
}

std::vector<Block*> Blocks::live_cuda_blocks() { return with_ids(live_); }

std::vector<Block*> Blocks::live_managed_blocks() { return with_ids(live_managed_); }

std::vector<Block*> Blocks::with_ids(const std::set<trace::AllocationId>& ids) {
  std::vector<Block*> result;
  result.reserve(ids.size());
  for (const trace::AllocationId id : ids) result.push_back(&blocks_[id]);
  return result;
}

}  // namespace stridelab::runtime
