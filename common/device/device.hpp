// What the runtime needs from a back end. The runtime checks arguments; a device is only given valid ones.
#pragma once

#include <functional>
#include <stdexcept>

#include "device/trial.hpp"
#include "trace/records.hpp"

namespace stridelab::device {

// Ends the run with status 3: something unsupported, or a limit.
class Stopped : public std::runtime_error {
 public:
  explicit Stopped(trace::Stop stop) : std::runtime_error(stop.message), stop_(std::move(stop)) {}
  [[nodiscard]] const trace::Stop& stop() const { return stop_; }

 private:
  trace::Stop stop_;
};

using ModuleId = uint32_t;
using KernelId = uint32_t;  // counts from 0 in order of first use, and equals trace::Kernel::id

enum class Visibility : uint8_t { device_only, host_too };  // managed and pinned memory are host_too

// A __device__, __constant__ or __managed__ variable of the user's. The compiler's own tables are not listed.
struct Variable {
  std::string symbol;  // as __cudaRegisterVar gives it
  std::string name;    // as written
  trace::MemoryKind kind = trace::MemoryKind::device_variable;
  uint64_t address = 0;
  uint64_t size_bytes = 0;
  trace::DeclaredType type;
};

struct LoadedKernel {
  trace::Kernel description;
  uint64_t static_shared_bytes = 0;
  uint32_t max_threads_per_block = trace::max_block_threads;  // lower under __launch_bounds__
  // On a card, as ptxas has them. A program that was built without asking it gets figures that limit no launch.
  uint32_t registers = 32;
  uint64_t local_bytes = 0;
  uint64_t recursion_frame_bytes = 0;  // of the largest function that calls itself
  uint64_t constant_bytes = 0;         // of its module
  uint32_t architecture = 0;
  bool allocates = false;      // calls malloc or free
  bool can_sync_grid = false;  // or at least asks for the grid's barrier
  bool copies_asynchronously = false;
};

enum class Fault : uint8_t {
  none,
  illegal_address,
  misaligned_address,
  invalid_address_space,
  illegal_instruction,
  assertion,
  trap,
  invalid_program_counter,
};

// The only trap in the code that stands for an instruction.
inline constexpr const char* surface_overrun =
    "an access lay outside its surface. Its x counts bytes, so it is the column times the size of an element";

struct LaunchResult {
  Fault fault = Fault::none;
  std::string message;  // of an assertion, a trap or a stack overflow
  trace::SourceLocation location;
  std::string standard_output;  // from printf
  std::string standard_error;   // from assert
  uint64_t event_count = 0;
  bool events_lost = false;
  std::optional<trace::LaunchTiming> timing;
};

// Gets a launch's batches in order, one at a time but from any thread, with first_event set and `call` not.
using BatchSink = std::function<void(trace::EventBatch&&)>;

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual trace::DeviceInfo info() const = 0;

  // A multiple of 512, or 0 when there is no room. Allocations lie far enough apart that a stray address is nearest
  // to the one it was meant for.
  virtual uint64_t allocate(uint64_t size_bytes, Visibility visibility) = 0;
  // For what kernels read without leaving events. It is never freed.
  virtual uint64_t allocate_hidden(uint64_t size_bytes) = 0;
  virtual void free(uint64_t address) = 0;
  // Each range lies inside one allocation or variable.
  virtual void read(uint64_t address, std::span<std::byte> into) = 0;
  virtual void write(uint64_t address, std::span<const std::byte> from) = 0;
  virtual void fill(uint64_t address, std::byte value, uint64_t size_bytes) = 0;

  // What a saved run keeps of a loaded module.
  virtual trace::Module module_record(ModuleId module) = 0;

  // These four throw Stopped.
  virtual ModuleId load_module(std::string_view ptx) = 0;
  virtual std::vector<Variable> variables(ModuleId module) = 0;
  // The reference stays valid, and a second call gives the same kernel.
  virtual const LoadedKernel& load_kernel(ModuleId module, std::string_view symbol) = 0;
  // Returns when the kernel has ended.
  virtual LaunchResult launch(const trace::Launch& launch, const BatchSink& sink) = 0;
  // Nothing if the launch was undone, or if this device holds no trials. The result has no count of events.
  virtual std::optional<LaunchResult> try_launch(const trace::Launch& /*launch*/, Trial& /*trial*/) {
    return std::nullopt;
  }
  // Where the blocks of a cooperative launch count their arrivals at grid.sync().
  virtual void set_grid_barrier(uint64_t /*address*/) {}

  // What cudaDeviceSetLimit was given; the number is a cudaLimit, such as the stack size.
  virtual void set_limit(int /*number*/, uint64_t /*value*/) {}
};

}  // namespace stridelab::device
