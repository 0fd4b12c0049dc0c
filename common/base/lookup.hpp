#pragma once

#include <cstdint>
#include <iterator>

namespace stridelab::base {

// In a map by start address, the only value that can hold `address`: the last to start at or before it. Or null.
template <class Map>
auto* starting_before(Map& map, uint64_t address) {
  const auto after = map.upper_bound(address);
  return after != map.begin() ? &std::prev(after)->second : nullptr;
}

}  // namespace stridelab::base
