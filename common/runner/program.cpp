#include "runner/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <thread>

#include "base/threads.hpp"
#include "trace/environment.hpp"
#include "trace/stream.hpp"

namespace stridelab::runner {
namespace {

constexpr size_t buffer_bytes = 1 << 16;
constexpr size_t kept_output_bytes = 1 << 20;
constexpr int longest_wait_milliseconds = 50;
// As the program knows them. Ours may have any number, even one that the runtime keeps for itself, and a shell gives
// lower ones to its commands.
constexpr int records_descriptor = 180, answers_descriptor = 181, first_parcel_descriptor = 182;

template <class Value>
std::optional<std::string> as_text(const std::optional<Value>& value) {
  return value ? std::optional(fmt::to_string(*value)) : std::nullopt;
}

// A socket's reader keeps up with two workers. With more than eight, it is the memory that they wait for.
unsigned parcel_socket_count(const RunOptions& options) {
  constexpr unsigned workers_for_each_socket = 2, most_sockets = 8;
  const unsigned workers = options.workers != 0 ? options.workers : base::available_cores();
  return std::clamp(workers / workers_for_each_socket, 1U, most_sockets);
}

// Our descriptor for each of the program's.
std::map<int, int> parcel_sockets(const ParcelReceiver& parcels) {
  std::map<int, int> sockets;
  int number = first_parcel_descriptor;
  for (const int descriptor : parcels.sending_descriptors()) sockets[number++] = descriptor;
  return sockets;
}

base::Environment runtime_settings(const Executable& executable, const RunOptions& options,
                                   const ParcelReceiver& parcels) {
  namespace names = trace::environment;
  const std::map<int, int> sockets = parcel_sockets(parcels);
  // A digest has detail only of a launch's first blocks, so chosen ones must come as events.
  const checks::RecorderOptions& kept = options.recording;
  const bool keeps_some_blocks = kept.first_block != 0 || kept.last_block != UINT64_MAX;
  const bool takes_digests = options.digests != Digests::none && (kept.keep_launch || !keeps_some_blocks);
  base::Environment settings{
      {names::records, fmt::format("/proc/self/fd/{}", records_descriptor)},
      {names::answers, takes_digests ? fmt::format("/proc/self/fd/{}", answers_descriptor) : ""},
      {names::parcels, fmt::to_string(fmt::join(std::views::keys(sockets), ","))},
      {names::max_detail_bytes, fmt::to_string(kept.keep_launch ? 0 : kept.max_detail_bytes)},
      {names::plain_launch, as_text(kept.keep_launch)},
      {names::digest_all, as_text(options.digests == Digests::all ? std::optional(1) : std::nullopt)},
      {names::backend, std::string(name_of(options.backend))},
      {names::workers, as_text(options.workers != 0 ? std::optional(options.workers) : std::nullopt)},
      {names::max_kernel_seconds, as_text(options.limits.kernel_seconds)},
      {names::max_run_seconds, fmt::to_string(options.limits.total_seconds)},
      {names::max_threads, as_text(options.limits.threads)},
      {names::max_memory_bytes, as_text(options.limits.memory_bytes)},
      {names::gpu_buffer_bytes, as_text(options.limits.gpu_buffer_bytes)},
      {names::time_kernels, as_text(options.time_kernels ? std::optional(1) : std::nullopt)}};
  settings.insert(executable.environment.begin(), executable.environment.end());
  return settings;
}

base::Pipe output_pipe(Streams streams) {
  return streams == Streams::copied && isatty(STDOUT_FILENO) != 0 ? base::make_terminal_pipe() : base::make_pipe();
}

std::vector<std::string> command_of(const Executable& executable, std::vector<std::string> arguments) {
  if (executable.interpreter.empty()) {
    arguments.insert(arguments.begin(), fs::absolute(executable.file));
  } else {
    arguments.insert(arguments.begin(), {executable.interpreter, "--", executable.file});
  }
  return arguments;
}

}  // namespace

Program::Program(const Executable& executable, const RunOptions& options, std::function<void()> on_wait)
    : streams_(options.streams),
      on_wait_(std::move(on_wait)),
      on_output_(options.on_output),
      input_(options.input.empty() ? base::Descriptor() : base::Descriptor::open(options.input, O_RDONLY)),
      records_(base::make_pipe()),
      answers_(base::make_pipe()),
      output_(output_pipe(streams_)),
      errors_(streams_ == Streams::captured ? base::make_pipe() : base::Pipe{}),
      parcels_(parcel_socket_count(options)),
      process_({.command = command_of(executable, options.arguments),
                .environment = runtime_settings(executable, options, parcels_),
                .input = streams_ == Streams::captured ? input_.number() : STDIN_FILENO,
                .output = output_.writer.number(),
                .error = errors_.writer.is_open() ? errors_.writer.number() : STDERR_FILENO,
                .inherited = inherited_descriptors()}),
      buffer_(buffer_bytes) {
  for (base::Pipe* pipe : {&records_, &output_, &errors_}) pipe->writer = base::Descriptor();
  parcels_.start();
}

std::map<int, int> Program::inherited_descriptors() const {
  std::map<int, int> inherited = parcel_sockets(parcels_);
  inherited[records_descriptor] = records_.writer.number();
  inherited[answers_descriptor] = answers_.reader.number();
  return inherited;
}

// Reads what is there, but no more than a full pipe: an endless printer must not keep us from the limits.
void Program::collect(base::Descriptor& pipe, std::string& text) {
  std::array<char, buffer_bytes> piece;
  for (size_t total_bytes = 0; pipe.is_open() && total_bytes < kept_output_bytes;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe.number(), piece.data(), piece.size()));
    if (count < 0 && errno == EAGAIN) return;
    const std::string_view printed(piece.data(), std::max<ssize_t>(count, 0));
    text += printed.substr(0, kept_output_bytes - text.size());
    total_bytes += printed.size();
    if (on_output_) on_output_(printed);
    // The program hears of a reader that has gone, as it would without us. A full disk must not end it.
    const bool reader_left = streams_ == Streams::copied && !base::write_all(STDOUT_FILENO, printed) && errno == EPIPE;
    if (printed.empty() || reader_left) pipe = base::Descriptor();
  }
}

void Program::wait_for_pipes(int milliseconds) {
  std::array<pollfd, 3> pipes{
      {{records_.reader.number(), POLLIN}, {output_.reader.number(), POLLIN}, {errors_.reader.number(), POLLIN}}};
  poll(pipes.data(), pipes.size(), milliseconds);
  if (pipes[1].revents != 0) collect(output_.reader, output_text_);
  if (pipes[2].revents != 0) collect(errors_.reader, error_text_);
  on_wait_();
}

// 0 at the end. A process that the program started may hold the pipe open after the program has ended.
size_t Program::read_some(std::span<std::byte> destination) {
  for (bool ended = false;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(records_.reader.number(), destination.data(), destination.size()));
    if (count >= 0) return count;
    if (ended || errno != EAGAIN) return 0;
    ended = process_.has_ended();
    if (!ended) wait_for_pipes(longest_wait_milliseconds);
  }
}

size_t Program::read_records(std::span<std::byte> destination) {
  std::span<std::byte> empty = destination;
  while (!empty.empty()) {
    size_t count = 0;
    if (unread_.empty() && empty.size() >= buffer_.size()) {
      // A fresh huge page is cleared when it is first touched. Inside read(), the writer would spin all that time.
      empty.front() = empty.back() = std::byte{};
      count = read_some(empty);
    } else {
      if (unread_.empty()) unread_ = std::span(buffer_).first(read_some(buffer_));
      count = std::min(unread_.size(), empty.size());
      std::memcpy(empty.data(), unread_.data(), count);
      unread_ = unread_.subspan(count);
    }
    if (count == 0) break;
    empty = empty.subspan(count);
  }
  return destination.size() - empty.size();
}

// A parcel is sent before its record, so it is missing only if the program has damaged one of them.
void Program::unpack_parcel(trace::Detail& detail) {
  for (bool is_last_try = false; !is_last_try; on_wait_()) {
    if (auto contents = parcels_.take(detail.parcel, std::chrono::milliseconds(longest_wait_milliseconds))) {
      contents->call = detail.batch.call;
      contents->first_event = detail.batch.first_event;
      detail.batch = std::move(*contents);
      return;
    }
    is_last_try = parcels_.is_closed();
    if (process_.has_ended()) parcels_.close();
  }
  throw trace::FormatError("some of its events never came");
}

// The pipe's reader stays open here too, so a program that has just died causes no SIGPIPE.
void Program::answer(trace::Digest::Answer answer) {
  const char byte = static_cast<char>(answer);
  if (!base::write_all(answers_.writer.number(), {&byte, 1})) base::throw_errno("cannot answer the program");
}

int Program::finish() {
  records_.reader = base::Descriptor();
  // The pipes usually close only an instant before the process ends.
  for (int turn = 0; !process_.has_ended(); ++turn) {
    if (turn < 100) std::this_thread::sleep_for(std::chrono::microseconds(100));
    wait_for_pipes(std::clamp(turn - 100, 0, longest_wait_milliseconds));
  }
  const int exit_code = process_.wait();
  collect(output_.reader, output_text_);
  collect(errors_.reader, error_text_);
  if (on_output_) on_output_({});
  return exit_code;
}

}  // namespace stridelab::runner
