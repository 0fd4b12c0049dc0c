// Recognises a stencil in the cells that each thread touched, and finds its steps that left their line. A line is a
// row, or a column of a column-major array. row_wraps has the sentences.
#pragma once

#include <map>
#include <vector>

#include "checks/vocabulary.hpp"

namespace stridelab::checks {

// A step sideways from a thread's own cell that landed at the far end of the line before or after.
struct WrappedStep {
  ThreadRef thread;
  uint32_t event = 0;
  int64_t offset_bytes = 0;
  bool went_back = false;  // to the line before
};

// By the instruction that made them, and then in order of thread. The array must have two or three axes.
using WrappedSteps = std::map<const Use*, std::vector<WrappedStep>>;
WrappedSteps find_wrapped_steps(const LaunchProfile& profile, const trace::Launch& launch, ArrayId array,
                                const ArrayShape& shape);

}  // namespace stridelab::checks
