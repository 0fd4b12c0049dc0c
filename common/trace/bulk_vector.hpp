// A vector for the bulk of a trace. Recording is mostly the filling of fresh memory, which is several times quicker
// in huge pages and without zeroing it first.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace stridelab::trace {

void* allocate_bulk(size_t size_bytes);
void free_bulk(void* start, size_t size_bytes) noexcept;

// While one exists, its thread takes bulk memory from pages of its own. Threads that fill the same fresh huge page at
// once would each have to clear it.
class OwnBulkPages {
 public:
  OwnBulkPages();
  OwnBulkPages(const OwnBulkPages&) = delete;
  OwnBulkPages& operator=(const OwnBulkPages&) = delete;
  ~OwnBulkPages();
};

template <class T>
struct BulkAllocator {
  using value_type = T;

  BulkAllocator() = default;
  template <class Other>
  explicit BulkAllocator(const BulkAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
  void deallocate(T* start, size_t count) noexcept { free_bulk(start, count * sizeof(T)); }
  void construct(T* /*element*/) { static_assert(std::is_trivially_copyable_v<T>); }
  bool operator==(const BulkAllocator&) const = default;
};

// resize() leaves the new elements unset.
template <class T>
using BulkVector = std::vector<T, BulkAllocator<T>>;

}  // namespace stridelab::trace

// A file that is optimised lightly would bring its own copy, which loops over every byte to destroy it.
// NOLINTNEXTLINE(bugprone-std-namespace-modification): allowed, as the allocator is our own type
extern template class std::vector<std::byte, stridelab::trace::BulkAllocator<std::byte>>;
