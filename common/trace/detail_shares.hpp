// How the limit on detail is shared out once a run's detail does not fit. Both processes go by it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stridelab::trace {

struct DetailShares {
  // A program often ends with a small kernel or two, after the one that matters.
  static constexpr size_t last_digested_launches = 3;

  explicit DetailShares(uint64_t max_bytes)
      : copies_bytes(max_bytes / 2),
        first_launches_bytes(max_bytes / 4 * 3),
        findings_bytes(max_bytes / 8),
        last_launches_bytes(max_bytes / 16),
        part_bytes(max_bytes / 64) {}

  uint64_t copies_bytes;          // copied data is kept only while no more than this is in use
  uint64_t first_launches_bytes;  // never given up for later ones
  uint64_t findings_bytes;        // for the blocks in which a check saw something new
  uint64_t last_launches_bytes;   // that a program holds back until its end, of launches that it has digested
  uint64_t part_bytes;            // for the first blocks of a digested launch that is too large as a whole
};

}  // namespace stridelab::trace
