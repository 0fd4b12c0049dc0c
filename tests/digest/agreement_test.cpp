// A launch that is checked through its digest must leave the run just as its events would.
#include <fcntl.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/descriptor.hpp"
#include "base/hashing.hpp"
#include "report/report.hpp"
#include "runner/run.hpp"
#include "support/editing.hpp"
#include "support/seeds.hpp"
#include "support/stridelab.hpp"

namespace stridelab::runner {
namespace {

struct Result {
  model::Run run;
  uint32_t digested_launches = 0;
};

Result run_seed(uint64_t seed, RunOptions options) {
  static const Build built =
      build({.sources = {test::source_folder() / "tests/digest/random_kernels.cu"}, .optimized = true});
  if (!built.ok()) throw std::runtime_error(built.log);
  Result result;
  options.arguments = {std::to_string(seed)};
  options.backend = trace::Backend::cpu;
  options.on_progress = [&](const Progress& progress) { result.digested_launches = progress.digested_launches; };
  result.run = run(built.executable, options);
  return result;
}

// By the number of each kept event, a hash of it with its addresses and values.
std::map<trace::Moment, uint64_t> kept_events(const model::Run& run) {
  std::map<trace::Moment, uint64_t> kept;
  for (const trace::LaunchDetail& launch : run.trace.launches) {
    for (const trace::EventBatch& batch : launch.batches) {
      uint64_t number = batch.first_event;
      for (const trace::Event& event : batch.events) {
        uint64_t hash = base::hash_pair(uint64_t{event.block} << 32 | event.lanes, event.site << 8 | event.warp);
        if (event.is_access()) hash = base::hash_pair(hash, batch.address(event, std::bit_width(event.lanes) - 1));
        const auto* values = reinterpret_cast<const char*>(batch.values.data() + event.values_offset);
        kept.emplace_hint(kept.end(), trace::Moment{launch.call, number++},
                          hash + std::hash<std::string_view>{}({values, event.values_bytes()}));
      }
    }
  }
  return kept;
}

void expect_same(const model::Run& got, const model::Run& plain) {
  EXPECT_EQ(got.trace.output, plain.trace.output);
  EXPECT_EQ(report::json_report(got), report::json_report(plain));
  ASSERT_EQ(got.results.launches.size(), plain.results.launches.size());
  for (size_t launch = 0; launch < plain.results.launches.size(); ++launch) {
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(got.results.launches[launch].by_site)),
                                   std::as_bytes(std::span(plain.results.launches[launch].by_site))));
  }
}

TEST(RandomKernels, GiveTheSameRunThroughDigestsForAnyNumberOfWorkers) {
  constexpr uint64_t programs_in_a_round = 120;
  const uint64_t programs = programs_in_a_round * test::rounds();
  uint64_t launches = 0, digested_launches = 0;
  std::set<std::string> kinds;
  for (uint64_t seed = test::first_seed(); seed < test::first_seed() + programs && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Result plain = run_seed(seed, {.workers = 1, .digests = Digests::none});
    const unsigned workers = std::array{1, 2, 3, 7, 16}[seed % 5];
    const Result digested = run_seed(seed, {.workers = workers, .digests = Digests::all});
    expect_same(digested.run, plain.run);
    EXPECT_TRUE(kept_events(digested.run) == kept_events(plain.run));
    EXPECT_EQ(plain.digested_launches, 0);
    launches += plain.run.trace.launches.size();
    digested_launches += digested.digested_launches;
    const nlohmann::json report = nlohmann::json::parse(report::json_report(plain.run));
    for (const nlohmann::json& finding : report["findings"]) kinds.insert(finding["kind"]);
  }
  // Otherwise one of the two ways would hardly have been tried.
  EXPECT_GT(digested_launches, launches / 5);
  EXPECT_LT(digested_launches, launches * 9 / 10);
  EXPECT_THAT(kinds, testing::IsSupersetOf({"race", "out-of-bounds", "uninitialized", "missing-wait"}));
}

TEST(RandomKernels, KeepTheSameTrueDetailForAnyNumberOfWorkersWhenItDoesNotFit) {
  constexpr uint64_t programs = 40, max_detail_bytes = 600 << 10;
  uint64_t partial_runs = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const model::Run plain = run_seed(seed, {.digests = Digests::none}).run;
    const auto all = kept_events(plain);
    RunOptions options{.workers = 1, .digests = Digests::all, .recording = {.max_detail_bytes = max_detail_bytes}};
    const auto alone = kept_events(run_seed(seed, options).run);
    options.workers = 5;
    const model::Run together = run_seed(seed, options).run;
    EXPECT_EQ(together.trace.output, plain.trace.output);
    EXPECT_TRUE(kept_events(together) == alone);
    EXPECT_TRUE(std::ranges::includes(all, alone));
    partial_runs += !alone.empty() && alone.size() < all.size() ? 1 : 0;
  }
  EXPECT_GT(partial_runs, programs / 3);
}

// As when `stridelab site` runs many lessons at once.
TEST(Parcels, ArriveWhateverNumbersOurDescriptorsHave) {
  const Build built = build({.sources = {test::fixture("gpu-truth/workloads.cu")}});
  const RunOptions options{.arguments = {"copy", "512"}, .backend = trace::Backend::cpu, .workers = 16};
  const auto expected = kept_events(run(built.executable, options));
  ASSERT_FALSE(expected.empty());
  std::vector<base::Descriptor> taken;
  for (int first_free = 165; first_free < 200; first_free += 5) {
    while (taken.empty() || taken.back().number() + 1 < first_free)
      taken.push_back(base::Descriptor::open("/dev/null", O_RDONLY));
    EXPECT_TRUE(kept_events(run(built.executable, options)) == expected) << first_free;
  }
}

// Every block meets alike and stores alike. All that tells one apart is a load by the threads that miss its barrier.
// The first launch has no such block, and makes the threads that end a known matter.
TEST(Forms, TellABlockWhoseThreadsGoOnPastABarrierFromThoseWhoseThreadsEnd) {
  const Build built = build({.sources = {test::program_file(R"(
__global__ void meet(const int* in, int* out, int odd_block) {
  int value = in[threadIdx.x];
  if (threadIdx.x < 32) __syncthreads();
  if (threadIdx.x < 32 || blockIdx.x == odd_block) value += in[threadIdx.x];
  if (threadIdx.x < 32) out[blockIdx.x * 32 + threadIdx.x] = value;
}
int main() {
  int *in, *out;
  cudaMalloc(&in, 64 * sizeof(int));
  cudaMalloc(&out, 3000 * 32 * sizeof(int));
  cudaMemset(in, 0, 64 * sizeof(int));
  for (int odd_block : {-1, 1234}) meet<<<3000, 64>>>(in, out, odd_block);
  return cudaDeviceSynchronize();
})")}});
  ASSERT_TRUE(built.ok()) << built.log;
  const auto run_with = [&](Digests digests) {
    return run(built.executable, {.backend = trace::Backend::cpu, .workers = 1, .digests = digests});
  };
  const model::Run plain = run_with(Digests::none);
  EXPECT_TRUE(std::ranges::any_of(plain.results.findings, [](const model::Finding& finding) {
    return finding.thread && finding.thread->block == 1234;
  }));
  expect_same(run_with(Digests::all), plain);
}

}  // namespace
}  // namespace stridelab::runner
