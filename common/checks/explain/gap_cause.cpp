#include "checks/explain/gap_cause.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/quantities.hpp"
#include "checks/explain/index_words.hpp"

namespace stridelab::checks {
namespace {

// The sentences for one axis. Each fix fits one of the reasons that grid_gap tells apart.
class ShortfallWords {
 public:
  ShortfallWords(const Shortfall& shortfall, const IndexFacts& store)
      : shortfall_(shortfall),
        level_(shortfall.level),
        store_(store),
        noun_(shortfall.axis ? axis_nouns(store.shape)[*shortfall.axis] : "element"),
        grid_axis_("xyz"[shortfall.grid_axis]),
        thread_axis_("xyz"[shortfall.level.axis]) {}

  // "cols 48 to 51"
  [[nodiscard]] std::string missed() const {
    if (shortfall_.reason == Shortfall::Reason::wrong_block_step) return fmt::format("some {}s", noun_);
    if (!shortfall_.misses_all_the_rest) return "some cells";
    const uint64_t first = level_.launched, last = shortfall_.extent - 1;
    return first == last ? fmt::format("{} {}", noun_, first) : fmt::format("{}s {} to {}", noun_, first, last);
  }

  [[nodiscard]] std::string text() const {
    using enum Shortfall::Reason;
    switch (shortfall_.reason) {
      case local_index:
        return describe_local_index(level_.axis);
      case wrong_block_step:
        return step_by_block_size();
      case swapped_grid:
        return too_few_threads() + " " + turn_the_grid();
      case rounded_down:
        return too_few_threads() + " " + round_the_grid_up();
      case few_blocks:
        return too_few_threads() + " " + launch_more_blocks();
      case told_less:
        return too_few_threads() + " " + doubt_the_size();
      default:
        return fmt::format("One block covers {} of the {}, and no block goes on from there.", level_.launched,
                           base::counted(shortfall_.extent, noun_));
    }
  }

 private:
  [[nodiscard]] std::string too_few_threads() const {
    const std::string cells = base::counted(shortfall_.extent, noun_);
    const bool threads_follow_grid = level_.has_threads && level_.axis == shortfall_.grid_axis;
    if (threads_follow_grid) {
      return fmt::format("The launch has {} along {} for {}, so the rest get no thread.",
                         base::counted(level_.launched, "thread"), grid_axis_, cells);
    }
    const uint64_t blocks = store_.launch.grid.along(shortfall_.grid_axis);
    return fmt::format("The grid has {} along {}, enough for {} of the {}, so the rest get no thread.",
                       base::counted(blocks, "block"), grid_axis_, level_.launched, cells);
  }

  [[nodiscard]] std::string step_by_block_size() const {
    const bool is_grid_size = shortfall_.block_step_cells == store_.launch.grid.along(level_.axis);
    return fmt::format(
        "Each step of blockIdx.{0} moves {1}{2}, but a block has {3} along {0}. Use blockIdx.{0} * blockDim.{0} + "
        "threadIdx.{0}.",
        thread_axis_, base::counted(shortfall_.block_step_cells, noun_), is_grid_size ? " (the value of gridDim)" : "",
        base::counted(shortfall_.threads_per_block, "thread"));
  }

  [[nodiscard]] std::string turn_the_grid() const {
    return fmt::format(
        "The grid fits the array the other way round: the kernel takes the {0} from {1}, so work out that axis of the "
        "grid from the number of {0}s. Here that makes the grid {2}.",
        noun_, grid_axis_, describe_extent(shortfall_.right_grid));
  }

  [[nodiscard]] std::string round_the_grid_up() const {
    const uint64_t blocks = level_.launched / shortfall_.threads_per_block;
    return fmt::format("{0} / {1} rounds down to {2}; round up with ({0} + {1} - 1) / {1}{3}.", shortfall_.extent,
                       shortfall_.threads_per_block, blocks, what_more_blocks_need());
  }

  [[nodiscard]] std::string launch_more_blocks() const {
    return fmt::format("Launch {} along {}{}.", base::counted(shortfall_.blocks_needed(), "block"), grid_axis_,
                       what_more_blocks_need());
  }

  [[nodiscard]] std::string doubt_the_size() const {
    return fmt::format(
        "The kernel was also given {}{}, so either that size is too small or the array has room to spare.",
        level_.launched, mention_argument(store_, level_.launched));
  }

  // Clauses to end a sentence with; there may be none.
  [[nodiscard]] std::string what_more_blocks_need() const {
    std::string clauses;
    // With one block, nothing shows whether the index has blockIdx in it.
    if (!level_.has_blocks) {
      clauses =
          fmt::format(", with blockIdx.{0} * blockDim.{1} + threadIdx.{1} as the index", grid_axis_, thread_axis_);
    }
    const bool leaves_spare_threads = shortfall_.extent % shortfall_.threads_per_block != 0;
    return leaves_spare_threads ? clauses + ", and guard the spare threads" : clauses;
  }

  const Shortfall& shortfall_;
  const Level& level_;
  const IndexFacts& store_;
  std::string noun_;
  char grid_axis_, thread_axis_;
};

GapCause describe_missing_y(const GridGap& gap, const IndexFacts& store) {
  return {
      &store.use, FindingKind::grid_too_small, gap.evidence, fmt::format("rows 1 to {}", store.shape.rows.extent - 1),
      "The launch has only an x axis, so y is 0 in every thread. If the kernel takes its row from y, give the grid "
      "and the block as dim3(x, y): a plain number, or (x, y) without dim3, sets x alone. If it has one flat index, "
      "its guard ends with the first row."};
}

GapCause describe_shortfalls(const GridGap& gap, const IndexFacts& store) {
  std::vector<std::string> missed, sentences;
  for (const Shortfall& shortfall : gap.shortfalls) {
    const ShortfallWords words(shortfall, store);
    if (std::string cells = words.missed(); std::ranges::count(missed, cells) == 0) missed.push_back(std::move(cells));
    sentences.push_back(words.text());
  }
  const Shortfall::Reason reason = gap.shortfalls[0].reason;
  const bool blames_index = reason == Shortfall::Reason::local_index || reason == Shortfall::Reason::wrong_block_step;
  return {&store.use, blames_index ? FindingKind::wrong_stride : FindingKind::grid_too_small, gap.evidence,
          fmt::to_string(fmt::join(missed, " and ")), fmt::to_string(fmt::join(sentences, " "))};
}

}  // namespace

std::optional<GapCause> find_gap_cause(const LaunchProfile& profile, ArrayId array, const Review& review) {
  if (profile.cut_short) return std::nullopt;
  const Use* use = find_main_store(profile, array, review.shape(array));
  if (use == nullptr) return std::nullopt;
  const std::optional<IndexFacts> store = IndexFacts::of(*use, review);
  if (!store) return std::nullopt;
  const std::optional<GridGap> gap = find_grid_gap(*store, profile);
  if (!gap) return std::nullopt;
  return gap->shortfalls.empty() ? describe_missing_y(*gap, *store) : describe_shortfalls(*gap, *store);
}

Draft draft_gap(FindingKind kind, const GapCause& cause, const std::string& fate, const Review& review) {
  const Witness& store = cause.store->first;
  Draft draft = review.draft(kind, Severity::warning, store.moment.call, store.array);
  draft.finding.message = fmt::format("{} never wrote {} of {}{}. {}", review.call(store.moment.call).function,
                                      cause.missed, review.name(store.array), fate, cause.text);
  draft.relate(review.site(store).location);
  return draft;
}

}  // namespace stridelab::checks
