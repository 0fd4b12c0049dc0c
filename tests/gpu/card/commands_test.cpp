// What `stridelab run` does and says where there is a card.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include "base/files.hpp"
#include "gpu/probe.hpp"
#include "gpu/sample_kernels.hpp"
#include "gpu/stock.hpp"

namespace stridelab::test {
namespace {

using Arguments = std::vector<std::string>;
using testing::HasSubstr;

class Command : public CardTest {
 protected:
  static Outcome run_copy(Arguments options, const Invocation& invocation = {}) {
    options.insert(options.begin(), {"run", data_folder() / "fixtures/gpu-truth/workloads.cu"});
    const TemporaryFolder folder;
    options.insert(options.end(), {"--report", folder.path() / "report.json", "--", "copy", "1024"});
    Outcome outcome = run_stridelab(options, invocation);
    if (fs::exists(folder.path() / "report.json")) outcome.report_text = base::read_file(folder.path() / "report.json");
    return outcome;
  }
};

TEST_F(Command, UsesTheCardByDefaultAndNamesIt) {
  const Outcome outcome = run_copy({});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("checksum 3145722"));
  EXPECT_EQ(outcome.report()["backend"], "gpu");
  EXPECT_THAT(outcome.report_text, HasSubstr(gpu::probe().card));
}

TEST_F(Command, ReportsTimeAndBandwidth) {
  const Outcome outcome = run_copy({"--time"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("checksum 3145722"));
  EXPECT_THAT(outcome.err, HasSubstr("GB/s"));
  EXPECT_EQ(outcome.report()["findings"].size(), 0) << outcome;
  const nlohmann::json timing = outcome.report()["launches"].back()["timing"];
  EXPECT_GT(timing["median_seconds"].get<double>(), 0);
  EXPECT_TRUE(outcome.report()["launches"].back().at("load_sectors").is_null());
  EXPECT_EQ(timing["bytes_moved"], 2 * 1024 * 1024 * sizeof(float));
}

TEST_F(Command, ReportsAFullBuffer) {
  const Outcome outcome = run_copy({"--gpu-buffer", "1M"});
  EXPECT_THAT(outcome.out, HasSubstr("checksum 3145722"));
  EXPECT_THAT(outcome.err, HasSubstr("buffer")) << outcome;
  EXPECT_EQ(outcome.report()["complete"], false);
  EXPECT_EQ(outcome.report()["findings"].size(), 0) << outcome;
}

TEST_F(Command, SaysWhenTheCardIsHidden) {
  const Invocation hidden{.environment = {{"CUDA_VISIBLE_DEVICES", "-1"}}};
  const Outcome refused = run_copy({"--backend", "gpu"}, hidden);
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("finds no card"));
  const Outcome fallen_back = run_copy({}, hidden);
  EXPECT_EQ(fallen_back.report()["backend"], "cpu");
  EXPECT_THAT(fallen_back.err, HasSubstr("finds no card"));
}

TEST_F(Command, EndsADeadlockedKernel) {
  const fs::path source = program_file(R"(
__global__ void stuck() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1;"); else asm volatile("bar.sync 2;");
}
int main() { stuck<<<1, 64>>>(); return cudaDeviceSynchronize(); }
)");
  const Outcome outcome = run_with_report({"run", source, "--backend", "gpu", "--max-kernel-seconds", "0.1"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("stuck was still running"));
}

}  // namespace
}  // namespace stridelab::test
