#include "runtime/core/process/process.hpp"

#include <fcntl.h>
#include <fmt/base.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <system_error>

#include "base/descriptor.hpp"
#include "runtime/core/context.hpp"
#include "runtime/core/process/children.hpp"
#include "trace/environment.hpp"

namespace stridelab::runtime {
namespace {

Outbox* the_outbox = nullptr;
void (*before_stopping)() = nullptr;

}  // namespace

void start_process() {
  const char* path = std::getenv(trace::environment::records);
  if (path == nullptr) return;
  try {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) base::throw_errno(std::string("cannot write to ") + path);
    // First, since Linux takes some 20 ms to make room for a high descriptor once a process has a second thread.
    listen_for_children();
    the_outbox = new Outbox(descriptor);
  } catch (const std::system_error& error) {
    stop_run({trace::Stop::Cause::unsupported, error.what()});
  }
  // Only this process records: not those that it starts or forks.
  unsetenv(trace::environment::records);
  pthread_atfork(nullptr, nullptr, [] { the_outbox = nullptr; });
}

void end_process() {
  if (const Context* context = existing_context(); context != nullptr && context->work.holds_output()) {
    std::fflush(stdout);
    tell_user(
        "a kernel's printf output was never shown, because the program ended without waiting for the kernel: "
        "call cudaDeviceSynchronize() after the launch");
  }
  if (!is_recording()) return;
  if (auto unchecked = unchecked_work_of_children()) send(std::move(*unchecked));
  outbox()->close_with(trace::Exit{});
}

Outbox* outbox() { return the_outbox; }

void flush_before_stopping(void (*flush)()) { before_stopping = flush; }

void stop_run(const trace::Stop& stop) {
  if (before_stopping != nullptr) before_stopping();
  std::cout.flush();
  std::fflush(nullptr);
  if (is_recording()) {
    outbox()->close_with(stop);
  } else if (stop.location.line != 0) {
    fmt::print(stderr, "{}:{}: stopped: {}\n", stop.location.file, stop.location.line, stop.sentence());
  } else {
    tell_user(stop.sentence());
  }
  _exit(trace::stopped_status);
}

void tell_user(std::string_view message) { fmt::print(stderr, "stridelab: {}\n", message); }

}  // namespace stridelab::runtime
