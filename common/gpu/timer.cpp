#include "gpu/timer.hpp"

#include <algorithm>

namespace stridelab::gpu {
namespace {

constexpr size_t warm_ups = 3;
constexpr size_t min_repeats = 3, max_repeats = 21;
constexpr double enough_seconds = 0.5;
constexpr uint64_t copy_bytes = 256 << 20;  // twice over, this is several times any card's L2 cache

struct Median {
  double seconds = 0;
  uint32_t repeats = 0;
};

// A slow `run` gets fewer warm-ups and repeats.
Median median_of(const std::function<double()>& run) {
  double total_seconds = 0;
  for (size_t count = 0; count < warm_ups && total_seconds < enough_seconds; ++count) total_seconds += run();
  std::vector<double> times;
  const auto wants_another = [&] {
    const bool has_median = times.size() >= min_repeats && times.size() % 2 == 1;
    return !has_median || (times.size() < max_repeats && total_seconds < enough_seconds);
  };
  while (wants_another()) total_seconds += times.emplace_back(run());
  std::ranges::sort(times);
  return {times[times.size() / 2], static_cast<uint32_t>(times.size())};
}

class CardBuffer {
 public:
  CardBuffer(Hardware& hardware, std::string_view purpose, uint64_t size_bytes)
      : address_(hardware.allocate_for(purpose, std::max<uint64_t>(size_bytes, 1))),
        owner_(&hardware, [address = address_](Hardware* from) { from->free(address); }) {}
  [[nodiscard]] uint64_t address() const { return address_; }

 private:
  uint64_t address_;
  std::shared_ptr<Hardware> owner_;
};

// A copy of all the program's memory, on the card.
class Snapshot {
 public:
  Snapshot(Hardware& hardware, const Memory& memory)
      : hardware_(hardware),
        regions_(memory.regions()),
        buffer_(hardware, "a copy of the program's memory", total_bytes()) {
    for_each_region(
        [&](uint64_t storage, uint64_t saved, uint64_t size_bytes) { hardware_.copy(saved, storage, size_bytes); });
  }

  void restore() const {
    for_each_region(
        [&](uint64_t storage, uint64_t saved, uint64_t size_bytes) { hardware_.copy(storage, saved, size_bytes); });
  }

 private:
  // Aligned, so that the copies are quick.
  static uint64_t room_bytes(const wire::Region& region) { return (region.end - region.begin) / 512 * 512 + 512; }

  [[nodiscard]] uint64_t total_bytes() const {
    uint64_t total = 0;
    for (const wire::Region& region : regions_) total += room_bytes(region);
    return total;
  }

  template <class Visit>
  void for_each_region(Visit visit) const {
    uint64_t saved = buffer_.address();
    for (const wire::Region& region : regions_) {
      visit(region.storage, saved, region.end - region.begin);
      saved += room_bytes(region);
    }
  }

  Hardware& hardware_;
  std::vector<wire::Region> regions_;
  CardBuffer buffer_;
};

}  // namespace

Launcher::Report Timer::launch(const Kernel& kernel, const trace::Launch& launch, const device::BatchSink& sink) {
  // The guarded kernel and the compiled one could not follow each other's pointers.
  if (kernel.instrumented.calls_through_pointers || kernel.instrumented.allocates) {
    kernel.stop(trace::Stop::Cause::unsupported,
                "uses function pointers, virtual functions or malloc, which --time does not support");
  }
  const double copy_rate = copy_bytes_per_second();
  const Snapshot before(hardware_, memory_);
  Launcher::Report report = launcher_.launch(kernel, launch, sink);
  device::Fault& fault = report.result.fault;
  if (fault != device::Fault::none) return report;

  const Median median = median_of([&] {
    if (fault != device::Fault::none) return 0.0;
    before.restore();
    const Hardware::Outcome outcome = launcher_.run(kernel, *kernel.module.as_compiled, launch);
    fault = outcome.fault;
    return outcome.seconds;
  });
  if (fault != device::Fault::none) {
    report.result.location = kernel.described().location;
    return report;
  }
  report.kernel_seconds = median.seconds;
  report.result.timing = {median.seconds, median.repeats, copy_rate, report.bytes_moved};
  return report;
}

double Timer::copy_bytes_per_second() {
  if (copy_bytes_per_second_ != 0) return copy_bytes_per_second_;
  const uint64_t size_bytes = std::min(copy_bytes, std::bit_floor(hardware_.free_bytes() / 4));
  const CardBuffer buffer(hardware_, "measuring its copy rate", 2 * size_bytes);
  const Median median =
      median_of([&] { return hardware_.copy(buffer.address() + size_bytes, buffer.address(), size_bytes); });
  return copy_bytes_per_second_ = 2.0 * static_cast<double>(size_bytes) / median.seconds;
}

}  // namespace stridelab::gpu
