#include "checks/explain/index_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/quantities.hpp"
#include "base/text.hpp"

namespace stridelab::checks {
namespace {

std::string noun_of(const Overrun& overrun, const IndexFacts& facts) {
  return overrun.is_flat ? "element" : axis_nouns(facts.shape)[overrun.axis];
}

// The sentences for one axis.
class OverrunWords {
 public:
  OverrunWords(const Overrun& overrun, const IndexFacts& facts)
      : overrun_(overrun), facts_(facts), noun_(noun_of(overrun, facts)), index_(overrun.is_flat ? "i" : noun_) {}

  // Axes that leave the array for the same reason share one remedy, which comes with the last of them.
  [[nodiscard]] std::string text(const std::vector<Overrun>& all) const {
    std::vector<std::string> guards, numbers;
    const Overrun* last_alike = nullptr;
    for (const Overrun& other : all) {
      if (other.reason != overrun_.reason || !other.level) continue;
      const OverrunWords words(other, facts_);
      guards.push_back(words.guard());
      if (words.needs_bound_as_number()) numbers.push_back(fmt::format("{} < {}", words.index_, other.bound));
      last_alike = &other;
    }
    const std::string test = fmt::to_string(fmt::join(guards, " && "));
    const std::string here = numbers.empty() ? "" : fmt::format(", here {}", fmt::join(numbers, " && "));
    const auto with_remedy = [&](const std::string& remedy) {
      return last_alike == &overrun_ ? values_taken() + ' ' + remedy : values_taken();
    };
    using enum Overrun::Reason;
    switch (overrun_.reason) {
      case spare_threads:
        return with_remedy(fmt::format(
            "The launch has more threads than there are cells, so turn the spare ones away: if ({}){}.", test, here));
      case small_tile:
        return with_remedy("Make the shared array as large as the block, or the block as small as the array.");
      case one_too_many:
        return with_remedy(
            fmt::format("That is one too many: the test must be {}{}, so compare with <, not <=.", test, here));
      case loose_guard:
        return with_remedy(fmt::format("Guard the access with {}{}.", test, here));
      case untested_tile:
        return fmt::format("{} Work out the {} that this line uses, and guard the access with {} < {}.",
                           cells_reached(), overrun_.is_flat ? "index i" : noun_, index_,
                           name_of_number(facts_, overrun_.extent));
      case loop_too_far:
        return loop_too_long();
      default:
        return cells_reached() + undecided();
    }
  }

 private:
  [[nodiscard]] std::string size() const {
    return fmt::format("{} has {}", facts_.shape.name, base::counted(overrun_.extent, noun_));
  }
  [[nodiscard]] bool index_is_cell() const { return overrun_.shift() == 0 && overrun_.cells_a_step == 1; }
  [[nodiscard]] std::string guard() const {
    return fmt::format("{} < {}", index_, name_of_number(facts_, overrun_.bound));
  }
  // Where the bound is not the size of the array, a name alone could be misread.
  [[nodiscard]] bool needs_bound_as_number() const { return !index_is_cell() && facts_.is_told(overrun_.bound); }

  [[nodiscard]] std::string values_taken() const {
    const Level& level = *overrun_.level;
    const std::string title = describe_level(level);
    const bool is_code = !level.is_joined && level.axis != Level::loop;
    std::string text = fmt::format("{} takes {}, but {}.", is_code ? title : base::capitalized(title),
                                   base::counted(level.count, "value"), size());
    if (index_is_cell()) return text;
    std::string formula = overrun_.cells_a_step == 1 ? index_ : fmt::format("{} * {}", overrun_.cells_a_step, index_);
    if (const int64_t shift = overrun_.shift(); shift != 0) {
      formula += fmt::format(" {} {}", shift < 0 ? '-' : '+', std::abs(shift));
    }
    return text + fmt::format(" With that value as {}, this line uses {} {}.", index_, noun_, formula);
  }

  [[nodiscard]] std::string cells_reached() const {
    if (overrun_.low == overrun_.high)
      return fmt::format("The index is always at {} {}, but {}.", noun_, overrun_.low, size());
    const bool descends = overrun_.level && overrun_.level->descends;
    return fmt::format("The index goes {}from {} {} to {}, but {}.", descends ? "down " : "", noun_,
                       descends ? overrun_.high : overrun_.low, descends ? overrun_.low : overrun_.high, size());
  }

  [[nodiscard]] std::string undecided() const {
    const bool runs_from_start = overrun_.level && !overrun_.level->descends && overrun_.low == 0;
    if (!runs_from_start) return "";
    return fmt::format(" Either the array is too small for {}{}, or the index goes further than it should.",
                       base::counted(overrun_.high + 1, noun_), mention_argument(facts_, overrun_.high + 1));
  }

  [[nodiscard]] std::string loop_too_long() const {
    const int64_t turns_over = overrun_.end_value() - overrun_.bound;
    return fmt::format(
        "The loop runs {} too far: its {} go from {} {} to {} {}, and the last {} of {} is {}. Leave this access out "
        "of the loop's last {}.",
        base::counted(overrun_.high + 1 - overrun_.extent, noun_), base::counted(overrun_.level->count, "turn"), noun_,
        overrun_.low, noun_, overrun_.high, noun_, facts_.shape.name, overrun_.extent - 1,
        turns_over == 1 ? "turn" : base::counted(turns_over, "turn"));
  }

  const Overrun& overrun_;
  const IndexFacts& facts_;
  std::string noun_, index_;
};

}  // namespace

std::string describe_level(const Level& level) {
  if (level.axis == Level::loop) return "the loop";
  const char axis = "xyz"[level.axis];
  if (level.is_global) return fmt::format("the thread's global {}", axis);
  const std::string variable = fmt::format("{}.{}", level.has_threads ? "threadIdx" : "blockIdx", axis);
  return level.is_joined ? "the index built from " + variable : variable;
}

std::string name_of_number(const IndexFacts& facts, uint64_t number) {
  const Argument* argument = find_integer(facts.arguments, number);
  return argument == nullptr || argument->name.empty() ? fmt::to_string(number) : argument->name;
}

std::string mention_argument(const IndexFacts& facts, uint64_t number) {
  const Argument* argument = find_integer(facts.arguments, number);
  return argument == nullptr || argument->name.empty() ? "" : fmt::format(" (the value of {})", argument->name);
}

std::string describe_local_index(int axis) {
  return fmt::format(
      "The index uses threadIdx.{0} but not blockIdx.{0}, so every block along {0} takes the same cells. "
      "threadIdx starts again at 0 in each block: use blockIdx.{0} * blockDim.{0} + threadIdx.{0}.",
      "xyz"[axis]);
}

std::string describe_overruns(const std::vector<Overrun>& overruns, const IndexFacts& facts) {
  std::vector<std::string> sentences, steps, tests;
  for (const Overrun& overrun : overruns) {
    if (overrun.reason != Overrun::Reason::missing_neighbour) {
      sentences.push_back(OverrunWords(overrun, facts).text(overruns));
      continue;
    }
    const std::string noun = noun_of(overrun, facts);
    if (overrun.low < 0) steps.push_back(base::counted(-overrun.low, noun) + " before the first one");
    if (overrun.high >= overrun.extent) {
      steps.push_back(base::counted(overrun.high + 1 - overrun.extent, noun) + " past the last one");
    }
    tests.push_back(overrun.is_flat ? "index" : noun);
  }
  if (!tests.empty()) {
    sentences.push_back(fmt::format(
        "The index reaches {}, as when threads at an edge look at a neighbour that does not exist. Test the "
        "neighbour's own {} before the access, or clamp {}.",
        fmt::join(steps, " and "), fmt::join(tests, " and "), tests.size() == 1 ? "it" : "them"));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

}  // namespace stridelab::checks
