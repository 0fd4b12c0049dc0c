#include "cpu/cpu_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>

#include "base/pages.hpp"
#include "base/threads.hpp"
#include "cpu/execute/grid_runner.hpp"
#include "cpu/execute/resident_grid.hpp"
#include "cpu/execute/trial_runner.hpp"
#include "cpu/translate/translator.hpp"
#include "device/kernel_table.hpp"

namespace stridelab::cpu {
namespace {

using trace::Stop;

constexpr int stack_limit = 0, heap_limit = 2;  // as cudaLimit numbers them

// More workers spend longer getting in each other's way than such a launch lasts.
constexpr std::chrono::milliseconds brief_launch_time{1};
constexpr unsigned max_workers_of_brief_launch = 8;

struct Kernel {
  Kernel(const ptx::Function& function, device::KernelId id, const device::LoadedModule& module)
      : calls(module.ptx(), function),
        description(device::describe_kernel(module, calls)),
        program(translate(module, calls, description)) {
    description.loaded.description.id = id;
    description.loaded.description.sites = program.sites;
    if (!function.resources) description.loaded.local_bytes = program.frame_bytes;
  }

  device::CallTree calls;
  device::KernelDescription description;
  Program program;
};

class CpuDevice : public device::Device {
 public:
  explicit CpuDevice(const Options& options)
      : options_(options),
        memory_(options.max_memory_bytes),
        workers_(options.worker_threads != 0 ? options.worker_threads : base::available_cores()) {}

  [[nodiscard]] trace::DeviceInfo info() const override { return {trace::Backend::cpu, "Stridelab CPU device"}; }

  uint64_t allocate(uint64_t size_bytes, device::Visibility visibility) override {
    return memory_.allocate(size_bytes, visibility);
  }
  uint64_t allocate_hidden(uint64_t size_bytes) override {
    return memory_.allocate(size_bytes, device::Visibility::device_only, trace::Space::global, false);
  }
  void free(uint64_t address) override { memory_.free(address); }
  void read(uint64_t address, std::span<std::byte> into) override { copy(memory_.bytes(address, into.size()), into); }
  void write(uint64_t address, std::span<const std::byte> from) override {
    copy(from, memory_.bytes(address, from.size()));
  }
  void fill(uint64_t address, std::byte value, uint64_t size_bytes) override {
    const std::span<std::byte> bytes = memory_.bytes(address, size_bytes);
    share_out(size_bytes, [&](size_t offset, size_t count) { std::ranges::fill(bytes.subspan(offset, count), value); });
  }

  device::ModuleId load_module(std::string_view ptx) override {
    constexpr uint64_t first_function_address = 16;  // any but a null pointer
    modules_.emplace_back(ptx, first_function_address)
        .place_variables(*this, [this](const device::VariableRequest& wanted) {
          return device::VariablePlace{
              memory_.allocate(wanted.variable.size_bytes, wanted.visibility, wanted.space, wanted.is_users)};
        });
    return modules_.size() - 1;
  }

  trace::Module module_record(device::ModuleId module) override { return modules_.at(module).record(module); }

  std::vector<device::Variable> variables(device::ModuleId module) override {
    return modules_.at(module).user_variables();
  }

  const device::LoadedKernel& load_kernel(device::ModuleId module, std::string_view symbol) override {
    return kernels_.load(modules_.at(module).kernel(symbol), modules_[module]).description.loaded;
  }

  device::LaunchResult launch(const trace::Launch& launch, const device::BatchSink& sink) override {
    const Kernel& kernel = kernels_.at(launch.kernel);
    LaunchState state = prepare(kernel, launch);
    Watchdog watchdog(options_.limits);
    GridOutcome outcome = launch.is_cooperative
                              ? run_resident_grid(state, memory_.bytes(grid_barrier_, sizeof(uint32_t)), watchdog, sink)
                              : run_grid(state, workers_, watchdog, sink);
    if (outcome.halt) throw device::Stopped(explain(*outcome.halt, kernel, watchdog, launch.grid.count()));
    return std::move(outcome.result);
  }

  std::optional<device::LaunchResult> try_launch(const trace::Launch& launch, device::Trial& trial) override {
    const Kernel& kernel = kernels_.at(launch.kernel);
    // What malloc has handed out cannot be taken back.
    if (launch.is_cooperative || kernel.description.loaded.allocates) return std::nullopt;
    LaunchState state = prepare(kernel, launch);
    bool& is_brief = was_brief_[launch.kernel];
    const unsigned max_workers = is_brief ? std::min(workers_.size(), max_workers_of_brief_launch) : workers_.size();
    const auto start = std::chrono::steady_clock::now();
    auto result = run_trial(state, workers_, max_workers, backup_, options_.limits, trial);
    is_brief = std::chrono::steady_clock::now() - start < brief_launch_time;
    return result;
  }

  void set_grid_barrier(uint64_t address) override { grid_barrier_ = address; }

  void set_limit(int number, uint64_t value) override {
    if (number == stack_limit) stack_limit_bytes_ = value;
    if (number == heap_limit) heap_.set_capacity(value);
  }

 private:
  // In pieces of a huge page, so that workers seldom wait for the same one to be cleared.
  void share_out(size_t size_bytes, const std::function<void(size_t offset_bytes, size_t piece_bytes)>& job) {
    constexpr size_t piece_bytes = base::huge_page_bytes;
    std::atomic<size_t> next_offset = 0;
    workers_.run(std::min<size_t>(workers_.size(), size_bytes / piece_bytes), [&](unsigned /*worker*/) {
      for (size_t offset = 0; (offset = next_offset.fetch_add(piece_bytes)) < size_bytes;)
        job(offset, std::min(piece_bytes, size_bytes - offset));
    });
  }

  void copy(std::span<const std::byte> from, std::span<std::byte> into) {
    share_out(from.size(),
              [&](size_t offset, size_t count) { std::ranges::copy(from.subspan(offset, count), &into[offset]); });
  }

  // Throws device::Stopped for a launch that is past a limit.
  LaunchState prepare(const Kernel& kernel, const trace::Launch& launch) {
    options_.limits.refuse_absurd_grid(kernel.description.loaded.description, launch);
    if (constexpr uint64_t max_frame_bytes = 4 << 20; kernel.program.frame_bytes > max_frame_bytes) {
      throw device::Stopped({Stop::Cause::limit,
                             "this kernel's local arrays are too large until the compiler has optimised them",
                             {},
                             "run it with --optimized"});
    }
    LaunchState state{kernel.program, launch, memory_,
                      kernel.description.dynamic_shared_offset_bytes + launch.dynamic_shared_bytes};
    state.heap = &heap_;
    state.stack_limit_bytes = stack_limit_bytes_;
    // A call's frame here is not the card's, so it is their number that is limited.
    if (const uint64_t frame_bytes = kernel.description.loaded.recursion_frame_bytes) {
      // A card fits as many as if a frame were rounded down to 16 bytes: 16 frames of 72 bytes in 1,024.
      const uint64_t step_bytes = std::max<uint64_t>(frame_bytes / 16 * 16, 8);
      const uint64_t calls_after_the_first = std::max<uint64_t>(stack_limit_bytes_ / step_bytes, 1) - 1;
      state.recursion_bytes = calls_after_the_first * kernel.program.recursion_step_bytes;
    }
    return state;
  }

  [[nodiscard]] Stop explain(const Halt& halt, const Kernel& kernel, const Watchdog& watchdog, uint64_t blocks) const {
    const trace::Kernel& described = kernel.description.loaded.description;
    const bool is_located = halt.ending && halt.ending->instruction;
    const trace::SourceLocation location =
        is_located ? kernel.calls.site(halt.ending->context, *halt.ending->instruction).location : described.location;
    if (halt.cause == Halt::unsupported) {
      return {Stop::Cause::unsupported,
              fmt::format("{} uses {}, which the CPU device does not support", described.name,
                          halt.ending->unsupported_name),
              location};
    }
    if (halt.cause == Halt::deadlock) {
      return {Stop::Cause::limit,
              fmt::format("{} would never end: its threads wait at different barriers", described.name), location};
    }
    return watchdog.saw_progress() ? options_.limits.too_slow(described, location, watchdog.ended_blocks(), blocks)
                                   : options_.limits.stalled(described, location);
  }

  Options options_;
  GlobalMemory memory_;
  WorkerPool workers_;
  Backup backup_;
  std::map<device::KernelId, bool> was_brief_;  // its latest trial
  DeviceHeap heap_{memory_};
  uint64_t stack_limit_bytes_ = 1024, grid_barrier_ = 0;
  std::deque<device::LoadedModule> modules_;
  device::KernelTable<Kernel> kernels_;
};

}  // namespace

std::unique_ptr<device::Device> make_device(const Options& options) { return std::make_unique<CpuDevice>(options); }

}  // namespace stridelab::cpu
