// Large blocks of zeros that take memory only where they are written.
#pragma once

#include <cstdint>
#include <memory>

namespace stridelab::base {

inline constexpr uint64_t huge_page_bytes = 2 << 20;

// Such pages are filled with far fewer faults. A block that holds no whole one is left alone.
void prefer_huge_pages(void* start, uint64_t size_bytes);

// At `address` if that is not 0. Null if there is no room.
std::shared_ptr<void> zeroed_pages(uint64_t size_bytes, uint64_t address = 0);

}  // namespace stridelab::base
