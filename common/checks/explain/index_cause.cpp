#include "checks/explain/index_cause.hpp"

#include <fmt/format.h>

#include "base/quantities.hpp"
#include "checks/explain/index_mistake.hpp"
#include "checks/explain/index_words.hpp"

namespace stridelab::checks {
namespace {

// What a guard must keep out to end this overrun.
GuardNeed guard_need_of(const Overrun& overrun) {
  using enum Overrun::Reason;
  if (overrun.reason == missing_neighbour) return {GuardNeed::Of::neighbours};
  const bool has_bound =
      overrun.reason == spare_threads || overrun.reason == one_too_many || overrun.reason == loose_guard;
  if (!has_bound || overrun.level->axis == Level::loop) return {GuardNeed::Of::other};
  return {GuardNeed::Of::threads, overrun.level->axis, overrun.bound};
}

// Words each mistake that index_mistake has named, and adds the lines that are worth a look.
class MistakeWords {
 public:
  using Kind = IndexCause::Kind;

  explicit MistakeWords(const IndexFacts& facts) : facts_(facts), shape_(facts.shape) {}

  IndexCause operator()(const mistake::AllocationSize& size) const {
    const trace::SourceLocation& allocated_at = facts_.review.allocation(facts_.use.first.array).location;
    return {Kind::small_array, describe_size(size), {allocated_at}};
  }

  IndexCause operator()(const mistake::MisusedPitch& misuse) const {
    return {Kind::stride, describe_misuse(misuse), {launch_line()}};
  }

  IndexCause operator()(const mistake::StrideInBytes& stride) const {
    return {Kind::likely_stride, describe_stride(stride), {launch_line()}};
  }

  IndexCause operator()(const mistake::EqualStrides& equal) const {
    const char* fix = equal.are_halves_of_one
                          ? "A thread's global index is blockIdx * blockDim + threadIdx."
                          : "Each axis needs a stride of its own, the last one too: it is 1 only in row-major order.";
    return {Kind::likely_stride,
            fmt::format("{} and {} both move {} a step, so different threads arrive at the same index. {}",
                        describe_level(equal.one), describe_level(equal.other),
                        base::counted(elements_a_step(equal.one), "element"), fix)};
  }

  IndexCause operator()(const mistake::SwappedIndices& /*swap*/) const {
    const Level &fast = facts_.model.levels[0], &slow = facts_.model.levels[1];
    const std::vector<std::string> nouns = axis_nouns(shape_);
    return {Kind::stride,
            fmt::format("The index takes its {} from {}, which has {}, and its {} from {}, which has {}: the two are "
                        "swapped.",
                        nouns[1], describe_level(slow), base::counted(slow.count, "value"), nouns[0],
                        describe_level(fast), fast.count)};
  }

  IndexCause operator()(const mistake::WrongStride& wrong) const {
    if (wrong.way != mistake::WrongStride::Way::wrong_bytes) {
      return {Kind::stride, describe_wrong_length(wrong), {launch_line()}};
    }
    return {Kind::stride, fmt::format("{}, but one {} of {} is {} from the next.", step_in_bytes(wrong.level),
                                      outer_noun(wrong), shape_.name, base::counted(wrong.right_bytes, "byte"))};
  }

  IndexCause operator()(const mistake::Overruns& overruns) const {
    IndexCause cause{Kind::shifted, describe_overruns(overruns.along_axes, facts_)};
    for (const Overrun& overrun : overruns.along_axes) {
      cause.needs.push_back(guard_need_of(overrun));
      if (overrun.reason != Overrun::Reason::missing_neighbour) cause.kind = Kind::too_far;
    }
    if (cause.kind == Kind::too_far) cause.related = {launch_line()};
    return cause;
  }

  IndexCause operator()(const mistake::LocalIndex& local) const {
    return {Kind::ignores_block, describe_local_index(local.axis)};
  }

  IndexCause operator()(const mistake::StraddledLines& lines) const {
    return {Kind::shifted,
            fmt::format(
                "Each {0} of stores starts {1} late and spills into the next {0}. If a step of a whole {0} was "
                "meant, it must be multiplied by {2} too: parentheses are missing, perhaps around a macro's argument.",
                axis_nouns(shape_)[1], base::counted(lines.shift_elements, "element"),
                name_of_number(facts_, facts_.axes[0].extent))};
  }

  IndexCause operator()(const mistake::ShortStep& step) const {
    const uint64_t count = step.level.stride_bytes / step.inner.stride_bytes;
    return {Kind::stride,
            fmt::format("Each step of {} moves as far as {}{} of {}, which takes {} values. So the {} overlap.",
                        describe_level(step.level), base::counted(count, "step"), mention_argument(facts_, count),
                        describe_level(step.inner), step.inner.count, step.is_of_rows ? "rows" : "slices")};
  }

 private:
  [[nodiscard]] trace::SourceLocation launch_line() const {
    return facts_.review.call(facts_.use.first.moment.call).location;
  }
  static std::string step_in_bytes(const Level& level) {
    return fmt::format("Each step of {} moves {}", describe_level(level), base::counted(level.stride_bytes, "byte"));
  }

  [[nodiscard]] uint64_t elements_a_step(const Level& level) const {
    return level.stride_bytes / facts_.element_bytes();
  }

  [[nodiscard]] std::string describe_size(const mistake::AllocationSize& size) const {
    using enum mistake::AllocationSize::Way;
    const std::string seen = fmt::format(
        "The kernel uses {}{}, but the allocation asked for {}", base::counted(size.used_elements, "element"),
        size.is_of_each_row ? " of each row" : "", base::counted(size.allocated_bytes, "byte"));
    switch (size.way) {
      case counts_elements:
        return fmt::format("{}: its size counts bytes, so multiply it by {}.", seen, size_of(shape_));
      case counts_floats:
        return fmt::format("{}: that is 4 for each, so its sizeof is of another type; use {}.", seen, size_of(shape_));
      default:
        return fmt::format("{}. Either its size lacks * {}, or the block has more threads than there are cells.", seen,
                           size_of(shape_));
    }
  }

  [[nodiscard]] std::string describe_stride(const mistake::StrideInBytes& stride) const {
    using enum mistake::StrideInBytes::Way;
    const std::string level = describe_level(stride.level);
    const uint64_t elements = elements_a_step(stride.level);
    switch (stride.way) {
      case counts_bytes_or_takes_several_cells:
        return fmt::format(
            "Each step of {0} moves {1} elements, and there is a step for every element. Either the index counts "
            "bytes, or each thread takes {1} elements and there are {1} times too many threads.",
            level, elements);
      case counts_bytes_or_vector_parts:
        return fmt::format(
            "Each step of {0} moves {1} {2}s, so the index is {1} times too large. An index counts whole elements of "
            "its pointer's type: not bytes, and not the parts of a vector such as float4.",
            level, facts_.element_bytes(), axis_nouns(shape_)[1]);
      default:
        return fmt::format(
            "Each step of {} moves {}{} where the array's stride is {}: a stride in bytes was used as an index, which "
            "counts elements. Divide it by {}.",
            level, base::counted(elements, "element"), mention_argument(facts_, elements),
            base::counted(elements, "byte"), size_of(shape_));
    }
  }

  // What the wrong step should pass one of, and what that consists of.
  [[nodiscard]] const char* outer_noun(const mistake::WrongStride& wrong) const {
    if (!wrong.is_of_rows) return "slice";
    return is_column_major(shape_) ? "column" : "row";
  }
  [[nodiscard]] const char* inner_noun(const mistake::WrongStride& wrong) const {
    if (wrong.is_of_rows) return "element";
    return is_column_major(shape_) ? "line" : "row";
  }

  [[nodiscard]] std::string describe_wrong_length(const mistake::WrongStride& wrong) const {
    const uint64_t used_length = wrong.level.stride_bytes / wrong.inner.stride_bytes, right_length = wrong.inner.count;
    const std::string noun = outer_noun(wrong), factor = name_of_number(facts_, right_length);
    const std::string fix =
        wrong.way == mistake::WrongStride::Way::count_for_length
            ? fmt::format("Multiply the {0} by the length of a {0}, {1}, not by the number of {0}s.", noun, factor)
            : fmt::format("Multiply the {} by {}.", noun, factor);
    return fmt::format("Each step of {} moves {}{}, but a {} has {}. {}", describe_level(wrong.level),
                       base::counted(used_length, inner_noun(wrong)), mention_argument(facts_, used_length), noun,
                       right_length, fix);
  }

  [[nodiscard]] std::string describe_misuse(const mistake::MisusedPitch& misuse) const {
    using enum mistake::MisusedPitch::Way;
    const std::string step = step_in_bytes(misuse.level), pitch = base::counted(facts_.axes[1].stride_bytes, "byte");
    const std::string recipe =
        fmt::format("Find a row with ({}*)((char*)base + row * pitch), then index it by the column.",
                    shape_.element.element_name.empty() ? "T" : shape_.element.element_name);
    switch (misuse.way) {
      case on_typed_pointer:
        return fmt::format(
            "{}, {} times the pitch: the pitch counts bytes, but it was added to a pointer to {}, which counts "
            "elements. {}",
            step, facts_.element_bytes(), shape_.element.spelling(), recipe);
      case width_instead:
        return fmt::format("{}, the width of a row, but the rows are a pitch of {} apart. {}", step, pitch, recipe);
      case slice_without_padding:
        return fmt::format(
            "{}, width times height, but a slice holds its rows' padding too: it is pitch * height = {}.", step,
            base::counted(facts_.axes[2].stride_bytes, "byte"));
      case in_elements:
        return fmt::format("{}, but the pitch is {}: a pitch in elements was added to a char pointer. {}", step, pitch,
                           recipe);
      default:
        return fmt::format(
            "The index runs straight through {} as if the rows had no gaps, but they are a pitch of {} apart. {}",
            base::counted(misuse.level.count, "element"), pitch, recipe);
    }
  }

  const IndexFacts& facts_;
  const ArrayShape& shape_;
};

std::optional<IndexCause> cause_by(std::optional<IndexMistake> (*diagnose)(const IndexFacts&), const Use& use,
                                   const Review& review) {
  const std::optional<IndexFacts> facts = IndexFacts::of(use, review);
  if (!facts) return std::nullopt;
  const std::optional<IndexMistake> found = diagnose(*facts);
  if (!found) return std::nullopt;
  return std::visit(MistakeWords(*facts), *found);
}

}  // namespace

std::optional<IndexCause> find_index_cause(const Use& use, const Review& review) {
  return cause_by(find_index_mistake, use, review);
}

std::optional<IndexCause> find_overlap_cause(const Use& use, const Review& review) {
  return cause_by(find_overlap_mistake, use, review);
}

void cite(const IndexCause& cause, const Use& use, const Review& review, Draft& draft) {
  draft.finding.message += " " + cause.text;
  draft.guard = {cause.needs, cause.text};
  for (const trace::SourceLocation& location : cause.related) draft.relate(location);
  const trace::Kernel& kernel = review.program().kernel(use.first.moment.call);
  draft.origins.push_back(
      {.kind = draft.finding.kind, .kernel = kernel.id, .variant = static_cast<uint8_t>(cause.kind)});
  if (cause.kind == IndexCause::Kind::small_array) draft.origins.push_back(size_of_array(use.first.array));

  // The index may come from one of these, if they are few enough to be worth a look.
  constexpr size_t most_helper_lines_cited = 3;
  if (kernel.helper_lines.size() > most_helper_lines_cited) return;
  for (const trace::SourceLocation& location : kernel.helper_lines) draft.relate(location);
}

}  // namespace stridelab::checks
