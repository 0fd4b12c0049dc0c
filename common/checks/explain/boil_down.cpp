#include "checks/explain/boil_down.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "wording/python_terms.hpp"

namespace stridelab::checks {
namespace {

bool is_doubtful(const Draft& draft) { return draft.doubt != Doubt::none; }

// When each array was first spoilt by drafts nearer to the root, and in which kernels.
class Spoilage {
 public:
  explicit Spoilage(const Program& program) : program_(program), first_call_(program.arrays.size(), trace::none) {}

  void add(const Draft& draft) {
    if (is_doubtful(draft) || !names_a_cause(draft.finding)) return;
    const trace::CallIndex call = draft.finding.moment.call;
    if (draft.spoils_everything) everything_from_ = std::min(everything_from_, call);
    const auto spoil = [&](ArrayId array) {
      first_call_[array] = std::min(first_call_[array], call);
      if (kernel_of(draft) != trace::none) in_kernel_.emplace(kernel_of(draft), array);
    };
    for (const ArrayId array : draft.spoils) spoil(array);
    if (draft.array == trace::none) return;
    spoil(draft.array);
    if (draft.finding.thread) faulty_lines_.insert(draft.finding.location);
    faulty_kernels_.insert(kernel_of(draft));
  }

  [[nodiscard]] bool explains(const Draft& draft) const {
    if (draft.depth == Depth::root || draft.array == trace::none) return false;
    if (is_symptom(draft.finding.kind) && faulty_kernels_.contains(kernel_of(draft))) return true;
    // One wrong index often serves several arrays.
    if (draft.depth == Depth::index && faulty_lines_.contains(draft.finding.location)) return true;
    if (draft.depth != Depth::contents) return in_kernel_.contains({kernel_of(draft), draft.array});
    return std::min(everything_from_, first_call_[draft.array]) <= draft.finding.moment.call;
  }

 private:
  [[nodiscard]] uint32_t kernel_of(const Draft& draft) const {
    return program_.launch(draft.finding.moment.call).kernel;
  }

  const Program& program_;
  std::vector<trace::CallIndex> first_call_;
  trace::CallIndex everything_from_ = trace::none;
  std::set<std::pair<uint32_t, ArrayId>> in_kernel_;
  std::set<trace::SourceLocation> faulty_lines_;
  std::set<uint32_t> faulty_kernels_;
};

std::vector<Draft> without_echoes(std::vector<Draft> drafts, const Program& program) {
  std::ranges::stable_sort(drafts, {}, &Draft::depth);
  Spoilage spoilage(program);
  std::vector<Draft> kept;
  size_t counted_in = 0;
  for (Draft& draft : drafts) {
    // Drafts of one depth do not echo each other, except that bad contents stay bad.
    while (counted_in < kept.size() && (kept[counted_in].depth < draft.depth || draft.depth == Depth::contents)) {
      spoilage.add(kept[counted_in++]);
    }
    if (!spoilage.explains(draft)) kept.push_back(std::move(draft));
  }
  return kept;
}

// The kind of the doubtful draft that would best explain a failure. There must be one.
FindingKind likeliest_suspect(const std::vector<Draft>& drafts) {
  // What names a cause is likelier than a symptom, and what is worth a note anyway is likelier than what is not.
  const auto likeliest = std::ranges::min_element(drafts, {}, [](const Draft& draft) {
    return std::tuple(!is_doubtful(draft), is_symptom(draft.finding.kind), draft.doubt);
  });
  return likeliest->finding.kind;
}

void settle_doubts(std::vector<Draft>& drafts, bool program_failed) {
  if (std::ranges::none_of(drafts, is_doubtful)) return;
  const bool is_explained = std::ranges::any_of(
      drafts, [](const Draft& draft) { return !is_doubtful(draft) && draft.finding.severity != Severity::note; });
  const FindingKind suspect = likeliest_suspect(drafts);
  const bool blames_suspect = program_failed && !is_explained;
  const bool has_a_cause = is_explained || (blames_suspect && !is_symptom(suspect));
  if (has_a_cause) {
    std::erase_if(drafts, [](const Draft& draft) { return is_doubtful(draft) && is_symptom(draft.finding.kind); });
  }
  for (Draft& draft : drafts) {
    if (!is_doubtful(draft)) continue;
    if (blames_suspect && draft.finding.kind == suspect) {
      draft.doubt = Doubt::none;
      draft.finding.severity = Severity::warning;
      draft.finding.message += " This can be meant, but the program failed and nothing else in the run explains that.";
    } else {
      draft.finding.severity = Severity::note;
    }
  }
  std::erase_if(drafts, [](const Draft& draft) { return draft.doubt == Doubt::else_silent; });
}

// False if the first draft's advice mends the other's access too.
bool add_further_guard(const Draft& other, const std::string& array_name, Draft& first) {
  std::vector<GuardNeed>& needs = first.guard.needs;
  const auto is_met = [&](const GuardNeed& need) {
    return std::ranges::any_of(needs, [&](const GuardNeed& given) { return given.covers(need); });
  };
  // Another launch has other sizes, and so other bounds for the same guard.
  if (needs.empty() || other.finding.moment.call != first.finding.moment.call ||
      std::ranges::all_of(other.guard.needs, is_met)) {
    return false;
  }
  needs.insert(needs.end(), other.guard.needs.begin(), other.guard.needs.end());
  first.finding.message += fmt::format(" The access to {} at {} needs more than that. {}", array_name,
                                       describe_line(other.finding.location, first.finding.location), other.guard.text);
  return true;
}

// Drafts that share an origin. The first speaks for all.
struct MergedDrafts {
  Draft first;
  std::set<std::string> other_arrays;  // that its message holds for too

  void add(const Draft& draft, const Review& review) {
    first.finding.occurrences += draft.finding.occurrences;
    if (draft.finding.severity != first.finding.severity) return;
    first.relate(draft.finding.location);
    for (const trace::SourceLocation& location : draft.finding.related) first.relate(location);
    if (draft.finding.kind != first.finding.kind || draft.array == trace::none || first.array == trace::none) return;
    const std::string& name = review.name(draft.array);
    if (!add_further_guard(draft, name, first) && name != review.name(first.array)) other_arrays.insert(name);
  }

  // With a space in front, or empty.
  [[nodiscard]] std::string mention_other_arrays() const {
    constexpr size_t most_named = 4;
    if (other_arrays.empty()) return {};
    if (other_arrays.size() > most_named) return fmt::format(" The same goes for {} more arrays.", other_arrays.size());
    return fmt::format(" The same goes for {}.", fmt::join(other_arrays, " and "));
  }
};

std::vector<MergedDrafts> merge_by_origin(std::vector<Draft> drafts, const Review& review) {
  std::ranges::stable_sort(drafts, {}, [](const Draft& draft) { return draft.finding.severity; });
  std::vector<MergedDrafts> merged;
  std::map<Origin, size_t> by_origin;
  for (Draft& draft : drafts) {
    size_t target = merged.size();
    for (const Origin& origin : draft.origins) {
      if (const auto known = by_origin.find(origin); known != by_origin.end()) target = std::min(target, known->second);
    }
    for (const Origin& origin : draft.origins) by_origin.emplace(origin, target);
    if (target == merged.size()) {
      merged.push_back({std::move(draft)});
    } else {
      merged[target].add(draft, review);
    }
  }
  return merged;
}

void tidy_related(Finding& finding) {
  std::set<trace::SourceLocation> seen{finding.location};
  std::erase_if(finding.related, [&](const trace::SourceLocation& location) {
    return location.line == 0 || !trace::is_user_file(location.file) || !seen.insert(location).second;
  });
}

}  // namespace

std::vector<Finding> boil_down(std::vector<Draft> drafts, const Review& review) {
  drafts = without_echoes(std::move(drafts), review.program());
  settle_doubts(drafts, review.program_failed());
  std::vector<Finding> findings;
  for (MergedDrafts& merged : merge_by_origin(std::move(drafts), review)) {
    Finding& finding = findings.emplace_back(std::move(merged.first.finding));
    finding.message += merged.mention_other_arrays();
    tidy_related(finding);
    if (finding.moment.call < review.program().trace.calls.size())
      finding.message = in_terms_of(review.call(finding.moment.call).api, std::move(finding.message));
  }
  std::ranges::stable_sort(findings, {},
                           [](const Finding& finding) { return std::pair(finding.severity, finding.moment); });
  return findings;
}

}  // namespace stridelab::checks
