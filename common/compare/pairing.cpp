#include "compare/pairing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>
#include <tuple>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "compare/matching.hpp"
#include "compare/twin_reader.hpp"
#include "model/layout.hpp"
#include "wording/describe.hpp"

namespace stridelab::compare {
namespace {

using model::ArrayShape;

// A message names no more arrays than this.
constexpr size_t most_named_arrays = 12;
// Telling arrays apart by their values reads each beside each.
constexpr size_t most_lookalikes = 6;

// Only the cells' size is known without debug information.
void borrow_type(ArrayShape& shape, const ArrayShape& other) {
  const bool needs_type =
      shape.element.scalar == trace::ScalarKind::unknown || !are_comparable(shape.element, other.element);
  if (!needs_type || shape.size_bytes != other.size_bytes || other.element.scalar == trace::ScalarKind::unknown) return;
  const bool keeps_axes = shape.element.element_bytes == other.element.element_bytes;
  shape.element = other.element;
  if (!keeps_axes) model::set_flat(shape);
}

// Pitched rows may be grouped into slices in another way, but each must stay a row.
bool keeps_its_rows(const ArrayShape& pitched, const ArrayShape& wanted) {
  const bool are_row_major = !model::is_column_major(pitched) && !model::is_column_major(wanted);
  const bool rows_are_evenly_spaced =
      pitched.rank == 2 || pitched.slices.stride_bytes == pitched.rows.extent * pitched.rows.stride_bytes;
  return are_row_major && rows_are_evenly_spaced && pitched.cols.extent == wanted.cols.extent;
}

// The arrays of one run.
struct Side {
  // Whether it is a host buffer, is written and is a result, and how many cells it has.
  using Likeness = std::tuple<bool, bool, bool, uint64_t>;

  const History& history;
  std::vector<bool> is_paired = std::vector<bool>(history.roles().size());

  [[nodiscard]] const ArrayShape& shape(ArrayId array) const { return history.recording().shape(array); }
  [[nodiscard]] const ArrayRole& role(ArrayId array) const { return history.roles()[array]; }
  [[nodiscard]] std::string introduce(ArrayId array) const {
    return fmt::format("{} ({})", shape(array).name, wording::describe_shape(shape(array)));
  }

  [[nodiscard]] std::vector<ArrayId> unpaired() const {
    std::vector<ArrayId> arrays;
    for (ArrayId array = 0; array < is_paired.size(); ++array) {
      if (!is_paired[array] && shape(array).size_bytes != 0 && (!role(array).is_host_buffer || role(array).is_result()))
        arrays.push_back(array);
    }
    return arrays;
  }

  [[nodiscard]] std::map<Likeness, std::vector<ArrayId>> lookalikes(bool by_writing) const {
    std::map<Likeness, std::vector<ArrayId>> groups;
    for (const ArrayId array : unpaired()) {
      const ArrayRole& one = role(array);
      if (!by_writing && !one.is_result()) continue;
      groups[{one.is_host_buffer, by_writing && one.is_written(), one.is_result(),
              model::cell_count(whole_shape(history, array))}]
          .push_back(array);
    }
    return groups;
  }

  [[nodiscard]] bool share_a_name(const std::vector<ArrayId>& arrays) const {
    return std::ranges::all_of(arrays, [&](ArrayId array) { return shape(array).name == shape(arrays[0]).name; });
  }

  // Then its values are compared on the host.
  [[nodiscard]] bool is_fetched_into_paired(ArrayId array) const {
    const std::vector<trace::CallIndex>& fetches = role(array).fetches;
    return !fetches.empty() && is_paired[history.recording().call(fetches.back()).destination.allocation];
  }

  [[nodiscard]] ArrayId named(const std::string& name, std::string_view owner) const {
    const ArrayId array = history.recording().array_named(name);
    if (array < is_paired.size()) return array;
    throw std::invalid_argument(
        fmt::format("--pair: {} has no array {}; it has {}", owner, name, array_names(history)));
  }
};

class Matchmaker {
 public:
  Matchmaker(const History& own, const History& reference, const std::string& source, const Options& options)
      : own_{own}, reference_{reference}, source_(source), options_(options) {}

  Pairing pair_all() {
    for (const auto& [own_name, reference_name] : options_.pairs) pair_as_told(own_name, reference_name);
    pair_by_name([&](ArrayId own, ArrayId twin) {
      const ArrayRole &one = own_.role(own), &other = reference_.role(twin);
      return one.is_written() == other.is_written() && one.is_result() == other.is_result();
    });
    // Two buffers that take turns may end in either order.
    pair_by_name([&](ArrayId own, ArrayId twin) { return hold_the_same(own, twin); });
    pair_lookalikes_by_values();
    pair_lookalikes_in_order(true);
    pair_by_name([](ArrayId, ArrayId) { return true; });
    pair_lookalikes_in_order(false);

    complain(own_, "", "--pair {}=NAME, where NAME is an array of " + source_, reference_);
    // A result of the reference that is missing here has been spoken of if one of the program's is left over.
    if (!pairing_.misses_a_result)
      complain(reference_, " of " + source_, "--pair NAME={}, where NAME is an array of the program", own_);
    return std::move(pairing_);
  }

 private:
  void pair_as_told(const std::string& own_name, const std::string& reference_name) {
    const ArrayId own = own_.named(own_name, "the program"), twin = reference_.named(reference_name, source_);
    if (pair(own, twin)) return;
    throw std::invalid_argument(
        fmt::format("--pair: {} and {} of {} have different numbers of cells; --shape corrects a shape",
                    own_.introduce(own), reference_.introduce(twin), source_));
  }

  void pair_by_name(const std::function<bool(ArrayId, ArrayId)>& fits) {
    using Key = std::pair<std::string_view, bool>;
    std::multimap<Key, ArrayId> unpaired;
    for (const ArrayId twin : reference_.unpaired())
      unpaired.emplace(Key(reference_.shape(twin).name, reference_.role(twin).is_host_buffer), twin);
    for (const ArrayId own : own_.unpaired()) {
      const Key key(own_.shape(own).name, own_.role(own).is_host_buffer);
      const auto twin = unpaired.lower_bound(key);
      if (twin != unpaired.end() && twin->first == key && fits(own, twin->second) && pair(own, twin->second))
        unpaired.erase(twin);
    }
  }

  void pair_lookalikes_by_values() {
    auto theirs = reference_.lookalikes(true);
    for (const auto& [likeness, arrays] : own_.lookalikes(true)) {
      std::vector<ArrayId>& twins = theirs[likeness];
      if (arrays.size() * twins.size() <= 1 || std::max(arrays.size(), twins.size()) > most_lookalikes) continue;
      for (const ArrayId own : arrays) {
        const auto twin = std::ranges::find_if(twins, [&](ArrayId other) { return hold_the_same(own, other); });
        if (twin != twins.end() && pair(own, *twin)) twins.erase(twin);
      }
    }
  }

  // Where each side has one such array, or makes one again and again.
  void pair_lookalikes_in_order(bool by_writing) {
    auto theirs = reference_.lookalikes(by_writing);
    for (const auto& [likeness, arrays] : own_.lookalikes(by_writing)) {
      const std::vector<ArrayId>& twins = theirs[likeness];
      if (arrays.size() != twins.size() || !own_.share_a_name(arrays) || !reference_.share_a_name(twins)) continue;
      for (size_t i = 0; i < arrays.size(); ++i) pair(arrays[i], twins[i]);
    }
  }

  [[nodiscard]] std::optional<ShapePair> aligned(ArrayId own, ArrayId twin) const {
    return align(whole_shape(own_.history, own), whole_shape(reference_.history, twin));
  }

  [[nodiscard]] bool hold_the_same(ArrayId own, ArrayId twin) const {
    const std::optional<ShapePair> shapes = aligned(own, twin);
    if (!shapes || shapes->own.size_bytes > max_compared_bytes) return false;
    const model::ComparedArray array = TwinReader(own_.history, reference_.history, *shapes, options_).at_end();
    return array.wrong_count() == 0 && array.compared_count() != 0;
  }

  bool pair(ArrayId own, ArrayId twin) {
    std::optional<ShapePair> shapes = aligned(own, twin);
    if (!shapes) return false;
    pairing_.pairs.push_back(std::move(*shapes));
    own_.is_paired[own] = reference_.is_paired[twin] = true;
    return true;
  }

  void complain(const Side& side, const std::string& owner, const std::string& advice, const Side& other) {
    for (const ArrayId array : side.unpaired()) {
      const ArrayRole& role = side.role(array);
      if (role.is_host_buffer || !role.is_written() || side.is_fetched_into_paired(array)) continue;
      if (&side == &reference_ && !role.is_result()) continue;
      pairing_.misses_a_result |= role.reaches_host;
      if (pairing_.complaints.size() == most_named_arrays) continue;
      pairing_.complaints.push_back(fmt::format(
          "{}{} was not compared, since it has no clear twin. Pair it with {} with as many cells. The choices are {}.",
          side.introduce(array), owner, base::replace_all(advice, "{}", side.shape(array).name),
          array_names(other.history)));
    }
  }

  Side own_, reference_;
  const std::string& source_;
  const Options& options_;
  Pairing pairing_;
};

}  // namespace

std::optional<ShapePair> align(ArrayShape own, ArrayShape reference) {
  borrow_type(own, reference);
  borrow_type(reference, own);
  if (!are_comparable(own.element, reference.element) || model::cell_count(own) != model::cell_count(reference))
    return std::nullopt;
  const bool orders_are_known = !own.guessed && !reference.guessed;
  if (model::extents_of(own) == model::extents_of(reference) &&
      (orders_are_known || model::is_column_major(own) == model::is_column_major(reference))) {
    return ShapePair{own, reference};
  }
  // Otherwise cells answer to each other in the order of memory. A wrong program misleads the guess of its shapes.
  const bool own_is_open = (own.guessed || own.rank == 1) && !model::has_padding(own);
  const bool own_yields = model::has_padding(reference) || (own_is_open && reference.rank > 1);
  ArrayShape& yielding = own_yields ? own : reference;
  const ArrayShape& leading = own_yields ? reference : own;
  const bool is_pitched = model::has_padding(yielding);
  if (is_pitched && !keeps_its_rows(yielding, leading)) return std::nullopt;
  model::set_axes(yielding, model::extents_of(leading), model::is_column_major(leading),
                  is_pitched ? yielding.rows.stride_bytes : 0);
  return ShapePair{own, reference};
}

ArrayShape whole_shape(const History& history, ArrayId array) {
  ArrayShape shape = history.recording().shape(array);
  if (shape.guessed && model::has_padding(shape) && history.recording().allocation(array)->pitch_bytes == 0)
    model::set_flat(shape);
  return shape;
}

ArrayShape packed_shape(const trace::DeclaredType& type, bool column_major) {
  const std::vector<uint64_t> extents = model::folded_to_three_axes(type.extents);
  ArrayShape shape{.element = type};
  shape.size_bytes = std::accumulate(extents.begin(), extents.end(), uint64_t{type.element_bytes}, std::multiplies{});
  model::set_axes(shape, extents, column_major);
  return shape;
}

Pairing pair_arrays(const History& own, const History& reference, const std::string& source, const Options& options) {
  return Matchmaker(own, reference, source, options).pair_all();
}

std::string array_names(const History& history) {
  std::set<std::string> names;
  for (ArrayId array = 0; array < history.roles().size() && names.size() < most_named_arrays; ++array) {
    const ArrayShape& shape = history.recording().shape(array);
    if (history.roles()[array].is_host_buffer && !history.roles()[array].is_result()) continue;
    names.insert(fmt::format("{} ({})", shape.name, base::counted(model::cell_count(shape), "cell")));
  }
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

}  // namespace stridelab::compare
