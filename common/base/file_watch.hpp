#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace stridelab::base {

// Notices saves by their time stamps, which also works for editors that replace the file and on network drives.
class FileWatch {
 public:
  // Files that were watched already keep their stamps, so a save during a build is not missed.
  void watch(const std::vector<std::filesystem::path>& files) {
    std::map<std::filesystem::path, std::filesystem::file_time_type> stamps;
    for (const auto& file : files) stamps[file] = stamps_.contains(file) ? stamps_[file] : stamp_of(file);
    stamps_ = std::move(stamps);
  }

  // True once for each save. A file that is missing is being replaced, so it counts only when it is back.
  bool changed() {
    bool any = false;
    for (auto& [file, stamp] : stamps_) {
      const auto now = stamp_of(file);
      if (now == stamp || now == std::filesystem::file_time_type::min()) continue;
      stamp = now;
      any = true;
    }
    return any;
  }

 private:
  static std::filesystem::file_time_type stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return std::filesystem::last_write_time(file, missing);
  }

  std::map<std::filesystem::path, std::filesystem::file_time_type> stamps_;
};

}  // namespace stridelab::base
