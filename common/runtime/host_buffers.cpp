#include "runtime/host_buffers.hpp"

#include "base/bytes.hpp"
#include "base/lookup.hpp"
#include "host/heap.hpp"
#include "runtime/api_call.hpp"

namespace stridelab::runtime {
namespace {

using trace::MemoryKind;

constexpr size_t max_words_searched = 4096;
// A stride in bytes on a pointer to the widest element goes this many times too far.
constexpr uint64_t max_stray_factor = 16;

Block& add(ApiCall& call, MemoryKind kind, host::AddressRange range) {
  return call.context.blocks.add(
      {.kind = kind, .address = range.address, .size_bytes = range.size_bytes, .first_call = call.context.call_count});
}

}  // namespace

Block* HostBuffers::known_buffer(ApiCall& call, host::AddressRange used) {
  if (!is_recording()) return nullptr;
  Block* block = heap_buffer(call, used.address);
  return block != nullptr ? block : variable(call, used);
}

Block* HostBuffers::buffer_for_copy(ApiCall& call, host::AddressRange used, bool is_destination) {
  if (!is_recording()) return nullptr;
  const CopySite site{call.stack().signature(), is_destination};
  if (Block* block = known_buffer(call, used)) return last_copied_[site] = block;
  if (Block* block = buffer_left_behind(call, site, used.address)) return block;
  return unbounded_buffer(call, used);
}

void HostBuffers::note_pointers(ApiCall& call, std::span<const std::byte> bytes) {
  const size_t word_count = std::min(bytes.size() / sizeof(uint64_t), max_words_searched);
  for (size_t i = 0; i < word_count; ++i) {
    known_buffer(call, {base::load<uint64_t>(bytes, i * sizeof(uint64_t)), 1});
  }
}

Block* HostBuffers::heap_buffer(ApiCall& call, uint64_t address) {
  const auto heap_block = host::heap_block_at(address);
  if (!heap_block) return nullptr;
  Block*& block = by_heap_serial_[heap_block->serial];
  if (block == nullptr) {
    block = &add(call, MemoryKind::host_heap, heap_block->range);
    block->heap_serial = heap_block->serial;
    const auto& lines = call.context.debug_info().place(heap_block->instruction).user_lines;
    call.context.naming.name_heap_buffer(*block, lines.empty() ? trace::SourceLocation{} : lines.front(), call.stack());
    send(block->record);
  }
  return block;
}

Block* HostBuffers::variable(ApiCall& call, host::AddressRange used) {
  if (!call.stack().range().holds(used.address) && !host::executable().range.holds(used.address)) return nullptr;
  auto object = call.stack().object_at(used);
  if (!object) return nullptr;
  Block*& block = variables_[{object->range.address, object->range.size_bytes, object->name, object->declaration}];
  if (block == nullptr) {
    block = &add(call, object->on_stack ? MemoryKind::host_stack : MemoryKind::host_static, object->range);
    block->record.name = std::move(object->name);
    block->record.type = std::move(object->type);
    block->record.location = std::move(object->declaration);
    send(block->record);
  }
  return block;
}

// A loop that copies row after row with too long a stride soon starts beyond its buffer, in no object at all.
Block* HostBuffers::buffer_left_behind(ApiCall& call, const CopySite& site, uint64_t address) {
  const auto last = last_copied_.find(site);
  if (last == last_copied_.end()) return nullptr;
  const host::AddressRange range = last->second->range();
  const bool is_near = address - range.end() < range.size_bytes * (max_stray_factor - 1);
  return is_near && known_buffer(call, range) == last->second ? last->second : nullptr;
}

Block* HostBuffers::unbounded_buffer(ApiCall& call, host::AddressRange used) {
  used.size_bytes = std::min(used.size_bytes, host::accessible_bytes(used.address, false));
  if (used.size_bytes == 0) return nullptr;
  // Pieces that touch are taken to be one buffer.
  Block* const* before = base::starting_before(unbounded_, used.address);
  if (before != nullptr && used.address <= (*before)->range().end()) {
    Block& block = **before;
    if (used.end() > block.range().end()) {
      block.record.size_bytes = used.end() - block.record.address;
      send(block.record);
    }
    return &block;
  }
  Block& block = add(call, MemoryKind::host_unknown, used);
  call.context.naming.name_heap_buffer(block, {}, call.stack());
  send(block.record);
  return unbounded_[used.address] = &block;
}

}  // namespace stridelab::runtime
