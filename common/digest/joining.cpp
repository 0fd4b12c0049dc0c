#include "digest/joining.hpp"

#include <algorithm>
#include <set>

#include "model/live/profile.hpp"

namespace stridelab::digest {
namespace {

using Summers = std::span<BlockSummer* const>;
namespace sampling = model::sampling;

void join_uses(Summers summers, Summary& summary, std::set<uint32_t>& shown) {
  std::map<std::pair<uint32_t, uint64_t>, BlockSummer::Use> joined;
  for (const BlockSummer* summer : summers) {
    for (const BlockSummer::Use& use : summer->uses) {
      const auto [entry, is_new] = joined.try_emplace({use.sums.site, use.sums.array_address}, use);
      if (is_new) continue;
      BlockSummer::Use& all = entry->second;
      all.sums.tally.add(use.sums.tally);
      all.first_blocks.insert(all.first_blocks.end(), use.first_blocks.begin(), use.first_blocks.end());
      if (use.worst_cost > all.worst_cost || (use.worst_cost == all.worst_cost && use.worst_block < all.worst_block))
        std::tie(all.worst_cost, all.worst_block) = std::tie(use.worst_cost, use.worst_block);
    }
  }
  for (auto& [key, use] : joined) {
    summary.uses.push_back(use.sums);
    std::ranges::sort(use.first_blocks);
    use.first_blocks.resize(std::min<size_t>(use.first_blocks.size(), sampling::first_blocks_of_a_use));
    shown.insert(use.first_blocks.begin(), use.first_blocks.end());
    if (use.worst_cost != 0) shown.insert(use.worst_block);
  }
}

void join_arrays(Summers summers, Summary& summary) {
  std::map<uint64_t, ArrayTracker> joined;
  for (BlockSummer* summer : summers) {
    for (BlockSummer::Array& array : summer->arrays) joined[array.address].add(std::move(array.tracker));
  }
  for (const SiteUse& use : summary.uses) {
    if (use.space == trace::Space::shared) joined.erase(use.array_address);
  }
  for (auto& [address, tracker] : joined) summary.arrays.push_back({address, std::move(tracker).conclude()});
}

void join_forms(Summers summers, Joined& joined, std::set<uint32_t>& shown) {
  std::map<uint64_t, uint32_t> first_blocks;
  for (const BlockSummer* summer : summers) {
    for (const auto& [form, block] : summer->new_forms) {
      uint32_t& first = first_blocks.try_emplace(form, block).first->second;
      first = std::min(first, block);
    }
  }
  for (const auto& [form, block] : first_blocks) {
    joined.new_forms.push_back(form);
    joined.summary.blocks_of_new_forms.push_back(block);
    shown.insert(block);
  }
  std::ranges::sort(joined.summary.blocks_of_new_forms);
}

}  // namespace

Joined join(Summers summers, const trace::Dim3& grid, std::span<const uint64_t> events_before) {
  Joined joined;
  std::set<uint32_t> shown;
  join_uses(summers, joined.summary, shown);
  join_arrays(summers, joined.summary);
  join_forms(summers, joined, shown);

  // What the launch as a whole has first, the worker that ran it had first too, so every block that is due is here.
  std::map<uint32_t, BlockSummer::Candidate> candidates;
  for (BlockSummer* summer : summers) candidates.merge(summer->candidates);
  uint64_t sampled_sweeps = 0;
  for (auto& [block, candidate] : candidates) {
    const bool is_sampled = sampled_sweeps < sampling::small_launch_sweeps || sampling::is_telling(block, grid);
    sampled_sweeps += candidate.sampled_sweeps;
    if (!is_sampled && !shown.contains(block)) continue;
    for (trace::EventBatch& piece : candidate.pieces) {
      piece.first_event += events_before[candidate.task];
      joined.blocks.push_back(std::move(piece));
    }
  }
  return joined;
}

}  // namespace stridelab::digest
