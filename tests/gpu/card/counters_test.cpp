// The counters of a run recorded on the card, against Nsight Compute's for the stock build.
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "course/manifest/catalogue.hpp"
#include "course/running/running.hpp"
#include "gpu/sample_kernels.hpp"
#include "gpu/speed_variants.hpp"
#include "gpu/stock.hpp"
#include "runner/paths.hpp"

namespace stridelab::test {
namespace {

using Counts = std::map<std::string, std::vector<uint64_t>>;  // by metric, for each launch
using model::Counters;

const std::map<std::string, uint64_t Counters::*> metrics{
    {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", &Counters::load_requests},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", &Counters::load_sectors},
    {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", &Counters::store_requests},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", &Counters::store_sectors},
    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", &Counters::load_bank_conflicts},
    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", &Counters::store_bank_conflicts}};

Counts recorded(const model::Run& run) {
  Counts counts;
  for (const auto& [name, member] : metrics) {
    for (const model::LaunchSummary& launch : run.results.launches) counts[name].push_back(launch.total.*member);
  }
  return counts;
}

class NsightCompute : public CardTest {
 protected:
  void SetUp() override {
    CardTest::SetUp();
    if (!IsSkipped() && !find_tool("ncu")) GTEST_SKIP() << "Nsight Compute is not installed";
  }

  void expect_same_counts(const model::Run& run, std::vector<std::string> command) {
    std::string names;
    for (const auto& [name, member] : metrics) names += (names.empty() ? "" : ",") + name;
    command.insert(command.begin(),
                   {*find_tool("ncu"), "--clock-control", "none", "--print-units", "base", "--metrics", names});
    const Outcome ncu = run_program(command, {.environment = {{"LC_ALL", "C"}}});
    if (ncu.out.find("ERR_NVGPUCTRPERM") != std::string::npos)
      GTEST_SKIP() << "this user may not read the card's counters";
    Counts profiled;
    for (const std::string_view line : base::split(ncu.out, '\n')) {
      for (const auto& [name, member] : metrics) {
        if (line.find(name) == std::string_view::npos) continue;
        std::string digits(line.substr(line.find_last_of(' ') + 1));
        std::erase(digits, ',');
        const std::optional<uint64_t> count = base::parse_number<uint64_t>(digits);
        ASSERT_TRUE(count) << ncu;
        profiled[name].push_back(*count);
      }
    }
    ASSERT_EQ(profiled.size(), metrics.size()) << ncu;
    EXPECT_EQ(recorded(run), profiled);
    launches_ += run.results.launches.size();
  }

  void TearDown() override {
    if (launches_ != 0 && !HasFailure()) fmt::print("{} launches have the same six counters\n", launches_);
  }

  TemporaryFolder folder_;
  size_t launches_ = 0;
};

TEST_F(NsightCompute, AccessPatterns) {
  const fs::path source = data_folder() / "fixtures/gpu-truth/access_patterns.cu";
  const runner::Build build = runner::build({.sources = {source}, .optimized = true});
  ASSERT_TRUE(build.ok()) << build.log;
  expect_same_counts(runner::run(build.executable, {.backend = trace::Backend::gpu}),
                     {compile_stock(source, folder_.path() / "stock", true)});
}

std::vector<std::string> lessons_about_speed() {
  std::vector<std::string> ids;
  for (const course::Lesson& lesson : course::load_catalogue(runner::lessons_folder()).lessons) {
    if (std::ranges::any_of(lesson.variants, is_about_speed)) ids.push_back(lesson.id);
  }
  return ids;
}

class ProfiledLesson : public NsightCompute, public testing::WithParamInterface<std::string> {};

TEST_P(ProfiledLesson, HasTheSameCounters) {
  const course::Lesson lesson = course::load_lesson(runner::lessons_folder() / GetParam());
  const fs::path stock = compile_stock(lesson.source(), folder_.path() / "stock", true);
  for (const course::Variant& variant : lesson.variants) {
    if (!is_about_speed(variant) || IsSkipped()) continue;
    SCOPED_TRACE(variant.name);
    const course::VariantRun done =
        course::run_variant(lesson, {.variant = variant.name, .optimized = true}, {.backend = trace::Backend::gpu});
    ASSERT_TRUE(done.run) << done.build.log;
    std::vector<std::string> command = course::program_arguments(variant.name, done.values);
    command.insert(command.begin(), stock);
    expect_same_counts(*done.run, command);
  }
}

INSTANTIATE_TEST_SUITE_P(NsightCompute, ProfiledLesson, testing::ValuesIn(lessons_about_speed()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace stridelab::test
