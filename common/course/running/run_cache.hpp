#pragma once

#include "course/running/running.hpp"

namespace stridelab::course {

// Runs each variant of a lesson once for each set of sizes, however many steps show it.
class RunCache {
 public:
  RunCache(const Lesson& lesson, trace::Backend backend) : lesson_(lesson), backend_(backend) {}

  const VariantRun& get(const VariantRequest& request) {
    const VariantKey key = variant_key(lesson_, request);
    if (!runs_.contains(key)) runs_[key] = run_variant(lesson_, request, {.backend = backend_});
    return runs_[key];
  }

 private:
  const Lesson& lesson_;
  trace::Backend backend_;
  std::map<VariantKey, VariantRun> runs_;
};

}  // namespace stridelab::course
