// The programs after public bug reports, with their corrected twins.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sstream>
#include "base/files.hpp"
#include "support/stridelab.hpp"

namespace stridelab::test {
namespace {

using nlohmann::json;

struct Mistake {
  std::string name, kind;
  int faulty_line = 0, symptom_line = 0;
};

void PrintTo(const Mistake& mistake, std::ostream* stream) { *stream << mistake.name; }

std::vector<Mistake> read_mistakes() {
  std::istringstream table(base::read_text(fixture("mistakes/expected.tsv")));
  std::vector<Mistake> mistakes;
  std::string rest;
  Mistake mistake;
  while (std::getline(table, rest) &&
         table >> mistake.name >> mistake.kind >> mistake.faulty_line >> mistake.symptom_line) {
    mistakes.push_back(mistake);
  }
  return mistakes;
}

class Mistakes : public testing::TestWithParam<Mistake> {};

TEST_P(Mistakes, GetOneFindingOnTheirLineAndTheirTwinsNone) {
  const Mistake& mistake = GetParam();
  const Outcome bug = run_with_report({"run", fixture("mistakes") / (mistake.name + ".bug.cu")});
  const std::vector<json> findings = bug.serious_findings();
  ASSERT_EQ(findings.size(), 1) << bug;
  EXPECT_EQ(findings[0]["kind"], mistake.kind == "-" ? "wrong-pitch" : mistake.kind) << bug;
  std::vector<int> lines = findings[0]["related_lines"];
  lines.push_back(findings[0]["line"]);
  EXPECT_THAT(lines, testing::Contains(testing::AnyOf(mistake.faulty_line, mistake.symptom_line))) << bug;
  EXPECT_EQ(bug.status, 1);

  const Outcome twin = run_with_report({"run", fixture("mistakes") / (mistake.name + ".ok.cu")});
  EXPECT_THAT(twin.serious_findings(), testing::IsEmpty()) << twin;
  EXPECT_EQ(twin.status, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Mistakes, testing::ValuesIn(read_mistakes()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace stridelab::test
