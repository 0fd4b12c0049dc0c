#include "trace/bulk_vector.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <mutex>
#include <new>
#include <utility>

#include "base/rounding.hpp"

// NOLINTNEXTLINE(bugprone-std-namespace-modification): allowed, as the allocator is our own type
template class std::vector<std::byte, stridelab::trace::BulkAllocator<std::byte>>;

namespace stridelab::trace {
namespace {

// The sanitizer knows the bounds only of ordinary blocks, and WebAssembly has no pages to map.
#if defined(__SANITIZE_ADDRESS__) || defined(__EMSCRIPTEN__)
constexpr size_t min_bulk_bytes = SIZE_MAX;
#else
constexpr size_t min_bulk_bytes = 64 << 10;  // for less, malloc has memory that is still in the cache
#endif
constexpr size_t chunk_alignment_bytes = 16 << 20;

// Batches die in about the order of their birth, so each takes the next bytes of a chunk that is freed as a whole.
// This header stands at the chunk's start, which any of its blocks can find by rounding down.
struct alignas(64) Chunk {
  size_t size_bytes = 0;
  size_t used_bytes = sizeof(Chunk);
  size_t blocks = 0;
  bool is_open = false;
};

std::mutex mutex;
Chunk* shared_open_chunk = nullptr;
Chunk* spare_chunk = nullptr;
thread_local Chunk* own_open_chunk = nullptr;
thread_local bool has_own_pages = false;

Chunk* map_chunk(size_t size_bytes) {
  void* mapping =
      mmap(nullptr, size_bytes + chunk_alignment_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const size_t lead_bytes = -reinterpret_cast<uintptr_t>(mapping) % chunk_alignment_bytes;
  std::byte* start = static_cast<std::byte*>(mapping) + lead_bytes;
  munmap(mapping, lead_bytes);
  munmap(start + size_bytes, chunk_alignment_bytes - lead_bytes);
  madvise(start, size_bytes, MADV_HUGEPAGE);
  return new (start) Chunk{size_bytes};
}

void release_if_empty(Chunk* chunk) {
  if (chunk->blocks != 0) return;
  chunk->used_bytes = sizeof(Chunk);
  if (chunk->is_open) return;
  if (!spare_chunk && chunk->size_bytes == chunk_alignment_bytes) {
    spare_chunk = chunk;
  } else {
    munmap(chunk, chunk->size_bytes);
  }
}

void close_chunk(Chunk*& chunk) {
  if (!chunk) return;
  chunk->is_open = false;
  release_if_empty(std::exchange(chunk, nullptr));
}

Chunk* chunk_with_room(size_t size_bytes) {
  if (size_bytes > chunk_alignment_bytes / 2)
    return map_chunk(base::round_up(sizeof(Chunk) + size_bytes, chunk_alignment_bytes));
  Chunk*& open_chunk = has_own_pages ? own_open_chunk : shared_open_chunk;
  if (!open_chunk || open_chunk->used_bytes + size_bytes > open_chunk->size_bytes) {
    close_chunk(open_chunk);
    open_chunk = spare_chunk ? std::exchange(spare_chunk, nullptr) : map_chunk(chunk_alignment_bytes);
    open_chunk->is_open = true;
  }
  return open_chunk;
}

}  // namespace

OwnBulkPages::OwnBulkPages() { has_own_pages = true; }

OwnBulkPages::~OwnBulkPages() {
  const std::lock_guard lock(mutex);
  close_chunk(own_open_chunk);
  has_own_pages = false;
}

void* allocate_bulk(size_t size_bytes) {
  if (size_bytes < min_bulk_bytes) return operator new(size_bytes);
  size_bytes = base::round_up(size_bytes, alignof(Chunk));
  const std::lock_guard lock(mutex);
  Chunk* chunk = chunk_with_room(size_bytes);
  ++chunk->blocks;
  return reinterpret_cast<std::byte*>(chunk) + std::exchange(chunk->used_bytes, chunk->used_bytes + size_bytes);
}

void free_bulk(void* start, size_t size_bytes) noexcept {
  if (size_bytes < min_bulk_bytes) return operator delete(start);
  const std::lock_guard lock(mutex);
  auto* chunk =
      reinterpret_cast<Chunk*>(reinterpret_cast<uintptr_t>(start) / chunk_alignment_bytes * chunk_alignment_bytes);
  --chunk->blocks;
  release_if_empty(chunk);
}

}  // namespace stridelab::trace
