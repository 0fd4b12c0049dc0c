// A child process, started from an argument list, that never outlives us.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

namespace stridelab::base {

// Changes to our own environment; no value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

struct ProcessOptions {
  std::vector<std::string> command;  // the first is a path, or a name on our PATH
  std::filesystem::path folder;      // empty: ours
  Environment environment;
  int input = -1, output = -1, error = -1;  // descriptors; -1 is /dev/null
  std::map<int, int> inherited;             // more of them, by the number that each has in the child
};

// Use it only on the thread that made it, except for kill(): the child dies with that thread.
class Process {
 public:
  explicit Process(const ProcessOptions& options);  // throws std::system_error
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] bool has_ended() const;
  [[nodiscard]] bool is_stopped() const;  // by a signal or a debugger
  [[nodiscard]] double processor_seconds() const;
  void kill();
  // The exit status, or 128 + n after signal n. It also ends whatever the process left running.
  int wait();

 private:
  pid_t id_ = -1;
  bool leads_group_;
  std::mutex reaping_;  // once it is reaped, its id may be another's
  std::optional<int> status_;
};

struct Finished {
  int status = 0;
  std::string log;  // standard output and error
};

Finished run_to_end(ProcessOptions options, const std::stop_token& stop = {});

inline constexpr const char* default_path = "/usr/bin:/bin";  // where PATH is not set
std::optional<std::filesystem::path> find_on_path(const std::string& name);

}  // namespace stridelab::base
