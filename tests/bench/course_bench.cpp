// Times the six programs of course_sized.cu as whole commands, and prints the tables of docs/performance.md.
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <thread>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "support/editing.hpp"
#include "support/stridelab.hpp"
#include "workload.hpp"

namespace stridelab::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::array programs{"matmul", "tiled", "histogram", "gather", "repeat", "jacobi"};
constexpr int repeats = 3;

uint64_t peak_kib_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  uint64_t kib = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kib;
  }
  return kib;
}

struct Job {
  std::string stridelab;
  fs::path source;
  std::string program;
  std::string expected = "checksum";
};

// Throws unless the run is clean and complete, and prints what is expected.
void run(const Job& job, const std::function<void(base::Process&)>& watch = [](base::Process&) {}) {
  const test::TemporaryFolder folder;
  const base::Descriptor output = base::Descriptor::open(folder.path() / "output", O_WRONLY | O_CREAT);
  base::Process process(
      {.command = {job.stridelab, "run", job.source, "--backend", "cpu", "--headless", "--", job.program},
       .output = output.number()});
  watch(process);
  if (process.wait() != 0 || base::read_text(folder.path() / "output").find(job.expected) == std::string::npos)
    throw std::runtime_error(fmt::format("{} did not end well under {}", job.program, job.stridelab));
}

double seconds_of(const Job& job) {
  return seconds_for([&] { run(job); });
}

// The peaks of both processes, added. Looking slows them down, so this is a run of its own.
uint64_t peak_mib_of(const Job& job) {
  std::map<pid_t, uint64_t> peaks_kib;
  run(job, [&](base::Process& process) {
    for (; !process.has_ended(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      pid_t program = 0;
      std::ifstream(fmt::format("/proc/{0}/task/{0}/children", process.id())) >> program;
      for (const pid_t id : {process.id(), program}) peaks_kib[id] = std::max(peaks_kib[id], peak_kib_of(id));
    }
  });
  uint64_t total_kib = 0;
  for (const auto& [id, kib] : peaks_kib) total_kib += kib;
  return total_kib / 1024;
}

// The median time of each job. They take turns, so that a slow spell of the machine hits both.
std::pair<double, double> time_both(const Job& one, const Job& other) {
  std::array<double, repeats> of_one{}, of_other{};
  for (int i = 0; i < repeats; ++i) std::tie(of_one[i], of_other[i]) = std::tuple{seconds_of(one), seconds_of(other)};
  std::ranges::sort(of_one);
  std::ranges::sort(of_other);
  return {of_one[repeats / 2], of_other[repeats / 2]};
}

// The line that a card printed.
std::string checksum_of(const std::string& program) {
  const std::string all = base::read_text(test::fixture("gpu-truth/course_sized.out"));
  const size_t start = all.find('\n', all.find("== " + program)) + 1;
  return all.substr(start, all.find('\n', start) + 1 - start);
}

// Ten times the work: matrices of 2208 x 2208, ten times the elements, or ten times the launches of jacobi.
fs::path larger_source(const fs::path& source) {
  std::string text = base::read_text(source);
  for (const auto& [small, large] : {std::pair{"1 << 20", "2208 * 2208"},
                                     {"1 << 24", "10 << 24"},
                                     {"i < 10000", "i < 100000"},
                                     {"matmul<<<dim3(64, 64), dim3(16, 16)>>>(a, b, c, 1024)",
                                      "matmul<<<dim3(138, 138), dim3(16, 16)>>>(a, b, c, 2208)"},
                                     {"tiled<<<dim3(64, 64), dim3(16, 16)>>>(a, b, c, 1024)",
                                      "tiled<<<dim3(138, 138), dim3(16, 16)>>>(a, b, c, 2208)"}}) {
    text = test::replaced(text, small, large);
  }
  return test::program_file(text);
}

void compare_with(const std::string& stridelab, const std::string& baseline) {
  const fs::path source = test::fixture("gpu-truth/course_sized.cu");
  for (const std::string& command : {stridelab, baseline}) run({command, source, "none"});  // fills the build caches
  fmt::print("| Program | Baseline | Now | Times faster | Peak memory |\n|---|--:|--:|--:|--:|\n");
  double product = 1;
  for (const char* program : programs) {
    const Job job{stridelab, source, program, checksum_of(program)};
    const auto [before, now] = time_both({baseline, source, program, job.expected}, job);
    fmt::print("| `{}` | {:.1f} s | {:.2f} s | {:.1f} | {} MiB |\n", program, before, now, before / now,
               peak_mib_of(job));
    product *= before / now;
  }
  fmt::print("\nAll checksums are right. By geometric mean it is {:.1f} times faster.\n",
             std::pow(product, 1.0 / programs.size()));
}

void compare_sizes(const std::string& stridelab) {
  const fs::path source = test::fixture("gpu-truth/course_sized.cu"), larger = larger_source(source);
  for (const fs::path& each : {source, larger}) run({stridelab, each, "none"});
  fmt::print("| Program | As it is | Ten times the work | Times longer |\n|---|--:|--:|--:|\n");
  for (const char* program : programs) {
    const double small = seconds_of({stridelab, source, program}), large = seconds_of({stridelab, larger, program});
    fmt::print("| `{}` | {:.2f} s | {:.1f} s | {:.1f} |\n", program, small, large, large / small);
  }
}

}  // namespace
}  // namespace stridelab::bench

int main(int argc, char** argv) try {
  if (argc == 2) {
    stridelab::bench::compare_sizes(argv[1]);
  } else if (argc == 3) {
    stridelab::bench::compare_with(argv[1], argv[2]);
  } else {
    throw std::runtime_error("usage: course_bench STRIDELAB [BASELINE_STRIDELAB]");
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "course_bench: {}\n", error.what());
  return 1;
}
