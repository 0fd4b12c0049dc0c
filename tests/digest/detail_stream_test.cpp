#include "digest/detail_stream.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace stridelab::digest {
namespace {

constexpr uint64_t tasks = 12, batches_in_a_task = 3;
constexpr trace::CallIndex call = 7;

struct Received {
  std::vector<uint64_t> batches;  // each by its place in the launch
  size_t parcels = 0;
};

// Batches are small or large by turns. The tasks take their steps in a random order, and the trial may fail early.
Received stream(uint64_t room_bytes, uint64_t seed, uint64_t most_steps = UINT64_MAX) {
  Received received;
  std::map<uint64_t, uint64_t> unclaimed;
  const auto send = [&](trace::Detail&& detail) {
    const uint64_t batch = detail.parcel != 0 ? unclaimed.at(detail.parcel) : detail.batch.events[0].address;
    unclaimed.erase(detail.parcel);
    if (detail.batch.call == trace::none) return;
    EXPECT_EQ(detail.batch.call, call);
    EXPECT_EQ(detail.batch.first_event, batch);
    received.batches.push_back(batch);
  };
  const auto send_ahead = [&](const trace::EventSpan& span) {
    unclaimed[++received.parcels] = span.events[0].address;
    return received.parcels;
  };
  DetailStream detail({room_bytes, room_bytes / 2}, call, tasks, {send, send_ahead});

  const trace::Bytes values(200'000);
  std::vector<uint64_t> order, steps_taken(tasks);
  for (uint64_t task = 0; task < tasks; ++task) order.insert(order.end(), batches_in_a_task + 1, task);
  if (seed != 0) std::ranges::shuffle(order, std::mt19937(seed));
  order.resize(std::min(order.size(), most_steps));
  for (const uint64_t task : order) {
    const uint64_t step = steps_taken[task]++;
    const trace::Event event{.address = task * batches_in_a_task + step, .block = static_cast<uint32_t>(task)};
    const size_t values_bytes = event.address % 2 == 0 ? 100 : values.size();
    step == batches_in_a_task ? detail.end_task(task)
                              : detail.add(task, {{&event, 1}, {}, std::span(values).first(values_bytes)});
  }
  detail.close();
  EXPECT_TRUE(unclaimed.empty());
  return received;
}

TEST(DetailStream, PassesOnTheSameBatchesInAnyOrderOfWorkAndAccountsForEachParcel) {
  std::set<size_t> lengths;
  for (const uint64_t room_bytes : {500'000, 1'500'000, 3'000'000, 9'000'000}) {
    const Received in_order = stream(room_bytes, 0);
    EXPECT_NE(in_order.parcels, 0);
    lengths.insert(in_order.batches.size());
    for (uint64_t seed = 1; seed < 50; ++seed) {
      ASSERT_EQ(stream(room_bytes, seed).batches, in_order.batches) << room_bytes << ", seed " << seed;
      EXPECT_LE(stream(room_bytes, seed, seed).batches.size(), in_order.batches.size());
    }
  }
  EXPECT_EQ(lengths.size(), 4);
  EXPECT_EQ(*lengths.rbegin(), tasks * batches_in_a_task);
}

}  // namespace
}  // namespace stridelab::digest
