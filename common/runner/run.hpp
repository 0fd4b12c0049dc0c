// Runs an executable and analyses its records as they arrive.
#pragma once

#include <functional>

#include "checks/recorder.hpp"
#include "runner/compile/build.hpp"
#include "runner/progress.hpp"

namespace stridelab::runner {

// What is unset keeps the runtime's default.
struct ExecutionLimits {
  std::optional<double> kernel_seconds;
  std::optional<uint64_t> threads;  // of one launch
  std::optional<uint64_t> memory_bytes;
  std::optional<uint64_t> gpu_buffer_bytes;
  double host_seconds = 20;     // of processor time in host code without one CUDA call; 0: no limit
  double total_seconds = 600;   // on the clock, for the whole run; 0: no limit
  uint64_t resident_bytes = 0;  // of the program's process; 0: no limit
};

enum class Streams : uint8_t {
  captured,  // standard output goes to Trace::output, and standard error after it
  copied,    // the program uses ours, and standard output also goes to Trace::output
};

// Which launches may be checked through a digest rather than event by event. The verdict is the same.
enum class Digests : uint8_t { large, none, all };

struct RunOptions {
  std::string title;  // Trace::program; empty: the first source's name
  std::vector<std::string> arguments;
  trace::Backend backend = trace::Backend::automatic;
  unsigned workers = 0;  // 0: one for each core
  bool time_kernels = false;
  Digests digests = Digests::large;
  ExecutionLimits limits;
  checks::RecorderOptions recording;
  Streams streams = Streams::captured;
  fs::path input;                                    // for captured streams; empty: none
  std::function<void(model::Run&)> compare_values;   // in place of the program's own checks
  std::function<void(const Progress&)> on_progress;  // on the thread of run(): 20 times a second, and at the end
  // On that thread too: before each piece of a copied standard output, and with nothing once the program has ended.
  std::function<void(std::string_view)> on_output;
};

// Returns what was recorded however the program ends. After a cancel or a limit, Trace::stop says so and no process is
// left. Safe in several threads at once. Throws std::system_error if the program cannot be started.
model::Run run(const Executable& executable, const RunOptions& options, const std::stop_token& stop = {});

}  // namespace stridelab::runner
