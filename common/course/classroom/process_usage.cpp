#include "course/classroom/process_usage.hpp"

#include <unistd.h>

#include <filesystem>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>

#include "base/files.hpp"
#include "base/text.hpp"

namespace stridelab::course {
namespace {

struct ProcessStatus {
  pid_t id = 0, parent = 0;
  uint64_t threads = 0, resident_pages = 0;
};

// Nothing for an entry of /proc that is no process, or if the process has just ended.
std::optional<ProcessStatus> read_process_status(const std::filesystem::path& folder) {
  const std::optional<pid_t> id = base::parse_number<pid_t>(folder.filename().string());
  if (!id) return std::nullopt;
  std::string line;
  try {
    line = base::read_file(folder / "stat");
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  // The program's name, in brackets, may hold anything. The fields after it are those of proc(5).
  constexpr int fields_before_parent = 1, fields_from_parent_to_threads = 15, fields_from_threads_to_pages = 3;
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  const auto after_skipping = [&](int count) -> std::istream& {
    for (std::string field; count > 0; --count) fields >> field;
    return fields;
  };
  ProcessStatus status{*id};
  after_skipping(fields_before_parent) >> status.parent;
  after_skipping(fields_from_parent_to_threads) >> status.threads;
  after_skipping(fields_from_threads_to_pages) >> status.resident_pages;
  return fields ? std::optional(status) : std::nullopt;
}

}  // namespace

ProcessUsage usage_of_tree(pid_t root) {
  constexpr pid_t above_root = -1;
  std::multimap<pid_t, ProcessStatus> by_parent;
  for (const std::filesystem::directory_entry& folder : std::filesystem::directory_iterator("/proc")) {
    if (const std::optional<ProcessStatus> status = read_process_status(folder.path()))
      by_parent.emplace(status->id == root ? above_root : status->parent, *status);
  }

  ProcessUsage usage{.processes = {root}};
  for (std::vector<pid_t> open{above_root}; !open.empty();) {
    const auto [first, last] = by_parent.equal_range(open.back());
    open.pop_back();
    for (auto child = first; child != last; ++child) {
      const ProcessStatus& status = child->second;
      usage.memory_bytes += status.resident_pages * sysconf(_SC_PAGESIZE);
      usage.threads += status.threads;
      open.push_back(status.id);
      if (status.id != root) usage.processes.push_back(status.id);
    }
  }
  return usage;
}

}  // namespace stridelab::course
