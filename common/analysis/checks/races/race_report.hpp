// Puts races into words, with their likely cause and their fix.
#pragma once

#include "analysis/checks/races/race_log.hpp"
#include "analysis/explain/review.hpp"

namespace stridelab::analysis {

void report_races(const RaceLog& log, Review& review);

}  // namespace stridelab::analysis
