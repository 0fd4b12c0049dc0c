// Calls that the runtime refused, and why.
#include <fmt/format.h>

#include <map>

#include "base/quantities.hpp"
#include "checks/calls/transfer_faults.hpp"
#include "checks/checks.hpp"
#include "checks/explain/copy_side.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

std::string why_launch_failed(const trace::Launch& launch) {
  constexpr uint64_t max_threads = trace::max_block_threads, max_block_z = 64, max_grid_yz = 65535,
                     max_shared_bytes = 49152;
  const trace::Dim3 &block = launch.block, &grid = launch.grid;
  if (block.count() == 0) return fmt::format("Its block is {}, which has no threads.", describe_extent(block));
  if (block.count() > max_threads) {
    const bool grid_looks_like_a_block =
        grid.count() > 1 && grid.count() <= max_threads && grid.count() % trace::warp_lanes == 0;
    return fmt::format("A block of {} has {}, and the limit is 1,024 for all axes together. {}", describe_extent(block),
                       base::counted(block.count(), "thread"),
                       grid_looks_like_a_block ? "The order is <<<grid, block>>>: are the two swapped?"
                       : block.y > 1           ? "Use a smaller block, such as 16 x 16, and more blocks."
                                               : "Use a smaller block, such as 256, and more blocks.");
  }
  if (block.z > max_block_z) return fmt::format("Its block is {} deep in z, and the limit is 64.", block.z);
  if (grid.count() == 0) {
    return fmt::format(
        "Its grid is {}, which has no blocks. Integer division rounds down, so unless the size itself is 0, round up "
        "with (n + block - 1) / block.",
        describe_extent(grid));
  }
  if (grid.y > max_grid_yz || grid.z > max_grid_yz || grid.x > INT32_MAX) {
    return fmt::format("Its grid is {}, and the limits are 2,147,483,647 in x and 65,535 in y and z.",
                       describe_extent(grid));
  }
  if (launch.dynamic_shared_bytes > max_shared_bytes) {
    return fmt::format(
        "It asks for {} of shared memory, and a block gets 49,152 unless cudaFuncSetAttribute raises that.",
        base::counted(launch.dynamic_shared_bytes, "byte"));
  }
  return fmt::format("Check its block of {} and its {} of dynamic shared memory against what the kernel allows.",
                     describe_extent(block), base::counted(launch.dynamic_shared_bytes, "byte"));
}

// Works out why one call failed.
class Refusal {
 public:
  Refusal(const Review& review, trace::CallIndex index)
      : review_(review),
        program_(review.program()),
        index_(index),
        call_(review.call(index)),
        sides_(sides_of(review, call_)),
        draft_(review.draft(FindingKind::api_error, Severity::error, index,
                            sides_.empty() ? trace::none : sides_[0].array)) {}

  Draft explain() &&;

 private:
  std::string why_transfer_failed();
  std::string why_free_failed();
  std::string why_not_allocated() const;
  std::string used_after_free();

  const Review& review_;
  const Program& program_;
  trace::CallIndex index_;
  const trace::Call& call_;
  std::vector<CopySide> sides_;
  Draft draft_;
};

Draft Refusal::explain() && {
  std::string why;
  switch (call_.kind) {
    case trace::CallKind::launch:
      draft_.finding.message = fmt::format(
          "{} never ran: the launch failed with {}. {}{}", call_.function, call_.error,
          call_.reason.empty() ? why_launch_failed(call_.launch) : call_.reason,
          call_.api == trace::Api::runtime ? " A launch returns nothing, so call cudaGetLastError() after each." : "");
      draft_.spoils_everything = true;
      return std::move(draft_);
    case trace::CallKind::copy:
    case trace::CallKind::memset:
      for (const CopySide& side : sides_) draft_.spoils.push_back(side.array);
      why = why_transfer_failed();
      break;
    case trace::CallKind::library:
      draft_.spoils_everything = true;
      break;
    case trace::CallKind::free:
      why = why_free_failed();
      break;
    case trace::CallKind::allocate:
      why = why_not_allocated();
      draft_.spoils_everything = true;
      break;
    default:
      break;
  }
  if (!call_.reason.empty()) {
    why = call_.reason;
    draft_.spoils_everything = true;
  }
  if (why.empty())
    why = is_python(call_.api) ? "Check its arguments." : "Check its arguments, and test what every CUDA call returns.";
  draft_.finding.message = fmt::format("{} failed with {} and did nothing. {}", call_.function, call_.error, why);
  return std::move(draft_);
}

std::string Refusal::why_not_allocated() const {
  if (static_cast<int64_t>(call_.extent.width_bytes) < 0) {
    return "Its size is negative: a product of ints has probably overflowed, so work it out in size_t.";
  }
  if (call_.status != trace::Status::out_of_memory) return {};
  return fmt::format("It asks for {}, more than is free.{}", base::format_bytes(call_.extent.size_bytes()),
                     program_.trace.device.backend == trace::Backend::cpu
                         ? " On the CPU back end, --max-memory raises the limit."
                         : "");
}

std::string Refusal::used_after_free() {
  for (const CopySide& side : sides_) {
    const trace::CallIndex freed_by = program_.arrays[side.array].freed_by;
    if (freed_by >= index_) continue;
    const trace::SourceLocation& freed_at = review_.call(freed_by).location;
    draft_ = review_.draft(FindingKind::use_after_free, Severity::error, index_, side.array);
    draft_.spoils_everything = call_.kind != trace::CallKind::free;
    draft_.relate(freed_at);
    return fmt::format("{} was already freed at {}. Free an array once, after its last use.", side.shape.name,
                       describe_line(freed_at, call_.location));
  }
  return {};
}

std::string Refusal::why_free_failed() {
  if (std::string why = used_after_free(); !why.empty()) return why;
  if (sides_.empty()) return "The pointer did not come from cudaMalloc. Was it ever set, or has it been changed?";
  const CopySide& side = sides_[0];
  if (side.allocation.on_host()) {
    return fmt::format("{} is ordinary host memory: what malloc or new gave goes back to free or delete.",
                       side.shape.name);
  }
  if (side.box.offset_bytes != 0) {
    return fmt::format("The pointer lies {} into {}; pass exactly the pointer that the allocation gave.",
                       base::counted(side.box.offset_bytes, "byte"), side.shape.name);
  }
  return "Memory goes back the way it came: cudaMalloc with cudaFree, and cudaMallocHost with cudaFreeHost.";
}

std::string Refusal::why_transfer_failed() {
  if (call_.status == trace::Status::invalid_symbol) {
    return "Its symbol must be a __device__ or __constant__ variable itself, with no & and no quotes; for memory from "
           "cudaMalloc, use cudaMemcpy.";
  }
  if (std::string why = used_after_free(); !why.empty()) return why;
  return find_transfer_fault(index_, review_, draft_);
}

class ApiErrors : public Check {
 public:
  using Check::Check;

  void report(Review& review) override {
    // A call that fails in a loop is explained once.
    std::map<std::pair<trace::SourceLocation, std::string>, Draft> drafts;
    for (trace::CallIndex index = 0; index < program_.trace.calls.size(); ++index) {
      const trace::Call& call = review.call(index);
      if (call.succeeded() || call.error_inherited || call.status == trace::Status::not_ready) continue;
      if (is_python(call.api) && call.location.line == 0) continue;  // a package cleans up after the script
      const std::pair key(call.location, call.function);
      if (const auto known = drafts.find(key); known != drafts.end()) {
        ++known->second.finding.occurrences;
        known->second.spoils.push_back(program_.array_of(call.destination.allocation));
      } else {
        drafts.emplace(key, Refusal(review, index).explain());
      }
    }
    for (auto& [key, draft] : drafts) review.add(std::move(draft));
  }
};

}  // namespace

std::unique_ptr<Check> check_api_errors(const Program& program) { return std::make_unique<ApiErrors>(program); }

}  // namespace stridelab::checks
