// Allocations that were never freed.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/quantities.hpp"
#include "checks/checks.hpp"
#include "checks/explain/review.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

std::string_view freeing_call(const trace::Allocation& allocation) {
  if (allocation.is_cuda_array) return "cudaFreeArray";
  return allocation.kind == trace::MemoryKind::pinned ? "cudaFreeHost" : "cudaFree";
}

class Leaks : public Check {
 public:
  using Check::Check;

  void report(Review& review) override {
    const trace::Trace& trace = program_.trace;
    if (trace.is_of_script()) return;  // Python frees what a script drops
    // After a failure, a program seldom gets as far as its cleaning up.
    const bool ended_well = trace.reached_exit && trace.exit_code == 0 &&
                            std::ranges::all_of(trace.calls, [](const trace::Call& call) { return call.succeeded(); });
    std::map<std::string, trace::CallIndex> next_of_variable;
    std::vector<ArrayId> left;
    for (auto index = static_cast<trace::CallIndex>(trace.calls.size()); index-- > 0;) {
      const trace::Call& call = trace.calls[index];
      const ArrayId id = program_.array_of(call.destination.allocation);
      if (call.kind != trace::CallKind::allocate || !call.succeeded() || id == trace::none) continue;
      const Array& array = program_.arrays[id];
      const trace::CallIndex next =
          std::exchange(next_of_variable.try_emplace(array.variable_name, trace::none).first->second, index);
      if (array.freed_by != trace::none || array.size_bytes == 0) continue;
      const bool is_surely_unused = !array.used && !array.host_sees;
      const bool loses_its_pointer =
          !array.variable_name.empty() && next != trace::none && overwrites(trace.calls[next], call);
      if (is_surely_unused && loses_its_pointer) {
        report_lost(index, id, trace.calls[next], review);
      } else if (ended_well) {
        left.push_back(id);
      }
    }
    if (!left.empty()) report_left(left, review);
  }

 private:
  // The same line again is a loop or a helper, which keeps each pointer somewhere else.
  static bool overwrites(const trace::Call& later, const trace::Call& earlier) {
    return later.location != earlier.location && later.callers == earlier.callers;
  }

  static void report_lost(trace::CallIndex index, ArrayId id, const trace::Call& later, Review& review) {
    Draft draft = review.draft(FindingKind::leak, Severity::warning, index, id);
    draft.finding.message = fmt::format(
        "The {} that {} allocated here are never used and cannot be freed. {} at {} makes an allocation of its own and "
        "overwrites {}, the only pointer to this one. Remove this call.",
        base::format_bytes(review.shape(id).size_bytes), review.call(index).function, later.function,
        describe_line(later.location, draft.finding.location), review.program().arrays[id].variable_name);
    draft.relate(later.location);
    review.add(std::move(draft));
  }

  void report_left(const std::vector<ArrayId>& latest_first, Review& review) const {
    const ArrayId first = latest_first.back();
    const trace::CallIndex call =
        std::min<size_t>(review.allocation(first).first_call, program_.trace.calls.size() - 1);
    Draft draft = review.draft(FindingKind::leak, Severity::note, call, first);
    uint64_t total_bytes = 0;
    for (const ArrayId id : std::views::reverse(latest_first)) {
      total_bytes += program_.arrays[id].size_bytes;
      draft.relate(review.allocation(id).location);
    }
    const size_t others = latest_first.size() - 1;
    draft.finding.message = fmt::format(
        "{}{} never freed ({}). That does no harm as the program ends, but in a loop or a longer program the device "
        "runs out of memory: call {} after the last use.",
        review.name(first), others == 0 ? " is" : fmt::format(" and {} are", base::counted(others, "other allocation")),
        base::format_bytes(total_bytes), freeing_call(review.allocation(first)));
    draft.finding.occurrences = latest_first.size();
    review.add(std::move(draft));
  }
};

}  // namespace

std::unique_ptr<Check> check_leaks(const Program& program) { return std::make_unique<Leaks>(program); }

}  // namespace stridelab::checks
