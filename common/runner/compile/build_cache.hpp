// The executables of earlier builds. Every change is one rename, so any number of processes can share the folder.
#pragma once

#include "runner/compile/build_record.hpp"

namespace stridelab::runner {

class BuildCache {
 public:
  static constexpr uint64_t default_limit_bytes = uint64_t{256} << 20;

  explicit BuildCache(fs::path folder, uint64_t limit_bytes = default_limit_bytes)
      : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] std::optional<Build> find(const std::string& key) const;
  // Copies the executable or object, which must lie under folder(), and returns where the copy is.
  [[nodiscard]] fs::path store(const std::string& key, const BuildRecord& record, const fs::path& executable) const;
  // Removes the least recently used files beyond the limit, and what killed builds left.
  void trim() const;

 private:
  [[nodiscard]] fs::path executable_file(const std::string& key, const BuildRecord& record) const;

  fs::path folder_;
  uint64_t limit_bytes_;
};

}  // namespace stridelab::runner
