#include <gmock/gmock.h>

#include <csignal>

#include "runtime/recording.hpp"
#include "trace/environment.hpp"

namespace stridelab::test {
namespace {

namespace environment = trace::environment;
using testing::EndsWith;
using testing::HasSubstr;

const Program endings{{"endings.cu"}};

template <class Kind>
size_t count(const Recording& run) {
  return std::ranges::count_if(run.records, [](const auto& each) { return std::holds_alternative<Kind>(each); });
}

trace::Crash crash_of(const Recording& run, int signal_number) {
  EXPECT_EQ(run.outcome.status, 128 + signal_number);
  EXPECT_EQ(run.outcome.out, "started\n");
  EXPECT_EQ(count<trace::LaunchEnd>(run), 1) << "an earlier record was lost";
  const auto crash = std::get<trace::Crash>(run.records.at(run.records.size() - 1));
  EXPECT_EQ(crash.signal_number, signal_number);
  return crash;
}

TEST(Ending, ExitComesAfterTheProgramsDestructors) {
  const Recording run = record(endings, "plain");
  EXPECT_EQ(run.outcome.status, 0);
  ASSERT_EQ(run.calls.size(), 3);
  EXPECT_TRUE(std::holds_alternative<trace::DeviceInfo>(run.records.front()));
  EXPECT_TRUE(std::holds_alternative<trace::Exit>(run.records.back()));
  EXPECT_EQ(run.calls.back().kind, trace::CallKind::free);
  EXPECT_THAT(Recording::text_at(run.calls.back().location), EndsWith("// destructor"));
}

TEST(Ending, AForkedChildRecordsNothing) {
  const Recording run = record(endings, "fork");
  EXPECT_EQ(count<trace::Exit>(run), 1);
  EXPECT_EQ(run.calls.size(), 3);
}

TEST(Crash, OnADevicePointerHasItsLineAndAddress) {
  const Recording run = record(endings, "touch");
  const trace::Crash crash = crash_of(run, SIGSEGV);
  EXPECT_EQ(crash.address, run.named("owner.cells").address + 12);
  EXPECT_THAT(Recording::text_at(crash.location), EndsWith("// touches"));
  EXPECT_THAT(Recording::text_at(crash.callers.at(0)), EndsWith("// calls touch"));
}

TEST(Crash, OfEachKindHasItsLine) {
  const std::vector<std::tuple<std::string, int, std::string>> kinds{
#ifdef __x86_64__
      {"divide", SIGFPE, "// divides"},
#endif
      {"abort", SIGABRT, "// aborts"},   {"overflow", SIGSEGV, "// descends"},
      {"thread", SIGSEGV, "// touches"}, {"free_twice", SIGABRT, "// frees again"},
  };
  for (const auto& [ending, signal_number, line] : kinds) {
    SCOPED_TRACE(ending);
    EXPECT_THAT(Recording::text_at(crash_of(record(endings, ending), signal_number).location), EndsWith(line));
  }
}

TEST(Crash, OnASmashedStackLosesNoRecord) {
  const Recording run = record(endings, "smash");
  crash_of(run, run.outcome.status == 128 + SIGABRT ? SIGABRT : SIGSEGV);  // abort, if the compiler guards stacks
}

TEST(Crash, InACopyFollowsTheRecordOfThatCopy) {
  const Recording run = record(endings, "unmapped");
  const trace::Crash crash = crash_of(run, SIGSEGV);
  EXPECT_EQ(crash.address, 0x1000);
  EXPECT_EQ(run.calls.back().function, "cudaMemcpy");
  EXPECT_EQ(crash.location, run.calls.back().location);
}

TEST(Stop, NamesAnUnsupportedFunctionAndItsLine) {
  const Recording run = record(endings, "graph");
  EXPECT_EQ(run.outcome.status, 3);
  EXPECT_EQ(run.outcome.out, "started\n");
  const auto stop = std::get<trace::Stop>(run.records.back());
  EXPECT_THAT(stop.message, HasSubstr("cudaGraphClone is not supported"));
  EXPECT_THAT(Recording::text_at(stop.location), HasSubstr("cudaGraphClone"));
}

TEST(Stop, NamesABadSetting) {
  const Recording run = record(endings, "plain", {{environment::workers, "many"}});
  EXPECT_EQ(run.outcome.status, 3);
  EXPECT_THAT(std::get<trace::Stop>(run.records.back()).message, HasSubstr("STRIDELAB_WORKERS is 'many'"));
}

TEST(Backend, WithNoCardGpuStopsAndAutoSaysWhy) {
  const Recording insisting = record(endings, "plain", {{environment::backend, "gpu"}, {"CUDA_VISIBLE_DEVICES", ""}});
  EXPECT_EQ(insisting.outcome.status, 3);
  const auto stop = std::get<trace::Stop>(insisting.records.back());
  EXPECT_EQ(stop.cause, trace::Stop::Cause::no_device);

  const Recording automatic = record(endings, "plain", {{environment::backend, "auto"}, {"CUDA_VISIBLE_DEVICES", ""}});
  const auto device = std::get<trace::DeviceInfo>(automatic.records.front());
  EXPECT_EQ(device.backend, trace::Backend::cpu);
  EXPECT_EQ(device.reason, stop.message);
}

TEST(Unrecorded, TheProgramSimplyRunsAndSaysItselfWhyItStops) {
  const Invocation on_cpu{.environment = {{environment::backend, "cpu"}}};
  const Outcome plain = run_program({executable_of(endings), "plain"}, on_cpu);
  EXPECT_EQ(std::tie(plain.status, plain.out, plain.err), std::tuple(0, "started\n", ""));
  const Outcome stopped = run_program({executable_of(endings), "graph"}, on_cpu);
  EXPECT_EQ(stopped.status, 3);
  EXPECT_THAT(stopped.err, testing::ContainsRegex("endings.cu:[0-9]+: stopped: cudaGraphClone"));
}

TEST(Notices, ExplainOutputThatWasNeverWaitedFor) {
  const Outcome outcome = record(endings, "no_wait").outcome;
  EXPECT_EQ(outcome.out, "started\n");
  EXPECT_THAT(outcome.err, HasSubstr("cudaDeviceSynchronize"));
}

TEST(Notices, SayOnceThatEventTimesAreNoGpuTimes) {
  const std::string notices = record(endings, "events").outcome.err;
  EXPECT_THAT(notices, EndsWith("no GPU times\n"));
  EXPECT_EQ(std::ranges::count(notices, '\n'), 1);
}

TEST(Queries, DescribeComputeCapability75) {
  const Recording run = record({{"queries.cu"}}, "", {{environment::max_memory_bytes, "1000000"}});
  EXPECT_EQ(run.outcome.out, "32=32 64=64 5=5 512=512 1024=1024 65536=65536 1=1 blocks 4 3, took 4096 of 1000000\n");
}

TEST(Refusals, KeepTheirOwnNamesAndSurviveNullArguments) {
  const Recording run = record({{"queries.cu"}}, "refusals");
  EXPECT_EQ(run.outcome.out, "1 1 1 1 203 last 0\n") << run.outcome;
  std::vector<std::string> functions;
  functions.reserve(run.calls.size());
  for (const trace::Call& call : run.calls) functions.push_back(call.function);
  EXPECT_THAT(functions, testing::IsSupersetOf({"cudaGetChannelDesc", "cuMemAllocManaged", "cuGraphLaunch"}));
  EXPECT_THAT(functions, testing::Not(testing::Contains("cudaGraphLaunch")));
}

TEST(HostThreads, ShareSeveralModulesOnPerThreadStreams) {
  const Recording run = record({{"threads.cu", "threads_part.cu"}, {"--default-stream=per-thread"}});
  EXPECT_EQ(run.outcome.out, "1000 1010 1020 1030 ");
  EXPECT_EQ(count<trace::Kernel>(run), 2);
  EXPECT_EQ(count<trace::LaunchEnd>(run), 4 * 51);
}

}  // namespace
}  // namespace stridelab::test
