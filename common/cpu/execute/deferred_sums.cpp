#include "cpu/execute/deferred_sums.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "base/pages.hpp"
#include "cpu/execute/backup.hpp"

namespace stridelab::cpu {

std::byte* DeferredSums::bytes_for(const Region& region) {
  Sums& sums = sums_[{region.address, region.size_bytes}];
  if (!sums.storage) sums = {region, base::zeroed_pages(region.size_bytes)};
  if (!sums.storage) throw std::bad_alloc();
  return static_cast<std::byte*>(sums.storage.get());
}

void DeferredSums::add_to_memory() const {
  for (const auto& [key, sums] : sums_) {
    const Region& region = sums.region;
    for (uint64_t start = 0; start < region.size_bytes; start += Backup::page_bytes) {
      if (!Backup::Part::is_saved(region, start / Backup::page_bytes)) continue;
      const uint64_t end = std::min(region.size_bytes, start + Backup::page_bytes);
      for (uint64_t offset = start; offset + sizeof(uint32_t) <= end; offset += sizeof(uint32_t)) {
        const uint32_t added = static_cast<const uint32_t*>(sums.storage.get())[offset / sizeof(uint32_t)];
        if (added == 0) continue;  // the cell may be the host's
        uint32_t cell = 0;
        std::memcpy(&cell, region.bytes + offset, sizeof cell);
        cell += added;
        std::memcpy(region.bytes + offset, &cell, sizeof cell);
      }
    }
  }
}

}  // namespace stridelab::cpu
