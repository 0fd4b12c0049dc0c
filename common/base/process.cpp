#include "base/process.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"

namespace stridelab::base {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> changed_environment(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + '=' + *value);
  }
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

struct ChildPlan {
  const ProcessOptions* options;
  const char* file;
  char** arguments;
  char** environment;
  bool leads_group;
  std::map<int, int> inherited;  // the child changes the values
  volatile int error = 0;
};

// Shares the parent's memory until the exec, so it makes only system calls. posix_spawn() cannot ask for the signal
// that ends a child when its parent is killed.
int become_program(void* shared) {
  auto& plan = *static_cast<ChildPlan*>(shared);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (plan.leads_group) setpgid(0, 0);
  sigset_t no_signals;
  sigemptyset(&no_signals);
  sigprocmask(SIG_SETMASK, &no_signals, nullptr);
  const std::array streams{plan.options->input, plan.options->output, plan.options->error};
  for (int number = 0; number < 3; ++number) {
    dup2(streams[number] >= 0 ? streams[number] : open("/dev/null", O_RDWR | O_CLOEXEC), number);
  }
  // First out of the way, since one may have the number that another is to get.
  for (auto& [number, descriptor] : plan.inherited)
    descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, plan.inherited.rbegin()->first + 1);
  for (const auto& [number, descriptor] : plan.inherited) dup2(descriptor, number);
  if (plan.options->folder.empty() || chdir(plan.options->folder.c_str()) == 0) {
    execve(plan.file, plan.arguments, plan.environment);
  }
  plan.error = errno;
  _exit(127);
}

}  // namespace

// A program that may read the terminal must stay in our process group.
Process::Process(const ProcessOptions& options) : leads_group_(isatty(options.input) == 0) {
  const std::string& name = options.command.at(0);
  const fs::path file = name.find('/') == std::string::npos ? find_on_path(name).value_or("") : fs::path(name);
  const std::vector<std::string> variables = changed_environment(options.environment);
  std::vector<char*> arguments = null_terminated(options.command);
  std::vector<char*> environment = null_terminated(variables);
  ChildPlan plan{&options, file.c_str(), arguments.data(), environment.data(), leads_group_, options.inherited};
  std::vector<std::max_align_t> stack(2048);
  id_ = clone(become_program, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &plan);
  if (id_ < 0) throw_errno("cannot start " + name);
  if (plan.error != 0) {
    wait();
    throw std::system_error(plan.error, std::generic_category(), "cannot start " + name);
  }
}

Process::~Process() {
  kill();
  wait();
}

bool Process::has_ended() const {
  siginfo_t child{};
  return status_ || waitid(P_PID, id_, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid != 0;
}

bool Process::is_stopped() const {
  siginfo_t child{};
  return !status_ && waitid(P_PID, id_, &child, WSTOPPED | WNOHANG | WNOWAIT) == 0 && child.si_pid != 0;
}

double Process::processor_seconds() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(id_, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
}

void Process::kill() {
  const std::lock_guard lock(reaping_);
  if (!status_) ::kill(leads_group_ ? -id_ : id_, SIGKILL);
}

int Process::wait() {
  if (status_) return *status_;
  siginfo_t child{};
  TEMP_FAILURE_RETRY(waitid(P_PID, id_, &child, WEXITED | WNOWAIT));
  kill();
  const std::lock_guard lock(reaping_);
  waitpid(id_, nullptr, 0);
  status_ = child.si_code == CLD_EXITED ? child.si_status : 128 + child.si_status;
  return *status_;
}

Finished run_to_end(ProcessOptions options, const std::stop_token& stop) {
  const Descriptor log(memfd_create("log", MFD_CLOEXEC));
  if (!log.is_open()) throw_errno("cannot keep a program's output");
  options.output = options.error = log.number();
  Process process(options);
  const std::stop_callback on_stop(stop, [&] { process.kill(); });
  const int status = process.wait();
  return {status, read_file("/proc/self/fd/" + std::to_string(log.number()))};
}

std::optional<fs::path> find_on_path(const std::string& name) {
  const std::string folders = environment_variable("PATH", default_path);
  for (const std::string_view folder : split(folders, ':')) {
    const fs::path file = fs::path(folder) / name;
    if (access(file.c_str(), X_OK) == 0 && !fs::is_directory(file)) return fs::absolute(file);
  }
  return std::nullopt;
}

}  // namespace stridelab::base
