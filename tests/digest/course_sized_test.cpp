// Programs at the sizes that courses use, against what a card printed.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "support/editing.hpp"
#include "support/stridelab.hpp"

namespace stridelab::test {
namespace {

using nlohmann::json;

const fs::path course_sized = fixture("gpu-truth/course_sized.cu");

TEST(CourseSized, ProgramsPrintWhatACardDoesAndAreCheckedWhole) {
  const std::string truth = base::read_text(fixture("gpu-truth/course_sized.out"));
  for (const std::string program : {"matmul", "tiled", "histogram", "gather", "repeat", "jacobi"}) {
    SCOPED_TRACE(program);
    const Outcome outcome = run_with_report({"run", course_sized, "--max-detail", "64M", "--", program});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::StartsWith("checksum"));
    EXPECT_THAT(truth, testing::HasSubstr("== " + program + "\n" + outcome.out));
    const json report = outcome.report();
    EXPECT_EQ(report["complete"], true);
    const json& last = report["launches"].back();
    if (program == "matmul") {
      EXPECT_EQ(last["load_requests"], 2 * 1024 * (1024 * 1024 / 32));
    } else if (program == "jacobi") {
      EXPECT_EQ(last["dropped_events"], 0);
      EXPECT_NE(report["launches"][5000]["dropped_events"], 0);
    }
  }
}

TEST(CourseSized, AMistakeInOneBlockOfOneLateLaunchIsFoundAndItsBlockKept) {
  std::string source = replaced(base::read_text(course_sized), "i < 10000", "i < 1000");
  source = replaced(source,
                    "unsigned* c, int n) {\n  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * "
                    "blockDim.x + threadIdx.x, i =",
                    "unsigned* c, int n, int step) {\n  int row = blockIdx.y * blockDim.y + threadIdx.y, col = "
                    "blockIdx.x * blockDim.x + threadIdx.x, i =");
  source = replaced(source, "c[i] = edge", "c[i + (step == 700 && i == 9999)] = edge");
  source = replaced(source, "(a, c, 128)", "(a, c, 128, i)");
  const Outcome outcome = run_with_report({"run", program_file(source), "--max-detail", "16M", "--", "jacobi"});
  const std::vector<json> findings = outcome.serious_findings();
  ASSERT_EQ(findings.size(), 1) << outcome;
  EXPECT_EQ(findings[0]["kind"], "race");
  EXPECT_EQ(findings[0]["line"], line_in(source, "step == 700"));
  const json launches = outcome.report()["launches"];
  EXPECT_LT(launches[702]["dropped_events"], launches[701]["dropped_events"]);
}

}  // namespace
}  // namespace stridelab::test
