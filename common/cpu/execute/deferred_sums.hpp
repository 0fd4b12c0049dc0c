// What one worker's atomics have added to global memory in a trial, kept apart so that workers need not take turns.
#pragma once

#include <map>
#include <memory>

#include "cpu/global_memory.hpp"

namespace stridelab::cpu {

class DeferredSums {
 public:
  // Stands in for the region's bytes, and starts as zeros. The Backup must have saved each page that is used.
  [[gnu::noinline]] std::byte* bytes_for(const Region& region);
  void add_to_memory() const;

 private:
  struct Sums {
    Region region;
    std::shared_ptr<void> storage;
  };
  std::map<std::pair<uint64_t, uint64_t>, Sums> sums_;  // by a region's address and size
};

}  // namespace stridelab::cpu
