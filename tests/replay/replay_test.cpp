#include <gmock/gmock.h>

#include <random>

#include "replay/comparison.hpp"
#include "replay/explanation.hpp"
#include "replay/samples.hpp"
#include "replay/source_code.hpp"

namespace stridelab::replay {
namespace {

using test::record_sample;
using test::sample_line;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int64_t pitch = 512;

std::optional<int> int_at(const Cursor& cursor, std::string_view array, int64_t offset_bytes) {
  int value = 0;
  const bool known =
      cursor.values(cursor.array_named(array)).read(offset_bytes, std::as_writable_bytes(std::span(&value, 1)));
  return known ? std::optional(value) : std::nullopt;
}

Touch touch_at(const Cursor& cursor, std::string_view array, int64_t offset_bytes, uint32_t size_bytes = 4) {
  return cursor.touches(cursor.array_named(array))->at(offset_bytes, size_bytes);
}

const Span& span_of(const Cursor& cursor, std::string_view function) {
  for (const Span& span : cursor.timeline().spans()) {
    if (cursor.recording().call(span.call).function == function) return span;
  }
  throw std::runtime_error("no call of " + std::string(function));
}

TEST(Values, AreAsOfTheMoment) {
  Cursor cursor(record_sample("pitched"));
  const int64_t cell = 2 * pitch + 3 * 4;
  cursor.seek(span_of(cursor, "cudaMallocPitch").last);
  EXPECT_EQ(int_at(cursor, "grid", cell), std::nullopt);
  cursor.seek(span_of(cursor, "by_pitch").first + 2);
  EXPECT_EQ(int_at(cursor, "grid", cell), 0);
  EXPECT_EQ(int_at(cursor, "grid", 40), std::nullopt) << "the memset leaves padding alone";
  cursor.step(StepUnit::request, 1);
  EXPECT_EQ(int_at(cursor, "grid", cell), 203);
  cursor.seek(cursor.timeline().last());
  EXPECT_EQ(int_at(cursor, "host", (5 * 10 + 9) * 4), 509);
  cursor.seek(span_of(cursor, "cudaMemset2D").last);
  EXPECT_EQ(int_at(cursor, "grid", cell), 0);
}

TEST(Values, OfSharedMemoryBelongToOneBlock) {
  Cursor cursor(record_sample("tiled"));
  cursor.seek(span_of(cursor, "transpose").last);
  for (const int block : {1, 0}) {
    cursor.select(Selection::of_block(block));
    EXPECT_EQ(int_at(cursor, "tile", (2 * 32 + 5) * 4), (32 * block + 2) * 32 + 5);
    EXPECT_EQ(touch_at(cursor, "tile", 0).writes, 1);
  }
}

TEST(Values, AreUnknownRatherThanStaleWhereEventsWereDropped) {
  Cursor cursor(record_sample("pitched", {.first_block = 2, .last_block = 2}));
  cursor.seek(span_of(cursor, "by_pitch").last);
  EXPECT_EQ(int_at(cursor, "grid", 2 * pitch + 4), 201);
  EXPECT_EQ(int_at(cursor, "grid", 3 * pitch + 4), std::nullopt);
  EXPECT_FALSE(cursor.launch()->saw_every_thread());
  cursor.seek(cursor.timeline().last());
  EXPECT_EQ(int_at(cursor, "grid", 3 * pitch + 4), 301) << "the copy back shows it";
}

// Counts straight from the trace, for the launch and the number of events given.
std::map<uint64_t, std::pair<int, int>> count_touches(const trace::LaunchDetail& launch, size_t events) {
  std::map<uint64_t, std::pair<int, int>> counts;
  for (const trace::EventBatch& batch : launch.batches) {
    for (const trace::Event& event : batch.events) {
      if (events-- == 0) return counts;
      if (!event.is_access() || event.space != trace::Space::global) continue;
      trace::for_each_lane(event.lanes, [&](int lane) {
        auto& [reads, writes] = counts[batch.address(event, lane)];
        ++(event.writes() ? writes : reads);
      });
    }
  }
  return counts;
}

TEST(Seeking, GivesTheSameStateByAnyRoute) {
  std::mt19937 random(7);
  for (const char* name : {"twice", "wrap"}) {
    const auto recording = record_sample(name);
    Cursor wanderer(recording);
    for (int round = 0; round < 40; ++round) {
      wanderer.seek(random() % (wanderer.timeline().last() + 1));
      Cursor fresh(recording);
      fresh.seek(wanderer.tick());
      auto expected = count_touches(wanderer.launch()->detail(), wanderer.events_done());
      for (const char* array : {"in", "out"}) {
        const uint64_t start = recording->shape(wanderer.array_named(array)).address;
        for (int64_t offset = 0; offset < 64 * 32 * 4; offset += 4) {
          const Touch touch = touch_at(wanderer, array, offset);
          ASSERT_EQ((std::pair<int, int>(touch.reads, touch.writes)), expected[start + offset]) << array << offset;
          ASSERT_EQ(int_at(wanderer, array, offset), int_at(fresh, array, offset)) << array << offset;
        }
      }
    }
  }
}

TEST(Seeking, InALongLaunchGivesTheSameTouchesAsReplayingItFromTheStart) {
  const auto recording = record_sample("long");
  Cursor wanderer(recording);
  std::mt19937 random(7);
  ASSERT_GT(recording->launches().front().size(), 1U << 16);
  for (int round = 0; round < 12; ++round) {
    wanderer.seek(random() % (wanderer.timeline().last() + 1));
    for (const auto& [array, use] : wanderer.launch()->arrays()) {
      TouchMap replayed(*recording, *wanderer.launch(), array);
      for (const Request& request : use.requests) {
        if (request.event < wanderer.events_done()) replayed.add(request);
      }
      const TouchMap& sought = *wanderer.touches(array);
      for (uint64_t offset = 0; offset < recording->shape(array).size_bytes; offset += 4 * 37) {
        ASSERT_EQ(std::bit_cast<uint64_t>(sought.at(offset, 4)), std::bit_cast<uint64_t>(replayed.at(offset, 4)));
      }
    }
  }
}

TEST(Touches, TellFieldsOfAStructApart) {
  Cursor cursor(record_sample("points"));
  cursor.seek(span_of(cursor, "place").last);
  EXPECT_EQ(touch_at(cursor, "points", 2 * 12, 12).writes, 1);
  EXPECT_EQ(touch_at(cursor, "points", 3 * 12, 12).writes, 2);
  EXPECT_FALSE(touch_at(cursor, "points", 2 * 12 + 8).any());
}

TEST(Values, AreWhatTheDeviceKeptWhenLanesCollide) {
  Cursor cursor(record_sample("points"));
  cursor.seek(cursor.timeline().last());
  const int64_t contested = 7 * 12 + 8;
  ASSERT_NE(int_at(cursor, "copied", contested), std::nullopt);
  EXPECT_EQ(int_at(cursor, "points", contested), int_at(cursor, "copied", contested));
}

std::vector<std::string> walk(Cursor& cursor, StepUnit unit, int direction) {
  std::vector<std::string> moments;
  while (cursor.step(unit, direction)) moments.push_back(describe_moment(cursor));
  return moments;
}

TEST(Stepping, ByCallAndByBarrier) {
  Cursor cursor(record_sample("pitched"));
  EXPECT_THAT(walk(cursor, StepUnit::call, 1),
              ElementsAre("after cudaMallocPitch", "after cudaMemset2D", "after by_pitch", "after cudaMemcpy2D",
                          "after cudaFree", "after the last call"));
  Cursor tiled(record_sample("tiled"));
  EXPECT_THAT(walk(tiled, StepUnit::barrier, 1), testing::Contains(HasSubstr("passes the barrier")).Times(2));
}

TEST(Stepping, BackwardsRetracesForwards) {
  Cursor cursor(record_sample("twice"));
  for (const StepUnit unit : {StepUnit::call, StepUnit::barrier, StepUnit::request}) {
    std::vector<Tick> ticks{0};
    while (cursor.step(unit, 1)) ticks.push_back(cursor.tick());
    ASSERT_EQ(ticks.back(), cursor.timeline().last());
    for (ticks.pop_back(); !ticks.empty(); ticks.pop_back()) {
      ASSERT_TRUE(cursor.step(unit, -1));
      ASSERT_EQ(cursor.tick(), ticks.back());
    }
  }
}

TEST(Stepping, BySelectionVisitsEachAccessOfAThreadInEveryLaunch) {
  Cursor cursor(record_sample("twice"));
  cursor.select(Selection::of_thread({1, 2 * 32 + 5}));
  std::vector<std::string> places;
  while (cursor.step(StepUnit::selection, 1)) {
    places.push_back(describe_place(cursor.recording().shape(cursor.focus()->array), cursor.focus()->offset_bytes));
  }
  EXPECT_THAT(places, ElementsAre("in row 34, col 5", "tile row 2, col 5", "tile row 5, col 2", "out row 37, col 2",
                                  "out row 34, col 5", "tile row 2, col 5", "tile row 5, col 2", "in row 37, col 2"));
  EXPECT_EQ(walk(cursor, StepUnit::selection, -1).size(), 7);
}

TEST(Timeline, PlaybackReachesEveryTick) {
  const Cursor cursor(record_sample("twice"));
  for (Tick tick = 0; tick <= cursor.timeline().last(); ++tick) {
    ASSERT_EQ(cursor.timeline().tick_at(cursor.timeline().seconds_at(tick)), tick);
  }
}

TEST(Timeline, OfAProgramWithNoCalls) {
  Cursor cursor(record_sample("nothing"));
  cursor.show_overview();
  EXPECT_EQ(cursor.launch(), nullptr);
  EXPECT_THAT(cursor.involved_arrays(true), testing::IsEmpty());
  EXPECT_THAT(walk(cursor, StepUnit::request, -1), ElementsAre("before the first call"));
}

TEST(Selection, LinksCellsThreadsAndLines) {
  Cursor cursor(record_sample("wrap"));
  cursor.show_overview();
  cursor.select(Selection::of_cell(cursor.array_named("in"), (3 * 32 + 7) * 4));
  EXPECT_EQ(cursor.highlight().thread_count(), 2);
  EXPECT_EQ(cursor.highlight().lanes(*cursor.launch()->block(0), 3), 0b11U << 7);

  Cursor pitched(record_sample("pitched"));
  const trace::SourceLocation store = sample_line(pitched.recording().trace(), "pitched store");
  pitched.select_line(store);
  EXPECT_EQ(pitched.tick(), span_of(pitched, "by_pitch").last);
  EXPECT_EQ(pitched.highlight().writes(), 60);
  pitched.select(Selection::of_thread({2, 3}));
  EXPECT_TRUE(pitched.highlight().has_line(store));
  EXPECT_TRUE(pitched.highlight().cells(pitched.array_named("grid"))->at(2 * pitch + 12, 4).any());
  EXPECT_FALSE(pitched.highlight().cells(pitched.array_named("grid"))->at(2 * pitch + 16, 4).any());
  pitched.select(Selection::of_thread({2, 11}));
  EXPECT_EQ(pitched.focus(), std::nullopt) << "the guard turned it away";
}

TEST(Explanation, SplitsAnAddress) {
  Cursor cursor(record_sample("pitched"));
  cursor.show_overview();
  cursor.select(Selection::of_thread({2, 3}));
  EXPECT_EQ(describe_access(cursor.recording(), *cursor.launch(), *cursor.focus(), true),
            "thread x=3 of block x=2 wrote 203 to grid row 2, col 3");
  const AddressSplit split =
      split_address(cursor.recording().shape(cursor.focus()->array), cursor.focus()->offset_bytes);
  EXPECT_THAT(split.terms, ElementsAre(testing::FieldsAre("row", 2, "pitch", pitch),
                                       testing::FieldsAre("col", 3, "element size", 4)));
  EXPECT_EQ(describe_landing(cursor.recording(), *cursor.launch(), *cursor.focus()), "");
}

TEST(Explanation, SaysWhereAnAccessLandedWhenItLeftItsRow) {
  Cursor flat(record_sample("flat"));
  flat.show_overview();
  ASSERT_EQ(flat.finding(), 0);
  EXPECT_EQ(flat.line(), sample_line(flat.recording().trace(), "flat store"));
  EXPECT_EQ(describe_landing(flat.recording(), *flat.launch(), *flat.focus()),
            "It left row 0, which ends at col 9, and landed in the padding.");

  Cursor wrap(record_sample("wrap"));
  const auto landings = [&](uint32_t thread) {
    std::string all;
    for (const Lanes& lanes : accesses_of(wrap.recording(), *wrap.launch(), Selection::of_thread({0, thread}))) {
      all += describe_landing(wrap.recording(), *wrap.launch(), wrap.launch()->access(lanes.event, thread % 32));
    }
    return all;
  };
  EXPECT_EQ(landings(3 * 32),
            "This thread writes in row 3. Col -1 of that row does not exist: the same address is row 2, col 31.");
  EXPECT_EQ(landings(3 * 32 + 1), "");
}

TEST(Calls, OfOneExpressionAreToldFromTurnsOfALoop) {
  trace::Call copy;
  copy.kind = trace::CallKind::copy;
  copy.api = trace::Api::cupy;
  copy.function = "d_in.get";
  trace::Call wait = copy;
  wait.kind = trace::CallKind::synchronize;
  EXPECT_TRUE(continues_expression(copy, wait));
  EXPECT_FALSE(continues_expression(copy, copy));
  ++wait.location.line;
  EXPECT_FALSE(continues_expression(copy, wait));
}

TEST(SourceCode, LosesItsCommentAndNeverItsCode) {
  EXPECT_EQ(without_comment("if (i < n)  // a guard", false), "if (i < n)");
  EXPECT_EQ(without_comment(R"(/* // */ printf("\"//");  // why)", false), R"(/* // */ printf("\"//");)");
  EXPECT_EQ(without_comment("row = i // cols  # rounds down", true), "row = i // cols");
  EXPECT_EQ(without_comment("out[i] = 1;  // in a kernel's string", true), "out[i] = 1;");
  for (const std::string_view line : {"// cols)", "print('a # b; // c')", "#define NAME(x) # x", "a ## b"})
    EXPECT_EQ(without_comment(line, true), line);
}

TEST(Comparison, SharesMomentAndSelectionAndFindsTheDifferingLines) {
  Cursor mistake(record_sample("flat")), fix(record_sample("pitched"));
  mistake.seek(span_of(mistake, "by_width").first + 3);
  mistake.select(Selection::of_thread({2, 3}));
  follow(mistake, fix);
  EXPECT_EQ(fix.tick(), span_of(fix, "by_pitch").first + 3);
  EXPECT_EQ(mistake.focus()->offset_bytes, 23 * 4);
  EXPECT_EQ(fix.focus()->offset_bytes, 2 * pitch + 3 * 4);

  const trace::Trace& trace = fix.recording().trace();
  const auto lines = differing_lines(mistake.recording(), fix.recording());
  EXPECT_TRUE(lines.contains(sample_line(trace, "flat store")));
  EXPECT_FALSE(lines.contains(sample_line(trace, "copy back")));
  EXPECT_THAT(differing_lines(*record_sample("narrow"), fix.recording()), ElementsAre(sample_line(trace, "copy back")));
}

}  // namespace
}  // namespace stridelab::replay
