#include "course/classroom/sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <set>
#include <thread>

#include "base/awake_clock.hpp"
#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/lists.hpp"
#include "base/process.hpp"
#include "base/quantities.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "course/classroom/process_usage.hpp"
#include "runner/compile/python.hpp"
#include "runner/compile/toolkit.hpp"
#include "runner/paths.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Several times what the compilers and the largest shapes need.
constexpr uint64_t max_memory_bytes = uint64_t{2} << 30, max_files_bytes = 256 << 20, max_output_bytes = 16 << 20;
constexpr uint64_t max_processes = 64, max_threads = 512;
// The grader's own limits on compiling and running come first, unless the attempt has stopped the grader.
constexpr int max_seconds = 600;
constexpr std::chrono::milliseconds between_looks{25};

std::string excess_of(const ProcessUsage& usage, double seconds) {
  if (usage.memory_bytes > max_memory_bytes)
    return fmt::format("It used more than {} of memory.", base::format_bytes(max_memory_bytes));
  if (usage.processes.size() > max_processes) return fmt::format("It started more than {} processes.", max_processes);
  if (usage.threads > max_threads) return fmt::format("It started more than {} host threads.", max_threads);
  return seconds > max_seconds ? fmt::format("It was still running after {} s.", max_seconds) : "";
}

// The folder above a program's bin.
fs::path prefix_of(const fs::path& program) { return fs::absolute(program).parent_path().parent_path(); }

// What the grader, the compilers and Python need to read.
std::set<fs::path> paths_to_show(const runner::Toolkit& toolkit, const std::optional<fs::path>& python) {
  std::set<fs::path> shown{"/usr",
                           "/bin",
                           "/lib",
                           "/lib64",
                           "/etc/alternatives",
                           "/etc/ld.so.cache",
                           runner::program_file(),
                           runner::library_folder(),
                           runner::include_folder()};
  // The shared libraries that this program has loaded need not lie beside the compilers.
  for (const std::string maps = base::read_file("/proc/self/maps");
       const std::string_view line : base::split_lines(maps)) {
    if (line.find(".so") != std::string_view::npos && line.find('/') != std::string_view::npos)
      shown.insert(fs::path(line.substr(line.find('/'))).parent_path());
  }
  for (const fs::path& compiler : {toolkit.nvcc, toolkit.host_compiler})
    shown.insert({prefix_of(compiler), prefix_of(fs::canonical(compiler))});
  if (python) shown.insert({prefix_of(*python), prefix_of(fs::canonical(*python)), runner::python_folder()});
  shown.erase("/");
  return shown;
}

Words walls_around(const fs::path& bubblewrap, const runner::Toolkit& toolkit,
                   const std::vector<fs::path>& secret_folders, const std::optional<fs::path>& python) {
  Words walls{bubblewrap,      "--unshare-all", "--die-with-parent",
              "--new-session", "--cap-drop",    "ALL",
              "--clearenv",    "--proc",        "/proc",
              "--dev",         "/dev",          "--remount-ro",
              "/dev"};
  base::append(walls, {"--size", std::to_string(max_files_bytes), "--tmpfs", "/tmp"});
  if (python) base::append(walls, {"--setenv", "STRIDELAB_PYTHON", *python});
  const std::set<fs::path> shown = paths_to_show(toolkit, python);
  for (const fs::path& path : shown) base::append(walls, {"--ro-bind-try", path, path});
  const auto is_shown = [&](const fs::path& folder) {
    return std::ranges::any_of(shown, [&](const fs::path& path) { return runner::is_inside(folder, path); });
  };
  base::append(walls, {is_shown(runner::lessons_folder()) ? "--tmpfs" : "--dir", runner::lessons_folder()});
  for (const fs::path& secret : secret_folders) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(secret));
    if (is_shown(folder) && !runner::is_inside(folder, runner::lessons_folder()))
      base::append(walls, {"--tmpfs", folder, "--remount-ro", folder});
  }
  base::append(walls, {"--setenv", "PATH", base::default_path, "--setenv", "HOME", "/tmp", "--setenv", "STRIDELAB_NVCC",
                       toolkit.nvcc, "--setenv", "STRIDELAB_CXX", toolkit.host_compiler, "--setenv", "XDG_CACHE_HOME",
                       fs::path(Sandbox::work_folder) / "cache"});
  return walls;
}

}  // namespace

Sandbox::Sandbox(bool confines, const std::vector<fs::path>& secret_folders, bool with_python) {
  if (!confines) return;
  const runner::Toolkit toolkit = runner::find_toolkit();
  const fs::path beside_nvcc = toolkit.nvcc.parent_path() / "bwrap";
  const std::optional<fs::path> bubblewrap = fs::exists(beside_nvcc) ? beside_nvcc : base::find_on_path("bwrap");
  if (!bubblewrap) throw SandboxError("bubblewrap (bwrap) is not installed");
  walls_ = walls_around(*bubblewrap, toolkit, secret_folders, with_python ? runner::find_python() : std::nullopt);
  const base::TemporaryFolder empty;
  const Confined trial = run({"--version"}, empty.path(), false, {});
  if (trial.status != 0)
    throw SandboxError(fmt::format("bubblewrap does not work here ({})", base::trim(trial.errors, " \n")));
}

Confined Sandbox::run(const Words& arguments, const fs::path& folder, bool keeps_changes,
                      const std::stop_token& stop) const {
  const base::TemporaryFolder own;
  Words command = walls_;
  base::ProcessOptions options;
  if (walls_.empty()) {
    options.folder = folder;
    options.environment = {{"XDG_CACHE_HOME", folder / "cache"}};
  } else if (keeps_changes) {
    base::append(command, {"--bind", folder, work_folder});
  } else {
    base::append(command, {"--size", std::to_string(max_files_bytes), "--tmpfs", work_folder});
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
      base::append(command, {"--ro-bind", entry.path(), work_folder / entry.path().filename()});
  }
  if (!walls_.empty()) base::append(command, {"--remount-ro", "/", "--chdir", work_folder, "--"});
  command.push_back(runner::program_file());
  base::append(command, arguments);
  const auto output = base::Descriptor::open(own.path() / "output", O_WRONLY | O_CREAT);
  const auto errors = base::Descriptor::open(own.path() / "errors", O_WRONLY | O_CREAT);
  options.command = std::move(command);
  options.output = output.number();
  options.error = errors.number();

  Confined result;
  base::Process process(options);
  for (base::AwakeClock clock; !process.has_ended(); std::this_thread::sleep_for(between_looks)) {
    const ProcessUsage usage = usage_of_tree(process.id());
    result.excess = excess_of(usage, clock.seconds());
    if (result.excess.empty() && !stop.stop_requested()) continue;
    for (const pid_t id : usage.processes) kill(id, SIGKILL);
    break;
  }
  result.status = process.wait();
  result.output = base::read_file(own.path() / "output", max_output_bytes);
  result.errors = base::read_file(own.path() / "errors", max_output_bytes);
  return result;
}

void guard_own_process() {
  prctl(PR_SET_DUMPABLE, 0);
  const rlimit file_size{max_files_bytes, max_files_bytes}, no_core_file{0, 0};
  setrlimit(RLIMIT_FSIZE, &file_size);
  setrlimit(RLIMIT_CORE, &no_core_file);
}

}  // namespace stridelab::course
