#include "checks/accesses/neighbourhoods.hpp"

#include <algorithm>

namespace stridelab::checks {
namespace {

constexpr int64_t widest_reach = 4;  // cells to either side: a filter of 9 x 9
// Enough for that filter and a store or two. More is a loop over something else.
constexpr size_t most_touches_of_a_thread = 100;
// A stencil that leaves out its own cell steps by two. With wider gaps the cells are no neighbourhood.
constexpr int64_t widest_step = 2;
// One step in common shows only that two threads are next to each other.
constexpr size_t least_steps_in_common = 2;

// The lines of an array. A cell is counted through the whole array, and a place from the start of its line.
struct ArrayLines {
  int64_t length;
  int64_t reach;  // of a neighbourhood, to either side of its own cell

  // In a shorter line, a step to the left could not be told from one to the right.
  explicit ArrayLines(int64_t line_length) : length(line_length), reach(std::min(widest_reach, (length - 1) / 3)) {}

  [[nodiscard]] int64_t place_of(int64_t cell) const { return (cell % length + length) % length; }
  // The most by which two cells of one neighbourhood differ along a line.
  [[nodiscard]] int64_t breadth() const { return 2 * reach; }
  [[nodiscard]] bool is_near_an_end(int64_t cell) const {
    return place_of(cell) < breadth() || place_of(cell) >= length - breadth();
  }
  // From one cell's place to another's, the shorter way round the ends of the line.
  [[nodiscard]] int64_t step_sideways(int64_t from_cell, int64_t to_cell) const {
    return place_of(to_cell - from_cell + length / 2) - length / 2;
  }
};

struct Touch {
  int64_t cell = 0;
  const Use* use = nullptr;
  uint32_t event = 0;
};
using Touches = std::vector<Touch>;  // of one thread

// Judges one array in one launch.
class Neighbourhoods {
 public:
  Neighbourhoods(const LaunchProfile& profile, const trace::Launch& launch, ArrayId array, const ArrayShape& shape)
      : grid_(launch.grid),
        block_(launch.block),
        element_bytes_(shape.element.element_bytes),
        cell_count_(static_cast<int64_t>(cell_count(shape))),
        lines_(static_cast<int64_t>(axes_fastest_first(shape)[0].extent)) {
    for (const Use& use : profile.uses) {
      if (use.first.array == array) uses_.push_back(&use);
    }
  }

  WrappedSteps find_wraps() {
    if (lines_.reach == 0 || !any_request_crosses_an_end()) return {};
    gather_threads_near_ends();
    WrappedSteps wraps;
    for (const auto& [thread, touches] : threads_) {
      const std::optional<int64_t> own_place = own_place_at_an_edge(thread, touches);
      if (!own_place) continue;
      for (const Touch& touch : touches) {
        if (!has_wrapped(touch, touches, *own_place)) continue;
        const bool is_in_second_half = 2 * lines_.place_of(touch.cell) >= lines_.length;
        wraps[touch.use].push_back({thread, touch.event, touch.cell * element_bytes_, is_in_second_half});
      }
    }
    return wraps;
  }

 private:
  // One must, for a step to wrap.
  [[nodiscard]] bool any_request_crosses_an_end() const {
    for (const Use* use : uses_) {
      for (const Sweep& sweep : use->sample) {
        const bool goes_cell_by_cell = sweep.stride_bytes == element_bytes_;
        if (goes_cell_by_cell &&
            lines_.place_of(sweep.offset_bytes / element_bytes_) + sweep.thread_count > lines_.length)
          return true;
      }
    }
    return false;
  }

  void for_each_touch(auto visit) const {
    for (const Use* use : uses_) {
      for (const Sweep& sweep : use->sample) {
        for (uint32_t i = 0; i < sweep.thread_count; ++i) {
          visit(ThreadRef{sweep.block, sweep.first_thread + i},
                Touch{sweep.offset_of(static_cast<int>(i)) / element_bytes_, use, sweep.event});
        }
      }
    }
  }

  void gather_threads_near_ends() {
    for_each_touch([&](ThreadRef thread, const Touch& touch) {
      if (lines_.is_near_an_end(touch.cell)) threads_.try_emplace(thread);
    });
    for_each_touch([&](ThreadRef thread, const Touch& touch) {
      const auto found = threads_.find(thread);
      if (found != threads_.end() && found->second.size() < most_touches_of_a_thread) found->second.push_back(touch);
    });
  }

  // The place of the thread's own cell, if it applies a stencil that hangs over an end of its line.
  [[nodiscard]] std::optional<int64_t> own_place_at_an_edge(ThreadRef thread, const Touches& touches) const {
    const std::vector<int64_t> steps = steps_sideways(touches);
    const int64_t first_place = lines_.place_of(touches[0].cell);
    const bool crosses_an_end = first_place + steps.front() < 0 || first_place + steps.back() >= lines_.length;
    if (!crosses_an_end || !is_neighbourhood(steps)) return std::nullopt;

    const uint32_t x = thread.thread % block_.x;
    const bool is_like_next = x + 1 < block_.x && steps_like_thread_beside(thread, touches, 1);
    const bool is_like_previous = x > 0 && steps_like_thread_beside(thread, touches, -1);
    if (!is_like_next && !is_like_previous) return std::nullopt;

    // Its own cell is in the middle; of two, on the side where the block's other threads are.
    const size_t middle = is_like_previous ? (steps.size() - 1) / 2 : steps.size() / 2;
    const int64_t own_place = lines_.place_of(first_place + steps[middle]);
    if (!launch_follows_shape(thread, touches, own_place)) return std::nullopt;
    return own_place;
  }

  // How far to the side of the first touch the others lie, in order and each once.
  [[nodiscard]] std::vector<int64_t> steps_sideways(const Touches& touches) const {
    std::vector<int64_t> steps;
    steps.reserve(touches.size());
    for (const Touch& touch : touches) steps.push_back(lines_.step_sideways(touches[0].cell, touch.cell));
    std::ranges::sort(steps);
    steps.erase(std::ranges::unique(steps).begin(), steps.end());
    return steps;
  }

  [[nodiscard]] bool is_neighbourhood(const std::vector<int64_t>& steps) const {
    const auto has_gap = [](int64_t step, int64_t next) { return next - step > widest_step; };
    return steps.back() - steps.front() <= lines_.breadth() &&
           std::ranges::adjacent_find(steps, has_gap) == steps.end();
  }

  // Whether the thread on that side, 1 or -1, takes the cell beside this one's in every request that they share. At a
  // periodic or clamped edge it does not.
  [[nodiscard]] bool steps_like_thread_beside(ThreadRef thread, const Touches& touches, int side) const {
    const auto other = threads_.find({thread.block, thread.thread + side});
    if (other == threads_.end()) return false;
    size_t steps_in_common = 0;
    for (const Touch& touch : touches) {
      const auto theirs = std::ranges::find(other->second, touch.event, &Touch::event);
      if (theirs == other->second.end()) continue;
      if (theirs->cell != touch.cell + side) return false;
      ++steps_in_common;
    }
    return steps_in_common >= least_steps_in_common;
  }

  // Whether the thread one further along y, in direction 1 or -1, touches the same places one line further. It may be
  // in another warp, so its requests cannot be matched.
  [[nodiscard]] bool steps_like_thread_along_y(ThreadRef thread, const Touches& touches, int direction) const {
    const auto other = threads_.find({thread.block, thread.thread + direction * block_.x});
    if (other == threads_.end()) return false;
    size_t steps_in_common = 0;
    for (const Touch& touch : touches) {
      const int64_t same_place = touch.cell + direction * lines_.length;
      if (std::ranges::find(other->second, same_place, &Touch::cell) != other->second.end()) ++steps_in_common;
    }
    return steps_in_common >= least_steps_in_common;
  }

  // Whether the launch lays its threads over the array as the shape has its cells, so that a line's ends are its edges.
  [[nodiscard]] bool launch_follows_shape(ThreadRef thread, const Touches& touches, int64_t own_place) const {
    const bool is_flat_launch = block_.y == 1 && grid_.y == 1;
    if (is_flat_launch) return looks_at_another_line(touches);
    if (!takes_place_from_x(thread, own_place)) return false;
    return block_.y == 1 || steps_like_thread_along_y(thread, touches, 1) ||
           steps_like_thread_along_y(thread, touches, -1);
  }

  // That is how a flat launch shows that it means two dimensions.
  [[nodiscard]] bool looks_at_another_line(const Touches& touches) const {
    return std::ranges::any_of(touches, [&](const Touch& touch) {
      const int64_t distance = std::abs(touch.cell - touches[0].cell);
      return std::abs(distance - lines_.length) <= lines_.breadth();
    });
  }

  // From threadIdx.x, or from the thread's global x.
  [[nodiscard]] bool takes_place_from_x(ThreadRef thread, int64_t own_place) const {
    const auto x = static_cast<int64_t>(thread.thread % block_.x);
    const int64_t global_x = int64_t{grid_.coordinates(thread.block).x} * block_.x + x;
    return std::abs(own_place - x) <= lines_.reach || std::abs(own_place - global_x) <= lines_.reach;
  }

  // Whether the touch is at the far end of a line, though only a short step in memory from one at the thread's own end.
  [[nodiscard]] bool has_wrapped(const Touch& touch, const Touches& touches, int64_t own_place) const {
    const auto is_at_own_end = [&](const Touch& each) {
      return std::abs(lines_.place_of(each.cell) - own_place) <= lines_.breadth();
    };
    const bool is_inside_array = touch.cell >= 0 && touch.cell < cell_count_;
    if (!is_inside_array || is_at_own_end(touch)) return false;
    return std::ranges::any_of(touches, [&](const Touch& start) {
      return is_at_own_end(start) && std::abs(start.cell - touch.cell) <= lines_.reach;
    });
  }

  trace::Dim3 grid_, block_;
  int64_t element_bytes_, cell_count_;
  ArrayLines lines_;
  std::vector<const Use*> uses_;          // of the array
  std::map<ThreadRef, Touches> threads_;  // those that came near an end of a line
};

}  // namespace

WrappedSteps find_wrapped_steps(const LaunchProfile& profile, const trace::Launch& launch, ArrayId array,
                                const ArrayShape& shape) {
  return Neighbourhoods(profile, launch, array, shape).find_wraps();
}

}  // namespace stridelab::checks
