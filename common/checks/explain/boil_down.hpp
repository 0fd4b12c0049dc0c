// From the drafts of all checks to one finding for each cause.
#pragma once

#include "checks/explain/review.hpp"

namespace stridelab::checks {

// Drops what merely follows from another draft, settles what was in doubt, and merges drafts of one origin. The
// findings come in the order of Results::findings.
std::vector<Finding> boil_down(std::vector<Draft> drafts, const Review& review);

}  // namespace stridelab::checks
