#include "checks/explain/shape_guess.hpp"

#include <algorithm>

#include "checks/explain/index_model.hpp"
#include "model/layout.hpp"
#include "model/live/arguments.hpp"

namespace stridelab::checks {
namespace {

struct Guess {
  // What the extents rest on, weakest first: the index's strides, the counts of its threads, or both in agreement.
  enum class Support : uint8_t { strides, counts, both };

  std::vector<uint64_t> extents;  // fastest first
  bool column_major = false;
  Support support = Support::strides;
  uint64_t access_count = 0;

  [[nodiscard]] auto merit() const { return std::tuple(support, extents.size(), access_count); }
};

// Levels within one element walk its fields, not the array.
std::vector<Level> levels_of_cells(const IndexModel& model, uint64_t element_bytes) {
  std::vector<Level> levels = model.levels;
  std::erase_if(levels, [&](const Level& level) { return level.stride_bytes % element_bytes != 0; });
  return levels;
}

std::vector<uint64_t> extents_by_strides(const std::vector<Level>& levels, uint64_t element_bytes, uint64_t cells) {
  std::vector<uint64_t> extents;
  uint64_t inner_cells = 1;
  for (size_t i = 1; i < levels.size() && extents.size() < 2; ++i) {
    const uint64_t stride = levels[i].stride_bytes / element_bytes;
    const Level& below = levels[i - 1];
    // A block index that goes on from a thread index along the same axis is tiling, and no new dimension.
    const bool tiles = levels[i].axis == below.axis && below.axis > 0;
    const bool spans_several_inner = stride > inner_cells && stride % inner_cells == 0;
    if (tiles || !spans_several_inner) continue;
    const bool divides_array = stride < cells && cells % stride == 0;
    if (!divides_array) continue;
    extents.push_back(stride / inner_cells);
    inner_cells = stride;
  }
  extents.push_back(cells / inner_cells);
  return extents;
}

bool is_named(const Argument& argument, std::initializer_list<std::string_view> endings) {
  std::string name = argument.name;
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return std::ranges::any_of(
      endings, [&](std::string_view ending) { return ending.size() > 1 ? name.ends_with(ending) : name == ending; });
}

// Nothing in the addresses tells column-major from a walk down the columns, but a stride named as in BLAS, with y as
// the fast index, does.
bool is_leading_dimension(uint64_t stride, const std::vector<Argument>& arguments) {
  return std::ranges::any_of(arguments, [&](const Argument& argument) {
    return static_cast<uint64_t>(argument.value) == stride && argument.name.starts_with("ld") &&
           argument.name.size() <= 3;
  });
}

std::optional<Guess> guess_from(const Use& use, const Program& program, const ArrayShape& shape) {
  const std::optional<IndexModel> model = fit_index(use, program);
  if (!model) return std::nullopt;
  const uint64_t element_bytes = shape.element.element_bytes, cells = shape.size_bytes / element_bytes;
  const std::vector<Level> levels = levels_of_cells(*model, element_bytes);
  if (levels.size() < 2 || cells == 0) return std::nullopt;

  Guess guess{extents_by_strides(levels, element_bytes, cells), false, Guess::Support::strides, use.access_count};
  std::vector<uint64_t> counts(levels.size());
  std::ranges::transform(levels, counts.begin(), &Level::count);
  const bool has_index_for_each_cell = levels.size() == model->levels.size() && model->index_count() == cells;
  if (has_index_for_each_cell && levels.size() <= 3) {
    guess.support = counts == guess.extents ? Guess::Support::both : Guess::Support::counts;
    guess.extents = counts;
  }
  if (guess.extents.size() < 2) return std::nullopt;
  const trace::CallIndex call = use.first.moment.call;
  guess.column_major =
      guess.extents.size() == 2 && levels[0].axis == 1 &&
      is_leading_dimension(guess.extents[0], scalar_arguments(program.kernel(call), program.launch(call)));
  return guess;
}

bool divide_into_slices(std::span<const Use> uses, const Program& program, ArrayShape& shape) {
  for (const Use& use : uses) {
    const std::optional<IndexModel> model = fit_index(use, program);
    if (!model || model->levels.size() != 3 || model->index_count() != cell_count(shape)) continue;
    const std::vector<Level>& levels = model->levels;
    if (levels[0].count != shape.cols.extent) continue;
    set_axes(shape, std::array{levels[2].count, levels[1].count, levels[0].count}, false, shape.rows.stride_bytes);
    return true;
  }
  return false;
}

}  // namespace

bool is_irregular(std::span<const Use> uses, const Program& program) {
  return std::ranges::none_of(uses, [&](const Use& use) { return fit_index(use, program).has_value(); });
}

bool guess_axes_from_arguments(trace::CallIndex launch, const Program& program, ArrayShape& shape) {
  std::vector<Argument> sizes = scalar_arguments(program.kernel(launch), program.launch(launch));
  std::erase_if(sizes,
                [](const Argument& size) { return !size.is_integer() || size.value < 2 || size.value > INT32_MAX; });
  const uint64_t cells = cell_count(shape);
  if (find_integer(sizes, cells) != nullptr) return false;
  // Two arguments, rows first unless the names say otherwise; or else one, for a square.
  for (const size_t least_distance : {1, 0}) {
    for (size_t first = 0; first < sizes.size(); ++first) {
      for (size_t second = first + least_distance; second < sizes.size(); ++second) {
        std::array extents{static_cast<uint64_t>(sizes[first].value), static_cast<uint64_t>(sizes[second].value)};
        if (extents[0] * extents[1] != cells) continue;
        if (is_named(sizes[first], {"cols", "columns", "width", "nx", "w"})) std::ranges::reverse(extents);
        set_axes(shape, extents, false);
        return true;
      }
    }
  }
  return false;
}

bool guess_axes(std::span<const Use> uses, const Program& program, ArrayShape& shape) {
  if (shape.rank == 2) return divide_into_slices(uses, program, shape);
  std::optional<Guess> best;
  for (const Use& use : uses) {
    const std::optional<Guess> guess = guess_from(use, program, shape);
    if (guess && (!best || guess->merit() > best->merit())) best = guess;
  }
  if (!best) return false;
  if (!best->column_major) std::ranges::reverse(best->extents);
  set_axes(shape, best->extents, best->column_major);
  return true;
}

}  // namespace stridelab::checks
