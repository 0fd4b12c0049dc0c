#include "robustness/survival.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "model/run_file.hpp"
#include "replay/explanation.hpp"

namespace stridelab::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// A picture takes as long as some ten runs.
constexpr size_t runs_for_each_picture = 20;

// Asks for all that the window shows of a moment.
void look_around(const replay::Cursor& cursor) {
  const replay::Recording& recording = cursor.recording();
  EXPECT_FALSE(replay::describe_moment(cursor).empty());
  std::ignore = replay::describe_selection(cursor);
  if (cursor.subject() != replay::none) std::ignore = replay::describe_call(recording, cursor.subject());
  if (cursor.focus()) {
    std::ignore = replay::describe_access(recording, *cursor.launch(), *cursor.focus(), true);
    std::ignore = replay::describe_landing(recording, *cursor.launch(), *cursor.focus());
  }
  for (const replay::ArrayId array : cursor.involved_arrays(true)) {
    std::ignore = cursor.values(array);
    std::ignore = cursor.touches(array);
    std::ignore = replay::split_address(recording.shape(array), 1);
  }
}

void play(const fs::path& saved) {
  replay::Cursor cursor(std::make_shared<replay::Recording>(std::make_shared<model::Run>(model::load_run(saved))));
  cursor.seek(0);
  while (cursor.step(replay::StepUnit::call, 1)) look_around(cursor);
  for (size_t finding = 0; finding < cursor.recording().findings().size(); ++finding) {
    cursor.show_finding(finding);
    look_around(cursor);
  }
}

}  // namespace

std::vector<std::string> expect_survival(std::vector<std::string> arguments, Dice& dice, const Invocation& invocation) {
  const TemporaryFolder folder;
  const fs::path saved = folder.path() / "run.trace", picture = folder.path() / "run.png";
  const bool is_drawn = dice.one_in(runs_for_each_picture) && STRIDELAB_DRAWS;
  if (is_drawn) {
    arguments.insert(arguments.begin(), {"--png", picture, "--size", "900x600", "--color",
                                         dice.among({"access", "thread", "order", "touches", "value"}), "--tab",
                                         dice.among({"explain", "findings", "bytes", "sectors", "costs"})});
  }
  arguments.insert(arguments.begin(), {"run", "--trace", saved, "--max-kernel-seconds", "2"});
  // Playing the run happens in this process, and a crash there would leave no other word of which it was.
  std::cout << fmt::format("{} {}", invocation.environment, fmt::join(arguments, " ")) << '\n' << std::flush;
  const Outcome outcome = run_with_report(arguments, invocation);
  SCOPED_TRACE(testing::PrintToString(outcome));
  if (outcome.report_text.empty()) {
    ADD_FAILURE() << "no report";
    return {};
  }
  const nlohmann::json report = outcome.report();
  EXPECT_THAT(outcome.status, testing::AllOf(testing::AnyOf(0, 1, 3), report["status"].get<int>()));
  EXPECT_THAT(outcome.err, Not(HasSubstr("a fault in Stridelab")));
  // How a count begins that has gone below zero.
  EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("18,?446,?744,?0")));
  EXPECT_EQ(fs::exists(picture), is_drawn);
  EXPECT_NO_THROW(play(saved));

  std::vector<std::string> kinds;
  for (const nlohmann::json& finding : report["findings"]) kinds.push_back(finding["kind"]);
  return kinds;
}

}  // namespace stridelab::test
