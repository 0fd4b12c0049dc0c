// Times the recorded launches of workloads.cu beside compute-sanitizer's memcheck. Exits with 1 if one is slower.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/files.hpp"
#include "device/kernel_description.hpp"
#include "gpu/gpu_device.hpp"
#include "gpu/stock.hpp"
#include "ptx/parser.hpp"

namespace {

using namespace stridelab;
namespace fs = std::filesystem;
using Cost = gpu::Card::Cost;

constexpr uint32_t side = 1024;
constexpr size_t repeats = 5;

double median_ms(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2] * 1e3;
}

// The time that the program measures around its launch.
double program_ms(const std::vector<std::string>& command) {
  std::vector<double> seconds;
  while (seconds.size() < repeats) {
    const test::Outcome outcome = test::run_program(command);
    const size_t start = outcome.out.find("seconds ");
    if (outcome.status != 0 || start == std::string::npos) throw std::runtime_error(outcome.out + outcome.err);
    seconds.push_back(std::stod(outcome.out.substr(start + std::strlen("seconds "))));
  }
  return median_ms(seconds);
}

// Launches as workloads.cu does, with its warm-up before each launch.
std::vector<Cost> recorded_costs(const std::string& ptx, const std::string& name) {
  const std::unique_ptr<gpu::Card> card = gpu::make_device({});
  const ptx::Module parsed = ptx::parse(ptx);
  const auto function =
      std::ranges::find(parsed.functions, name, [](const ptx::Function& f) { return device::plain_name(f.name); });
  const uint32_t kernel = card->load_kernel(card->load_module(ptx), function->name).description.id;
  const auto allocate = [&] { return card->allocate(sizeof(float) * side * side, device::Visibility::device_only); };
  std::array<uint64_t, 3> arguments{allocate(), allocate()};
  const auto launch = [&](trace::Dim3 grid, trace::Dim3 block, uint32_t n) {
    arguments[2] = n;
    const std::span bytes = std::as_bytes(std::span(arguments));
    if (card->launch({kernel, grid, block, 0, {bytes.begin(), bytes.end()}}, [](trace::EventBatch&&) {}).events_lost)
      throw std::runtime_error("the buffer overflowed");
    return card->last_launch_cost();
  };
  std::vector<Cost> costs;
  while (costs.size() < repeats) {
    launch({}, {}, 0);
    costs.push_back(launch({side / 16, side / 16}, {16, 16}, side));
  }
  return costs;
}

bool compare(const fs::path& sanitizer, bool optimized) {
  const test::TemporaryFolder folder;
  const fs::path source = test::data_folder() / "fixtures/gpu-truth/workloads.cu";
  const fs::path stock = test::compile_stock(source, folder.path() / "stock", optimized);
  const std::string ptx =
      base::read_file(test::compile_stock(source, folder.path() / "kernels.ptx", optimized, {"-ptx"}));
  bool is_faster = true;
  for (const std::string name : {"copy", "stencil"}) {
    const double memcheck_ms = program_ms({sanitizer, "--tool", "memcheck", stock, name, std::to_string(side)});
    const std::vector<Cost> costs = recorded_costs(ptx, name);
    const auto part_ms = [&](double Cost::* part) {
      std::vector<double> seconds(costs.size());
      std::ranges::transform(costs, seconds.begin(), part);
      return median_ms(seconds);
    };
    fmt::print("| {} {} | {} | {:.3f} | {:.3f} | {:.1f} | {:.1f} | {:.1f} |\n", name, side,
               optimized ? "optimised" : "-G", memcheck_ms, part_ms(&Cost::launch_seconds),
               static_cast<double>(costs.front().trace_bytes) / 1e6, part_ms(&Cost::fetch_seconds),
               part_ms(&Cost::decode_seconds));
    is_faster &= part_ms(&Cost::launch_seconds) <= memcheck_ms;
  }
  return is_faster;
}

}  // namespace

int main() try {
  const gpu::Probe probe = gpu::probe();
  if (!probe.problem.empty()) throw std::runtime_error(probe.problem);
  const std::optional<fs::path> sanitizer = test::find_tool("compute-sanitizer");
  if (!sanitizer) throw std::runtime_error("compute-sanitizer is not installed");
  fmt::print(
      "{}, median of {}\n\n| Launch | Build | memcheck, ms | Recorded, ms | Trace, MB | Copy back, ms | Decode, ms "
      "|\n|---|---|---|---|---|---|---|\n",
      probe.card, repeats);
  const bool optimized_is_faster = compare(*sanitizer, true);
  return compare(*sanitizer, false) && optimized_is_faster ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
