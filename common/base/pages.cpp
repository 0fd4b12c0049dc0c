#include "base/pages.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace stridelab::base {

std::shared_ptr<void> zeroed_pages(uint64_t size_bytes, uint64_t address) {
  constexpr uint64_t huge_page_bytes = 2 << 20;
  if (address == 0 && size_bytes < huge_page_bytes) return {std::calloc(size_bytes, 1), &std::free};
  void* mapping = mmap(reinterpret_cast<void*>(address), size_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  if (size_bytes > huge_page_bytes) madvise(mapping, size_bytes, MADV_HUGEPAGE);  // far fewer faults
  return {mapping, [size_bytes](void* start) { munmap(start, size_bytes); }};
}

}  // namespace stridelab::base
