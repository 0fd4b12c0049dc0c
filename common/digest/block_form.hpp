// Two blocks have the same form if nothing inside them could tell them apart: they meet at the same barriers, touch the
// same shared cells, and touch the arrays that they store to in the same pattern, wherever that begins. A race, a
// missed barrier or an unwritten shared cell is then in both or in neither.
#pragma once

#include "base/hashing.hpp"
#include "model/live/footprint.hpp"

namespace stridelab::digest {

// Hashes one block's events into its form.
class BlockForm {
 public:
  // `seed` stands for the kernel and the size of its blocks.
  explicit BlockForm(uint64_t seed) : layout_(seed) {}

  // An event whose addresses matter to no check of one block: an atomic in global memory, or a load from an array that
  // the block does not store to. Which threads made it matters only beside a barrier.
  void add_unplaced(const trace::Event& event) { order_ = base::hash_pair(order_, identity(event)); }
  // `place` tells the array and the offset from the block's first access to it; in shared memory, the address.
  void add_placed(const trace::Event& event, const model::Footprint& footprint, uint64_t place) {
    add(event, place + footprint.hash());
  }
  void add_meeting(const trace::Event& event) {
    has_meetings_ = true;
    add_unplaced(event);
    add(event, event.address);
  }

  [[nodiscard]] uint64_t hash() const { return base::hash_pair(layout_, has_meetings_ ? order_ : 0); }

 private:
  static uint64_t identity(const trace::Event& event) {
    return (uint64_t{event.site} * trace::warp_lanes + event.warp) << 32 | event.lanes;
  }
  void add(const trace::Event& event, uint64_t where) { layout_ = base::hash_pair(layout_ ^ where, identity(event)); }

  uint64_t layout_, order_ = 0;
  bool has_meetings_ = false;
};

}  // namespace stridelab::digest
