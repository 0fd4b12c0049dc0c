#include "runtime/native/crash.hpp"

#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>

#include "runtime/callers.hpp"
#include "runtime/core/process/process.hpp"
#include "runtime/native/allocator.hpp"
#include "runtime/native/early_access.hpp"

namespace stridelab::runtime {
namespace {

constexpr size_t signal_stack_bytes = size_t{512} << 10;
constexpr unsigned give_up_after_seconds = 30;  // in case the crashed thread holds a lock that we need

std::atomic<pid_t> reporting_thread = 0;
sigjmp_buf step_failed;

class SignalStack {
 public:
  SignalStack() : memory_(std::make_unique_for_overwrite<std::byte[]>(signal_stack_bytes)) {
    const stack_t stack{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = signal_stack_bytes};
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    sigaltstack(&none, nullptr);
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
};

// After a crash any step may fault in turn, say on a smashed stack. That ends only the step.
template <class Step>
void attempt(Step&& step) {
  if (sigsetjmp(step_failed, 1) == 0) step();
}

void report(int signal_number, uint64_t address) {
  alarm(give_up_after_seconds);
  abandon_heap();
  static std::vector<host::Frame> frames;
  static trace::Crash record;
  record = {signal_number, address};
  attempt([] { host::capture_frames(frames); });
  attempt([] {
    const auto lines = calling_lines(frames);
    if (lines.empty()) return;
    record.location = lines.front();
    record.callers.assign(lines.begin() + 1, lines.end());
  });
  attempt([] { outbox()->close_with(std::move(record)); });
  // A terminal would have shown this output already.
  attempt([] {
    if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  });
}

void on_signal(int signal_number, siginfo_t* details, void* machine) {
  if (handle_watched_page(signal_number, *details, *static_cast<ucontext_t*>(machine))) return;
  crash(signal_number, details->si_code > 0 ? host::address_of(details->si_addr) : 0);
}

}  // namespace

void catch_crashes() {
  give_thread_a_signal_stack();
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(number, &action, nullptr);
}

void give_thread_a_signal_stack() { thread_local const SignalStack stack; }

void crash(int signal_number, uint64_t address) {
  if (pid_t first = 0; !reporting_thread.compare_exchange_strong(first, gettid())) {
    if (first == gettid()) siglongjmp(step_failed, 1);
    while (true) pause();
  }
  if (is_recording()) report(signal_number, address);
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
  _exit(128 + signal_number);
}

}  // namespace stridelab::runtime
