// Large blocks of zeros that take memory only where they are written.
#pragma once

#include <cstdint>
#include <memory>

namespace stridelab::base {

// At `address` if that is not 0. Null if there is no room.
std::shared_ptr<void> zeroed_pages(uint64_t size_bytes, uint64_t address = 0);

}  // namespace stridelab::base
