#include "checks/explain/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "checks/explain/boil_down.hpp"
#include "model/array_finder.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

// Many programs print the outcome of their own check and return 0 either way. Only a line that ends with the word
// counts, so that "0 FAILED" and a table's heading do not.
bool has_verdict_of_failure(std::string_view output) {
  return std::ranges::any_of(base::split_lines(output), [](std::string_view line) {
    line = base::trim(line, " \t.!");
    return (line.ends_with("FAIL") || line.ends_with("FAILED")) && line.find("PASS") == std::string_view::npos &&
           line.find_first_of("0123456789") == std::string_view::npos;
  });
}

// What a caller can make a library's kernel do. How its threads share the work is the library's business.
bool can_follow_from_arguments(FindingKind kind) {
  using enum FindingKind;
  return std::ranges::count(
             std::array{out_of_bounds, misaligned, host_pointer, use_after_free, uninitialized, padding_access},
             kind) != 0;
}

bool is_about_lanes(FindingKind kind) {
  using enum FindingKind;
  return std::ranges::count(std::array{uncoalesced, bank_conflict, row_wrap, wrong_stride}, kind) != 0;
}

}  // namespace

const ArrayShape& Review::shape(ArrayId array) const { return *find_array(results_, program_.arrays[array].ref); }

flow::Cell Review::cell(ArrayId array, int64_t offset_bytes) const {
  return inquiry_.cell_in(shape(array), shape(array).address + offset_bytes);
}

const trace::Allocation& Review::allocation(ArrayId array) const {
  return program_.trace.allocations[program_.arrays[array].ref.allocation];
}

const trace::Site& Review::site(const Witness& witness) const {
  return program_.kernel(witness.moment.call).sites[witness.site];
}

std::vector<Argument> Review::arguments(trace::CallIndex launch) const {
  return scalar_arguments(program_.kernel(launch), program_.launch(launch));
}

std::string Review::describe(const Witness& witness) const {
  const std::string target = witness.array == trace::none
                                 ? fmt::format("address {:#x}", static_cast<uint64_t>(witness.offset_bytes))
                                 : describe_cell(witness.array, witness.offset_bytes);
  return fmt::format("{} {} {}", describe_thread(program_.launch(witness.moment.call), witness.thread),
                     past_verb(witness.kind), target);
}

std::string Review::describe_cell(ArrayId array, int64_t offset_bytes) const {
  const ArrayShape& of = shape(array);
  const Position position = position_of(of, offset_bytes);
  if (cell_count(of) == 1 && position.region == Region::cell) return of.name;
  return describe_position(of, position) + " of " + of.name;
}

std::string Review::introduce(ArrayId array) const {
  const ArrayShape& of = shape(array);
  return fmt::format("{} ({}{})", of.name, of.guessed && of.rank > 1 ? "seemingly " : "", describe_shape(of));
}

Draft Review::draft(FindingKind kind, Severity severity, const Witness& witness) const {
  const trace::Site& at = site(witness);
  const trace::Kernel& kernel = program_.kernel(witness.moment.call);
  const trace::Call& launch = call(witness.moment.call);
  Draft draft{.is_inside_library = at.location.line == 0, .is_emulated = at.is_emulated, .array = witness.array};
  // A helper's line is a mistake of its own in each kernel that calls it.
  const uint32_t kernel_of_helper = at.callers.empty() ? trace::none : kernel.id;
  draft.origins = {
      {.kind = kind, .line = draft.is_inside_library ? launch.location : at.location, .kernel = kernel_of_helper}};
  draft.finding = {.kind = kind,
                   .severity = severity,
                   .location = at.location.line != 0      ? at.location
                               : kernel.is_from_library() ? launch.location
                                                          : kernel.location,
                   .related = kernel.is_from_library() && at.location.line == 0 ? launch.callers : at.callers,
                   .moment = witness.moment,
                   .thread = witness.thread,
                   .offset_bytes = witness.offset_bytes};
  return draft;
}

Draft Review::draft(FindingKind kind, Severity severity, trace::CallIndex call, ArrayId array) const {
  const trace::Call& at = program_.trace.calls[call];
  Draft draft{.array = array};
  draft.origins = {{.kind = kind, .line = at.location, .function = at.function}};
  draft.finding = {
      .kind = kind, .severity = severity, .location = at.location, .related = at.callers, .moment = {call}};
  return draft;
}

bool Review::program_failed() const {
  const trace::Trace& trace = program_.trace;
  return !trace.stop && trace.exception() == nullptr && (trace.exit_code != 0 || has_verdict_of_failure(trace.output));
}

void Review::add(Draft draft) {
  const bool is_shared = draft.array != trace::none && program_.arrays[draft.array].ref.is_shared();
  if (draft.is_inside_library && (is_shared || !can_follow_from_arguments(draft.finding.kind))) return;
  if (draft.is_emulated && is_about_lanes(draft.finding.kind)) return;
  if (draft.is_inside_library) {
    draft.finding.message = fmt::format("In a kernel that a library launches for this line, {}",
                                        base::uncapitalized(draft.finding.message));
  }
  if (draft.array != trace::none) draft.finding.array = program_.arrays[draft.array].ref;
  std::erase(draft.spoils, trace::none);
  drafts_.push_back(std::move(draft));
}

void Review::omit(std::string sentence) {
  results_.complete = false;
  results_.omissions.push_back(std::move(sentence));
}

void Review::mention(const std::string& sentence) {
  if (std::ranges::count(results_.omissions, sentence) == 0) results_.omissions.push_back(sentence);
}

std::vector<Finding> Review::conclude() { return boil_down(std::move(drafts_), *this); }

}  // namespace stridelab::checks
