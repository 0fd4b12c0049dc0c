#include "checks/explain/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/quantities.hpp"
#include "checks/explain/array_clues.hpp"
#include "checks/explain/element_types.hpp"
#include "checks/explain/shape_guess.hpp"
#include "model/box.hpp"
#include "model/layout.hpp"
#include "model/shape_override.hpp"

namespace stridelab::checks {
namespace {

using trace::DeclaredType;

// An array's first launches, and the first of each other kernel, show its layout; of those, its largest uses do.
constexpr size_t first_launches_studied = 2, uses_studied = 6;

// Sets the axes if they fit. An outermost 0 takes what is left, and dimensions past three fold into the outermost.
bool try_axes(ArrayShape& shape, std::vector<uint64_t> extents, bool column_major, uint64_t pitch_bytes) {
  extents = folded_to_three_axes(std::move(extents));
  if (extents.empty()) return false;
  if (extents[0] == 0) {
    uint64_t inner_bytes = pitch_bytes != 0 ? pitch_bytes : shape.element.element_bytes;
    for (size_t i = 1; i + (pitch_bytes != 0 ? 1 : 0) < extents.size(); ++i) inner_bytes *= extents[i];
    extents[0] = inner_bytes == 0 ? 0 : shape.size_bytes / inner_bytes;
  }
  try {
    apply_shape_override({{}, extents, std::nullopt, column_major, extents.size() > 1 ? pitch_bytes : 0}, shape);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

bool try_pitched(ArrayShape& shape, const trace::Extent& extent, uint64_t pitch_bytes) {
  std::vector<uint64_t> extents{extent.height_rows, extent.width_bytes / shape.element.element_bytes};
  if (extent.depth_slices > 1) extents.insert(extents.begin(), extent.depth_slices);
  return extents[0] != 0 && try_axes(shape, extents, false, pitch_bytes);
}

// The shape that the program states, if it does.
bool state_axes(const ArrayClues& clues, const Program& program, ArrayShape& shape) {
  const trace::Allocation* allocation = clues.allocation;
  const uint64_t pitch_bytes = allocation != nullptr ? allocation->pitch_bytes : 0;
  const auto declares = [&](const DeclaredType& type) {
    return type.element_bytes == shape.element.element_bytes &&
           (type.extents.size() > 1 || (type.extents.size() == 1 && type.extents[0] != 0)) &&
           try_axes(shape, type.extents, false, 0);
  };
  if (allocation != nullptr && allocation->named_by_program &&
      try_axes(shape, clues.declared.extents, allocation->column_major, pitch_bytes)) {
    shape.evidence = "as the program names it";
  } else if (pitch_bytes != 0 &&
             try_pitched(shape, {allocation->width_bytes, allocation->height_rows, allocation->depth_slices},
                         pitch_bytes)) {
    shape.evidence = allocation->first_call < program.trace.calls.size()
                         ? "from " + program.trace.calls[allocation->first_call].function
                         : "from its allocation";
    if (shape.rank == 2 && guess_axes(clues.uses, program, shape)) {
      shape.guessed = true;
      shape.evidence += ", with slices guessed from the access pattern";
    }
  } else if (declares(clues.declared)) {
    shape.evidence = "from its declaration";
  } else if (declares(clues.pointee)) {
    shape.evidence = "from the kernel's parameter " + clues.parameter_name;
  } else {
    return false;
  }
  return true;
}

void mark_guessed(ArrayShape& shape, std::string evidence) {
  shape.guessed = true;
  shape.evidence = std::move(evidence);
}

// Takes the extents of another array, if that leaves nothing over.
void adopt_axes(const ArrayShape& partner, ArrayShape& shape) {
  const uint32_t element_bytes = shape.element.element_bytes;
  if (shape.rank > 1 || partner.rank == 1 || partner.element.element_bytes != element_bytes ||
      cell_count(partner) != shape.size_bytes / element_bytes) {
    return;
  }
  set_axes(shape, extents_of(partner), is_column_major(partner));
  mark_guessed(shape, "guessed to be like " + partner.name);
}

// The whole of which the operand is a part.
bool try_operand(const trace::View& operand, ArrayShape& shape) {
  const uint64_t step_bytes = Box(operand, 0).pitch_bytes, element_bytes = shape.element.element_bytes;
  if (operand.type.extents.size() < 2 || step_bytes % element_bytes != 0 || shape.size_bytes % step_bytes != 0)
    return false;
  std::vector<uint64_t> extents{shape.size_bytes / step_bytes, step_bytes / element_bytes};
  if (operand.column_major) std::ranges::reverse(extents);
  return extents[0] != 0 && extents[1] != 0 && try_axes(shape, extents, operand.column_major, 0);
}

void guess_own_axes(const ArrayClues& clues, const Program& program, ArrayShape& shape) {
  const std::optional<Box>& box = clues.covering;
  if (clues.operand != nullptr && clues.uses.empty() && try_operand(*clues.operand, shape)) {
    mark_guessed(shape, "guessed from the leading dimension that cuBLAS was given");
  } else if (box && try_pitched(shape, {box->pitch_bytes, box->extent.height_rows, box->extent.depth_slices},
                                box->pitch_bytes)) {
    mark_guessed(shape, "guessed from the pitch of a copy");
  } else if (guess_axes(clues.uses, program, shape)) {
    mark_guessed(shape, "guessed from the access pattern");
  }
}

// For an array whose own accesses show no rows.
void guess_from_launch(const std::vector<ArrayClues>& all, ArrayId id, std::span<const ArrayId> of_launch,
                       const Program& program, std::vector<ArrayShape>& shapes) {
  constexpr size_t most_siblings = 16;
  if (is_irregular(all[id].uses, program)) {
    for (const ArrayId sibling : of_launch.first(std::min(of_launch.size(), most_siblings)))
      adopt_axes(shapes[sibling], shapes[id]);
  }
  if (shapes[id].rank == 1 && guess_axes_from_arguments(all[id].uses[0].first.moment.call, program, shapes[id])) {
    mark_guessed(shapes[id], "guessed from the kernel's arguments");
  }
}

// A helper that allocates gives all its arrays one name; the kernel's parameters tell them apart.
void choose_names(const std::vector<ArrayClues>& all, const Program& program, std::vector<ArrayShape>& shapes) {
  std::map<std::string, std::set<std::string>> parameters_by_name;
  for (ArrayId id = 0; id < all.size(); ++id) {
    if (all[id].allocation == nullptr || all[id].parameter_name.empty()) continue;
    const trace::CallIndex call = all[id].allocation->first_call;
    if (call < program.trace.calls.size() && !program.trace.calls[call].callers.empty()) {
      parameters_by_name[shapes[id].name].insert(all[id].parameter_name);
    }
  }
  for (ArrayId id = 0; id < all.size(); ++id) {
    const ArrayClues& clues = all[id];
    std::string& name = shapes[id].name;
    if (clues.allocation == nullptr) {
      if (name.empty()) name = "shared";
    } else if (!clues.allocation->named_by_program && !clues.parameter_name.empty() &&
               (name.empty() || parameters_by_name[name].size() > 1)) {
      name = clues.parameter_name;
    } else if (name.empty()) {
      name = fmt::format("{}{}", clues.allocation->on_host() ? "host_buffer" : "array", clues.allocation->id + 1);
    }
  }
}

}  // namespace

bool ShapeClues::wants(ArrayId array, uint32_t kernel) {
  const std::vector<uint32_t>& seen = state_of(kernels_, array);
  return seen.size() < first_launches_studied || std::ranges::find(seen, kernel) == seen.end();
}

void ShapeClues::add(const ProfilePointer& profile) {
  const uint32_t kernel = program_.launch(profile->call).kernel;
  std::vector<const Use*> largest_first;
  for (const Use& use : profile->uses) {
    if (wants(use.first.array, kernel)) largest_first.push_back(&use);
  }
  std::ranges::stable_sort(largest_first, std::greater{}, &Use::access_count);

  std::map<ArrayId, size_t> taken;
  for (const Use* use : largest_first) {
    if (++taken[use->first.array] > uses_studied) continue;
    std::vector<Use>& uses = state_of(uses_, use->first.array);
    const bool has_room = size_bytes_ < max_bytes_;
    // Even without its addresses, a first use tells the type of the element.
    if (!has_room && !uses.empty()) continue;
    Use& kept = uses.emplace_back(*use);
    if (!has_room) {
      kept.sample = std::vector<Sweep>();
      kept.sample_is_whole = false;
      ++arrays_passed_over_;
    }
    size_bytes_ += sizeof(Use) + kept.sample.size() * sizeof(Sweep);
  }
  for (const auto& [array, count] : taken) kernels_[array].push_back(kernel);
}

std::optional<std::string> ShapeClues::omission() const {
  if (arrays_passed_over_ == 0) return std::nullopt;
  return fmt::format(
      "The program used too many arrays to guess the rows and columns of the last {} from their accesses. Row wraps "
      "and wrong strides are found only in arrays with a known shape.",
      base::grouped(arrays_passed_over_));
}

std::vector<ArrayShape> ShapeClues::flat_shapes() const {
  std::vector<ArrayShape> shapes;
  gather_clues(program_, {}, shapes);
  for (ArrayShape& shape : shapes) {
    shape.element = byte_element();
    set_flat(shape);
    mark_guessed(shape, "guessed from its size alone");
  }
  std::ranges::sort(shapes, {}, &ArrayShape::array);
  return shapes;
}

std::vector<ArrayShape> ShapeClues::infer() const {
  std::vector<ArrayShape> shapes;
  const std::vector<ArrayClues> all = gather_clues(program_, uses_, shapes);
  choose_names(all, program_, shapes);

  for (ArrayId id = 0; id < all.size(); ++id) {
    ArrayShape& shape = shapes[id];
    shape.element = choose_element(all, id, program_);
    set_flat(shape);
    if (!state_axes(all[id], program_, shape)) mark_guessed(shape, "guessed from its size alone");
  }
  // What the partner states outweighs an array's own guess, and the partner's guess is the last resort.
  const auto is_open = [&](ArrayId id) {
    return shapes[id].rank == 1 && (all[id].allocation == nullptr || !all[id].allocation->named_by_program);
  };
  const auto adopt_where_open = [&] {
    for (ArrayId id = 0; id < all.size(); ++id) {
      if (is_open(id) && all[id].partner != trace::none) adopt_axes(shapes[all[id].partner], shapes[id]);
    }
  };
  adopt_where_open();
  for (ArrayId id = 0; id < all.size(); ++id) {
    if (is_open(id)) guess_own_axes(all[id], program_, shapes[id]);
  }
  std::map<trace::CallIndex, std::vector<ArrayId>> by_first_launch;
  for (ArrayId id = 0; id < all.size(); ++id) {
    if (!all[id].uses.empty() && all[id].allocation != nullptr)
      by_first_launch[all[id].uses[0].first.moment.call].push_back(id);
  }
  adopt_where_open();
  for (const auto& [launch, ids] : by_first_launch) {
    for (const ArrayId id : ids) {
      if (is_open(id)) guess_from_launch(all, id, ids, program_, shapes);
    }
  }
  adopt_where_open();
  std::ranges::sort(shapes, {}, &ArrayShape::array);
  return shapes;
}

}  // namespace stridelab::checks
