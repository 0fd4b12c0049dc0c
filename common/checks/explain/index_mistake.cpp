#include "checks/explain/index_mistake.hpp"

#include <algorithm>

namespace stridelab::checks {
namespace {

// Each rule knows one classic mistake.
using Suspicion = std::optional<IndexMistake>;

uint64_t stride_of(const Level& level) { return level.stride_bytes; }

Suspicion small_allocation(const IndexFacts& facts) {
  using Way = mistake::AllocationSize::Way;
  const uint64_t element_bytes = facts.element_bytes();
  if (element_bytes == 1 || facts.array.ref.is_shared()) return std::nullopt;
  const std::vector<Level>& levels = facts.model.levels;
  const trace::Allocation& allocation = facts.review.allocation(facts.use.first.array);
  const bool is_pitched = allocation.pitch_bytes != 0;
  const uint64_t allocated = is_pitched ? allocation.width_bytes : allocation.size_bytes;
  const uint64_t used = is_pitched && !levels.empty() ? levels[0].count : facts.use.bytes.end / element_bytes;
  const bool walks_densely = is_pitched || facts.model.index_count() == used;
  const bool counts_floats = element_bytes == sizeof(double) && used * sizeof(float) == allocated;
  if (!walks_densely || (used != allocated && !counts_floats)) return std::nullopt;

  // A block of 64 threads with no guard, on 16 floats, makes the same numbers by chance.
  const bool may_lack_guard =
      allocated % element_bytes == 0 && std::ranges::all_of(levels, &Level::is_unguarded) && !facts.is_told_count(used);
  if (may_lack_guard && facts.is_told_count(allocated / element_bytes)) return std::nullopt;
  const bool fits_either_cause = may_lack_guard && facts.launch.grid.count() == 1;
  if (counts_floats) {
    const bool is_told_cells_that_fit = facts.is_told(used / 2);
    if (fits_either_cause || is_told_cells_that_fit) return std::nullopt;
    return mistake::AllocationSize{Way::counts_floats, used, allocated, is_pitched};
  }
  const Way way = fits_either_cause ? Way::counts_elements_or_no_guard : Way::counts_elements;
  return mistake::AllocationSize{way, used, allocated, is_pitched};
}

Suspicion misused_pitch(const IndexFacts& facts) {
  using Way = mistake::MisusedPitch::Way;
  const uint64_t pitch = facts.array.ref.is_shared() ? 0 : facts.review.allocation(facts.use.first.array).pitch_bytes;
  if (pitch == 0 || facts.shape.rank == 1) return std::nullopt;
  const std::vector<Level>& levels = facts.model.levels;
  const uint64_t element_bytes = facts.element_bytes(), width = facts.axes[0].extent * element_bytes;
  const uint64_t height = facts.axes[1].extent;
  const bool is_padded = width != pitch, counts_differ = element_bytes > 1;

  for (const Level& level : levels) {
    const uint64_t stride = stride_of(level);
    const bool is_true_stride = std::ranges::count(facts.axes, stride, &Axis::stride_bytes) != 0;
    if (is_true_stride && level.count * stride <= facts.array.size_bytes) continue;
    const bool is_outer = &level != levels.data();
    const auto found = [&](Way way) { return mistake::MisusedPitch{way, level}; };
    if (counts_differ && stride == pitch * element_bytes && facts.leaves_array()) return found(Way::on_typed_pointer);
    if (is_padded && stride == width) return found(Way::width_instead);
    if (is_padded && facts.shape.rank == 3 && stride == width * height) return found(Way::slice_without_padding);
    if (counts_differ && is_outer && stride * element_bytes == pitch) return found(Way::in_elements);
  }
  const bool is_one_flat_index =
      levels.size() == 1 && stride_of(levels[0]) == element_bytes && levels[0].count == cell_count(facts.shape);
  if (is_one_flat_index && is_padded && height > 1) return mistake::MisusedPitch{Way::one_flat_index, levels[0]};
  return std::nullopt;
}

Suspicion stride_in_bytes(const IndexFacts& facts) {
  using Way = mistake::StrideInBytes::Way;
  const std::vector<Level>& levels = facts.model.levels;
  const uint64_t element_bytes = facts.element_bytes();
  if (element_bytes == 1 || levels.empty() || !facts.leaves_array()) return std::nullopt;
  const Level& slowest = levels.back();
  const uint64_t elements = stride_of(slowest) / element_bytes;
  const auto axis = std::ranges::find_if(facts.axes, [&](const Axis& each) {
    return each.stride_bytes * element_bytes == stride_of(slowest) && slowest.count <= each.extent;
  });
  if (axis == facts.axes.end()) return std::nullopt;

  const bool takes_rows_for_columns = levels.size() == facts.axes.size() && elements == slowest.count;
  if (takes_rows_for_columns) return std::nullopt;
  const bool is_told_step = facts.is_told(elements);
  if (axis != facts.axes.begin()) {
    constexpr uint64_t widest_vector_bytes = 16;  // a float4
    const bool may_take_vectors = axis->stride_bytes <= widest_vector_bytes && levels.size() == 1 && !is_told_step;
    return mistake::StrideInBytes{may_take_vectors ? Way::counts_bytes_or_vector_parts : Way::counts_bytes, slowest};
  }
  // Short steps are often meant, so they must at least come one for each cell, with nothing in between.
  const bool steps_once_for_each_cell =
      levels.size() == 1 && slowest.count == axis->extent && facts.use.first.width_bytes <= element_bytes;
  if (!steps_once_for_each_cell) return std::nullopt;
  return mistake::StrideInBytes{is_told_step ? Way::counts_bytes : Way::counts_bytes_or_takes_several_cells, slowest};
}

Suspicion equal_strides(const IndexFacts& facts) {
  const std::vector<Level>& levels = facts.model.levels;
  const auto pair = std::ranges::adjacent_find(levels, [](const Level& one, const Level& other) {
    return one.stride_bytes == other.stride_bytes && one.axis != Level::loop && other.axis != Level::loop;
  });
  if (pair == levels.end()) return std::nullopt;
  // In a volume, or with a level to spare, threadIdx.x and blockIdx.x may each stand for an axis of their own.
  const bool could_be_two_axes = levels.size() > facts.axes.size() || facts.axes.size() == 3;
  return mistake::EqualStrides{pair[0], pair[1], pair[0].axis == pair[1].axis && !could_be_two_axes};
}

Suspicion swapped_indices(const IndexFacts& facts) {
  const std::vector<Level>& levels = facts.model.levels;
  const std::vector<Axis>& axes = facts.axes;
  const bool is_known_oblong = axes.size() == 2 && !facts.shape.guessed && axes[0].extent != axes[1].extent;
  if (!is_known_oblong || levels.size() != 2) return std::nullopt;
  const auto has_other_count = [&](size_t axis) {
    return stride_of(levels[axis]) == axes[axis].stride_bytes && levels[axis].count == axes[1 - axis].extent;
  };
  return has_other_count(0) && has_other_count(1) ? Suspicion(mistake::SwappedIndices{}) : std::nullopt;
}

mistake::WrongStride::Way way_of_wrong_stride(const Level& level, const Level& inner, bool is_pitched) {
  using Way = mistake::WrongStride::Way;
  if (is_pitched || stride_of(level) % stride_of(inner) != 0) return Way::wrong_bytes;
  return stride_of(level) / stride_of(inner) == level.count ? Way::count_for_length : Way::other_length;
}

Suspicion wrong_stride(const IndexFacts& facts) {
  const std::vector<Level>& levels = facts.model.levels;
  // With one index for each cell, the walk should be dense.
  const bool has_index_for_each_cell = (levels.size() == 2 || levels.size() == 3) &&
                                       facts.model.index_count() == cell_count(facts.shape) &&
                                       stride_of(levels[0]) == facts.element_bytes();
  if (!has_index_for_each_cell) return std::nullopt;
  for (size_t i = 1; i < levels.size(); ++i) {
    const Level &level = levels[i], &inner = levels[i - 1];
    const bool is_of_rows = i == 1;
    const uint64_t pitch = is_of_rows ? facts.array.pitch_bytes : 0;
    const uint64_t right = pitch != 0 ? pitch : stride_of(inner) * inner.count;
    if (stride_of(level) == right) continue;
    if (stride_of(level) == stride_of(inner)) return std::nullopt;
    return mistake::WrongStride{way_of_wrong_stride(level, inner, pitch != 0), level, inner, is_of_rows, right};
  }
  return std::nullopt;
}

Suspicion runs_too_far(const IndexFacts& facts) {
  std::vector<Overrun> overruns = find_overruns(facts);
  // A step from the end of one row into the next is no fault by itself.
  const bool is_harmless_step =
      !facts.leaves_array() && facts.array.pitch_bytes == 0 &&
      std::ranges::all_of(overruns, [](const Overrun& overrun) {
        return overrun.reason == Overrun::Reason::missing_neighbour || overrun.high - overrun.low < overrun.extent;
      });
  if (overruns.empty() || is_harmless_step) return std::nullopt;
  return mistake::Overruns{std::move(overruns)};
}

Suspicion local_index(const IndexFacts& facts) {
  const uint64_t cells = cell_count(facts.shape), of_one_block = facts.model.index_count();
  for (const Level& blocks : facts.model.ignored) {
    const bool uses_threads = std::ranges::count(facts.model.levels, blocks.axis, &Level::axis) != 0;
    // Otherwise the blocks may be meant to share the cells.
    const bool blocks_just_cover_array =
        of_one_block * (blocks.count - 1) < cells && cells <= of_one_block * blocks.count;
    if (blocks.has_blocks && uses_threads && blocks_just_cover_array) return mistake::LocalIndex{blocks.axis};
  }
  return std::nullopt;
}

Suspicion straddled_lines(const IndexFacts& facts) {
  const std::vector<Level>& levels = facts.model.levels;
  if (levels.size() < 2 || facts.shape.rank < 2 || facts.use.bytes.begin <= 0) return std::nullopt;
  const bool walks_whole_lines = levels[0].count == facts.axes[0].extent &&
                                 stride_of(levels[0]) == facts.element_bytes() &&
                                 stride_of(levels[1]) == facts.axes[1].stride_bytes;
  const uint64_t shift = facts.use.bytes.begin % facts.axes[1].stride_bytes / facts.element_bytes();
  return walks_whole_lines && shift != 0 ? Suspicion(mistake::StraddledLines{shift}) : std::nullopt;
}

// Blocks along one axis may overlap on purpose, as tiles with a halo do. Two axes of the grid have no such reason.
Suspicion short_step(const IndexFacts& facts) {
  const std::vector<Level>& levels = facts.model.levels;
  const auto pair = std::ranges::adjacent_find(levels, [](const Level& inner, const Level& level) {
    const bool are_two_axes = inner.axis != Level::loop && level.axis != Level::loop && inner.axis != level.axis;
    if (!are_two_axes || stride_of(inner) == 0 || stride_of(level) % stride_of(inner) != 0) return false;
    const uint64_t inner_steps = stride_of(level) / stride_of(inner);
    return inner_steps > 1 && inner_steps < inner.count;
  });
  if (pair == levels.end() || facts.leaves_array()) return std::nullopt;
  // With right steps, and an inner level that runs too far, the walk would come near the end of the array.
  constexpr uint64_t least_steps_left_over = 2;
  const bool ends_early =
      facts.use.bytes.end + least_steps_left_over * stride_of(levels.back()) <= facts.array.size_bytes;
  if (!ends_early || wrong_stride(facts) || misused_pitch(facts)) return std::nullopt;
  return mistake::ShortStep{pair[1], pair[0], stride_of(pair[0]) == stride_of(levels[0])};
}

}  // namespace

std::optional<IndexMistake> find_index_mistake(const IndexFacts& facts) {
  for (const auto rule :
       {small_allocation, misused_pitch, stride_in_bytes, equal_strides, swapped_indices, wrong_stride, runs_too_far}) {
    if (Suspicion found = rule(facts)) return found;
  }
  return std::nullopt;
}

std::optional<IndexMistake> find_overlap_mistake(const IndexFacts& facts) {
  for (const auto rule : {short_step, find_index_mistake, local_index, straddled_lines}) {
    if (Suspicion found = rule(facts)) return found;
  }
  return std::nullopt;
}

}  // namespace stridelab::checks
