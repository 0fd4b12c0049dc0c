// A launch that has come as a digest, with its arrays looked up.
#pragma once

#include <functional>
#include <memory>

#include "checks/check.hpp"
#include "digest/summary.hpp"

namespace stridelab::checks {

class DigestedLaunch {
 public:
  struct UsedArray {
    ArrayId id = trace::none;
    const digest::UsedBytes* bytes = nullptr;

    // Calls visit(set) with each set that a load or an atomic added to.
    void for_each_read(auto&& visit) const {
      for (const ByteSet* set : {&bytes->read, &bytes->read_back, &bytes->atomic}) visit(*set);
    }
  };

  // Nothing unless every access lies inside a live array. It keeps the references.
  static std::optional<DigestedLaunch> resolve(const Program& program, ProfilePointer profile,
                                               const digest::Summary& summary,
                                               std::span<const trace::EventBatch> blocks);

  // Calls visit(requests) for the blocks that came whole. Their values are all 0.
  void read_blocks(const std::function<void(const Requests&)>& visit, bool only_new_forms) const;
  // Takes a check that has seen nothing yet through a launch of one block of each new form.
  void show_new_forms(RequestCheck& check) const;

  ProfilePointer profile;
  std::vector<UsedArray> arrays;      // but for shared ones
  std::vector<ArrayId> array_by_use;  // as Summary::uses

 private:
  const Program* program_ = nullptr;
  const digest::Summary* summary_ = nullptr;
  std::span<const trace::EventBatch> blocks_;
};

}  // namespace stridelab::checks
