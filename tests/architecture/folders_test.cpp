// The table of folders in docs/architecture.md against the #include lines of common/.
#include <gmock/gmock.h>

#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/stridelab.hpp"

namespace stridelab::test {
namespace {

// Each folder with itself and all that it may use, directly or not. A row names only folders above it.
std::map<std::string, std::set<std::string>> allowed_uses() {
  const std::string page = base::read_text(source_folder() / "docs/architecture.md");
  std::map<std::string, std::set<std::string>> allowed;
  for (const std::string_view line : base::split(page, '\n')) {
    if (!line.starts_with("| `")) continue;
    const std::vector<std::string_view> cells = base::split(line, '|');
    const std::string folder(base::trim(cells.at(1), " `"));
    std::set<std::string> uses{folder};
    for (const std::string_view name : base::split(base::trim(cells.at(3)), ',')) {
      const std::set<std::string>& further = allowed.at(std::string(base::trim(name)));
      uses.insert(further.begin(), further.end());
    }
    allowed[folder] = uses;
  }
  return allowed;
}

TEST(Folders, IncludeOnlyWhatTheArchitectureAllows) {
  constexpr std::string_view directive = "#include \"";
  const auto allowed = allowed_uses();
  const fs::path common = source_folder() / "common";
  int includes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(common)) {
    if (!entry.is_regular_file() || entry.path().parent_path() == common) continue;
    const std::string folder = *entry.path().lexically_relative(common).begin();
    ASSERT_TRUE(allowed.contains(folder)) << "the table lacks " << folder;
    const std::string text = base::read_text(entry);
    for (const std::string_view line : base::split(text, '\n')) {
      if (!line.starts_with(directive)) continue;
      const std::string used(line.substr(directive.size(), line.find('/') - directive.size()));
      if (!allowed.contains(used)) continue;
      EXPECT_THAT(allowed.at(folder), testing::Contains(used)) << entry.path() << ": " << line;
      ++includes;
    }
  }
  EXPECT_GT(includes, 0);
}

}  // namespace
}  // namespace stridelab::test
