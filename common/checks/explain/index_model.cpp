#include "checks/explain/index_model.hpp"

#include <algorithm>
#include <utility>

#include "model/live/arguments.hpp"

namespace stridelab::checks {
namespace {

using Triple = std::array<int64_t, 3>;

Triple triple(const trace::Dim3& value) { return {value.x, value.y, value.z}; }

struct Point {
  Triple index;
  int64_t offset_bytes;
};

// The step along each axis, from the first two points that differ in it alone. Unset where no two do.
using Steps = std::array<std::optional<int64_t>, 3>;

Steps steps_between(const std::vector<Point>& points) {
  constexpr size_t bases_tried = 4;
  Steps steps;
  for (size_t base = 0; base < points.size(); base += points.size() / bases_tried + 1) {
    for (const Point& point : points) {
      int differing = 0, axis = 0;
      for (int i = 0; i < 3; ++i) {
        if (point.index[i] == points[base].index[i]) continue;
        ++differing;
        axis = i;
      }
      if (differing != 1 || steps[axis]) continue;
      steps[axis] = (point.offset_bytes - points[base].offset_bytes) / (point.index[axis] - points[base].index[axis]);
    }
  }
  return steps;
}

int64_t without(const Steps& steps, const Point& point) {
  int64_t rest = point.offset_bytes;
  for (int axis = 0; axis < 3; ++axis) rest -= steps[axis].value_or(0) * point.index[axis];
  return rest;
}

bool fits(const Steps& steps, const std::vector<Point>& points) {
  return std::ranges::all_of(points,
                             [&](const Point& point) { return without(steps, point) == without(steps, points[0]); });
}

// Each thread's first access, for each sampled block.
std::vector<std::pair<uint32_t, std::vector<Point>>> first_accesses(const Use& use, const trace::Dim3& block) {
  std::vector<std::pair<uint32_t, std::vector<Point>>> blocks;
  std::vector<bool> seen;
  for (const Sweep& sweep : use.sample) {
    if (blocks.empty() || blocks.back().first != sweep.block) {
      blocks.emplace_back(sweep.block, std::vector<Point>{});
      seen.assign(block.count(), false);
    }
    for (int i = 0; i < sweep.thread_count; ++i) {
      if (seen[sweep.first_thread + i]) continue;
      seen[sweep.first_thread + i] = true;
      blocks.back().second.push_back({triple(block.coordinates(sweep.first_thread + i)), sweep.offset_of(i)});
    }
  }
  return blocks;
}

// The nested loops of the first thread, innermost first. False if its steps are uneven.
bool add_loops(const Use& use, std::vector<Level>& terms) {
  std::vector<int64_t> offsets;
  uint32_t warp_turns = 0, latest_event = trace::none;
  for (const Sweep& sweep : use.sample) {
    if (sweep.block != use.first.thread.block || sweep.warp() != use.first.thread.thread / trace::warp_lanes) continue;
    warp_turns += std::exchange(latest_event, sweep.event) != sweep.event ? 1 : 0;
    const int index = static_cast<int>(use.first.thread.thread) - sweep.first_thread;
    if (index >= 0 && index < sweep.thread_count) offsets.push_back(sweep.offset_of(index));
  }
  const uint64_t turns = offsets.size() == warp_turns && !use.sample_is_whole ? use.most_turns : offsets.size();
  for (uint64_t inner = 1; offsets.size() > 1;) {
    const int64_t step = offsets[1] - offsets[0];
    size_t count = 2;
    while (count < offsets.size() && offsets[count] - offsets[count - 1] == step) ++count;
    terms.push_back({.stride_bytes = std::abs(step), .descends = step < 0, .count = count, .has_loop = true});
    if (count == offsets.size()) terms.back().count = std::max<uint64_t>(count, turns / inner);

    std::vector<int64_t> starts;
    for (size_t i = 0; i < offsets.size(); ++i) {
      if (i % count == 0) starts.push_back(offsets[i]);
      if (offsets[i] != starts.back() + step * static_cast<int64_t>(i % count)) return false;
    }
    offsets = std::move(starts);
    inner *= count;
  }
  return true;
}

// One for each coordinate of the threads and of the blocks that has a step.
void add_grid_terms(const Use& use, const Program& program, const Steps& thread_steps, const Steps& block_steps,
                    std::vector<Level>& terms) {
  const trace::Launch& launch = program.launch(use.first.moment.call);
  const bool is_shared = program.arrays[use.first.array].ref.is_shared();
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t threads = launch.block.along(axis), grid = launch.grid.along(axis);
    if (thread_steps[axis]) {
      terms.push_back({.axis = axis,
                       .stride_bytes = std::abs(*thread_steps[axis]),
                       .descends = *thread_steps[axis] < 0,
                       .first = use.threads[axis].first,
                       .count = use.threads[axis].count(),
                       .launched = threads,
                       .has_threads = true});
    }
    if (block_steps[axis] && (!is_shared || *block_steps[axis] != 0)) {
      terms.push_back({.axis = axis,
                       .block_axis = axis,
                       .stride_bytes = std::abs(*block_steps[axis]),
                       .descends = *block_steps[axis] < 0,
                       .first = use.blocks[axis].first,
                       .count = use.blocks[axis].count(),
                       .launched = grid,
                       .has_blocks = true});
    }
  }
}

class Joiner {
 public:
  Joiner(const Use& use, const Program& program)
      : use_(use),
        launch_(program.launch(use.first.moment.call)),
        arguments_(scalar_arguments(program.kernel(use.first.moment.call), launch_)) {}

  // Makes `next` part of `level` if it carries on where that ends.
  bool join(Level& level, const Level& next) const {
    const uint64_t reach = level.launched != 0 ? level.launched : level.count;
    const bool may_be_one_number = level.has_threads && !next.has_threads && !(level.has_blocks && next.has_blocks);
    if (!may_be_one_number) return false;
    const bool carries_on = next.stride_bytes == level.stride_bytes * static_cast<int64_t>(reach);
    if (!carries_on || is_new_dimension(level, next)) return false;
    const bool is_global_index = next.axis == level.axis && level.launched != 0;
    level.is_global = level.is_global || is_global_index;
    level.count = is_global_index ? use_.global_threads[level.axis].count() : reach * next.count;
    if (is_global_index) level.first = use_.global_threads[level.axis].first;
    level.launched = level.launched * next.launched;
    level.is_joined = true;
    if (next.has_blocks) level.block_axis = next.block_axis;
    level.has_blocks = level.has_blocks || next.has_blocks;
    level.has_loop = level.has_loop || next.has_loop;
    level.descends = level.descends || next.descends;
    return true;
  }

 private:
  // A block or a turn for each row looks just like a 1D index. Sizes tell: rows are seldom whole warps, and the
  // kernel is given both of them.
  [[nodiscard]] bool is_new_dimension(const Level& level, const Level& next) const {
    const uint64_t width = use_.first.width_bytes;
    const auto given = [&](uint64_t value) { return find_integer(arguments_, value) != nullptr; };
    if (launch_.grid.y != 1 || given(level.launched * next.count)) return false;
    if (level.axis == 1) return next.axis == 0 || next.axis == 2;  // a block for each slice
    if (level.axis != 0 || launch_.block.y != 1) return false;
    if (given(next.stride_bytes / width) || given(next.stride_bytes)) return true;
    const bool takes_a_size = std::ranges::any_of(arguments_, &Argument::is_integer);
    // Blocks for a flat index are whole warps, a power of two, or a round number such as 100.
    constexpr uint64_t least_round_block = 100;
    const bool is_usual_block = std::has_single_bit(level.launched) || level.launched % trace::warp_lanes == 0 ||
                                level.launched >= least_round_block || level.launched == 0;
    return !takes_a_size && !level.has_blocks && !is_usual_block;
  }

  const Use& use_;
  const trace::Launch& launch_;
  std::vector<Argument> arguments_;
};

// Makes one level of terms that carry on from each other, as threadIdx.x and blockIdx.x * blockDim.x do.
IndexModel join_terms(std::vector<Level> terms, const Joiner& joiner) {
  std::ranges::stable_sort(terms, {}, &Level::stride_bytes);
  IndexModel model;
  for (const Level& term : terms) {
    if (term.stride_bytes == 0) {
      model.ignored.push_back(term);
      continue;
    }
    // With a wrong stride, the two halves of a global index need not be next to each other.
    const auto joins = [&](Level& level) {
      return (&level == &model.levels.back() || level.axis == term.axis) && joiner.join(level, term);
    };
    auto own_axis = std::ranges::find(model.levels, term.axis, &Level::axis);
    if (own_axis != model.levels.end() && joins(*own_axis)) continue;
    if (model.levels.empty() || !joins(model.levels.back())) model.levels.push_back(term);
  }
  return model;
}

// A level made of a thread index and a loop or another axis's blocks may end part-way through its last tile. If only
// one level is in such doubt, the span of the addresses settles it.
void trim_ragged_level(const Use& use, std::vector<Level>& levels) {
  const auto is_tiled = [&](const Level& level) {
    return level.is_joined && (!level.is_global || (level.has_loop && levels.size() == 1));
  };
  if (std::ranges::count_if(levels, is_tiled) != 1) return;
  Level& tiled = *std::ranges::find_if(levels, is_tiled);
  int64_t span_bytes = use.bytes.end - use.bytes.begin - use.first.width_bytes;
  for (const Level& level : levels) {
    if (&level != &tiled) span_bytes -= static_cast<int64_t>(level.count - 1) * level.stride_bytes;
  }
  if (span_bytes > 0 && span_bytes % tiled.stride_bytes == 0) {
    tiled.count = std::min<uint64_t>(tiled.count, span_bytes / tiled.stride_bytes + 1);
  }
}

// `origin_bytes` is the offset at which every index is 0.
std::optional<int64_t> lowest_offset(const Use& use, const std::vector<Level>& levels, int64_t origin_bytes) {
  int64_t lowest_bytes = origin_bytes, span_bytes = use.first.width_bytes;
  for (const Level& level : levels) {
    lowest_bytes += static_cast<int64_t>(level.first) * level.stride_bytes;
    span_bytes += static_cast<int64_t>(level.count - 1) * level.stride_bytes;
  }
  if (std::ranges::any_of(levels, &Level::descends)) lowest_bytes = use.bytes.begin;
  const bool covers_accesses = lowest_bytes <= use.bytes.begin && use.bytes.end <= lowest_bytes + span_bytes;
  return covers_accesses ? std::optional(lowest_bytes) : std::nullopt;
}

}  // namespace

uint64_t IndexModel::index_count() const {
  uint64_t count = 1;
  for (const Level& level : levels) count *= level.count;
  return count;
}

std::optional<IndexModel> fit_index(const Use& use, const Program& program) {
  const trace::Launch& launch = program.launch(use.first.moment.call);
  const auto blocks = first_accesses(use, launch.block);
  if (blocks.empty()) return std::nullopt;
  const Steps thread_steps = steps_between(
      std::ranges::max_element(blocks, {}, [](const auto& block) { return block.second.size(); })->second);
  std::vector<Point> origins;
  for (const auto& [block, points] : blocks) {
    if (!fits(thread_steps, points)) return std::nullopt;
    origins.push_back({triple(launch.grid.coordinates(block)), without(thread_steps, points[0])});
  }
  const Steps block_steps = steps_between(origins);
  std::vector<Level> terms;
  if (!fits(block_steps, origins) || !add_loops(use, terms)) return std::nullopt;

  add_grid_terms(use, program, thread_steps, block_steps, terms);
  IndexModel model = join_terms(std::move(terms), Joiner(use, program));
  trim_ragged_level(use, model.levels);
  model.lowest_offset_bytes = lowest_offset(use, model.levels, without(block_steps, origins[0]));
  return model;
}

}  // namespace stridelab::checks
