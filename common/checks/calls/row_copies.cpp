// A loop that copies an array row by row, and gives each copy the number of elements as its size.
#include <fmt/format.h>

#include "base/quantities.hpp"
#include "checks/checks.hpp"
#include "checks/explain/review.hpp"
#include "model/box.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

class RowCopies : public Check {
 public:
  using Check::Check;

  void on_call(trace::CallIndex index, const trace::Call& call) override {
    if (call.kind != trace::CallKind::copy || call.dimensions != 1 || !moves_bytes(call)) return;
    for (const trace::Endpoint* side : {&call.destination, &call.source}) {
      const ArrayId id = program_.array_of(side->allocation);
      if (id == trace::none) continue;
      Series& series = state_of(series_, id)[side == &call.source ? 1 : 0];
      const uint64_t offset = side->address - program_.arrays[id].address;
      if (series.count == 0) series = {index, 0, call.extent.width_bytes};
      if (series.count == 1) series.step_bytes = offset;
      series.is_even =
          series.is_even && offset == series.count * series.step_bytes && call.extent.width_bytes == series.width_bytes;
      ++series.count;
    }
  }

  void report(Review& review) override {
    for (ArrayId id = 0; id < series_.size(); ++id) {
      for (const Series& series : series_[id]) {
        if (series.count > 1 && series.is_even) judge(series, id, review);
      }
    }
  }

 private:
  // All 1D copies to an array, or all from it.
  struct Series {
    trace::CallIndex first_call = trace::none;
    uint64_t count = 0, width_bytes = 0, step_bytes = 0;
    bool is_even = true;
  };

  static void judge(const Series& series, ArrayId id, Review& review) {
    const ArrayShape& shape = review.shape(id);
    const uint64_t element_bytes = shape.element.element_bytes;
    const bool size_counts_elements = element_bytes > 1 && series.width_bytes > element_bytes &&
                                      series.width_bytes * element_bytes == series.step_bytes;
    const bool steps_through_all_rows = series.count * series.step_bytes == shape.size_bytes;
    if (!size_counts_elements || !steps_through_all_rows || review.allocation(id).pitch_bytes != 0) return;
    const trace::Call& call = review.call(series.first_call);
    Draft draft = review.draft(FindingKind::partial_copy, Severity::warning, series.first_call, id);
    // A strip that is just so wide is meant if the other side has room for no more.
    for (const trace::Endpoint* side : {&call.destination, &call.source}) {
      if (side->allocation == trace::none) return;
      const uint64_t size_bytes = review.program().trace.allocations[side->allocation].size_bytes;
      if (size_bytes != shape.size_bytes && size_bytes != series.step_bytes) return;
      draft.spoils.push_back(review.program().array_of(side->allocation));
    }
    draft.finding.message = fmt::format(
        "{} copied {} of each {}-byte row of {}: the size counts bytes, so pass {} * {}.", call.function,
        base::counted(series.width_bytes, "byte"), series.step_bytes, shape.name, series.width_bytes, size_of(shape));
    draft.finding.offset_bytes = static_cast<int64_t>(series.width_bytes);
    draft.finding.occurrences = series.count;
    review.add(std::move(draft));
  }

  std::vector<std::array<Series, 2>> series_;  // by array: to it, from it
};

}  // namespace

std::unique_ptr<Check> check_row_copies(const Program& program) { return std::make_unique<RowCopies>(program); }

}  // namespace stridelab::checks
