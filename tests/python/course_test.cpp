// Lessons in Python, and the course without it.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/findings.hpp"
#include "support/python.hpp"

namespace stridelab::test {
namespace {

using testing::HasSubstr;
using testing::Not;

fs::path exercise_of_views() { return source_folder() / "lessons/28_numpy_views/exercise"; }

using PythonLesson = PythonTest;

TEST_F(PythonLesson, PassesLint) {
  const Outcome outcome = run_stridelab({"lint", "numpy_views"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(PythonLesson, GivesEachVariantAsAScriptThatDoesTheSame) {
  for (const char* variant : {"strides", "slice", "fortran"}) {
    const std::vector<std::string> lesson{"lesson", "numpy_views", "--variant", variant, "--set", "cols=9"};
    std::vector<std::string> printing = lesson;
    printing.emplace_back("--code");
    const std::string code = run_stridelab(printing).out;
    EXPECT_THAT(code.substr(code.rfind("The lesson starts")), Not(HasSubstr("options.variant")));
    const Outcome alone = run_with_report({"run", program_file(code, "variant.py")}), whole = run_with_report(lesson);
    EXPECT_EQ(alone.out, whole.out) << alone;
    EXPECT_EQ(alone.report().at("launches").back().at("load_sectors"),
              whole.report().at("launches").back().at("load_sectors"));
  }
}

TEST_F(PythonLesson, IsGradedForAClassWithPythonsOwnErrors) {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "class");
  fs::copy_file(exercise_of_views() / "solution.py", folder.path() / "class/right.py");
  base::write_atomically(folder.path() / "class/slip.py", "def add_one(view):\n    return rows\n");
  fs::create_directory(folder.path() / "class/essay");
  base::write_atomically(folder.path() / "class/essay/notes.md", "No code.\n");
  const Outcome outcome =
      run_stridelab({"grade", "numpy_views", "class", "--csv", "marks.csv"}, {.folder = folder.path()});
  if (outcome.err.find("bubblewrap does not work") != std::string::npos) GTEST_SKIP() << outcome.err;
  const std::string marks = base::read_text(folder.path() / "marks.csv");
  EXPECT_THAT(marks, testing::ContainsRegex("right.py.*passed")) << outcome;
  EXPECT_THAT(marks, testing::ContainsRegex("slip.py.*failed"));
  std::string pages;
  for (const fs::directory_entry& page : fs::directory_iterator(folder.path() / "marks-feedback")) {
    if (page.path().extension() == ".html") pages += base::read_text(page.path());
  }
  EXPECT_THAT(pages, testing::AllOf(HasSubstr("graded as attempt.py"), HasSubstr("holds no Python script")));
  EXPECT_THAT(run_stridelab({"check", "numpy_views", folder.path() / "class/slip.py"}).err, HasSubstr("slip.py:2"));
}

TEST_F(PythonLesson, OfStridesHasItsProgramInEitherOrder) {
  for (const char* order : {"C", "F"}) {
    const Outcome outcome = run_with_report({"run", source_folder() / "lessons/11_strides_3d/embed.py", "--", order});
    EXPECT_EQ(outcome.out, "PASS\n");
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST(WithoutPython, TheRestOfACourseIsStillPublished) {
  const TemporaryFolder folder;
  base::write_atomically(folder.path() / "course.toml",
                         "version = 1\ntitle = \"Two\"\nlessons = [\"static_2d\", \"numpy_views\"]\n");
  const Outcome outcome = run_stridelab({"handout", "pages", "--course", "course.toml", "--no-pictures"},
                                        {.folder = folder.path(), .environment = {{"STRIDELAB_PYTHON", ""}}});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("28_numpy_views is left out"));
  EXPECT_THAT(base::read_text(folder.path() / "pages/index.html"),
              testing::AllOf(HasSubstr("2D"), Not(HasSubstr("NumPy"))));
}

TEST_F(PythonLesson, ANotebookShowsFindingsAndTheWindowUnderEachCell) {
  const std::string jupyter = base::environment_variable("STRIDELAB_NOTEBOOK_PYTHON");
  if (jupyter.empty()) GTEST_SKIP() << "STRIDELAB_NOTEBOOK_PYTHON is not set";
  const TemporaryFolder folder;
  // A copy, since pip builds in the folder that it is given.
  fs::copy(source_folder() / "python", folder.path() / "python", fs::copy_options::recursive);
  const Invocation inside{.folder = folder.path(),
                          .environment = {{"HOME", folder.path()},
                                          {"PYTHONPATH", folder.path() / "packages"},
                                          {"STRIDELAB_BACKEND", "cpu"},
                                          {"STRIDELAB_COMMAND", STRIDELAB_BINARY_DIR "/bin/stridelab"}}};
  const Outcome installed = run_program(
      {jupyter, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", "packages", "./python"},
      inside);
  ASSERT_EQ(installed.status, 0) << installed;
  const Outcome executed = run_program(
      {jupyter, source_folder() / "tests/python/execute_notebook.py", source_folder() / "docs/notebook.ipynb"}, inside);
  ASSERT_EQ(executed.status, 0) << executed;
  std::vector<std::string> shown;
  for (const nlohmann::json notebook = nlohmann::json::parse(executed.out);
       const nlohmann::json& cell : notebook.at("cells")) {
    if (cell.contains("outputs") && !cell.at("outputs").empty()) shown.push_back(cell.at("outputs").dump());
  }
  const auto has_window = HasSubstr("<iframe title=");
  EXPECT_THAT(shown, testing::ElementsAre(testing::AllOf(HasSubstr("cell.cu:3: error"), has_window),
                                          testing::AllOf(HasSubstr("[array-order]"), has_window)));
}

}  // namespace
}  // namespace stridelab::test
