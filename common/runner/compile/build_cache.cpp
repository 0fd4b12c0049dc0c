#include "runner/compile/build_cache.hpp"

#include <algorithm>
#include <chrono>

#include <unistd.h>

#include "base/files.hpp"

namespace stridelab::runner {

namespace {

using namespace std::chrono_literals;

// A folder in the cache is a build's work folder. One this old was left by a build that was killed.
constexpr auto abandoned_age = 1h;
// A younger file may be one that another instance has just found, and is about to start.
constexpr auto least_age_to_remove = 1min;

bool is_intact(const fs::path& file, const BuildRecord& record) {
  try {
    return access(file.c_str(), X_OK) == 0 && digest(base::read_file(file)) == record.executable_digest;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

// Named after its headers too: a new build never replaces a file that another instance is about to start.
fs::path BuildCache::executable_file(const std::string& key, const BuildRecord& record) const {
  return folder_ / digest(key + record.bytes());
}

std::optional<Build> BuildCache::find(const std::string& key) const {
  const fs::path record_file = folder_ / (key + ".record");
  const std::optional<BuildRecord> record = BuildRecord::load(record_file);
  if (!record) return std::nullopt;
  const fs::path executable = executable_file(key, *record);
  if (!is_intact(executable, *record)) return std::nullopt;
  for (const fs::path& used : {record_file, executable}) {
    std::error_code ignored;
    fs::last_write_time(used, fs::file_time_type::clock::now(), ignored);
  }
  return record->confirm(executable);
}

fs::path BuildCache::store(const std::string& key, const BuildRecord& record, const fs::path& executable) const {
  fs::path stored = executable_file(key, record);
  const fs::path draft = executable.string() + ".copy";
  fs::copy_file(executable, draft);
  fs::permissions(draft, fs::perms::owner_exec, fs::perm_options::add);
  fs::rename(draft, stored);
  base::write_atomically(folder_ / (key + ".record"), record.bytes());
  return stored;
}

void BuildCache::trim() const {
  struct Entry {
    fs::file_time_type::duration age;
    uint64_t size_bytes;
    fs::path file;
  };
  std::vector<Entry> entries;
  std::error_code error;  // another instance may remove the same files
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const auto written = entry.last_write_time(error);
    if (error) continue;
    const auto age = fs::file_time_type::clock::now() - written;
    if (const uint64_t size_bytes = entry.file_size(error); !error) {
      entries.push_back({age, size_bytes, entry.path()});
    } else if (age > abandoned_age) {
      fs::remove_all(entry.path(), error);
    }
  }
  std::ranges::sort(entries, {}, &Entry::age);
  uint64_t total_bytes = 0;
  for (const Entry& entry : entries) {
    total_bytes += entry.size_bytes;
    if (total_bytes > limit_bytes_ && entry.age > least_age_to_remove) fs::remove(entry.file, error);
  }
}

}  // namespace stridelab::runner
