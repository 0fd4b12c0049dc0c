// A summary of one launch, of bounded size: how each instruction used each array.
#pragma once

#include <memory>
#include <unordered_map>

#include "model/live/requests.hpp"
#include "model/live/tally.hpp"

namespace stridelab::model {

// Which requests go into the sample of a Use.
namespace sampling {
inline constexpr size_t small_launch_sweeps = 4096;  // every block is sampled until there are this many
inline constexpr uint32_t turns = 32;                // of each warp
inline constexpr uint32_t first_blocks_of_a_use = 2;
// The first blocks along each axis, which show the strides, and the last, which show the edges.
bool is_telling(uint32_t block, const trace::Dim3& grid);
}  // namespace sampling

// All accesses of one site to one array, strays included.
struct Use : Tally {
  Witness first;
  // The first request with the most sectors or conflicts.
  Witness worst;
  uint32_t worst_cost = 0, worst_bytes = 0;

  // The first requests of each warp in a few blocks, in order. In a small launch that is everything.
  std::vector<Sweep> sample;
  bool sample_is_whole = true;
  uint32_t most_turns = 0;  // requests of one sampled warp
};

struct LaunchProfile {
  trace::CallIndex call = trace::none;
  std::vector<Use> uses;                      // in order of first access
  bool cut_short = true;                      // by a fault, a limit or lost events
  uint64_t size_bytes = 0;                    // about the memory that it takes
  mutable std::optional<uint64_t> uses_hash;  // once a check has worked it out; a repeat inherits it

  [[nodiscard]] const Use* find(uint32_t site, ArrayId array) const;
};

// Complete once its launch has ended. A check keeps one for as long as it may have to explain something.
using ProfilePointer = std::shared_ptr<const LaunchProfile>;

class Profiler {
 public:
  std::shared_ptr<LaunchProfile> start(trace::CallIndex call, const trace::Launch& launch, size_t site_count);
  void add(const Requests& requests);
  // For a launch of which add() was given only some blocks: those that are sampled, or hold a worst request.
  // False if they do not show that use.
  bool complete(uint32_t site, ArrayId array, const Tally& whole);
  // For a launch that made the very accesses of an earlier one.
  void repeat(const LaunchProfile& earlier);
  // Of all the profiles that anything still holds. None may outlive the profiler.
  [[nodiscard]] uint64_t held_bytes() const { return held_bytes_; }

 private:
  struct Turns {
    uint32_t block = trace::none;
    uint32_t sampled_blocks = 0;
    std::array<uint32_t, 32> by_warp{};
    Tallier::Place place;
  };

  size_t use_index(const Requests& requests, const Request& request);
  void sample(size_t use_index, const Requests& requests, const Request& request);

  void count_bytes(uint64_t size_bytes);

  uint64_t held_bytes_ = 0;
  std::shared_ptr<LaunchProfile> profile_;
  trace::Dim3 grid_;
  Tallier tallier_;
  std::vector<uint32_t> latest_use_by_site_;
  std::unordered_map<uint64_t, uint32_t> use_by_site_and_array_;
  std::vector<Turns> turns_;  // by use
  size_t sampled_sweeps_ = 0;

  uint32_t current_block_ = trace::none;
  bool block_is_sampled_ = false;
};

}  // namespace stridelab::model
