// Values that lie at any alignment in a run of bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace stridelab::base {

// What lies beyond the end of the bytes reads as 0.
template <class Value>
Value load(std::span<const std::byte> bytes, size_t offset_bytes = 0) {
  Value value{};
  bytes = bytes.subspan(std::min(offset_bytes, bytes.size()));
  auto* into = reinterpret_cast<std::byte*>(&value);
  if (bytes.size() >= sizeof value) {
    std::copy_n(bytes.begin(), sizeof value, into);  // with its fixed size, a single move
  } else {
    std::ranges::copy(bytes, into);
  }
  return value;
}

}  // namespace stridelab::base
