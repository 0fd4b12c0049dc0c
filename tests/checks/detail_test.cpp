// What is kept for the pictures when a run's detail does not fit.
#include <gmock/gmock.h>

#include <set>

#include "checks/script.hpp"

namespace stridelab::checks {
namespace {

constexpr uint32_t blocks = 64;
constexpr uint64_t max_detail_bytes = 400'000;  // about six launches

// Each block is two batches. In the faulty one, both warps store to the same cells.
void launch(Script& script, uint32_t faulty_block = trace::none) {
  script.launch(blocks);
  for (uint32_t block = 0; block < blocks; ++block) {
    for (uint8_t warp = 0; warp < 2; ++warp) {
      script.add(EventKind::store, block, warp, ~0U, 64 * block + (block == faulty_block ? 0 : 32 * warp));
      script.send();
    }
  }
  script.end_launch();
}

size_t kept_events_of(const trace::LaunchDetail& launch, uint32_t block) {
  size_t count = 0;
  for (const trace::EventBatch& batch : launch.batches)
    count += std::ranges::count(batch.events, block, &trace::Event::block);
  return count;
}

TEST(Detail, KeepsTheFirstAndLastLaunchesAndTheBlockOfAFinding) {
  Script script({.max_detail_bytes = max_detail_bytes});
  for (int number = 0; number < 30; ++number) launch(script, number == 15 ? 40 : trace::none);
  script.copy_to_host();
  const model::Run run = script.finish();
  EXPECT_EQ(run.trace.dropped_data_bytes, 0);
  const std::vector<trace::LaunchDetail>& launches = run.trace.launches;
  EXPECT_EQ(launches.front().dropped_events, 0);
  EXPECT_EQ(launches.back().dropped_events, 0);
  EXPECT_EQ(launches[14].dropped_events, 2 * blocks);
  ASSERT_EQ(count_kind(run, FindingKind::race), 1);
  EXPECT_EQ(kept_events_of(launches[15], 40), 2);
  EXPECT_EQ(kept_events_of(launches[15], 20), 0);

  uint64_t kept_bytes = 0;
  for (const trace::LaunchDetail& each : launches) {
    for (const trace::EventBatch& batch : each.batches) kept_bytes += batch.size_bytes();
  }
  EXPECT_LE(kept_bytes, max_detail_bytes);
}

TEST(Detail, KeepsAFindingsBlockBeyondWhatFitsOfItsLaunchAndNoBlockWithoutItsStart) {
  Script script({.max_detail_bytes = 40'000});
  launch(script, 60);
  const model::Run run = script.finish();
  const trace::LaunchDetail& only = run.trace.launches.at(0);
  EXPECT_EQ(kept_events_of(only, 0), 2);
  EXPECT_EQ(kept_events_of(only, 50), 0);
  EXPECT_EQ(kept_events_of(only, 60), 2);
  std::set<uint32_t> begun;
  for (const trace::EventBatch& batch : only.batches)
    EXPECT_EQ(begun.insert(batch.events[0].block).second, batch.events[0].warp == 0);
}

}  // namespace
}  // namespace stridelab::checks
