#include "base/pages.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace stridelab::base {

void prefer_huge_pages(void* start, uint64_t size_bytes) {
  const uint64_t lead_bytes = -reinterpret_cast<uint64_t>(start) % huge_page_bytes;
  if (size_bytes < lead_bytes + huge_page_bytes) return;
  madvise(static_cast<char*>(start) + lead_bytes, (size_bytes - lead_bytes) / huge_page_bytes * huge_page_bytes,
          MADV_HUGEPAGE);
}

std::shared_ptr<void> zeroed_pages(uint64_t size_bytes, uint64_t address) {
  if (address == 0 && size_bytes < huge_page_bytes) return {std::calloc(size_bytes, 1), &std::free};
  void* mapping = mmap(reinterpret_cast<void*>(address), size_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  prefer_huge_pages(mapping, size_bytes);
  return {mapping, [size_bytes](void* start) { munmap(start, size_bytes); }};
}

}  // namespace stridelab::base
