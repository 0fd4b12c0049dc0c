#include <algorithm>
#include <tuple>

#include "compare/comparison.hpp"
#include "compare/fetched.hpp"
#include "compare/matching.hpp"
#include "compare/pairing.hpp"
#include "compare/twin_reader.hpp"
#include "model/layout.hpp"

namespace stridelab::compare {
namespace {

using model::ComparedArray;
using model::Severity;

std::optional<ComparedArray> as_checked(const History& history, const trace::Allocation& allocation,
                                        const trace::CheckedValues& check) {
  const bool has_cells = !check.type.extents.empty() && std::ranges::count(check.type.extents, 0) == 0;
  if (check.type.element_bytes == 0 || !has_cells || check.offset_bytes != 0) return std::nullopt;
  if (check.calls_before > history.recording().trace().calls.size()) return std::nullopt;
  ComparedArray array{history.recording().shape(allocation.id), packed_shape(check.type, check.column_major),
                      check.calls_before};
  const model::ArrayShape& packed = array.reference_shape;
  const bool is_whole = check.got.size() == packed.size_bytes && check.expected.size() == packed.size_bytes;
  if (!is_whole || packed.size_bytes > array.shape.size_bytes) return std::nullopt;
  model::ArrayShape& shape = array.shape;
  std::tie(shape.element, shape.rank, shape.slices, shape.rows, shape.cols) =
      std::tie(packed.element, packed.rank, packed.slices, packed.rows, packed.cols);
  shape.guessed = false;
  array.got = in_reading_order(check.got, packed);
  array.expected = in_reading_order(check.expected, packed);
  array.states.assign(model::cell_count(packed), model::CellState::right);
  array.tolerance = {check.relative_tolerance};
  array.source = "the CPU's result";
  judge_cells(array);
  return array;
}

// Ties the array to its twin in a right program, if that really holds the expected values.
void find_twin(ComparedArray& array, const History& theirs, std::span<const ShapePair> pairs) {
  const auto pair = std::ranges::find(pairs, array.shape.array, [](const ShapePair& one) { return one.own.array; });
  if (pair == pairs.end()) return;
  model::ArrayShape own = array.shape;
  own.guessed = false;
  const std::optional<ShapePair> shapes = align(own, pair->reference);
  if (!shapes || shapes->own.rank != own.rank || shapes->own.cols.extent != own.cols.extent) return;
  if (shapes->reference.element.element_bytes != array.reference_shape.element.element_bytes) return;
  ComparedArray twin{shapes->reference, array.reference_shape,
                     theirs.calls_until_final(pair->reference.array.allocation)};
  twin.expected = array.expected;
  twin.tolerance = array.tolerance;
  twin.states = CellReader(theirs, twin.shape).read(twin.calls_before, twin.got);
  judge_cells(twin);
  if (twin.wrong_count() != 0) return;
  array.reference_shape = twin.shape;
  array.reference_shape.element = twin.reference_shape.element;
  array.reference_calls_before = twin.calls_before;
}

}  // namespace

void with_own_checks(model::Run& run, const RightProgram* right) {
  const auto& allocations = run.trace.allocations;
  if (std::ranges::all_of(allocations, [](const trace::Allocation& one) { return one.checked.empty(); })) return;
  Comparison comparison(run);
  const History& own = comparison.history();
  std::optional<History> theirs;
  std::vector<ShapePair> pairs;
  if (right != nullptr) {
    pairs = pair_arrays(own, theirs.emplace(*right->run), right->name, {}).pairs;
    comparison.learn_from(*right, pairs);
  }
  for (const trace::Allocation& allocation : allocations) {
    for (const trace::CheckedValues& check : allocation.checked) {
      std::optional<ComparedArray> array = as_checked(own, allocation, check);
      // The program's check also fails where both hold NaN.
      if (!array || array->wrong_count() == 0) continue;
      if (std::optional<ComparedArray> origin = as_on_device(own, *array)) array = std::move(origin);
      if (theirs) find_twin(*array, *theirs, pairs);
      comparison.add({std::move(*array)});
    }
  }
  // Where another finding is the cause, the wrong cells are only what follows from it.
  const bool is_explained = std::ranges::any_of(run.results.findings, model::names_a_cause);
  comparison.finish(is_explained || run.trace.exit_code == 0 ? Severity::note : Severity::error);
}

}  // namespace stridelab::compare
