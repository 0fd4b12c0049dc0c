#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stridelab::base {

namespace fs = std::filesystem;

// A new empty folder, removed with its content on destruction. Failures throw std::system_error.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }
  // Writes a file inside and returns its path.
  fs::path write(const fs::path& name, std::string_view content) const;

 private:
  fs::path path_;
};

}  // namespace stridelab::base
