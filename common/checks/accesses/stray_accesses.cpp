// A kernel's accesses to what is not a live array: out of bounds, misaligned, freed, or on the host.
#include <fmt/format.h>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "checks/accesses/offences.hpp"
#include "checks/accesses/wild_pointer.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/index_cause.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

// A fault at a stencil's first step ends the warp before its loops can show their formula.
bool is_just_above_first_row(const Witness& access, const ArrayShape& shape) {
  constexpr int64_t widest_stencil_rows = 8;
  return shape.rank == 2 && access.kind == trace::EventKind::load && access.offset_bytes < 0 &&
         -access.offset_bytes <= widest_stencil_rows * static_cast<int64_t>(shape.rows.stride_bytes);
}

class StrayAccesses : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_launch_start(const ProfilePointer& profile) override { profile_ = profile; }

  void on_requests(const Requests& requests) override {
    for (const Request& request : requests.all) {
      if (request.reach == Reach::inside || request.reach == Reach::nothing) continue;
      Offences& offences = request.reach == Reach::outside ? outside_
                           : request.reach == Reach::freed ? freed_
                                                           : misaligned_;
      const Offence* added =
          offences.add(requests, request, request.footprint->lanes, profile_, program_.launch(profile_->call).kernel);
      if (added == nullptr) continue;
      const Array* array = request.array == trace::none ? nullptr : &program_.arrays[request.array];
      scenes_[added] = {requests.batch.address(*request.event, request.first_lane()), request.event->space,
                        array == nullptr ? 0 : array->size_bytes};
    }
  }

  // A launch has a digest only if every access lies inside a live array.
  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return true; }
  [[nodiscard]] uint64_t sightings() const override { return scenes_.size(); }

  void report(Review& review) override {
    for (const Offence* offence : outside_.in_order()) add(*offence, outside(*offence, review), review);
    for (const Offence* offence : freed_.in_order()) add(*offence, freed(*offence, review), review);
    for (const Offence* offence : misaligned_.in_order()) add(*offence, misaligned(*offence, review), review);
  }

 private:
  struct Scene {
    uint64_t address = 0;
    trace::Space space = trace::Space::global;
    uint64_t array_bytes = 0;
  };

  void add(const Offence& offence, Draft draft, Review& review) const {
    draft.finding.occurrences = offence.count;
    draft.spoils_everything = offence.profile->cut_short;
    review.add(std::move(draft));
  }

  [[nodiscard]] Draft outside(const Offence& offence, const Review& review) const {
    const Witness& first = offence.first;
    const Scene& scene = scenes_.at(&offence);
    if (scene.space == trace::Space::local || scene.space == trace::Space::shared) {
      if (first.array == trace::none) return without_array(offence, scene.space, review);
    } else if (std::optional<Draft> draft = explain_wild_pointer(first, scene.address, review)) {
      return std::move(*draft);
    }
    Draft draft = review.draft(FindingKind::out_of_bounds, Severity::error, first);
    const ArrayRef& ref = program_.arrays[first.array].ref;
    if (ref.is_shared() && program_.trace.kernels[ref.kernel].shared_variables[ref.shared_variable].size_bytes == 0 &&
        first.offset_bytes >= 0) {
      explain_dynamic_shared(offence, scene.array_bytes, review, draft);
      return draft;
    }
    const ArrayShape& shape = review.shape(first.array);
    const std::string size = shape.size_bytes < shape.element.element_bytes
                                 ? fmt::format("only {}, less than one {}", base::counted(shape.size_bytes, "byte"),
                                               shape.element.spelling())
                                 : describe_shape(shape);
    draft.finding.message =
        fmt::format("{}, {} the array, which {} {}.{}", base::capitalized(review.describe(first)),
                    first.offset_bytes < 0 ? "before the start of" : "past the end of",
                    shape.guessed && shape.rank > 1 ? "seems to have" : "has", size, how_many(offence));
    if (const std::optional<IndexCause> cause = find_index_cause(*offence.use(), review)) {
      cite(*cause, *offence.use(), review, draft);
    } else if (is_just_above_first_row(first, shape)) {
      draft.finding.message +=
          " That is just above the first row, as when threads at an edge look at a neighbour that does not exist. Test "
          "the neighbour's own row and col before the access, or clamp them.";
    } else {
      draft.finding.message += " Check the index against the array's size before the access.";
    }
    if (!offence.profile->cut_short && first.kind != trace::EventKind::load) {
      draft.finding.message += " The GPU reports no error for this, and overwrites whatever lies there.";
    }
    draft.finding.picture = picture_of(offence, shape, "outside the array");
    return draft;
  }

  static void explain_dynamic_shared(const Offence& offence, uint64_t given_bytes, const Review& review, Draft& draft) {
    const ArrayShape& shape = review.shape(offence.first.array);
    const auto needed_bytes = static_cast<uint64_t>(offence.use()->bytes.end);
    // Another line may use a halo beyond what this one needs, but not half as much again.
    const uint64_t bytes_if_elements = given_bytes * shape.element.element_bytes;
    const bool counts_elements = bytes_if_elements >= needed_bytes && 2 * bytes_if_elements < 3 * needed_bytes;
    draft.finding.message = fmt::format(
        "{}, but the launch gives that extern __shared__ array {}. This line needs {}. The size is the third number in "
        "<<<grid, block, bytes>>>{}.",
        base::capitalized(review.describe(offence.first)),
        given_bytes == 0 ? "no memory" : "only " + base::counted(given_bytes, "byte"),
        base::counted(needed_bytes, "byte"),
        counts_elements ? "; it counts bytes, so multiply it by " + size_of(shape) : "");
    const trace::SourceLocation& launch_line = review.call(offence.first.moment.call).location;
    draft.relate(launch_line);
    draft.origins.push_back({.kind = FindingKind::out_of_bounds, .line = launch_line});
  }

  static Draft without_array(const Offence& offence, trace::Space space, const Review& review) {
    const Witness& first = offence.first;
    Draft draft = review.draft(FindingKind::out_of_bounds, Severity::error, first);
    draft.finding.message = fmt::format(
        "{} {} outside its {}. Check the index of the array that this line uses.",
        base::capitalized(describe_thread(review.program().launch(first.moment.call), first.thread)),
        past_verb(first.kind), space == trace::Space::local ? "own local variables" : "block's shared memory");
    return draft;
  }

  [[nodiscard]] Draft freed(const Offence& offence, const Review& review) const {
    const Witness& first = offence.first;
    Draft draft = review.draft(FindingKind::use_after_free, Severity::error, first);
    const trace::SourceLocation& freed_at = review.call(program_.arrays[first.array].freed_by).location;
    draft.finding.message = fmt::format(
        "{}, but that array was freed at {}, before the launch. Free an array only after the last kernel that uses it. "
        "An object whose destructor frees it does so whenever a copy of the object is destroyed.",
        base::capitalized(review.describe(first)), describe_line(freed_at, draft.finding.location));
    draft.relate(freed_at);
    draft.relate(review.call(first.moment.call).location);
    draft.origins.push_back({.kind = FindingKind::use_after_free, .array = first.array});
    return draft;
  }

  [[nodiscard]] Draft misaligned(const Offence& offence, const Review& review) const {
    const Witness& first = offence.first;
    Draft draft = review.draft(FindingKind::misaligned, Severity::error, first);
    const uint64_t excess_bytes = scenes_.at(&offence).address % first.width_bytes;
    const bool is_wider =
        first.array != trace::none && first.width_bytes > review.shape(first.array).element.element_bytes;
    draft.finding.message = fmt::format(
        "{0} {1} {2} bytes at {3}, an address that is {4} past a multiple of {2}. An access must start at a multiple "
        "of its own size, so the GPU ends the kernel with cudaErrorMisalignedAddress. {5}",
        base::capitalized(describe_thread(program_.launch(first.moment.call), first.thread)),
        first.kind == trace::EventKind::load ? "tried to read" : "tried to write", first.width_bytes,
        first.array == trace::none ? "a local variable"
                                   : fmt::format("byte {} of {}", first.offset_bytes, review.name(first.array)),
        base::counted(excess_bytes, "byte"),
        is_wider ? fmt::format("Cast to the wider type only at every {}th byte, or access the elements one at a time.",
                               first.width_bytes)
                 : fmt::format("Keep every byte offset and pitch that is added to the pointer a multiple of {}.",
                               first.width_bytes));
    draft.relate(review.call(first.moment.call).location);
    return draft;
  }

  ProfilePointer profile_;
  Offences outside_, freed_, misaligned_;
  std::map<const Offence*, Scene> scenes_;
};

}  // namespace

std::unique_ptr<Check> check_stray_accesses(const Program& program) { return std::make_unique<StrayAccesses>(program); }

}  // namespace stridelab::checks
