// The bytes of one array that some blocks used, and whether any of those blocks used what another wrote.
#pragma once

#include "digest/summary.hpp"

namespace stridelab::digest {

// Those of its functions that find a byte in two hands throw device::TrialFailed.
class ArrayTracker {
 public:
  // A load by a block that stores nothing to this array.
  void add_load(uint64_t begin, uint64_t end) { read_from_others_.add(begin, end); }
  void add_atomic(uint64_t begin, uint64_t end) { bytes_.atomic.add(begin, end); }
  // A load or store by a block that does, in the order in which they came.
  void add_to_block(uint64_t begin, uint64_t end, bool is_store) {
    if (!of_block_.empty() && of_block_.back().end == begin && of_block_.back().is_store == is_store) {
      of_block_.back().end = end;
    } else {
      of_block_.push_back({begin, end, is_store});
    }
  }
  void end_block();

  // Adds the blocks of another worker.
  void add(const ArrayTracker& other);
  // Once all blocks are in.
  UsedBytes conclude() &&;

 private:
  struct Touch {
    uint64_t begin = 0, end = 0;
    bool is_store = false;
  };

  void settle_loads();

  UsedBytes bytes_;                  // `read` holds only what blocks read that also stored
  model::ByteSet read_from_others_;  // by a block that did not write those bytes
  std::vector<Touch> of_block_;
  model::ByteSet written_by_block_;  // empty between blocks
};

}  // namespace stridelab::digest
