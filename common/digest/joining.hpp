// Joins what the workers have summed up, to the same result however the blocks were shared among them.
#pragma once

#include "digest/block_summer.hpp"

namespace stridelab::digest {

struct Joined {
  Summary summary;
  std::vector<trace::EventBatch> blocks;  // as trace::Digest has them
  std::vector<uint64_t> new_forms;
};

// Empties the summers. `events_before` has an entry for each task. Throws device::TrialFailed.
Joined join(std::span<BlockSummer* const> summers, const trace::Dim3& grid, std::span<const uint64_t> events_before);

}  // namespace stridelab::digest
