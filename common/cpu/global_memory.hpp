// The device's memory. A kernel's address reaches this process's memory only through a Region.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "device/address_map.hpp"
#include "device/device.hpp"

namespace stridelab::cpu {

// A range of generic addresses and the bytes behind it.
struct Region {
  uint64_t address = 0;
  uint64_t size_bytes = 0;
  std::byte* bytes = nullptr;
  trace::Space space = trace::Space::global;
  bool is_recorded = true;
  uint64_t* owners = nullptr;      // see CellOwners
  uint8_t* page_states = nullptr;  // see Backup

  [[nodiscard]] bool holds(uint64_t first, uint64_t length_bytes) const {
    return first - address < size_bytes && length_bytes <= size_bytes - (first - address);
  }
};

class GlobalMemory {
 public:
  explicit GlobalMemory(uint64_t capacity_bytes) : free_bytes_(capacity_bytes) {}

  // 0 when there is no room. The memory starts as zeros.
  uint64_t allocate(uint64_t size_bytes, device::Visibility visibility, trace::Space space = trace::Space::global,
                    bool is_recorded = true);
  void free(uint64_t address);

  // The range must lie inside one allocation.
  std::span<std::byte> bytes(uint64_t address, uint64_t size_bytes);

  // Empty where a GPU would fault. Kernels may call this at the same time.
  Region region_at(uint64_t address);

 private:
  struct Allocation {
    Region region;
    std::shared_ptr<void> storage;
    uint64_t reach_end = 0;                         // its key in the map is where its reach begins
    std::map<uint64_t, trace::Bytes> stray_pieces;  // what kernels have touched of its reach
  };
  Allocation* allocation_reaching(uint64_t address);

  std::map<uint64_t, Allocation> allocations_;
  std::mutex stray_mutex_;
  uint64_t free_bytes_;
  device::AddressMap addresses_;
};

}  // namespace stridelab::cpu
