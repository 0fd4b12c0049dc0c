// Faulty accesses, tallied for each instruction and array.
#pragma once

#include <map>

#include "checks/vocabulary.hpp"

namespace stridelab::checks {

// All but the count is of the first launch in which it happened.
struct Offence {
  Witness first;
  ProfilePointer profile;
  uint64_t count = 0, count_in_launch = 0;
  std::vector<int64_t> offsets;  // of the first few thousand, for a picture

  // Null if it has no array.
  [[nodiscard]] const Use* use() const { return profile->find(first.site, first.array); }
};

// "It is one of 12 such accesses in this launch." with a space in front; nothing for a single one.
std::string how_many(const Offence& offence);
// The array with the offence's cells as X.
std::string picture_of(const Offence& offence, const ArrayShape& shape, const std::string& meaning);

class Offences {
 public:
  // Returns the offence if it is new, or else null.
  Offence* add(const Requests& requests, const Request& request, trace::LaneMask lanes, const ProfilePointer& profile,
               uint32_t kernel);

  // Stores first, since they do the damage; then in order of time.
  [[nodiscard]] std::vector<const Offence*> in_order() const;
  [[nodiscard]] size_t size() const { return by_kernel_site_and_array_.size(); }

 private:
  std::map<std::tuple<uint32_t, uint32_t, ArrayId>, Offence> by_kernel_site_and_array_;
};

}  // namespace stridelab::checks
