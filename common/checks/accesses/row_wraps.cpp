// A step to the left or right that leaves its row and lands in the next one.
#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "checks/accesses/neighbourhoods.hpp"
#include "checks/checks.hpp"
#include "checks/explain/review.hpp"
#include "checks/explain/sketch.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

std::string describe_wrapped_step(const Witness& witness, bool went_back, const Review& review) {
  const ArrayShape& shape = review.shape(witness.array);
  const std::vector<std::string> nouns = axis_nouns(shape);
  const std::string &place = nouns[0], &line = nouns[1];
  const std::string landing =
      went_back ? fmt::format("the end of the {0} before its own. It works at the start of a {0}", line)
                : fmt::format("the start of the {0} after its own. It works at the end of a {0}", line);
  return fmt::format(
      "{}, {}, and in memory the {}s follow each other, so a step {} is still inside the array but is no neighbour. "
      "Test the neighbour's own {}, not the flat index: it must be from 0 to {}.",
      base::capitalized(review.describe(witness)), landing, line, went_back ? "back" : "on", place,
      axes_fastest_first(shape)[0].extent - 1);
}

Draft draft_row_wrap(const Use& use, const std::vector<WrappedStep>& steps, const Review& review) {
  const WrappedStep& first = steps.front();
  Witness witness = use.first;
  witness.thread = first.thread;
  witness.moment.event = first.event;
  witness.offset_bytes = first.offset_bytes;

  Draft draft = review.draft(FindingKind::row_wrap, Severity::warning, witness);
  draft.depth = Depth::index;
  draft.origins.push_back(
      {.kind = FindingKind::row_wrap, .kernel = review.program().launch(witness.moment.call).kernel});
  draft.finding.message = describe_wrapped_step(witness, first.went_back, review);
  draft.finding.occurrences = steps.size();
  Sketch sketch(review.shape(witness.array));
  sketch.explain('X', "reached from the other edge");
  for (const WrappedStep& step : steps) sketch.mark(step.offset_bytes, 'X');
  draft.finding.picture = sketch.text();
  return draft;
}

class RowWraps : public Check {
 public:
  using Check::Check;

  void report(Review& review) override {
    for (const ProfilePointer& profile : review.studied_launches()) {
      std::map<ArrayId, uint32_t> accesses_of_a_thread;  // at most
      for (const Use& use : profile->uses) accesses_of_a_thread[use.first.array] += use.most_turns;
      for (const auto& [array, accesses] : accesses_of_a_thread) {
        const bool may_visit_a_neighbour = accesses > 1;
        if (may_visit_a_neighbour) judge(*profile, array, review);
      }
    }
  }

 private:
  void judge(const LaunchProfile& profile, ArrayId array, Review& review) const {
    const ArrayShape& shape = review.shape(array);
    // A tile is often filled by a flat index and then read by rows and columns; padding has a check of its own.
    if (shape.rank == 1 || shape.array.is_shared() || program_.arrays[array].pitch_bytes != 0) return;
    for (const auto& [use, steps] : find_wrapped_steps(profile, program_.launch(profile.call), array, shape)) {
      review.add(draft_row_wrap(*use, steps, review));
    }
  }
};

}  // namespace

std::unique_ptr<Check> check_row_wraps(const Program& program) { return std::make_unique<RowWraps>(program); }

}  // namespace stridelab::checks
