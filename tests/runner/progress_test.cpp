#include "runner/progress.hpp"

#include <gtest/gtest.h>

namespace stridelab::runner {
namespace {

trace::EventBatch batch_of_block(uint32_t block) {
  trace::EventBatch batch;
  batch.events.push_back(trace::Event{.block = block});
  return batch;
}

TEST(Progress, NamesTheLaunchHowFarItIsAndTheTimeLeft) {
  const trace::Call launch{.kind = trace::CallKind::launch, .function = "blur", .launch = {.grid = {100}}};
  ProgressMeter meter;
  meter.follow(trace::Call{}, 0);
  EXPECT_EQ(describe(meter.read(0)), "Running: 1 CUDA call so far");
  meter.follow(launch, 1);
  meter.follow(trace::LaunchEnd{}, 2);
  EXPECT_EQ(describe(meter.read(3)), "Running, after launch 1 (blur)");

  meter.follow(launch, 10);
  EXPECT_EQ(describe(meter.read(10)), "Launch 2 (blur)");
  meter.follow(trace::Headway{25}, 12);
  EXPECT_EQ(describe(meter.read(12)), "Launch 2 (blur): 25% of its blocks done, about 6 s left");
  EXPECT_EQ(describe(meter.read(30)), "Launch 2 (blur): 25% of its blocks done");

  // The trial was undone, and the launch runs again.
  meter.follow(batch_of_block(0), 30);
  meter.follow(batch_of_block(50), 330);
  EXPECT_EQ(describe(meter.read(330)), "Launch 2 (blur): 50% of its blocks done, about 5 min left");
}

}  // namespace
}  // namespace stridelab::runner
