// Which argument of a refused copy or memset is at fault.
#pragma once

#include "checks/explain/review.hpp"

namespace stridelab::checks {

// Sentences, or empty if no direction, pitch, size or pointer is wrong. Points the draft at the array that they name.
std::string find_transfer_fault(trace::CallIndex index, const Review& review, Draft& draft);

}  // namespace stridelab::checks
