#include "runtime/native/allocator.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <new>

#include "base/pages.hpp"
#include "host/heap.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's own entry points
extern "C" {
void* __libc_malloc(size_t size_bytes);
void* __libc_calloc(size_t count, size_t size_bytes);
void* __libc_realloc(void* block, size_t size_bytes);
void* __libc_memalign(size_t alignment_bytes, size_t size_bytes);
void __libc_free(void* block);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace stridelab::runtime {
namespace {

constexpr size_t reserve_bytes = size_t{1} << 30;

std::atomic<bool> tracking = false;
std::atomic<uint64_t> reserve_start = 0, reserve_used_bytes = 0;

constexpr size_t usual_alignment_bytes = alignof(std::max_align_t);

bool heap_is_abandoned() { return reserve_start.load(std::memory_order_relaxed) != 0; }

// The word before such a block holds its size.
void* take_from_reserve(size_t size_bytes, size_t alignment_bytes) {
  const uint64_t taken_bytes = std::min(size_bytes, reserve_bytes) + 2 * alignment_bytes;
  const uint64_t offset_bytes = reserve_used_bytes.fetch_add(taken_bytes);
  if (offset_bytes + taken_bytes > reserve_bytes) return nullptr;
  std::byte* block = host::bytes_at((reserve_start + offset_bytes + 2 * alignment_bytes) & ~(alignment_bytes - 1));
  std::memcpy(block - sizeof size_bytes, &size_bytes, sizeof size_bytes);
  return block;
}

size_t size_of_block(void* block) {
  const uint64_t address = host::address_of(block);
  return host::AddressRange{reserve_start, reserve_bytes}.holds(address) ? host::word_at(address - sizeof(size_t))
                                                                         : malloc_usable_size(block);
}

bool is_tracked(const void* caller) {
  return tracking.load(std::memory_order_relaxed) && host::executable().range.holds(host::address_of(caller));
}

void* track(void* block, size_t size_bytes, const void* caller) {
  if (block != nullptr && is_tracked(caller)) {
    host::add_heap_block({host::address_of(block), size_bytes}, host::address_of(caller) - 1);
    base::prefer_huge_pages(block, size_bytes);
  }
  return block;
}

void* allocate(size_t size_bytes, const void* caller) {
  if (heap_is_abandoned()) return take_from_reserve(size_bytes, usual_alignment_bytes);
  if (!is_tracked(caller)) return __libc_malloc(size_bytes);
  // Zeros, so that cells that the program never writes show none of the runtime's leftovers.
  return track(__libc_calloc(1, size_bytes), size_bytes, caller);
}

void* allocate_aligned(size_t alignment_bytes, size_t size_bytes, const void* caller) {
  if (heap_is_abandoned()) return take_from_reserve(size_bytes, std::max(alignment_bytes, usual_alignment_bytes));
  return track(__libc_memalign(alignment_bytes, size_bytes), size_bytes, caller);
}

template <class Allocate>
void* retry_as_new_does(Allocate&& allocate_once) {
  while (true) {
    if (void* block = allocate_once()) return block;
    const std::new_handler make_room = std::get_new_handler();
    if (make_room == nullptr) throw std::bad_alloc();
    make_room();
  }
}

void* new_block(size_t size_bytes, const void* caller) {
  return retry_as_new_does([&] { return allocate(size_bytes, caller); });
}

void* new_block(size_t size_bytes, std::align_val_t alignment, const void* caller) {
  return retry_as_new_does([&] { return allocate_aligned(static_cast<size_t>(alignment), size_bytes, caller); });
}

}  // namespace

void start_tracking_heap() {
  host::executable();
  tracking = true;
}

void abandon_heap() {
  void* pages =
      mmap(nullptr, reserve_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages != MAP_FAILED) reserve_start = host::address_of(pages);
}

}  // namespace stridelab::runtime

using namespace stridelab;
using namespace stridelab::runtime;

extern "C" {

void* malloc(size_t size_bytes) noexcept { return allocate(size_bytes, __builtin_return_address(0)); }

void* calloc(size_t count, size_t size_bytes) noexcept {
  if (heap_is_abandoned()) return take_from_reserve(count * size_bytes, usual_alignment_bytes);
  return track(__libc_calloc(count, size_bytes), count * size_bytes, __builtin_return_address(0));
}

void* realloc(void* block, size_t size_bytes) noexcept {
  if (heap_is_abandoned()) {
    void* moved = take_from_reserve(size_bytes, usual_alignment_bytes);
    if (moved != nullptr && block != nullptr) std::memcpy(moved, block, std::min(size_bytes, size_of_block(block)));
    return moved;
  }
  // Removed first, since another thread may be given the address as soon as it is free.
  const std::optional<host::HeapBlock> before = host::remove_heap_block(host::address_of(block));
  void* resized = __libc_realloc(block, size_bytes);
  const bool has_failed = resized == nullptr && size_bytes != 0;  // a size of 0 frees the block
  if (has_failed && before) host::restore_heap_block(*before);
  return track(resized, size_bytes, __builtin_return_address(0));
}

void free(void* block) noexcept {
  if (block == nullptr || heap_is_abandoned()) return;
  host::remove_heap_block(host::address_of(block));
  __libc_free(block);
}

void* aligned_alloc(size_t alignment_bytes, size_t size_bytes) noexcept {
  return allocate_aligned(alignment_bytes, size_bytes, __builtin_return_address(0));
}

void* memalign(size_t alignment_bytes, size_t size_bytes) noexcept {
  return allocate_aligned(alignment_bytes, size_bytes, __builtin_return_address(0));
}

int posix_memalign(void** result, size_t alignment_bytes, size_t size_bytes) noexcept {
  if (!std::has_single_bit(alignment_bytes) || alignment_bytes < sizeof(void*)) return EINVAL;
  void* block = allocate_aligned(alignment_bytes, size_bytes, __builtin_return_address(0));
  if (block == nullptr) return ENOMEM;
  *result = block;
  return 0;
}

}  // extern "C"

// The library's operator delete calls free(), so it needs no replacement.
void* operator new(size_t size_bytes) { return new_block(size_bytes, __builtin_return_address(0)); }

void* operator new[](size_t size_bytes) { return new_block(size_bytes, __builtin_return_address(0)); }

void* operator new[](size_t size_bytes, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size_bytes, __builtin_return_address(0));
}

void* operator new(size_t size_bytes, std::align_val_t alignment) {
  return new_block(size_bytes, alignment, __builtin_return_address(0));
}

void* operator new[](size_t size_bytes, std::align_val_t alignment) {
  return new_block(size_bytes, alignment, __builtin_return_address(0));
}
