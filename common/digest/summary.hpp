// What a launch did to memory, in sums and sets that take little room however long it ran.
#pragma once

#include <vector>

#include "model/live/byte_set.hpp"
#include "model/live/tally.hpp"

namespace stridelab::digest {

// All accesses of one site to one array.
struct SiteUse {
  uint64_t array_address = 0;
  uint32_t site = 0;
  trace::EventKind kind = trace::EventKind::load;
  trace::Space space = trace::Space::global;
  model::Tally tally;
};

// Of an array that is not in shared memory.
struct UsedBytes {
  model::ByteSet read;       // as the launch found them
  model::ByteSet read_back;  // by the block that had written them
  model::ByteSet written, atomic;
};

struct ArrayUse {
  uint64_t address = 0;
  UsedBytes bytes;
};

// There is one only of a launch in which every access lay inside one array, no block used a byte that another wrote,
// and no byte had both atomics and other accesses.
struct Summary {
  std::vector<SiteUse> uses;
  std::vector<ArrayUse> arrays;
  // Each block has the form of one of these, or of one in a digest that was accepted before: see BlockForm.
  std::vector<uint32_t> blocks_of_new_forms;
};

// False if the kernel's threads might signal to each other or to the host, since that takes the order of every event.
bool can_be_summed_up(const trace::Kernel& kernel);

trace::Bytes to_bytes(const Summary& summary);
// Throws trace::FormatError.
Summary summary_from(const trace::Bytes& bytes);

}  // namespace stridelab::digest
