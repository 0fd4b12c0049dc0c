// What the host side of a program did. A running program sends these records one after another.
#pragma once

#include <algorithm>
#include <optional>
#include <variant>

#include "trace/backend.hpp"
#include "trace/events.hpp"
#include "trace/kernel.hpp"
#include "trace/status.hpp"

namespace stridelab::trace {

struct DeviceInfo {
  Backend backend = Backend::automatic;
  std::string name;    // the card
  std::string reason;  // why `auto` fell back to the CPU
};

enum class MemoryKind : uint8_t {
  device,
  managed,
  pinned,
  device_variable,
  constant_variable,
  host_heap,
  host_stack,
  host_static,
  host_unknown,  // bounds not known: the size is only what calls have covered
};

// A result that the program compared with its own reference, and found wrong.
struct CheckedValues {
  std::string name;
  uint64_t offset_bytes = 0;  // of the first cell, in the allocation
  DeclaredType type;
  bool column_major = false;
  Bytes got, expected;  // as they lay in memory
  double relative_tolerance = 0;
  CallIndex calls_before = 0;
  SourceLocation location;
};

// Device memory, or a host buffer that some call was given. Ids count from 0. A record with a known id replaces the
// earlier one: names and shapes can arrive late.
struct Allocation {
  AllocationId id = 0;
  MemoryKind kind = MemoryKind::device;
  uint64_t address = 0;
  uint64_t size_bytes = 0;
  // From cudaMallocPitch and cudaMalloc3D; otherwise 0.
  uint64_t pitch_bytes = 0, width_bytes = 0, height_rows = 0, depth_slices = 0;
  std::string name;
  DeclaredType type;
  bool named_by_program = false;  // name, type and order come from stridelab.h, so they are no guess
  bool column_major = false;      // the first of type.extents varies fastest
  SourceLocation location;        // the allocating call, or the declaration
  CallIndex first_call = 0;       // the call that made it or first used it
  std::vector<CheckedValues> checked;
  bool is_cuda_array = false;  // a cudaArray, which holds a texture

  [[nodiscard]] bool on_host() const { return kind >= MemoryKind::host_heap; }
};

enum class CallKind : uint8_t {
  allocate,
  free,
  copy,
  memset,
  launch,
  synchronize,
  // No API call: what the host has left in a host, pinned or managed buffer, or a device variable's first value.
  snapshot,
  other,     // recorded only when it fails
  ordering,  // records an event, waits for one or finds it done: it moves nothing, but makes edges
  library,   // a routine of cuBLAS or cuRAND, whose operands are its views
  // No API call: host code touched the byte of its one view, before the work of `overtaken` was known to have ended.
  early_access,
};

// One side of a copy, or the target of any other call.
struct Endpoint {
  uint64_t address = 0;            // of the first byte, positions applied
  uint64_t pitch_bytes = 0;        // 0 in a 1D call
  uint64_t slice_rows = 0;         // a 3D call's ysize
  AllocationId allocation = none;  // that holds the address, or held it before it was freed
};

struct Extent {
  uint64_t width_bytes = 0, height_rows = 1, depth_slices = 1;

  [[nodiscard]] uint64_t size_bytes() const { return width_bytes * height_rows * depth_slices; }
  [[nodiscard]] bool is_empty() const { return width_bytes == 0 || height_rows == 0 || depth_slices == 0; }
};

// A failed call may ask for anything, so spans stop here: beyond any memory, yet safe to add to an address.
inline constexpr uint64_t max_span_bytes = uint64_t{1} << 60;

constexpr uint64_t saturated_product(uint64_t left, uint64_t right) {
  return right != 0 && left > max_span_bytes / right ? max_span_bytes : left * right;
}

// From the first byte that one side of a call touches to its last. With no pitch or ysize, rows and slices are packed.
inline uint64_t span_bytes(const Endpoint& side, const Extent& extent) {
  if (extent.is_empty()) return 0;
  const uint64_t pitch_bytes = side.pitch_bytes != 0 ? side.pitch_bytes : extent.width_bytes;
  const uint64_t slice_rows = side.slice_rows != 0 ? side.slice_rows : extent.height_rows;
  const uint64_t last_slice_bytes =
      saturated_product(extent.depth_slices - 1, saturated_product(slice_rows, pitch_bytes));
  const uint64_t last_row_bytes = saturated_product(extent.height_rows - 1, pitch_bytes);
  return std::min(last_slice_bytes + last_row_bytes + std::min(extent.width_bytes, max_span_bytes), max_span_bytes);
}

// The values of cudaMemcpyKind.
enum class Direction : uint8_t { host_to_host, host_to_device, device_to_host, device_to_device, inferred, invalid };

// An allocation as one call sees it: a sub-matrix, a slice, or a buffer that is used again with another shape.
struct View {
  AllocationId allocation = none;
  uint64_t address = 0;  // of the element whose indices are all 0
  std::string name;      // empty if it has only the allocation's
  DeclaredType type;
  std::vector<int64_t> strides_bytes;  // as type.extents
  bool is_read = false, is_written = false;

  // The rest is of a library's operand. Its axes are listed slowest first, and its strides are positive.
  bool column_major = false;    // the last axis counts rows
  bool may_be_on_host = false;  // the routine takes ordinary host memory too
  Bytes data;                   // what was written, packed; empty if it was too large to keep
};

// What a Python script passed to a kernel. Python has no prototype to check it against.
struct GivenArgument {
  std::string text;       // as it is written: "d_window", "np.int32(rows)"
  std::string kind;       // of a number, as Python names it: "int", "np.float64"
  SourceLocation origin;  // where the variable was last assigned, if it is one
  DeclaredType type;      // as it was sent; an array on the device is sent as a pointer
  uint64_t bits = 0;      // the first bytes of what was sent
  View array;             // what a pointer stands for; its type has no size if that is not known
};

// Through which the user's code made a call.
enum class Api : uint8_t { runtime, driver, pycuda, numba, cupy };

constexpr bool is_python(Api api) { return api >= Api::pycuda; }

// An NVTX range that was open during a call.
struct NamedRange {
  uint64_t id = 0;  // tells apart the turns of a loop
  std::string name;
};

// Constant bytes that a kernel reads without leaving events, such as the description of a texture.
struct Table {
  uint64_t address = 0;
  Bytes bytes;
};

// The legacy stream and the blocking ones wait for each other; a per-thread stream counts as blocking.
enum class StreamKind : uint8_t { legacy, per_thread, blocking, non_blocking };

struct Launch {
  uint32_t kernel = none;
  Dim3 grid, block;
  uint64_t dynamic_shared_bytes = 0;
  Bytes arguments;
  std::vector<Table> tables;
  bool is_cooperative = false;
  // A launch that can call grid.sync() is recorded as one launch for each stretch between two of them, from 1.
  uint32_t part = 0;
  std::vector<GivenArgument> given;  // one for each argument, if a script launched it
};

// Calls are numbered in the order of their records. A launch that starts is followed by its batches and a LaunchEnd.
struct Call {
  CallKind kind = CallKind::other;
  std::string function;  // "cudaMemcpy2D"; for a launch, the kernel's name
  Api api = Api::runtime;
  SourceLocation location;
  std::vector<SourceLocation> callers;  // the user's lines that led here, innermost first
  Status status = Status::success;
  std::string error;             // the status as its API spells it, for messages: "cudaErrorInvalidValue"
  bool error_inherited = false;  // it failed only because an earlier kernel had
  std::string reason;            // whole sentences: the rule that it broke, where the other fields cannot tell
  uint64_t stream = 0;           // 0 is the legacy stream; every other, each thread's own included, has its own number
  StreamKind stream_kind = StreamKind::legacy;
  std::string stream_name;           // of the variable that received the stream
  bool is_queued = false;            // it has a place in that stream
  bool runs_host_code = false;       // a callback
  bool is_staged = false;            // a synchronous copy from ordinary memory, which returns before it has arrived
  bool multiplies_matrices = false;  // its views are the two factors and the product
  CallIndex overtaken = none;        // the unfinished work that an early access, or a question about time, ran into
  std::vector<NamedRange> ranges;    // outermost first
  uint32_t host_thread = 0;          // numbered in order of their first calls
  // Ordering edges. The call's work starts only when that of each call in `after` has ended, and the call returns only
  // when that of each in `waited_for` has, which may be its own. Most edges that follow from others are left out,
  // such as those from the order of one host thread's calls.
  std::vector<CallIndex> after, waited_for;
  std::vector<View> views;

  Endpoint destination, source;
  Extent extent;           // as asked for, whether or not the call did it
  uint8_t dimensions = 1;  // of the call: 2 for cudaMemcpy2D
  Direction direction = Direction::inferred;
  int64_t memset_value = 0;
  // What a copy or snapshot wrote, rows packed, 0 where the source lay outside its host buffer. Empty if it failed
  // or was too large to keep.
  Bytes data;
  Launch launch;

  [[nodiscard]] bool succeeded() const { return status == Status::success; }
  [[nodiscard]] bool is_transfer() const { return kind == CallKind::copy || kind == CallKind::memset; }
  // Whether the timeline and a lesson's steps count it.
  [[nodiscard]] bool is_step() const {
    return kind != CallKind::snapshot && kind != CallKind::ordering && kind != CallKind::early_access;
  }
  // Whether it reads or writes arrays on the device.
  [[nodiscard]] bool is_work() const { return is_transfer() || kind == CallKind::launch || kind == CallKind::library; }
};

struct LaunchTiming {
  double median_seconds = 0;  // of the uninstrumented kernel on a GPU
  uint32_t repeats = 0;
  double device_copy_bytes_per_second = 0;  // the same card's cudaMemcpy, bytes read plus written
  uint64_t bytes_moved = 0;                 // that the threads asked of global memory, read plus written
};

struct LaunchEnd {
  CallIndex call = none;
  Status status = Status::success;  // what the next synchronising call returns
  std::string error;                // as Call::error
  std::string message;              // of a failed assert or a trap
  SourceLocation location;
  uint64_t event_count = 0;
  bool events_lost = false;  // the GPU's buffer overflowed, or a fault ended the kernel before it was fetched
  std::optional<LaunchTiming> timing;

  [[nodiscard]] bool succeeded() const { return status == Status::success; }
};

// The host code received a fatal signal.
struct Crash {
  int signal_number = 0;
  uint64_t address = 0;
  SourceLocation location;
  std::vector<SourceLocation> callers;
};

inline constexpr int stopped_status = 3;

// The run cannot go on, through no fault that a finding could name. The program then exits with stopped_status.
struct Stop {
  enum class Cause : uint8_t { unsupported, limit, no_device, cancelled };
  Cause cause = Cause::unsupported;
  std::string message;
  SourceLocation location;
  std::string remedy;  // which option lifts the limit, for a user who may give options

  [[nodiscard]] std::string sentence() const { return remedy.empty() ? message : message + "; " + remedy; }
};

// The program goes on, but does something that is not recorded and so cannot be checked.
struct Unchecked {
  std::string what;  // a whole sentence
  SourceLocation location;
  bool only_values = false;   // a named limit of the picture or of one check, so the run is still complete
  bool is_exception = false;  // a script has ended with one that was no failed assertion
};

// The program reached the end of exit(), so no record is missing.
struct Exit {};

// A running program sends those that no build could know of: a script's modules, or a string that it compiles.
struct SourceFile {
  std::string name;  // as in every SourceLocation
  std::string text;
};

// The last three pass only between a running program and `stridelab`, and are never saved.

// Offered in place of a launch's batches. If it is refused, the launch is undone and the batches follow.
struct Digest {
  static constexpr uint32_t slot_count = 32;

  // From the worst to the best.
  enum class Answer : uint8_t {
    refused,
    accepted_this_time,
    accepted,  // and so is any repeat of it, for as long as only launches and waits come between
  };

  struct Head {
    CallIndex call = none;
    uint32_t slot = 0;  // in which both sides remember it
    uint64_t event_count = 0;
    uint32_t is_repeat = 0;  // it made the very accesses of the one in that slot, and holds nothing else
    uint32_t awaits_answer = 0;
  };
  Head head;
  Bytes summary;                   // a digest::Summary
  std::vector<EventBatch> blocks;  // a few whole blocks, in order and without values; no batch holds two
};

// Events for the pictures alone, of a launch that is checked through its Digest.
struct Detail {
  // Without a call, it only says that its parcel is not needed after all.
  EventBatch batch;
  // If not 0, the batch's three arrays have gone ahead under this number, through one of several sockets, so that
  // many cores can send and receive them at once.
  uint64_t parcel = 0;
};

// How far a launch has come that sends no batches.
struct Headway {
  uint64_t ended_blocks = 0;
};

using Record = std::variant<DeviceInfo, Allocation, Kernel, Call, EventBatch, LaunchEnd, Crash, Stop, Exit, Module,
                            Unchecked, SourceFile, Digest, Detail, Headway>;

}  // namespace stridelab::trace
