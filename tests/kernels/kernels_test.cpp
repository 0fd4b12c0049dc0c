// Whole programs on the CPU device, against what a real GPU printed and counted. See README.md.
#include <gtest/gtest.h>

#include <sstream>

#include "base/files.hpp"
#include "support/counters.hpp"

namespace stridelab::test {
namespace {

std::string here(const char* name) { return source_folder() / "tests/kernels" / name; }

TEST(Language, RunsUnderDebugAsOnAGpu) {
  const Outcome outcome = run_with_report({"run", here("language.cu")});
  EXPECT_EQ(outcome.out, base::read_text(here("language.out"))) << outcome.err;
}

TEST(Language, RunsOptimizedAsOnAGpu) {
  const Outcome outcome = run_with_report({"run", here("language.cu"), "--optimized"});
  EXPECT_EQ(outcome.out, base::read_text(here("language.out"))) << outcome.err;
}

TEST(Divergence, LanesRejoinWhereTheHardwaresDo) {
  const std::string recorded = base::read_text(here("divergence.tsv"));
  EXPECT_EQ(counters_table(run_with_report({"run", here("divergence.cu"), "--optimized"}), recorded), recorded);
}

TEST(Edges, EndAsOnAGpu) {
  std::istringstream recorded(base::read_text(here("edges.tsv")));
  int cases = 0;
  for (std::string name, number, output; recorded >> name >> number >> std::ws && std::getline(recorded, output);
       ++cases) {
    EXPECT_EQ(run_with_report({"run", here("edges.cu"), "--", name, number}).out, output + "\n")
        << name << ' ' << number;
  }
  EXPECT_GT(cases, 30);
}

}  // namespace
}  // namespace stridelab::test
