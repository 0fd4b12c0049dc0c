#include "runner/run.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <fstream>
#include <utility>

#include "base/awake_clock.hpp"
#include "base/quantities.hpp"
#include "compare/compare.hpp"
#include "model/validation.hpp"
#include "runner/program.hpp"
#include "runner/source_names.hpp"
#include "trace/stream.hpp"

namespace stridelab::runner {
namespace {

using Clock = std::chrono::steady_clock;
using Cause = trace::Stop::Cause;
using namespace std::chrono_literals;

// 0 once the process has ended.
uint64_t resident_bytes_of(pid_t process) {
  uint64_t all_pages = 0, resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> all_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

class Supervisor {
 public:
  Supervisor(const Executable& executable, const RunOptions& options)
      : executable_(executable),
        options_(options),
        names_(executable.sources),
        recorder_(options.recording),
        program_(executable, options, [this] { look(); }) {}

  model::Run run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { program_.process().kill(); });
    read_all_records(stop);
    if (options_.on_progress) options_.on_progress(meter_.read(awake_.seconds()));
    checks::Ending ending{.program = options_.title, .exit_code = program_.finish()};
    if (stop.stop_requested()) stop_ = {Cause::cancelled, "the run was cancelled", launch_location_};
    for (const std::string& argument : options_.arguments) ending.arguments.push_back(names_.without_paths(argument));
    ending.sources = names_.files();
    if (ending.program.empty() && !ending.sources.empty())
      ending.program = fs::path(ending.sources.front().name).filename();
    ending.output = names_.without_paths(program_.output());
    for (CompileError use : executable_.removed_calls) {
      use.location.file = fs::absolute(use.location.file);
      names_.rename(use.location);
      ending.notes.push_back({model::FindingKind::removed_call, model::Severity::note, use.location, {}, use.message});
    }
    ending.stop = stop_;
    return recorder_.finish(std::move(ending));
  }

 private:
  void read_all_records(const std::stop_token& stop) {
    bool input_ended = false;
    const trace::ByteSource source = [&](std::span<std::byte> bytes) {
      const size_t count = program_.read_records(bytes);
      input_ended = count < bytes.size();
      return count;
    };
    try {
      while (std::optional<trace::Record> record = trace::read_record(source)) {
        if (stop.stop_requested()) return;
        take(std::move(*record));
        if (recorder_.is_full()) return program_.process().kill();
        look();
      }
    } catch (const trace::FormatError& error) {
      if (input_ended) return;  // the program died in the middle of a record
      stop_ = {Cause::unsupported, fmt::format("the program's records are damaged ({}); it may have overwritten memory "
                                               "that is not its own",
                                               error.what())};
      program_.process().kill();
    }
  }

  void take(trace::Record&& record) {
    if (const auto* source = std::get_if<trace::SourceFile>(&record)) return names_.add(*source);
    names_.rename(record);
    if (const auto* crash = std::get_if<trace::Crash>(&record); crash != nullptr && stop_) {
      if (stop_->location.line == 0) stop_->location = crash->location;
      return;  // it is the answer to our own signal
    }
    if (auto* detail = std::get_if<trace::Detail>(&record); detail != nullptr && detail->parcel != 0) {
      program_.unpack_parcel(*detail);
      if (detail->batch.call == trace::none) return;
    }
    follow(record);
    const auto* digest = std::get_if<trace::Digest>(&record);
    if (digest == nullptr) return recorder_.add(std::move(record));
    const bool awaits_answer = digest->head.awaits_answer != 0;
    recorder_.add(std::move(record));
    if (recorder_.answer() != trace::Digest::Answer::refused) meter_.count_digested_launch();
    if (awaits_answer && !recorder_.is_full()) program_.answer(recorder_.answer());
  }

  void follow(const trace::Record& record) {
    heard_since_look_ = true;
    meter_.follow(record, awake_.seconds());
    if (const auto* call = std::get_if<trace::Call>(&record); call != nullptr && model::starts_kernel(*call))
      launch_location_ = call->location;
    if (std::holds_alternative<trace::LaunchEnd>(record)) launch_location_ = {};
  }

  void look() {
    const Clock::time_point now = Clock::now();
    if (now - last_look_ < 50ms) return;
    last_look_ = now;
    if (program_.process().is_stopped()) awake_.skip();
    progress_ = meter_.read(awake_.seconds());
    if (options_.on_progress) options_.on_progress(progress_);
    if (!stop_) {
      check_limits();
    } else if (now - stopped_at_ > 1s) {
      program_.process().kill();
    }
  }

  void check_limits() {
    const double processor_seconds = program_.process().processor_seconds();
    if (std::exchange(heard_since_look_, false) || progress_.is_in_launch) quiet_since_seconds_ = processor_seconds;
    const ExecutionLimits& limits = options_.limits;
    if (limits.host_seconds > 0 && processor_seconds - quiet_since_seconds_ > limits.host_seconds) {
      end_program(fmt::format("host code ran for {} s without a CUDA call", limits.host_seconds),
                  "if that is no endless loop, raise --max-host-seconds");
    } else if (limits.resident_bytes > 0 && resident_bytes_of(program_.process().id()) > limits.resident_bytes) {
      end_program(fmt::format("the program took more than {} of memory", base::format_bytes(limits.resident_bytes)),
                  "look for an allocation in an endless loop");
    } else if (limits.total_seconds > 0 && awake_.seconds() > limits.total_seconds) {
      end_program(fmt::format("the program was still running after {} s{}", limits.total_seconds, where_it_was()),
                  "if it needs longer, raise --max-run-seconds");
    }
  }

  [[nodiscard]] std::string where_it_was() const {
    if (!progress_.is_in_launch) return {};
    if (!progress_.seconds_left) return ", in the kernel " + progress_.kernel;
    return fmt::format(", in the kernel {}, which was making progress and needed about {:.0f} s more", progress_.kernel,
                       std::ceil(*progress_.seconds_left));
  }

  // The runtime answers the signal with the line at which the program was.
  void end_program(std::string message, std::string remedy) {
    if (program_.process().has_ended()) return;
    stop_ = {Cause::limit, std::move(message), launch_location_, std::move(remedy)};
    stopped_at_ = Clock::now();
    const rlimit no_core_file{0, 0};
    prlimit(program_.process().id(), RLIMIT_CORE, &no_core_file, nullptr);
    kill(program_.process().id(), progress_.is_in_launch ? SIGKILL : SIGABRT);
  }

  const Executable& executable_;
  const RunOptions& options_;
  SourceNames names_;
  checks::Recorder recorder_;
  Program program_;

  ProgressMeter meter_;
  Progress progress_;  // at the latest look
  trace::SourceLocation launch_location_;

  Clock::time_point last_look_ = Clock::now(), stopped_at_;
  base::AwakeClock awake_;
  bool heard_since_look_ = false;
  double quiet_since_seconds_ = 0;  // of the program's processor time
  std::optional<trace::Stop> stop_;
};

}  // namespace

model::Run run(const Executable& executable, const RunOptions& options, const std::stop_token& stop) {
  model::Run run = Supervisor(executable, options).run(stop);
  if (stop.stop_requested()) return run;
  if (options.compare_values) {
    options.compare_values(run);
  } else {
    compare::with_own_checks(run);
  }
  return run;
}

}  // namespace stridelab::runner
