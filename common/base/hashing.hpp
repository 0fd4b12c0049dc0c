// A hash of numbers that costs one multiplication for two of them.
#pragma once

#include <cstdint>

namespace stridelab::base {

// Both halves of the product, so that every bit of the result depends on every bit of both numbers.
constexpr uint64_t hash_pair(uint64_t one, uint64_t other) {
  __extension__ using Product = unsigned __int128;
  // Arbitrary, but far from any small number or address, which would make the product 0.
  constexpr uint64_t one_mask = 0x9E37'79B9'7F4A'7C15, other_mask = 0xC2B2'AE3D'27D4'EB4F;
  const Product product = Product{one ^ one_mask} * (other ^ other_mask);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace stridelab::base
