#include "base/temporary_folder.hpp"

#include <cstdlib>

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace stridelab::base {

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string pattern = fs::absolute(parent) / "stridelab-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make a folder in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view content) const {
  write_atomically(path_ / name, content);
  return path_ / name;
}

}  // namespace stridelab::base
