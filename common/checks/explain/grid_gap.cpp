#include "checks/explain/grid_gap.hpp"

#include <algorithm>

#include "base/rounding.hpp"

namespace stridelab::checks {
namespace {

class GapJudge {
 public:
  using Reason = Shortfall::Reason;

  GapJudge(const IndexFacts& store, const LaunchProfile& profile)
      : store_(store), profile_(profile), levels_(store.model.levels), launch_(store.launch) {}

  [[nodiscard]] std::optional<GridGap> judge() const {
    GridGap gap{find_shortfalls()};
    if (gap.shortfalls.empty()) {
      return writes_first_row_only() ? std::optional(GridGap{{}, GapEvidence::fair}) : std::nullopt;
    }
    for (Shortfall& shortfall : gap.shortfalls) {
      shortfall.block_step_cells = wrong_block_step(shortfall);
      shortfall.reason = reason_for(shortfall);
      shortfall.misses_all_the_rest = !others_can_reach_the_rest(shortfall.level);
      if (shortfall.reason == Reason::swapped_grid) shortfall.right_grid = right_grid_for(shortfall);
    }
    const Shortfall& first = gap.shortfalls[0];
    if (first.reason == Reason::local_index || !uses_up_an_input()) gap.evidence = evidence_for(first);
    return gap;
  }

 private:
  // A launch that is shifted inwards is for the interior alone.
  [[nodiscard]] bool starts_at_first_cell() const {
    int64_t origin = store_.use.bytes.begin;
    for (const Level& level : levels_) origin -= static_cast<int64_t>(level.first) * level.stride_bytes;
    return origin >= 0 && origin < store_.shape.element.element_bytes;
  }

  static bool runs_out_of_threads(const Level& level, uint64_t extent) {
    const bool last_thread_writes = level.first + level.count == level.launched;
    // As many cells as a guard leaves out at the start may be left out at the end.
    const uint64_t border_cells = level.first;
    return last_thread_writes && level.launched + border_cells < extent;
  }

  [[nodiscard]] std::vector<Shortfall> find_shortfalls() const {
    if (!starts_at_first_cell()) return {};
    const bool is_flat = levels_.size() == 1 && store_.array.pitch_bytes == 0;
    const std::vector<Axis> axes =
        is_flat ? std::vector<Axis>{{cell_count(store_.shape), store_.element_bytes()}} : store_.axes;
    std::vector<Shortfall> shortfalls;
    for (const Level& level : levels_) {
      const auto axis = std::ranges::find(axes, static_cast<uint64_t>(level.stride_bytes), &Axis::stride_bytes);
      if (axis == axes.end() || !runs_out_of_threads(level, axis->extent)) continue;
      shortfalls.push_back({level, is_flat ? std::nullopt : std::optional<size_t>(axis - axes.begin()), axis->extent,
                            store_.threads_per_block(level), grid_axis_of(level)});
    }
    return shortfalls;
  }

  // With a single block along it, no address shows the axis. If the threads' own is taken, the two are crossed.
  [[nodiscard]] int grid_axis_of(const Level& level) const {
    if (level.has_blocks) return level.block_axis;
    const auto taker = std::ranges::find(levels_, level.axis, &Level::block_axis);
    return taker != levels_.end() ? taker->axis : level.axis;
  }

  [[nodiscard]] bool writes_first_row_only() const {
    // A kernel for one row would not get so many more threads than that has cells.
    constexpr uint64_t least_threads_for_a_cell = 4;
    const ArrayShape& shape = store_.shape;
    const Use& use = store_.use;
    const bool has_rows = shape.rank == 2 && !is_column_major(shape) && shape.rows.extent > 1;
    const bool has_no_y = launch_.grid.y == 1 && launch_.block.y == 1;
    const bool fills_first_row = levels_.size() == 1 && use.bytes.begin == 0 && use.access_count == shape.cols.extent &&
                                 use.bytes.end <= static_cast<int64_t>(shape.rows.stride_bytes);
    const uint64_t threads_along_x = uint64_t{launch_.grid.x} * launch_.block.x;
    const bool has_threads_for_more_rows = threads_along_x >= least_threads_for_a_cell * shape.cols.extent;
    return has_rows && has_no_y && fills_first_row && has_threads_for_more_rows;
  }

  // The blocks along the level's own axis, if the index does not depend on them.
  [[nodiscard]] const Level* ignored_blocks(const Level& level) const {
    const auto blocks = std::ranges::find(store_.model.ignored, level.axis, &Level::block_axis);
    return level.has_threads && !level.has_blocks && blocks != store_.model.ignored.end() ? &*blocks : nullptr;
  }

  // How far apart the blocks of the level's own axis are, if they overlap or are gridDim apart; otherwise 0.
  [[nodiscard]] uint64_t wrong_block_step(const Shortfall& shortfall) const {
    const Level& level = shortfall.level;
    const auto blocks = std::ranges::find(levels_, level.axis, &Level::block_axis);
    const bool blocks_count_apart = !level.has_blocks && blocks != levels_.end() && !blocks->has_threads;
    if (!blocks_count_apart) return 0;
    const uint64_t step_cells = blocks->stride_bytes / level.stride_bytes;
    const bool overlap = step_cells < level.launched;
    const bool step_by_grid_size = step_cells == launch_.grid.along(level.axis);
    const bool stay_on_axis = step_cells < shortfall.extent;
    return (overlap || step_by_grid_size) && stay_on_axis ? step_cells : 0;
  }

  [[nodiscard]] Reason reason_for(const Shortfall& shortfall) const {
    const Level& level = shortfall.level;
    if (ignored_blocks(level) != nullptr) return Reason::local_index;
    if (shortfall.block_step_cells != 0) return Reason::wrong_block_step;
    if (would_fit_swapped(shortfall)) return Reason::swapped_grid;
    if (store_.is_told(level.launched) && !store_.is_told(shortfall.extent)) return Reason::told_less;
    if (!level.has_blocks) {
      const bool blocks_serve_something_else = launch_.grid.along(shortfall.grid_axis) > 1;
      if (blocks_serve_something_else || may_cross_axes()) return Reason::unknown_axis;
    }
    return rounds_down(shortfall) ? Reason::rounded_down : Reason::few_blocks;
  }

  // A tile in shared memory can turn the axes, and a single block does not show whether it did.
  [[nodiscard]] bool may_cross_axes() const {
    const auto is_shared = [&](const Use& use) { return store_.review.shape(use.first.array).array.is_shared(); };
    return levels_.size() > 1 && launch_.grid.count() == 1 && std::ranges::any_of(profile_.uses, is_shared);
  }

  // Less than one block is missing.
  static bool rounds_down(const Shortfall& shortfall) {
    return shortfall.extent - shortfall.level.launched < shortfall.threads_per_block;
  }

  // The other axis has threads to spare, and each axis has just the blocks that the other's extent would need.
  [[nodiscard]] bool would_fit_swapped(const Shortfall& shortfall) const {
    if (levels_.size() != 2) return false;
    const Level& other = levels_[levels_[0].stride_bytes == shortfall.level.stride_bytes ? 1 : 0];
    const uint64_t other_extent = cell_count(store_.shape) / shortfall.extent;
    // The count of a level with crossed axes is known only in whole blocks.
    const bool covers_its_axis =
        other.count >= other_extent && other.count < other_extent + store_.threads_per_block(other);
    const bool has_threads_to_spare = covers_its_axis && other.launched > other.count;
    if (!has_threads_to_spare) return false;
    const int other_axis = grid_axis_of(other);
    const bool own_blocks_fit_other_extent =
        base::divide_up(other_extent, shortfall.threads_per_block) == launch_.grid.along(shortfall.grid_axis);
    const bool other_blocks_fit_own_extent =
        base::divide_up(shortfall.extent, store_.threads_per_block(other)) == launch_.grid.along(other_axis);
    return other_axis != shortfall.grid_axis && own_blocks_fit_other_extent && other_blocks_fit_own_extent;
  }

  // Enough blocks for the axis that fell short, and none to spare along the other.
  [[nodiscard]] trace::Dim3 right_grid_for(const Shortfall& shortfall) const {
    std::array<uint32_t, 3> blocks{launch_.grid.x, launch_.grid.y, launch_.grid.z};
    blocks[shortfall.grid_axis] = shortfall.blocks_needed();
    for (const Level& other : levels_) {
      if (other.stride_bytes == shortfall.level.stride_bytes || !other.has_blocks) continue;
      blocks[other.block_axis] = base::divide_up(other.count, store_.threads_per_block(other));
    }
    return {blocks[0], blocks[1], blocks[2]};
  }

  // A step that is neither whole rows nor within a cell, as with a wrong stride, can land on what this level leaves
  // out.
  [[nodiscard]] bool others_can_reach_the_rest(const Level& level) const {
    const auto step_bytes = static_cast<uint64_t>(level.stride_bytes);
    const auto slower_axis =
        std::ranges::find_if(store_.axes, [&](const Axis& axis) { return axis.stride_bytes > step_bytes; });
    for (const Level& other : levels_) {
      const auto other_step_bytes = static_cast<uint64_t>(other.stride_bytes);
      if (other_step_bytes == step_bytes) continue;
      const bool stays_within_one_step = (other.count - 1) * other_step_bytes < step_bytes;
      const bool steps_whole_lines =
          slower_axis != store_.axes.end() && other_step_bytes % slower_axis->stride_bytes == 0;
      if (!stays_within_one_step && !steps_whole_lines) return true;
    }
    return false;
  }

  [[nodiscard]] GapEvidence evidence_for(const Shortfall& shortfall) const {
    const Level& level = shortfall.level;
    if (shortfall.reason == Reason::swapped_grid) return GapEvidence::strong;
    if (shortfall.reason == Reason::local_index) {
      // One block fewer is a grid that is also rounded down.
      const bool grid_covers_array = shortfall.blocks_needed() <= ignored_blocks(level)->count + 1;
      return grid_covers_array ? GapEvidence::strong : GapEvidence::slight;
    }
    // A kernel that was told just this size has done as it was asked.
    if (store_.is_told(level.launched)) return GapEvidence::slight;

    const bool is_told_extent = store_.is_told(shortfall.extent);
    // A stride is given to a kernel that works on a part, too, so in two dimensions one extent says little.
    const bool is_told_whole_array =
        levels_.size() == 1
            ? is_told_extent
            : std::ranges::all_of(store_.axes, [&](const Axis& axis) { return store_.is_told(axis.extent); });
    // A single block is seldom the result of a division.
    if (rounds_down(shortfall) && launch_.grid.count() > 1 && is_told_whole_array) return GapEvidence::strong;
    return is_told_extent || rounds_down(shortfall) ? GapEvidence::fair : GapEvidence::slight;
  }

  // Then the kernel has done all its work, and simply has fewer results than inputs.
  [[nodiscard]] bool uses_up_an_input() const {
    const uint64_t output_cells = cell_count(store_.shape);
    return std::ranges::any_of(profile_.uses, [&](const Use& use) {
      const ArrayShape& input = store_.review.shape(use.first.array);
      if (use.first.kind != trace::EventKind::load || input.array.is_shared()) return false;
      const uint64_t cells = cell_count(input);
      const bool has_thread_for_each_cell = cells == launch_.grid.count() * launch_.block.count();
      // A small table, such as a filter's weights, is read to its end whatever the grid.
      const bool measures_the_work =
          cells == store_.use.access_count || cells == output_cells || (levels_.size() == 1 && cells > output_cells);
      const bool is_read_to_its_end = use.bytes.end == static_cast<int64_t>(input.size_bytes);
      return has_thread_for_each_cell || (measures_the_work && is_read_to_its_end);
    });
  }

  const IndexFacts& store_;
  const LaunchProfile& profile_;
  const std::vector<Level>& levels_;
  const trace::Launch& launch_;
};

}  // namespace

uint64_t Shortfall::blocks_needed() const { return base::divide_up(extent, threads_per_block); }

const Use* find_main_store(const LaunchProfile& profile, ArrayId array, const ArrayShape& shape) {
  const Use* busiest = nullptr;
  int64_t written_end_bytes = 0;
  for (const Use& use : profile.uses) {
    if (use.first.array != array || use.first.kind == trace::EventKind::load) continue;
    written_end_bytes = std::max(written_end_bytes, use.bytes.end);
    if (busiest == nullptr || use.access_count > busiest->access_count) busiest = &use;
  }
  if (busiest == nullptr) return nullptr;
  const bool another_writes_further = written_end_bytes - busiest->bytes.end >= shape.element.element_bytes;
  const bool writes_reach_the_end = written_end_bytes == static_cast<int64_t>(shape.size_bytes);
  return another_writes_further && writes_reach_the_end ? nullptr : busiest;
}

std::optional<GridGap> find_grid_gap(const IndexFacts& store, const LaunchProfile& profile) {
  return GapJudge(store, profile).judge();
}

}  // namespace stridelab::checks
