#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "cpu/execute/watchdog.hpp"
#include "cpu/machine.hpp"

namespace stridelab::test {
namespace {

using device::Fault;
using testing::ElementsAre;
using testing::HasSubstr;
using trace::EventKind;

// The body starts at line 10 of user.cu, with %cells the buffer, %t the thread's index in the grid and %own its cell.
std::string kernel(std::string_view body, std::string_view functions = "") {
  return fmt::format(R"(.version 7.0
.target sm_75
.address_size 64
.file 1 "/home/user.cu"
.file 2 "/usr/local/cuda/include/library.hpp"
{}
.visible .entry run(.param .u64 cells) {{
.reg .pred %p<4>; .reg .b32 %r<9>, %t; .reg .b64 %l<4>, %cells, %own;
.loc 1 10 1
ld.param.u64 %cells, [cells]; mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;
mad.lo.u32 %t, %r0, %r1, %r2; mad.wide.u32 %own, %t, 4, %cells;
{}
ret;
}})",
                     functions, body);
}

std::vector<trace::Event> events_of(const Machine& machine, EventKind kind) {
  std::vector<trace::Event> found;
  for (const trace::EventBatch& batch : machine.batches()) {
    std::ranges::copy_if(batch.events, std::back_inserter(found),
                         [&](const trace::Event& event) { return event.kind == kind; });
  }
  return found;
}

std::vector<trace::LaneMask> lanes_of(const Machine& machine, EventKind kind) {
  std::vector<trace::LaneMask> lanes;
  for (const trace::Event& event : events_of(machine, kind)) lanes.push_back(event.lanes);
  return lanes;
}

trace::Stop stop_of(const std::string& module, trace::Dim3 grid = {}, const cpu::Options& options = {}) {
  try {
    Machine(4096, options).run(module, grid, {64});
  } catch (const device::Stopped& stopped) {
    return stopped.stop();
  }
  return {.message = "the launch was not stopped"};
}

TEST(Recording, AWarpsRequestIsOneEventWithEveryAddressAndValue) {
  Machine machine;
  machine.run(kernel("mad.wide.u32 %l0, %t, 12, %cells; add.u32 %r3, %t, 500; st.global.u32 [%l0+4], %r3;"), {}, {40});
  ASSERT_THAT(lanes_of(machine, EventKind::store), ElementsAre(0xffffffff, 0xff));
  const trace::EventBatch& batch = machine.batches().at(0);
  for (const trace::Event& event : batch.events) {
    EXPECT_EQ(machine.kernel().sites.at(event.site).location, (trace::SourceLocation{"/home/user.cu", 10}));
    trace::for_each_lane(event.lanes, [&](int lane) {
      uint32_t value = 0;
      std::memcpy(&value, batch.value(event, lane).data(), event.width_bytes);
      EXPECT_EQ(value, 500 + event.thread(lane));
      EXPECT_EQ(batch.address(event, lane), machine.address() + 12 * event.thread(lane) + 4);
    });
  }
}

TEST(Recording, AnAccessInALibraryFunctionGetsTheLineOfEachCall) {
  const auto call = [](int line) {
    return fmt::format(".loc 1 {} 1\n{{ .param .b64 p; st.param.b64 [p], %own; call.uni put, (p); }}", line);
  };
  Machine machine;
  machine.run(
      kernel(call(20) + call(21),
             ".func put(.param .b64 at) { .reg .b64 %a; .loc 2 99 1\nld.param.b64 %a, [at]; st.u32 [%a], 7; ret; }"),
      {}, {1});
  std::vector<uint32_t> lines;
  for (const trace::Event& event : events_of(machine, EventKind::store))
    lines.push_back(machine.kernel().sites[event.site].location.line);
  EXPECT_THAT(lines, ElementsAre(20, 21));
}

TEST(Recording, LocalMemoryIsEachThreadsOwnAndMakesNoEvent) {
  Machine machine;
  machine.run(kernel(".local .align 4 .b8 own[8]; cvta.local.u64 %l0, own; st.u32 [%l0+4], %t; bar.sync 0;"
                     "ld.local.u32 %r3, [own+4]; st.global.u32 [%own], %r3;"),
              {}, {64});
  EXPECT_EQ(machine.read()[63], 63U);
  EXPECT_EQ(events_of(machine, EventKind::store).size(), 2U);
  EXPECT_TRUE(events_of(machine, EventKind::load).empty());
}

TEST(Recording, IsTheSameForAnyNumberOfCores) {
  const std::string module = kernel(
      ".shared .align 4 .b8 tile[512]; mov.u32 %r3, tile; mad.lo.u32 %r4, %r2, 4, %r3; st.shared.u32 [%r4], %t; "
      "bar.sync 0;"
      "rem.u32 %r5, %t, 97; mad.lo.u32 %r4, %r5, 4, %r3; ld.shared.u32 %r6, [%r4]; st.global.u32 [%own], %r6;");
  const auto record = [&](unsigned workers) {
    Machine machine(400'000, {.worker_threads = workers});
    const uint64_t event_count = machine.run(module, {1000}, {100}).event_count;
    EXPECT_EQ(event_count, 1000U * (4 * 4 + 1));
    EXPECT_EQ(machine.read()[99'999], 99'900U + 99'999 % 97);
    trace::Bytes all;
    for (const trace::EventBatch& batch : machine.batches()) {
      for (const auto bytes : {std::as_bytes(std::span(batch.events)), std::as_bytes(std::span(batch.patterns)),
                               std::span(batch.values)}) {
        std::ranges::copy(bytes, std::back_inserter(all));
      }
    }
    return all;
  };
  EXPECT_TRUE(record(1) == record(5));
}

TEST(Divergence, LanesRejoinAfterALoopEvenWhenItsExitIsLaidOutFirst) {
  Machine machine;
  machine.run(
      kernel("and.b32 %r3, %t, 3; bra LOOP; DONE: st.global.u32 [%own], %t; ret;"
             "LOOP: ld.global.u32 %r4, [%own]; setp.eq.u32 %p0, %r3, 0; sub.u32 %r3, %r3, 1; @%p0 bra DONE; bra LOOP;"),
      {}, {32});
  EXPECT_THAT(lanes_of(machine, EventKind::load), ElementsAre(0xffffffff, 0xeeeeeeee, 0xcccccccc, 0x88888888));
  EXPECT_THAT(lanes_of(machine, EventKind::store), ElementsAre(0xffffffff));
}

TEST(Divergence, LanesThatGoBackEarlyWaitForTheNextTurn) {
  Machine machine;
  machine.run(
      kernel("mov.u32 %r3, 0; LOOP: ld.global.u32 %r4, [%own]; add.u32 %r3, %r3, 1; setp.gt.u32 %p0, %r3, 2; @%p0 ret;"
             "setp.lt.u32 %p1, %t, 16; @%p1 bra LOOP; st.global.u32 [%own], %r3; bra LOOP;"),
      {}, {32});
  EXPECT_THAT(lanes_of(machine, EventKind::load), ElementsAre(0xffffffff, 0xffffffff, 0xffffffff));
}

TEST(Divergence, ARegisterKeepsItsValueInLanesThatSkipAWrite) {
  Machine machine(16);
  machine.run(kernel("mov.u32 %r3, 5; mov.u32 %r4, %r3; setp.lt.u32 %p0, %t, 2; @%p0 add.u32 %r3, %t, 70; @!%p0 "
                     "ld.global.u32 %r4, [%own];"
                     "add.u32 %r3, %r3, %r4; st.global.u32 [%own], %r3;"),
              {}, {4});
  EXPECT_THAT(machine.read(), ElementsAre(75, 76, 5, 5));
}

TEST(Divergence, AJumpTableSendsEachLaneItsOwnWay) {
  Machine machine(12);
  machine.run(
      kernel("T: .branchtargets A, B, C; brx.idx %t, T; B: mov.u32 %r3, 20; bra END; A: mov.u32 %r3, 10; bra END;"
             "C: mov.u32 %r3, 30; END: st.global.u32 [%own], %r3;"),
      {}, {3});
  EXPECT_THAT(machine.read(), ElementsAre(10, 20, 30));
  EXPECT_THAT(lanes_of(machine, EventKind::store), ElementsAre(7));
}

TEST(Barriers, DoNotWaitForThreadsThatHaveExited) {
  Machine machine;
  machine.run(
      kernel("setp.ge.u32 %p0, %t, 40; @%p0 ret; st.global.u32 [%own], %t; bar.sync 0; ld.global.u32 %r3, [%cells+156];"
             "bar.sync 0; st.global.u32 [%own], %r3;"),
      {}, {96});
  EXPECT_EQ(machine.read()[0], 39U);
  EXPECT_EQ(events_of(machine, EventKind::barrier_release).size(), 2U);
}

TEST(Barriers, ThatNobodyCanReleaseStopTheRun) {
  EXPECT_THAT(stop_of(kernel("setp.ge.u32 %p0, %t, 32; @%p0 bar.sync 1; @!%p0 bar.sync 0;")).message,
              HasSubstr("different barriers"));
}

TEST(Faults, AWildPointerNeverReachesThisProcess) {
  uint32_t own_memory = 1;
  Machine machine;
  const auto address = reinterpret_cast<uintptr_t>(&own_memory);
  EXPECT_EQ(
      machine.run(kernel(fmt::format("mov.u64 %l0, {}; st.u32 [%l0], 9; st.global.u32 [%own], 9;", address)), {}, {1})
          .fault,
      Fault::illegal_address);
  EXPECT_EQ(own_memory, 1U);
  EXPECT_EQ(machine.read()[0], 0U);
  const trace::Event event = events_of(machine, EventKind::store).at(0);
  EXPECT_TRUE(event.faulted);
  EXPECT_EQ(event.address, address);
}

TEST(Faults, OnlyTheBadLanesOfARequestAreMarked) {
  Machine machine;
  EXPECT_EQ(machine.run(kernel("mad.wide.u32 %l0, %t, 6, %cells; st.global.u32 [%l0], 9;"), {}, {4}).fault,
            Fault::misaligned_address);
  EXPECT_THAT(lanes_of(machine, EventKind::store), ElementsAre(0b0101, 0b1010));
}

TEST(Faults, ASlightlyStrayStoreSucceedsAndCanBeReadBack) {
  Machine machine(400);
  EXPECT_EQ(
      machine
          .run(kernel("st.global.u32 [%own+20000], %t; ld.global.u32 %r3, [%own+20000]; st.global.u32 [%own], %r3;"),
               {}, {100})
          .fault,
      Fault::none);
  EXPECT_EQ(machine.read()[99], 99U);
}

TEST(Faults, EndlessRecursionOverflowsTheStack) {
  const device::LaunchResult result =
      Machine().run(kernel("call.uni again, ();", ".func again() { call.uni again, (); ret; }"), {}, {1});
  EXPECT_EQ(result.fault, Fault::illegal_address);
  EXPECT_THAT(result.message, HasSubstr("recursion"));
}

TEST(Stops, AnUnknownInstructionOrModifierIsNamedWithItsLine) {
  for (const std::string name : {"frobnicate.u32", "add.strange.u32", "add.b128"}) {
    const trace::Stop stop = stop_of(kernel(".loc 1 33 1\n" + name + " %r3, %t, %t;"));
    EXPECT_EQ(stop.cause, trace::Stop::Cause::unsupported);
    EXPECT_THAT(stop.message, HasSubstr(name));
    EXPECT_EQ(stop.location.line, 33U);
  }
  EXPECT_THAT(stop_of(kernel("call.uni malloc, ();", ".extern .func malloc();")).message,
              HasSubstr("a call to malloc"));
}

TEST(Stops, AnUnknownInstructionThatNoThreadReachesDoesNoHarm) {
  Machine machine;
  machine.run(kernel("setp.gt.u32 %p0, %t, 99; @%p0 frobnicate %r3; st.global.u32 [%own], 3;"), {}, {1});
  EXPECT_EQ(machine.read()[0], 3U);
}

TEST(Stops, AnEndlessLoopEndsAtTheTimeLimitOnItsLine) {
  for (const std::string body : {"", "bar.sync 0;", "ld.volatile.global.u32 %r3, [%own];"}) {
    const trace::Stop stop =
        stop_of(kernel(".loc 1 44 1\nLOOP: " + body + " bra LOOP;"), {}, {.limits = {.max_seconds = 0.3}});
    EXPECT_THAT(stop.message, HasSubstr("run was still running")) << body;
    EXPECT_THAT(stop.message, HasSubstr("made no progress")) << body;
    EXPECT_EQ(stop.location.line, 44U) << body;
  }
}

TEST(Stops, ALaunchWhoseBlocksKeepEndingIsStoppedOnlyByAGivenLimit) {
  const std::string busy =
      kernel("mov.u32 %r3, 0; LOOP: add.u32 %r3, %r3, 1; setp.lt.u32 %p0, %r3, 1000; @%p0 bra LOOP;");
  cpu::Options options{.worker_threads = 1, .limits = {.max_seconds = 1e-4}};
  EXPECT_EQ(stop_of(busy, {2000}, options).message, "the launch was not stopped");
  options.limits.spares_progress = false;
  const trace::Stop stop = stop_of(busy, {20'000'000}, options);
  EXPECT_THAT(stop.message, HasSubstr("though it was making progress"));
  EXPECT_THAT(stop.message, HasSubstr("of 20,000,000 blocks had ended"));
}

TEST(Stops, WalkingThroughMemoryIsProgressAndGoingRoundIsNot) {
  // Of the second half of many looks, how many see progress.
  const auto signs = [](auto address_at) {
    constexpr uint64_t looks = 100'000;
    cpu::Reach reach;
    std::vector<cpu::SiteCache> sites(1);
    uint64_t count = 0;
    for (uint64_t look = 0; look < looks; ++look) {
      sites[0].latest_address = address_at(look);
      count += reach.has_moved_on(sites) && look > looks / 2 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(signs([](uint64_t look) { return 4 * look; }), 1000);
  EXPECT_GT(signs([](uint64_t look) { return (1 << 30) - 4 * look; }), 1000);
  EXPECT_EQ(signs([](uint64_t look) { return 4 * (look % 5000); }), 0);
  EXPECT_LE(signs([random = std::mt19937(1)](uint64_t) mutable { return random(); }), 1);
}

TEST(Stops, AnAbsurdGridIsRefusedAtOnce) {
  EXPECT_THAT(stop_of(kernel(""), {2'000'000'000, 65535}).remedy, HasSubstr("--max-threads"));
}

}  // namespace
}  // namespace stridelab::test
