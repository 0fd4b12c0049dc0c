#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/options/values.hpp"
#include "runner/paths.hpp"
#include "support/stridelab.hpp"

namespace stridelab::test {
namespace {

using Arguments = std::vector<std::string>;
using testing::HasSubstr;

TEST(Values, SizesTakeBinaryUnits) {
  EXPECT_EQ(cli::parse_bytes("0"), 0);
  EXPECT_EQ(cli::parse_bytes("64k"), 65536);
  EXPECT_EQ(cli::parse_bytes("512MB"), 512 << 20);
  EXPECT_EQ(cli::parse_bytes("1.5GiB"), uint64_t{3} << 29);
  for (const char* bad : {"", "M", "-1", "nan", "inf", "1e30", "1Q", "1MM"})
    EXPECT_THROW(cli::parse_bytes(bad), std::invalid_argument) << bad;
}

TEST(Values, NumbersAndRangesAreChecked) {
  EXPECT_EQ(cli::parse_range("3"), (std::pair<uint64_t, uint64_t>(3, 3)));
  EXPECT_EQ(cli::parse_range("0-15"), (std::pair<uint64_t, uint64_t>(0, 15)));
  for (const char* bad : {"5-4", "-1", "1-", "99999999999999999999"})
    EXPECT_THROW(cli::parse_range(bad), std::invalid_argument) << bad;
  for (const char* bad : {"0", "nan", "inf", "2s"}) EXPECT_THROW(cli::parse_seconds(bad), std::invalid_argument) << bad;
}

TEST(Usage, VersionIsPrinted) { EXPECT_EQ(run_stridelab({"--version"}).out, "stridelab " STRIDELAB_VERSION "\n"); }

// The manual is where a user looks an option up, so none may be missing from it.
TEST(Usage, EveryCommandHasHelpWithExamplesAndIsInTheManual) {
  const std::string manual = base::read_text(source_folder() / "docs/commands.md");
  for (const std::string command :
       {"list", "lesson", "run", "view", "learn", "check", "new", "lint", "handout", "doctor"}) {
    EXPECT_THAT(run_stridelab({"--help"}).out, HasSubstr("  " + command + ' '));
    const Outcome help = run_stridelab({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  stridelab " + command));
    for (const std::string_view line : base::split(help.out, '\n')) {
      const std::string_view text = line.substr(std::min(line.find_first_not_of(' '), line.size()));
      if (text.starts_with("--")) {
        EXPECT_TRUE(manual.find(text.substr(0, text.find(' '))) != std::string::npos) << command << ' ' << text;
      }
    }
  }
}

TEST(Usage, HelpGivesEachCommandsOwnExitStatuses) {
  EXPECT_THAT(run_stridelab({"run", "--help"}).out, HasSubstr("Exit status: 0 clean;"));
  EXPECT_THAT(run_stridelab({"grade", "--help"}).out, HasSubstr("Exit status: 0 every attempt got a verdict"));
  EXPECT_THAT(run_stridelab({"check", "--help"}).out,
              testing::AllOf(HasSubstr("Exit status: 0 passed; 1 failed;"), HasSubstr("shape that the message shows")));
}

// fmt::print throws if the write fails, which would end a command over a mere remark.
TEST(Usage, CommandsWriteToStandardErrorWithSay) {
  for (const fs::directory_entry& file : fs::directory_iterator(source_folder() / "common/cli/commands"))
    EXPECT_THAT(base::read_text(file.path()), testing::Not(HasSubstr("print(stderr"))) << file.path();
}

TEST(Usage, MistakesGetStatusTwoAndTheirCause) {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"frobnicate"}, "no command 'frobnicate'"},
      {{"homework.cu"}, "stridelab run homework.cu"},
      {{"--presenter", "list"}, "must come before"},
      {{"run"}, "FILE is required"},
      {{"run", "gone.cu"}, "cannot read gone.cu"},
      {{"run", "a.cu", "--fast"}, "--fast"},
      {{"run", "a.cu", "--backend", "tpu"}, "'tpu' is not auto, cpu or gpu"},
      {{"run", "a.cu", "--workers", "0"}, "--workers"},
      {{"run", "a.cu", "--shape", "a=x"}, "--shape"},
      {{"run", "--trace", "a.cu", "b.cu"}, "would be overwritten"},
      {{"lesson", "nonesuch"}, "static_2d"},
      {{"lesson", "2", "--variant", "nonesuch"}, "nonesuch"},
      {{"lesson", "2", "--set", "nonesuch=1"}, "nonesuch"},
      {{"lesson", "2", "--step", "99"}, "steps"},
      {{"view", "gone.trace"}, "gone.trace"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_stridelab(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(Usage, WithNoDisplayTheCourseIsListed) {
  const Outcome outcome = run_stridelab({});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("pitched_allocation"));
  EXPECT_THAT(outcome.out, HasSubstr("--png"));
  EXPECT_THAT(outcome.out, HasSubstr("stridelab serve"));
}

TEST(Usage, TheJsonListHasEveryLesson) {
  const nlohmann::json lessons = nlohmann::json::parse(run_stridelab({"list", "--json"}).out);
  EXPECT_EQ(lessons.size(), std::distance(fs::directory_iterator(runner::lessons_folder()), {}));
  const nlohmann::json& second = lessons.at(1);
  EXPECT_EQ(second.at("name"), "static_2d");
  EXPECT_NE(second.at("title"), "");
  EXPECT_EQ(second.at("exercise"), true);
  std::map<std::string, bool> is_mistake;
  for (const nlohmann::json& variant : second.at("variants")) is_mistake[variant.at("name")] = variant.at("mistake");
  EXPECT_FALSE(is_mistake.at("correct"));
  EXPECT_TRUE(is_mistake.at("host_arrays"));
}

TEST(Lesson, EveryWayOfNamingItGivesTheSameRun) {
  const Outcome by_name = run_with_report({"lesson", "static_2d"});
  ASSERT_EQ(by_name.status, 0) << by_name;
  for (const fs::path& name : {fs::path("2"), fs::path("02_static_2d"), source_folder() / "lessons/02_static_2d/"}) {
    const Outcome other = run_with_report({"lesson", name});
    EXPECT_EQ(other.out, by_name.out);
    EXPECT_EQ(other.report().at("launches").size(), by_name.report().at("launches").size());
  }
}

TEST(Lesson, ItsOwnExecutableTakesTheSameOptions) {
  const TemporaryFolder folder;
  const Arguments options{"--set", "rows=3", "--backend", "cpu", "--report", "report.json"};
  Arguments direct{runner::installation_folder() / "bin/lessons/03_flattened_indexing"}, through{"lesson", "3"};
  for (Arguments* command : {&direct, &through}) command->insert(command->end(), options.begin(), options.end());
  const Outcome outcome = run_program(direct, {.folder = folder.path()});
  ASSERT_EQ(outcome.status, 0) << outcome;
  const std::string report = base::read_file(folder.path() / "report.json");
  EXPECT_EQ(run_stridelab(through, {.folder = folder.path()}).out, outcome.out);
  EXPECT_EQ(base::read_file(folder.path() / "report.json"), report);
  EXPECT_NE(run_with_report({"lesson", "3"}).out, outcome.out);
}

TEST(Doctor, SaysWhatWorksAndWhatToDo) {
  const Outcome healthy = run_stridelab({"doctor"});
  EXPECT_EQ(healthy.status, 0) << healthy;
  for (const char* line : {"toolkit   ok: CUDA 1", "driver ", "card ", "display "})
    EXPECT_THAT(healthy.out, HasSubstr(line));
  const Outcome lacking = run_stridelab({"doctor"}, {.environment = {{"STRIDELAB_NVCC", "/nowhere/nvcc"}}});
  EXPECT_EQ(lacking.status, 1);
  EXPECT_THAT(lacking.out, HasSubstr("-> STRIDELAB_NVCC is /nowhere/nvcc"));
}

}  // namespace
}  // namespace stridelab::test
