// An index with a wrong stride that stays inside its array and collides with nothing.
#include <fmt/format.h>

#include "checks/checks.hpp"
#include "checks/explain/index_cause.hpp"
#include "checks/explain/index_model.hpp"
#include "checks/explain/sketch.hpp"
#include "model/layout.hpp"

namespace stridelab::checks {
namespace {

class Strides : public Check {
 public:
  using Check::Check;

  void report(Review& review) override {
    for (const ProfilePointer& profile : review.studied_launches()) {
      if (profile->cut_short) continue;
      for (const Use& use : profile->uses) judge(use, review);
    }
  }

 private:
  static void judge(const Use& use, Review& review) {
    const ArrayShape& shape = review.shape(use.first.array);
    const bool has_access_for_each_cell = use.access_count >= cell_count(shape);
    if (shape.array.is_shared() || shape.rank == 1 || !has_access_for_each_cell) return;
    const bool ends_at_last_cell = use.bytes.end == last_cell_offset(shape) + shape.element.element_bytes;
    if (ends_at_last_cell) {
      if (review.program_failed()) suspect_other_rows(use, review);
      return;
    }
    const std::optional<IndexCause> cause = find_index_cause(use, review);
    if (!cause || cause->kind != IndexCause::Kind::stride) return;
    Draft draft = review.draft(FindingKind::wrong_stride, Severity::warning, use.first);
    draft.depth = Depth::index;
    draft.finding.message =
        fmt::format("This line {} the wrong cells of {}: some more than once, and others never.",
                    use.first.kind == trace::EventKind::load ? "reads" : "writes", review.introduce(use.first.array));
    cite(*cause, use, review, draft);
    draft.finding.picture = overlap_picture(use, shape);
    review.add(std::move(draft));
  }

  // Every cell is written once, but in rows of the wrong length. A column-major walk looks just the same.
  static void suspect_other_rows(const Use& use, Review& review) {
    const ArrayShape& shape = review.shape(use.first.array);
    const bool is_oblong = shape.rank == 2 && shape.rows.extent != shape.cols.extent && !is_column_major(shape);
    const std::optional<IndexModel> model =
        is_oblong && use.first.kind == trace::EventKind::store ? fit_index(use, review.program()) : std::nullopt;
    if (!model || model->levels.size() != 2) return;
    const Level &fast = model->levels[0], &slow = model->levels[1];
    const int64_t element_bytes = shape.element.element_bytes;
    const bool walks_densely =
        fast.stride_bytes == element_bytes && slow.stride_bytes == element_bytes * static_cast<int64_t>(fast.count);
    const bool exchanges_extents = fast.count == shape.rows.extent && slow.count == shape.cols.extent;
    if (!walks_densely || !exchanges_extents) return;
    Draft draft = review.draft(FindingKind::wrong_stride, Severity::warning, use.first);
    draft.depth = Depth::index;
    draft.doubt = Doubt::else_silent;
    draft.finding.message =
        fmt::format("This line writes {} as {} rows of {} elements, but its shape is {} rows of {} ({}).", shape.name,
                    slow.count, fast.count, shape.rows.extent, shape.cols.extent, shape.evidence);
    review.add(std::move(draft));
  }
};

}  // namespace

std::unique_ptr<Check> check_strides(const Program& program) { return std::make_unique<Strides>(program); }

}  // namespace stridelab::checks
