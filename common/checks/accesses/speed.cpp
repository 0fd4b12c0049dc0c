// Requests that move many sectors for few bytes, and shared accesses that queue at one bank.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/quantities.hpp"
#include "base/rounding.hpp"
#include "checks/checks.hpp"
#include "checks/explain/review.hpp"
#include "checks/explain/tile_padding.hpp"
#include "model/request_cost.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

constexpr int64_t widest_access_bytes = 16;  // a float4
// A vector such as double4 takes two of the widest accesses.
constexpr int64_t widest_split_vector_bytes = 2 * widest_access_bytes;
// Of a larger element, the advice to split it into fields or load it whole is not given.
constexpr int64_t widest_record_bytes = 64;

// As many sectors as a whole warp needs for floats that lie side by side. Fewer cost little, however they are used.
constexpr uint64_t least_sectors_of_a_wasteful_request = 4;
// A request that merely starts in the middle of a sector moves only one more than it must.
constexpr uint64_t least_waste_factor = 2;

bool wastes_sectors(const Use& use) {
  return use.sectors >= least_sectors_of_a_wasteful_request * use.request_count &&
         use.sectors >= least_waste_factor * use.fewest_sectors;
}

// At least one for each request, on average.
bool has_bank_conflicts(const Use& use) { return use.bank_conflicts >= use.request_count; }

// The distance between neighbouring lanes in most of the sample; 0 if there is none.
int64_t usual_stride(const Use& use) {
  std::map<int64_t, size_t> lanes_by_stride;
  size_t lanes = 0;
  for (const Sweep& sweep : use.sample) {
    lanes += sweep.thread_count;
    // Any two lanes are evenly spaced.
    if (sweep.thread_count > 2) lanes_by_stride[std::abs(int64_t{sweep.stride_bytes})] += sweep.thread_count;
  }
  for (const auto& [stride, count] : lanes_by_stride) {
    if (2 * count > lanes) return stride;
  }
  return 0;
}

// -G makes one access for each part of a vector, where an optimised build makes one in all.
bool may_be_split_vector(const Use& use, const LaunchProfile& profile, int64_t stride) {
  if (stride > widest_split_vector_bytes || !std::has_single_bit(static_cast<uint64_t>(stride))) return false;
  return std::ranges::any_of(profile.uses, [&](const Use& other) {
    const bool is_alike = other.first.array == use.first.array && other.first.kind == use.first.kind;
    const bool starts_in_same_vector = other.bytes.begin / widest_access_bytes == use.bytes.begin / widest_access_bytes;
    return is_alike && starts_in_same_vector && other.bytes.begin != use.bytes.begin;
  });
}

// An unrolled loop makes several instructions of one line, and the totals are for all of them.
Use with_totals_of_its_line(const Use& use, const LaunchProfile& profile, const trace::Kernel& kernel) {
  Use whole = use;
  for (const Use& other : profile.uses) {
    if (&other == &use || other.first.array != use.first.array || other.first.kind != use.first.kind) continue;
    if (kernel.sites[other.first.site].location != kernel.sites[use.first.site].location) continue;
    whole.request_count += other.request_count;
    whole.sectors += other.sectors;
    whole.used_bytes += other.used_bytes;
    whole.bank_conflicts += other.bank_conflicts;
  }
  return whole;
}

// As in a transpose: the kernel moves the same cells the other way along rows, so exchanging x and y gains nothing.
bool has_coalesced_counterpart(const Use& use, const LaunchProfile& profile) {
  return std::ranges::any_of(profile.uses, [&](const Use& other) {
    return other.first.kind != use.first.kind && other.sectors != 0 && other.used_bytes == use.used_bytes &&
           usual_stride(other) == other.first.width_bytes;
  });
}

std::string sector_picture(int64_t stride, uint64_t width_bytes) {
  constexpr int64_t sectors_shown = 6, bytes_per_mark = 4;
  std::string text;
  for (int64_t sector = 0; sector < sectors_shown; ++sector) {
    text += '[';
    for (int64_t byte = 0; byte < sector_bytes; byte += bytes_per_mark) {
      const int64_t in_step = (sector * sector_bytes + byte) % std::min<int64_t>(stride, sector_bytes);
      text += in_step < static_cast<int64_t>(width_bytes) ? '#' : '.';
    }
    text += ']';
  }
  return text + " ...\n[ ] a 32-byte sector   # used   . moved for nothing\n";
}

class Speed : public Check {
 public:
  using Check::Check;

  void report(Review& review) override {
    for (const ProfilePointer& profile : review.studied_launches()) {
      if (profile->cut_short) continue;
      for (const Use& use : profile->uses) judge(use, *profile, review);
    }
  }

 private:
  void judge(const Use& use, const LaunchProfile& profile, Review& review) const {
    const bool is_wasteful = wastes_sectors(use);
    if (use.first.kind == trace::EventKind::atomic || (!is_wasteful && !has_bank_conflicts(use))) return;
    const int64_t stride = usual_stride(use);
    const bool leaves_even_gaps = stride > use.first.width_bytes;
    const trace::Kernel& kernel = program_.kernel(profile.call);
    if (!leaves_even_gaps || (!kernel.optimized && may_be_split_vector(use, profile, stride))) return;
    const Use line = with_totals_of_its_line(use, profile, kernel);
    Draft draft = is_wasteful ? uncoalesced(line, stride, has_coalesced_counterpart(use, profile), review)
                              : bank_conflict(line, profile, stride, review);
    draft.depth = Depth::speed;
    draft.finding.occurrences = use.request_count;
    draft.origins.push_back(
        {.kind = draft.finding.kind, .kernel = program_.launch(profile.call).kernel, .array = use.first.array});
    review.add(std::move(draft));
  }

  static const char* access_noun(const Use& use) {
    return use.first.kind == trace::EventKind::load ? "load from" : "store to";
  }

  static Draft uncoalesced(const Use& use, int64_t stride, bool turns_data, const Review& review) {
    const ArrayShape& shape = review.shape(use.first.array);
    // A script says what its elements are, and a slice with a step skips whole ones.
    const bool skips_elements = review.program().trace.is_of_script() && stride > shape.element.element_bytes;
    const bool steps_by_small_element = stride == shape.element.element_bytes && stride <= widest_record_bytes;
    const bool is_field = !skips_elements && (steps_by_small_element || stride <= widest_access_bytes);
    const bool crosses_lines = shape.rank > 1 && stride % axes_fastest_first(shape)[1].stride_bytes == 0;
    std::string advice = "Let neighbouring threads, which differ in threadIdx.x, take neighbouring elements.";
    if (is_field) {
      advice =
          "Each takes one part of a larger element: keep each field in an array of its own, or load the whole element "
          "at once.";
    } else if (crosses_lines && turns_data) {
      advice = "Exchanging x and y would only move the waste to the other access: go through a tile in shared memory.";
    } else if (crosses_lines) {
      advice =
          is_column_major(shape)
              ? "Each is in a column of its own: let threadIdx.x count rows, which lie next to each other here."
              : "Each is in a row of its own: let threadIdx.x count columns, or go through a tile in shared memory.";
    }
    Draft draft = review.draft(FindingKind::uncoalesced, Severity::note, use.worst);
    draft.finding.message = fmt::format(
        "A warp's {} {} moves {} sectors where {} would do. Neighbouring threads are {} apart. {} In all: {}, {} "
        "sectors, {}% of their bytes used.",
        access_noun(use), shape.name, use.worst_cost, base::divide_up(use.worst_bytes, sector_bytes),
        base::counted(stride, "byte"), advice, base::counted(use.request_count, "request"), base::grouped(use.sectors),
        100 * use.used_bytes / (use.sectors * sector_bytes));
    draft.finding.picture = sector_picture(stride, use.first.width_bytes);
    return draft;
  }

  static Draft bank_conflict(const Use& use, const LaunchProfile& profile, int64_t stride, const Review& review) {
    const ArrayShape& shape = review.shape(use.first.array);
    std::string advice;
    if (shape.rank == 1 || stride % shape.rows.stride_bytes != 0) {
      advice = " Let neighbouring threads take neighbouring elements.";
    } else if (const std::optional<uint32_t> padding = padding_that_spreads(use, profile, shape)) {
      advice = fmt::format(" Give each row {}, [{}], to spread a column over the banks.",
                           *padding == 1 ? "one more element" : base::counted(*padding, "more element"),
                           shape.cols.extent + *padding);
    }
    Draft draft = review.draft(FindingKind::bank_conflict, Severity::note, use.worst);
    draft.finding.message = fmt::format(
        "A warp's {} {} has {}, by a model of the 32 banks. Neighbouring threads are {} apart, so several "
        "ask the same bank and wait in turn.{} In all: {}, {}.",
        access_noun(use), shape.name, base::counted(use.worst_cost, "bank conflict"), base::counted(stride, "byte"),
        advice, base::counted(use.request_count, "request"), base::counted(use.bank_conflicts, "conflict"));
    return draft;
  }
};

}  // namespace

std::unique_ptr<Check> check_speed(const Program& program) { return std::make_unique<Speed>(program); }

}  // namespace stridelab::checks
