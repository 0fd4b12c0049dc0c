// Times the six programs of course_sized.cu as whole commands, and prints the tables of docs/performance.md.
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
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
using Words = std::vector<std::string>;

constexpr std::array programs{"matmul", "tiled", "histogram", "gather", "repeat", "jacobi"};
constexpr int repeats = 3;

struct Cost {
  double seconds = 0;
  uint64_t peak_kib = 0;  // the peaks of both processes, added
};

uint64_t peak_kib_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  uint64_t kib = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kib;
  }
  return kib;
}

// Throws unless the run is clean and complete, and prints `expected`.
Cost measure(Words command, const fs::path& source, const Words& arguments, const std::string& expected) {
  const test::TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json", output = folder.path() / "output";
  command.insert(command.end(), {"run", source, "--backend", "cpu", "--report", report, "--"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  const base::Descriptor output_file = base::Descriptor::open(output, O_WRONLY | O_CREAT);
  std::map<pid_t, uint64_t> peaks_kib;
  int status = 0;
  Cost cost{seconds_for([&] {
    base::Process process({.command = command, .output = output_file.number()});
    for (; !process.has_ended(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      pid_t program = 0;
      std::ifstream(fmt::format("/proc/{0}/task/{0}/children", process.id())) >> program;
      for (const pid_t id : {process.id(), program}) peaks_kib[id] = std::max(peaks_kib[id], peak_kib_of(id));
    }
    status = process.wait();
  })};
  for (const auto& [id, kib] : peaks_kib) cost.peak_kib += kib;
  const bool is_right = status == 0 && base::read_text(output).find(expected) != std::string::npos &&
                        nlohmann::json::parse(base::read_text(report))["complete"] == true;
  if (!is_right) throw std::runtime_error(fmt::format("this did not end well: {}", fmt::join(command, " ")));
  return cost;
}

Cost median(std::vector<Cost> costs) {
  std::ranges::sort(costs, {}, &Cost::seconds);
  return {costs[costs.size() / 2].seconds, std::ranges::max(costs, {}, &Cost::peak_kib).peak_kib};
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
  for (const std::string& command : {stridelab, baseline}) measure({command}, source, {}, "checksum");  // it compiles
  fmt::print("| Program | Baseline | Now | Times faster | Peak memory |\n|---|--:|--:|--:|--:|\n");
  double product = 1;
  for (const char* program : programs) {
    std::vector<Cost> before, now;
    for (int i = 0; i < repeats; ++i) {
      before.push_back(measure({baseline}, source, {program}, checksum_of(program)));
      now.push_back(measure({stridelab}, source, {program}, checksum_of(program)));
    }
    const double ratio = median(before).seconds / median(now).seconds;
    fmt::print("| `{}` | {:.1f} s | {:.2f} s | {:.1f} | {} MiB |\n", program, median(before).seconds,
               median(now).seconds, ratio, median(now).peak_kib / 1024);
    product *= ratio;
  }
  fmt::print("\nAll checksums are right. By geometric mean it is {:.1f} times faster.\n",
             std::pow(product, 1.0 / programs.size()));
}

void compare_sizes(const std::string& stridelab) {
  const fs::path source = test::fixture("gpu-truth/course_sized.cu"), larger = larger_source(source);
  for (const fs::path& each : {source, larger}) measure({stridelab}, each, {}, "checksum");
  fmt::print("| Program | As it is | Ten times the work | Times longer | Peak memory then |\n|---|--:|--:|--:|--:|\n");
  for (const char* program : programs) {
    const Cost small = measure({stridelab}, source, {program}, checksum_of(program));
    const Cost large = measure({stridelab}, larger, {program}, "checksum");
    fmt::print("| `{}` | {:.2f} s | {:.1f} s | {:.1f} | {} MiB |\n", program, small.seconds, large.seconds,
               large.seconds / small.seconds, large.peak_kib / 1024);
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
