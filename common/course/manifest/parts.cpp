#include "course/manifest/parts.hpp"

#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace stridelab::course {

LineFinder::LineFinder(Lesson& lesson) : source_(base::read_text(lesson.source())), stale_lines_(&lesson.stale_lines) {}

uint32_t LineFinder::find(const Table& table) const {
  if (!table.has("line")) return 0;
  const std::string snippet = table.text("line");
  std::vector<uint32_t> matches;
  uint32_t number = 0;
  for (const std::string_view line : base::split(source_, '\n')) {
    ++number;
    if (line.find(snippet) != std::string_view::npos) matches.push_back(number);
  }
  if (matches.size() == 1) return matches[0];
  stale_lines_->push_back(table.message(
      "line", matches.empty() ? fmt::format("no line of lesson.cu contains \"{}\"", snippet)
                              : fmt::format("lines {} of lesson.cu all contain \"{}\"; quote more of the one you mean",
                                            fmt::join(matches, ", "), snippet)));
  return 0;
}

Values read_sizes(const Table& table, std::string_view key, const Lesson& lesson) {
  Values sizes = table.values(key);
  try {
    static_cast<void>(key == "timing_sizes" ? lesson.timing_values({}, sizes) : lesson.values({}, sizes));
  } catch (const Error& error) {
    table.fail(key, error.what());
  }
  return sizes;
}

std::string read_variant_name(const Table& table, std::string_view key, const Lesson& lesson) {
  std::string name = table.text(key, "");
  try {
    static_cast<void>(lesson.variant(name));
  } catch (const Error& error) {
    table.fail(key, error.what());
  }
  return name;
}

}  // namespace stridelab::course
