#include "gpu/launcher.hpp"

#include <chrono>
#include <numeric>
#include <utility>

#include "gpu/decode.hpp"
#include "gpu/text.hpp"

namespace stridelab::gpu {
namespace {

using device::Fault;
using Clock = std::chrono::steady_clock;

constexpr uint64_t notices_bytes = 32 << 20;
// Calls to the recorder make frames larger than the program's own.
constexpr uint64_t added_stack_bytes = 3072;
// Loops end themselves at the time limit. This long after it, the kernel is taken to be deadlocked.
constexpr double grace_seconds = 3;

double lap_seconds(Clock::time_point& since) {
  const Clock::time_point before = std::exchange(since, Clock::now());
  return std::chrono::duration<double>(since - before).count();
}

Fault fault_of(wire::Halt halt) {
  switch (halt) {
    case wire::Halt::none:
      return Fault::none;
    case wire::Halt::misaligned_address:
      return Fault::misaligned_address;
    case wire::Halt::invalid_address_space:
      return Fault::invalid_address_space;
    case wire::Halt::assertion:
      return Fault::assertion;
    case wire::Halt::trap:
      return Fault::trap;
    case wire::Halt::bad_call:
      return Fault::invalid_program_counter;
    default:
      return Fault::illegal_address;
  }
}

}  // namespace

Launcher::Report Launcher::launch(const Kernel& kernel, const trace::Launch& launch, const device::BatchSink& sink) {
  Clock::time_point since = Clock::now();
  trace::Launch widened = launch;
  prepare(kernel, widened);
  const Hardware::Outcome outcome = run(kernel, kernel.on_card, widened);
  Report report{.kernel_seconds = outcome.seconds, .cost = {.launch_seconds = lap_seconds(since)}};
  if (outcome.fault != Fault::none) {
    report.result = {
        .fault = outcome.fault,
        .message = "the card stopped it outside global and shared memory: a stack overflow or a local array's index",
        .location = kernel.described().location,
        .events_lost = true};
    return report;
  }

  wire::State state{};
  hardware_.read(kernel.state_address, std::as_writable_bytes(std::span(&state, 1)));
  report.bytes_moved = std::accumulate(std::begin(state.bytes_moved), std::end(state.bytes_moved), uint64_t{0});
  if (state.first_halt != 0) {
    const uint64_t packed = ~state.first_halt;
    const auto why = static_cast<wire::Halt>(packed);
    report.result.fault = fault_of(why);
    report.result.location = kernel.location_of(packed >> 8 & wire::no_site);
    if (why == wire::Halt::outside_surface) report.result.message = device::surface_overrun;
  }
  bring_back(kernel, launch, state, sink, report);
  if (state.overdue_site != 0 && state.first_halt == 0) stop_at_time_limit(kernel, state.overdue_site - 1);
  return report;
}

Hardware::Outcome Launcher::run(const Kernel& kernel, device::ModuleId module, const trace::Launch& launch) {
  const Hardware::Outcome outcome =
      hardware_.run(kernel.entry_in(module), launch, options_.limits.max_seconds + grace_seconds);
  if (outcome.is_stuck) stop_at_time_limit(kernel, wire::no_site);
  return outcome;
}

void Launcher::stop_at_time_limit(const Kernel& kernel, uint64_t site) const {
  throw device::Stopped(options_.limits.out_of_time(kernel.described(), kernel.location_of(site)));
}

void Launcher::prepare(const Kernel& kernel, trace::Launch& launch) {
  options_.limits.refuse_absurd_grid(kernel.described(), launch);
  if (settings_.log_address[wire::notices] == 0) allocate_logs();
  prepare_stack(kernel.instrumented);

  const uint64_t reachable_bytes =
      device::reachable_shared_bytes(kernel.description.dynamic_shared_offset_bytes + launch.dynamic_shared_bytes);
  settings_.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  settings_.shared_end = static_cast<int32_t>(reachable_bytes - device::reserved_shared_bytes);
  // A block that takes all there is goes without the margin below its first variable.
  launch.dynamic_shared_bytes =
      reachable_bytes <= hardware_.max_shared_bytes() ? reachable_bytes : settings_.shared_end;
  settings_.shared_begin = settings_.shared_end - static_cast<int32_t>(launch.dynamic_shared_bytes);

  settings_.time_limit_ns = options_.limits.time().count();
  settings_.count_only = options_.time_kernels;
  memory_.describe(settings_);
  hardware_.write_value(kernel.settings_address, settings_);
  hardware_.write_value(kernel.state_address, wire::State{});
}

void Launcher::prepare_stack(const InstrumentedKernel& kernel) {
  const uint64_t recursion_bytes = kernel.is_recursive || kernel.calls_through_pointers ? asked_stack_bytes_ : 0;
  settings_.stack_bytes = kernel.local_bytes + recursion_bytes + added_stack_bytes;
  if (recursion_bytes != 0 && settings_.stack_bytes > reserved_stack_bytes_) {
    reserved_stack_bytes_ = settings_.stack_bytes;
    hardware_.reserve_stack(reserved_stack_bytes_);
  }
}

void Launcher::allocate_logs() {
  const uint64_t accesses_bytes =
      options_.time_kernels
          ? 0
          : std::min({options_.buffer_bytes, hardware_.free_bytes() / 4, max_log_bytes - notices_bytes});
  settings_.log_capacity_bytes[wire::accesses] = accesses_bytes;
  settings_.log_capacity_bytes[wire::notices] = notices_bytes;
  settings_.log_address[wire::notices] = hardware_.allocate_for("the recording", notices_bytes + accesses_bytes);
  settings_.log_address[wire::accesses] = settings_.log_address[wire::notices] + notices_bytes;
}

void Launcher::bring_back(const Kernel& kernel, const trace::Launch& launch, const wire::State& state,
                          const device::BatchSink& sink, Report& report) {
  Clock::time_point since = Clock::now();
  const auto overflowed = [&](wire::Log log) { return state.asked_bytes[log] > settings_.log_capacity_bytes[log]; };
  const auto kept_bytes = [&](wire::Log log) {
    return overflowed(log) ? state.kept_bytes[log] : state.asked_bytes[log];
  };
  report.cost.trace_bytes = kept_bytes(wire::accesses) + kept_bytes(wire::notices);
  const auto storage = std::make_unique_for_overwrite<std::byte[]>(report.cost.trace_bytes);
  const std::span bytes(storage.get(), report.cost.trace_bytes);
  const std::array parts{bytes.first(kept_bytes(wire::accesses)), bytes.last(kept_bytes(wire::notices))};
  for (const wire::Log log : {wire::accesses, wire::notices}) {
    if (!parts[log].empty()) hardware_.read(settings_.log_address[log], parts[log]);
  }
  report.cost.fetch_seconds = lap_seconds(since);

  const Log log(bytes);
  device::LaunchResult& result = report.result;
  result.events_lost = (overflowed(wire::accesses) && !options_.time_kernels) || log.is_damaged();
  const auto may_be_signal = [](const trace::Site& site) { return site.result >= trace::ResultUse::indirect; };
  const DecodeOptions decoding{.shapes = kernel.instrumented.shapes,
                               .space_at = [&](uint64_t address) { return memory_.space_at(address); },
                               .is_complete = !result.events_lost && state.overdue_site == 0,
                               .times_events = std::ranges::any_of(kernel.described().sites, may_be_signal)};
  result.event_count = decode_events(log, decoding, sink);
  if (kept_bytes(wire::notices) != 0) decode_text(log, launch, result);
  if (overflowed(wire::notices) && result.fault == Fault::none)
    result.standard_output += "\n[stridelab: the rest of this launch's output did not fit the GPU's buffer]\n";
  report.cost.decode_seconds = lap_seconds(since);
}

}  // namespace stridelab::gpu
