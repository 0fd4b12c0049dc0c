// What the recorder does when a check fails, or the records outgrow their room.
#include <gmock/gmock.h>

#include <stdexcept>

#include "checks/explain/review.hpp"
#include "checks/script.hpp"
#include "report/report.hpp"

namespace stridelab::checks {
namespace {

using testing::Contains;
using testing::HasSubstr;

enum class Stage : uint8_t { call, launch_start, requests, launch_end, report };

template <Stage Failing>
class Faulty : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;
  static std::unique_ptr<Check> make(const Program& program) { return std::make_unique<Faulty>(program); }

  void on_call(trace::CallIndex /*index*/, const trace::Call& /*call*/) override { enter(Stage::call); }
  void on_launch_start(const ProfilePointer& /*profile*/) override { enter(Stage::launch_start); }
  void on_requests(const Requests& /*requests*/) override { enter(Stage::requests); }
  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return false; }
  void on_launch_end(const ProfilePointer& /*profile*/) override { enter(Stage::launch_end); }
  void report(Review& /*review*/) override { enter(Stage::report); }

 private:
  static void enter(Stage stage) {
    if (stage == Failing) throw std::out_of_range("no such cell");
  }
};

// One store by a warp, from that cell on.
void store(Script& script, uint32_t first_cell) {
  script.launch(1);
  script.add(EventKind::store, 0, 0, ~0U, first_cell);
  script.end_launch();
}

TEST(FailingCheck, LeavesTheOthersToReportAndTheRunIncomplete) {
  for (CheckMaker* faulty :
       {Faulty<Stage::call>::make, Faulty<Stage::launch_start>::make, Faulty<Stage::requests>::make,
        Faulty<Stage::launch_end>::make, Faulty<Stage::report>::make}) {
    const std::array listed{ListedCheck{"nothing", faulty}, ListedCheck{"strays", check_stray_accesses}};
    for (const bool overruns : {false, true}) {
      Script script({}, listed);
      store(script, 0);
      store(script, overruns ? cells : 0);
      const model::Run run = script.finish();
      EXPECT_EQ(count_kind(run, FindingKind::out_of_bounds), overruns ? 1 : 0);
      EXPECT_FALSE(run.results.complete);
      EXPECT_EQ(report::exit_status(run), overruns ? 1 : 3);
      EXPECT_THAT(run.results.omissions,
                  testing::ElementsAre(HasSubstr("The check for nothing failed (no such cell)")));
    }
  }
}

TEST(Budget, StopsAFloodOfLaunchesAndKeepsWhatWasFound) {
  constexpr uint64_t budget_bytes = 4 << 20;
  Script script({.max_record_bytes = budget_bytes});
  store(script, cells);
  size_t launches = 1;
  for (; !script.recorder.is_full() && launches < budget_bytes / sizeof(trace::Call); ++launches) store(script, 0);
  ASSERT_TRUE(script.recorder.is_full());
  const model::Run run = script.finish();
  EXPECT_EQ(run.trace.stop->cause, trace::Stop::Cause::limit);
  EXPECT_EQ(count_kind(run, FindingKind::out_of_bounds), 1);
  EXPECT_EQ(report::exit_status(run), 3);
  // At this rate the default holds several times the 100,000 launches of a long, real loop.
  EXPECT_GT(launches * (RecorderOptions().max_record_bytes / budget_bytes), 300'000);
}

class Hoarder : public Check {
 public:
  using Check::Check;
  static std::unique_ptr<Check> make(const Program& program) { return std::make_unique<Hoarder>(program); }

  void report(Review& /*review*/) override {}
  [[nodiscard]] uint64_t state_bytes() const override { return RecorderOptions().max_record_bytes; }
};

TEST(Budget, CountsWhatTheChecksRemember) {
  const std::array listed{ListedCheck{"everything", Hoarder::make}};
  Script script({}, listed);
  for (int launch = 0; launch < 1000; ++launch) store(script, 0);
  EXPECT_TRUE(script.recorder.is_full());
}

TEST(Budget, NamesTheLaunchesThatItHadNoRoomToStudy) {
  Script script({.max_record_bytes = 4 << 20});
  for (uint32_t first_cell = 0; first_cell < 1000; ++first_cell) store(script, first_cell);
  const model::Run run = script.finish();
  EXPECT_FALSE(run.trace.stop);
  EXPECT_THAT(run.results.omissions, Contains(HasSubstr("too many different launches")));
}

TEST(Budget, StudiesARepeatedLaunchOnce) {
  Script script({.max_record_bytes = 4 << 20});
  for (int launch = 0; launch < 1000; ++launch) store(script, 0);
  EXPECT_THAT(script.finish().results.omissions, testing::IsEmpty());
}

}  // namespace
}  // namespace stridelab::checks
