#include <gtest/gtest.h>
#include <random>
#include <set>
#include "model/live/footprint.hpp"
#include "model/request_cost.hpp"

namespace stridelab::model {
namespace {

template <class Offset>
trace::EventBatch one_request(uint8_t width_bytes, Offset offset_of_lane) {
  trace::EventBatch batch;
  batch.events.push_back(trace::Event{});
  batch.patterns.resize(1);
  batch.events[0].address = 4096;
  batch.events[0].lanes = ~0U;
  batch.events[0].width_bytes = width_bytes;
  for (int lane = 0; lane < trace::warp_lanes; ++lane) batch.patterns[0][lane] = offset_of_lane(lane);
  return batch;
}

TEST(Request, CountsBankConflictsByWidth) {
  const auto conflicts = [](uint8_t width_bytes, int stride_bytes) {
    const trace::EventBatch batch = one_request(width_bytes, [&](int lane) { return lane * stride_bytes; });
    return banks_of(batch, batch.events[0]).conflicts;
  };
  EXPECT_EQ(conflicts(4, 0), 0);
  EXPECT_EQ(conflicts(1, 1), 0);
  EXPECT_EQ(conflicts(4, 128), 31);
  EXPECT_EQ(conflicts(4, 132), 0);
  EXPECT_EQ(conflicts(8, 8), 0);
  EXPECT_EQ(conflicts(8, 16), 2);
  EXPECT_EQ(conflicts(16, 16), 0);
  EXPECT_EQ(conflicts(16, 128), 28);
}

TEST(Footprint, AgreesWithALaneByLaneCount) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto width = static_cast<uint8_t>(1 << random() % 5);
    const int stride = static_cast<int>(random() % 7) - 2;
    trace::EventBatch batch = one_request(width, [&](int lane) {
      const int64_t reach = round % 5 == 0 ? int64_t{1} << round % 40 : 1;
      return width * (random() % 8 == 0 ? reach * (static_cast<int>(random() % 99) - 40) : lane * stride);
    });
    trace::Event& event = batch.events[0];
    event.address += (uint64_t{1} << 52) + width * (random() % 32);
    event.lanes = random() | 1U << round % 32;
    std::set<uint64_t> bytes, sectors;
    trace::for_each_lane(event.lanes, [&](int lane) {
      for (int byte = 0; byte < width; ++byte)
        sectors.insert(*bytes.insert(batch.address(event, lane) + byte).first / 32);
    });
    Footprint footprint;
    footprint.assign(batch.patterns[0], event.lanes, width);
    ASSERT_EQ(footprint.distinct_bytes, bytes.size());
    ASSERT_EQ(footprint.sector_count(event.address), sectors.size());
    ASSERT_EQ(sectors_of(batch, event).size(), sectors.size());
    trace::LaneMask lanes = 0;
    for (const LaneRun& run : footprint.runs()) {
      for (int i = 0; i < run.lane_count; ++i) {
        lanes |= 1U << (run.first_lane + i);
        ASSERT_EQ(run.offset_bytes + i * run.stride_bytes, batch.patterns[0][run.first_lane + i]);
      }
    }
    ASSERT_EQ(lanes, event.lanes);
  }
}

}  // namespace
}  // namespace stridelab::model
