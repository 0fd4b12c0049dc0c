#include "model/live/profile.hpp"

#include <algorithm>

namespace stridelab::model {
namespace {

constexpr size_t most_sweeps = 131072;
constexpr uint32_t turns_sampled_of_first_warp = 1024;

uint64_t key_of(uint32_t site, ArrayId array) { return uint64_t{site} << 32 | array; }

}  // namespace

bool sampling::is_telling(uint32_t block, const trace::Dim3& grid) {
  if (grid.y == 1 && grid.z == 1) return block < 8 || block + 1 == grid.x;
  const auto [x, y, z] = grid.coordinates(block);
  return (x < 2 || x + 1 == grid.x) && (y < 2 || y + 1 == grid.y) && z < 2;
}

const Use* LaunchProfile::find(uint32_t site, ArrayId array) const {
  const auto found =
      std::ranges::find_if(uses, [&](const Use& use) { return use.first.site == site && use.first.array == array; });
  return found == uses.end() ? nullptr : &*found;
}

std::shared_ptr<LaunchProfile> Profiler::start(trace::CallIndex call, const trace::Launch& launch, size_t site_count) {
  profile_.reset(new LaunchProfile, [this](const LaunchProfile* profile) {
    held_bytes_ -= profile->size_bytes;
    delete profile;
  });
  count_bytes(sizeof(LaunchProfile));
  profile_->call = call;
  tallier_.start(launch);
  grid_ = launch.grid;
  latest_use_by_site_.assign(site_count, trace::none);
  use_by_site_and_array_ = {};
  turns_.clear();
  sampled_sweeps_ = 0;
  current_block_ = trace::none;
  return profile_;
}

void Profiler::count_bytes(uint64_t size_bytes) {
  profile_->size_bytes += size_bytes;
  held_bytes_ += size_bytes;
}

size_t Profiler::use_index(const Requests& requests, const Request& request) {
  std::vector<Use>& uses = profile_->uses;
  uint32_t& latest = latest_use_by_site_[request.event->site];
  if (latest != trace::none && uses[latest].first.array == request.array) return latest;
  const auto [entry, is_new] =
      use_by_site_and_array_.try_emplace(key_of(request.event->site, request.array), uses.size());
  if (is_new) {
    const size_t room = uses.capacity();
    uses.push_back({{}, requests.witness(request, request.first_lane())});
    count_bytes((uses.capacity() - room) * sizeof(Use));
    turns_.emplace_back();
  }
  return latest = entry->second;
}

void Profiler::sample(size_t use_index, const Requests& requests, const Request& request) {
  Use& use = profile_->uses[use_index];
  Turns& turns = turns_[use_index];
  if (turns.block != current_block_) {
    if (!block_is_sampled_ && turns.sampled_blocks >= sampling::first_blocks_of_a_use) {
      use.sample_is_whole = false;
      return;
    }
    turns.block = current_block_;
    ++turns.sampled_blocks;
    turns.by_warp = {};
  }
  const uint32_t turn = ++turns.by_warp[request.event->warp];
  use.most_turns = std::max(use.most_turns, turn);
  const bool is_first_warp = turns.sampled_blocks == 1 && request.event->warp == use.first.thread.thread / 32;
  // However much other instructions have sampled, each gets enough to show its index formula.
  const bool is_crowded = sampled_sweeps_ >= most_sweeps;
  const uint32_t of_first_warp = is_crowded ? sampling::turns : turns_sampled_of_first_warp;
  if (turn > (is_first_warp ? of_first_warp : is_crowded ? 1 : sampling::turns)) {
    use.sample_is_whole = false;
    return;
  }
  const size_t room = use.sample.capacity();
  for (const LaneRun& run : request.footprint->runs()) {
    use.sample.push_back(Sweep::of(request, run, requests.event_number(request)));
  }
  count_bytes((use.sample.capacity() - room) * sizeof(Sweep));
  sampled_sweeps_ += request.footprint->runs().size();
}

void Profiler::add(const Requests& requests) {
  for (const Request& request : requests.all) {
    if (request.array == trace::none) continue;
    const trace::Event& event = *request.event;
    const Footprint& footprint = *request.footprint;
    if (event.block != current_block_) {
      current_block_ = event.block;
      block_is_sampled_ = sampled_sweeps_ < sampling::small_launch_sweeps || sampling::is_telling(event.block, grid_);
    }
    const size_t index = use_index(requests, request);
    Use& use = profile_->uses[index];
    const uint32_t cost =
        tallier_.add(use, turns_[index].place, requests.batch, event, footprint, request.offset_bytes);
    if (cost > use.worst_cost) {
      use.worst = requests.witness(request, request.first_lane());
      use.worst_cost = cost;
      use.worst_bytes = footprint.distinct_bytes;
    }
    sample(index, requests, request);
  }
}

bool Profiler::complete(uint32_t site, ArrayId array, const Tally& whole) {
  const auto entry = use_by_site_and_array_.find(key_of(site, array));
  if (entry == use_by_site_and_array_.end()) return false;
  Use& use = profile_->uses[entry->second];
  use.sample_is_whole = use.sample_is_whole && use.request_count == whole.request_count;
  static_cast<Tally&>(use) = whole;
  return true;
}

void Profiler::repeat(const LaunchProfile& earlier) {
  profile_->uses = earlier.uses;
  profile_->uses_hash = earlier.uses_hash;
  for (Use& use : profile_->uses) {
    use.first.moment.call = profile_->call;
    if (use.worst_cost != 0) use.worst.moment.call = profile_->call;
  }
  count_bytes(earlier.size_bytes - sizeof(LaunchProfile));
}

}  // namespace stridelab::model
