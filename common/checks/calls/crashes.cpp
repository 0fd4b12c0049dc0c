// A fatal signal on the host, and a kernel that an assert or a trap ended.
#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <map>
#include <utility>

#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

class Crashes : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_launch_start(const ProfilePointer& /*profile*/) override { access_faulted_ = false; }
  void on_requests(const Requests& requests) override {
    for (const Request& request : requests.all) access_faulted_ = access_faulted_ || request.event->faulted;
  }
  void on_launch_end(const ProfilePointer& /*profile*/) override {
    const trace::LaunchEnd& end = program_.trace.launches.back().end;
    if (end.succeeded() || access_faulted_) return;
    failed_launches_.try_emplace({program_.launch(end.call).kernel, end.location}, end);
  }

  // A launch that faults has no digest.
  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return true; }

  void report(Review& review) override {
    for (const auto& [place, end] : failed_launches_) report_kernel(end, review);
    if (program_.trace.crash) report_host(*program_.trace.crash, review);
  }

 private:
  static void report_kernel(const trace::LaunchEnd& end, Review& review) {
    const bool is_assert = end.status == trace::Status::assertion;
    Draft draft = review.draft(is_assert ? FindingKind::assertion : FindingKind::kernel_fault, Severity::error,
                               end.call, trace::none);
    if (end.location.line != 0) draft.relate(std::exchange(draft.finding.location, end.location));
    std::string detail = end.message;
    while (detail.ends_with('.') || detail.ends_with('\n')) detail.pop_back();
    const std::string& kernel = review.call(end.call).function;
    draft.finding.message =
        fmt::format("{}{}{}. The kernel's results are incomplete, and every later CUDA call returns {}.",
                    is_assert ? "An assert failed in " + kernel : kernel + " was ended by a fault",
                    detail.empty() ? "" : ": ", detail, end.error);
    draft.spoils_everything = true;
    review.add(std::move(draft));
  }

  void report_host(const trace::Crash& crash, Review& review) const {
    const auto last_call = static_cast<trace::CallIndex>(std::max<size_t>(program_.trace.calls.size(), 1) - 1);
    Draft draft{.finding = {.kind = FindingKind::host_crash,
                            .location = crash.location,
                            .related = crash.callers,
                            .moment = {last_call}}};
    const bool is_bad_address = crash.signal_number == SIGSEGV || crash.signal_number == SIGBUS;
    // free() looks just below the pointer that it is given.
    constexpr uint64_t malloc_header_bytes = 16;
    const ArrayId id =
        is_bad_address ? program_.device_array_near(program_.trace.calls.size(), crash.address) : trace::none;
    const Array* array = id == trace::none ? nullptr : &program_.arrays[id];
    if (array == nullptr ||
        crash.address + malloc_header_bytes - array->address >= array->size_bytes + malloc_header_bytes ||
        (array->host_sees && array->freed_by == trace::none)) {
      draft.finding.message = describe_signal(crash, is_bad_address);
      review.add(std::move(draft));
      return;
    }
    draft.array = id;
    draft.finding.offset_bytes = static_cast<int64_t>(crash.address - array->address);
    if (array->host_sees) {
      const trace::SourceLocation& freed_at = review.call(array->freed_by).location;
      draft.finding.kind = FindingKind::use_after_free;
      draft.finding.message =
          fmt::format("The host crashed on {}, which was freed at {}. Free an array only after its last use.",
                      review.name(id), describe_line(freed_at, crash.location));
      draft.relate(freed_at);
    } else {
      draft.finding.kind = FindingKind::device_pointer_on_host;
      draft.finding.message = describe_device_pointer(review, id, draft.finding.offset_bytes);
      draft.relate(review.allocation(id).location);
    }
    review.add(std::move(draft));
  }

  static std::string describe_device_pointer(const Review& review, ArrayId id, int64_t offset_bytes) {
    if (offset_bytes < 0) {
      return fmt::format(
          "The host crashed just in front of {}, which is device memory, as free() and delete do when "
          "they are given a device pointer. Use cudaFree.",
          review.name(id));
    }
    const bool is_table = review.shape(id).element.scalar == trace::ScalarKind::pointer;
    return fmt::format(
        "The host crashed when it touched {}, which is device memory. The host may hold a device pointer "
        "but not follow it. {}",
        review.describe_cell(id, offset_bytes),
        is_table ? "Fill a table of pointers on the host, then copy that table with cudaMemcpy."
                 : "Keep a host array too and move the values with cudaMemcpy, or use cudaMallocManaged.");
  }

  static std::string describe_signal(const trace::Crash& crash, bool is_bad_address) {
    constexpr uint64_t null_page_bytes = 65536;
    if (crash.signal_number == SIGABRT) {
      return "The host code aborted. A failed assert, an uncaught exception or a damaged heap does that; see the "
             "program's own last words.";
    }
    if (crash.signal_number == SIGFPE) return "The host code crashed on an integer division by zero.";
    if (!is_bad_address) return fmt::format("The host code crashed with signal {}.", crash.signal_number);
    if (crash.address < null_page_bytes)
      return "The host code crashed on a null pointer. Was the pointer ever given memory?";
    return fmt::format(
        "The host code crashed at address {:#x}, which is not its memory. Look for an index past the end "
        "of an array, a pointer that was never set, or a local array too large for the stack.",
        crash.address);
  }

  bool access_faulted_ = false;
  // By kernel and line. There can be several, since cudaDeviceReset clears a fault.
  std::map<std::pair<uint32_t, trace::SourceLocation>, trace::LaunchEnd> failed_launches_;
};

}  // namespace

std::unique_ptr<Check> check_crashes(const Program& program) { return std::make_unique<Crashes>(program); }

}  // namespace stridelab::checks
