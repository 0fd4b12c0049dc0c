// The races of a run, one for each pair of instructions and way of colliding.
#pragma once

#include <map>
#include <set>

#include "checks/races/ordering.hpp"
#include "model/live/profile.hpp"

namespace stridelab::checks {

// From what explains most to what explains least.
enum class Hazard : uint8_t {
  narrow_scope,  // two atomics, of which one covers only its own block
  lost_update,
  different_values,
  atomic_and_plain,
  read_and_write,
  same_value,
};

struct RaceKey {
  Hazard hazard;
  Scope scope;
  Verdict verdict;
  uint32_t kernel, earlier_site, later_site;
  ArrayId array;

  auto operator<=>(const RaceKey&) const = default;
};

struct Race {
  Witness earlier, later;
  bool knows_earlier_thread = true;
  bool writer_read_first = false;  // the writing warp had run the reading instruction: a loop has come round
  ProfilePointer profile;
  uint64_t count = 0;
  std::set<int64_t> offsets;  // of the first few thousand
};

Hazard hazard_of(const Standing& one, const Standing& other, bool values_differ);
// `index` counts the threads of the access.
Witness witness_of(const Access& access, int index, trace::CallIndex call, ArrayId array);

class RaceLog {
 public:
  // Counts a collision. Returns the race if it is new, for the caller to fill in.
  Race* add(const RaceKey& key, int64_t offset_bytes);
  // Leaves the other empty.
  void take_over(RaceLog& other);
  // The load at this site belongs to an atomic: the first guess of a compare-and-swap loop, or a test before atomicMax.
  void pair_with_atomic(uint32_t kernel, uint32_t site) { paired_sites_.emplace(kernel, site); }

  [[nodiscard]] size_t size() const { return races_.size(); }
  [[nodiscard]] bool is_empty() const { return races_.empty() && paired_sites_.empty(); }
  // Whatever its verdict; null if there is none.
  [[nodiscard]] const Race* find(RaceKey key) const;
  // Without those of loads that belong to an atomic.
  [[nodiscard]] std::map<RaceKey, Race> races() const;

 private:
  std::map<RaceKey, Race> races_;
  std::pair<const RaceKey, Race>* latest_ = nullptr;
  std::set<std::pair<uint32_t, uint32_t>> paired_sites_;
};

}  // namespace stridelab::checks
