// What is mapped where in this process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>

namespace stridelab::host {

struct AddressRange {
  uint64_t address = 0;
  uint64_t size_bytes = 0;

  [[nodiscard]] uint64_t end() const { return address + size_bytes; }
  [[nodiscard]] bool holds(uint64_t byte) const { return byte - address < size_bytes; }
  [[nodiscard]] uint64_t bytes_from(uint64_t byte) const { return holds(byte) ? end() - byte : 0; }
};

struct Executable {
  AddressRange range;      // its code and static data
  uint64_t load_bias = 0;  // added to the addresses in its debug information
};

const Executable& executable();

// How many bytes from `address` on can be read, or written, without a fault. Asks the kernel, so it is slow.
uint64_t accessible_bytes(uint64_t address, bool for_writing);

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

inline std::byte* bytes_at(uint64_t address) { return reinterpret_cast<std::byte*>(address); }

inline uint64_t word_at(uint64_t address) {
  uint64_t word = 0;
  std::memcpy(&word, bytes_at(address), sizeof word);
  return word;
}

}  // namespace stridelab::host
