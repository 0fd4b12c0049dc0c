// Compares two runs of one executable.
#pragma once

#include "model/results.hpp"

namespace stridelab::test {

struct Tally {
  uint64_t runs = 0, racy_runs = 0, stock_runs = 0, accesses = 0, findings = 0;

  // Says how much was compared, unless the test has failed.
  void print(std::string_view name) const;
};

// Output, status, findings, counters and each thread's steps. With a race, only that both find it.
void expect_agreement(const model::Run& cpu, const model::Run& gpu, bool has_race, Tally& tally);

bool finds_a_race(const model::Run& run);

}  // namespace stridelab::test
