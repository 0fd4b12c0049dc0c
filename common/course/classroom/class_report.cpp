#include "course/classroom/class_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/files.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "course/publishing/html.hpp"
#include "course/text/markup.hpp"
#include "runner/compile/build_record.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;

// Safe in an address and on any file system, and the same from one grading to the next.
std::string page_name(const Submission& submission) {
  constexpr size_t most_letters = 60, digest_letters = 8;
  std::string name = submission.name.substr(0, most_letters);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return fmt::format("{}-{}.html", base::trim(name, "-"), runner::digest(submission.name).substr(0, digest_letters));
}

// A spreadsheet would take a field that starts with one of these for a formula, but not after an apostrophe.
std::string csv_field(std::string_view text) {
  std::string field = markup_characters(text);
  if (field.find_first_of("=+-@\t\r") == 0) field.insert(0, "'");
  return field.find_first_of(",;\"\t\r\n") == std::string::npos ? field
                                                                : '"' + base::replace_all(field, "\"", "\"\"") + '"';
}

std::string standalone_page(const std::string& title, const std::string& body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n{}<body>\n<main>\n<h1>{}</h1>\n{}</main>\n</body>\n</html>\n",
      standalone_head(title), escape_markup(title), body);
}

std::string percent(const Mark& mark) { return fmt::format("{:.0f}%", 100 * mark.score); }

}  // namespace

std::string class_csv(const GradedClass& graded, const fs::path& feedback_link) {
  std::string text = "file,verdict,score,mistake,summary,feedback\r\n";
  for (size_t i = 0; i < graded.marks.size(); ++i) {
    const Mark& mark = graded.marks[i];
    const bool has_score = mark.verdict != "not-judged" && mark.verdict != "cancelled";
    text +=
        fmt::format("{},{},{},{},{},{}\r\n", csv_field(graded.submissions[i].name), csv_field(mark.verdict),
                    has_score ? fmt::format("{:.3g}", mark.score) : "", csv_field(mark.mistake),
                    csv_field(mark.summary), csv_field((feedback_link / page_name(graded.submissions[i])).string()));
  }
  return text;
}

void write_feedback(const GradedClass& graded, const fs::path& folder) {
  std::string rows;
  for (size_t i = 0; i < graded.marks.size(); ++i) {
    const Submission& submission = graded.submissions[i];
    const Mark& mark = graded.marks[i];
    std::string body = fmt::format("<p>{}: <strong>{}</strong>, {}</p>\n", escape_markup(submission.name),
                                   escape_markup(mark.verdict), percent(mark));
    body += preformatted(mark.feedback);
    if (!submission.text.empty())
      body += fmt::format("<h2>Your file, graded as attempt{}</h2>\n{}", graded.lesson.extension(),
                          source_listing(base::plain_text(submission.text)));
    base::write_atomically(folder / page_name(submission), standalone_page(graded.lesson.title, body));
    rows += fmt::format("<tr><td><a href=\"{}\">{}</a></td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        page_name(submission), escape_markup(submission.name), escape_markup(mark.verdict),
                        percent(mark), escape_markup(mark.mistake));
  }
  base::write_atomically(
      folder / "index.html",
      standalone_page(graded.lesson.title,
                      preformatted(class_summary(graded)) +
                          "<table>\n<tr><th>File</th><th>Verdict</th><th>Score</th><th>Mistake</th></tr>\n" + rows +
                          "</table>\n"));
}

std::string class_summary(const GradedClass& graded) {
  std::map<std::string, std::vector<std::string>> by_mistake;
  for (size_t i = 0; i < graded.marks.size(); ++i) {
    if (!graded.marks[i].mistake.empty()) by_mistake[graded.marks[i].mistake].push_back(graded.submissions[i].name);
  }
  std::vector<std::pair<std::string, std::vector<std::string>>> commonest(by_mistake.begin(), by_mistake.end());
  std::ranges::stable_sort(commonest, std::greater(), [](const auto& mistake) { return mistake.second.size(); });
  const auto count = [&](const char* verdict) { return std::ranges::count(graded.marks, verdict, &Mark::verdict); };
  std::string text = fmt::format("{} of {} passed.\n", count("passed"), base::counted(graded.marks.size(), "attempt"));
  if (const auto open = count("not-judged") + count("cancelled"); open != 0)
    text += fmt::format("{} could not be graded, and have no score.\n", open);
  if (!commonest.empty()) text += "The first mistake of the others:\n";
  for (const auto& [mistake, names] : commonest)
    text += fmt::format("{:>5}  {}, as in {}\n", names.size(), mistake, markup_characters(names.front()));
  return text;
}

}  // namespace stridelab::course
