// The back end that runs kernels on an NVIDIA card. The driver is loaded at run time, so no build depends on one.
#pragma once

#include <array>
#include <memory>

#include "device/device.hpp"
#include "device/limits.hpp"
#include "gpu/probe.hpp"

namespace stridelab::gpu {

struct Options {
  device::LaunchLimits limits;
  uint64_t buffer_bytes = uint64_t{1} << 30;  // on the card, for one launch's recording
  bool time_kernels = false;                  // time the kernels as compiled, in place of recording them
  int toolkit_version = 0;                    // that made the PTX, as 13000 for 13.0; 0: that of this build
};

// A device that can also answer for the real card.
class Card : public device::Device {
 public:
  struct Memory {
    uint64_t free_bytes = 0, total_bytes = 0;
  };

  // Where the time of a recorded launch went, by the host's clock.
  struct Cost {
    double launch_seconds = 0;  // from the call until the kernel has ended, with its trace on the card
    double fetch_seconds = 0;   // copying the trace to the host
    double decode_seconds = 0;  // making batches of it, with the time spent in the sink
    uint64_t trace_bytes = 0;
  };

  // Takes a cudaDeviceAttr. Nothing if the driver does not know it.
  [[nodiscard]] virtual std::optional<int> attribute(int number) const = 0;
  [[nodiscard]] virtual Memory memory() const = 0;
  [[nodiscard]] virtual std::array<std::byte, 16> uuid() const = 0;
  [[nodiscard]] virtual int driver_version() const = 0;
  // A clock for cudaEvent_t that runs only during kernels, copies and fills, so it leaves out compiling and bringing
  // the trace back. A timed launch adds its median; any other adds the time of the kernel with its recording.
  [[nodiscard]] virtual double busy_seconds() const = 0;
  [[nodiscard]] virtual Cost last_launch_cost() const = 0;
};

// Throws device::Stopped, with the cause no_device and the probe's problem as its message.
std::unique_ptr<Card> make_device(const Options& options);

// The same over anything that runs PTX. The answers about the card itself need a real one.
class Hardware;
std::unique_ptr<Card> make_device(const Options& options, const Probe& found, std::unique_ptr<Hardware> hardware);

}  // namespace stridelab::gpu
