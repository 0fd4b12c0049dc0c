#include "base/process.hpp"
#include <gmock/gmock.h>
#include <csignal>
#include "support/stridelab.hpp"

namespace stridelab::base {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Process, ArgumentsAndEnvironmentArriveAsGiven) {
  EXPECT_EQ(run_to_end({.command = {"printf", "%s|", "a b", "$(c)", ""}}).log, "a b|$(c)||");
  EXPECT_EQ(
      run_to_end({.command = {"printenv", "ONE", "HOME"}, .environment = {{"ONE", "1"}, {"HOME", std::nullopt}}}).log,
      "1\n");
}

TEST(Process, StatusTellsExitFromSignal) {
  EXPECT_EQ(run_to_end({.command = {"sh", "-c", "exit 7"}}).status, 7);
  EXPECT_EQ(run_to_end({.command = {"sh", "-c", "kill -TERM $$"}}).status, 128 + SIGTERM);
  EXPECT_THAT([] { run_to_end({.command = {"no-such-program"}}); },
              ThrowsMessage<std::system_error>(HasSubstr("cannot start no-such-program")));
}

TEST(Process, WhatAChildLeavesRunningIsEnded) {
  EXPECT_TRUE(test::comes_to_an_end(std::stoi(run_to_end({.command = {"sh", "-c", "sleep 500 & echo $!"}}).log)));
}

TEST(Process, AStopKillsIt) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(run_to_end({.command = {"sleep", "500"}}, stop.get_token()).status, 128 + SIGKILL);
}

}  // namespace
}  // namespace stridelab::base
