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
        late_copies_bytes(max_bytes / 16),
        first_launches_bytes(max_bytes / 4 * 3),
        findings_bytes(max_bytes / 8),
        last_launches_bytes(max_bytes / 16),
        first_part_bytes(max_bytes / 16),
        last_part_bytes(max_bytes / 64) {}

  uint64_t copies_bytes;          // copied data is kept while no more than this is in use
  uint64_t late_copies_bytes;     // and this much more after that, since a program fetches its results last
  uint64_t first_launches_bytes;  // never given up for later ones
  uint64_t findings_bytes;        // for the blocks in which a check saw something new
  uint64_t last_launches_bytes;   // that a program holds back until its end, of launches that it has digested
  // For the first blocks of a digested launch that is too large as a whole.
  uint64_t first_part_bytes, last_part_bytes;
};

}  // namespace stridelab::trace
