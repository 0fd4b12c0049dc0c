#include "course/manifest/lesson.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace stridelab::course {
namespace {

// Later layers override earlier ones.
Values layered_values(const Lesson& lesson, std::initializer_list<const Values*> layers, bool capped) {
  Values values;
  for (const Parameter& parameter : lesson.parameters) values[parameter.name] = parameter.default_value;
  for (const Values* layer : layers) {
    for (const auto& [name, value] : *layer) {
      const auto parameter = std::ranges::find(lesson.parameters, name, &Parameter::name);
      if (parameter == lesson.parameters.end()) {
        throw Error(fmt::format("{} has no parameter '{}'; it has {}", lesson.name, name,
                                values.empty() ? "none" : fmt::to_string(fmt::join(std::views::keys(values), ", "))));
      }
      if (value < parameter->min || (capped && value > parameter->max)) {
        throw Error(fmt::format("{} must be from {} to {}, not {}", name, parameter->min, parameter->max, value));
      }
      values[name] = value;
    }
  }
  return values;
}

// Sizes read as arrays are indexed, whatever the alphabet says.
int reading_order(std::string_view name) {
  constexpr std::string_view first[] = {"slices", "depth", "rows", "height", "cols", "width"};
  return static_cast<int>(std::ranges::find(first, name) - std::begin(first));
}

}  // namespace

std::string describe(const Values& values) {
  std::vector<std::string> words;
  for (const auto& [name, value] : values) words.push_back(fmt::format("{}={}", name, value));
  std::ranges::stable_sort(words, {},
                           [](std::string_view word) { return reading_order(word.substr(0, word.find('='))); });
  return fmt::to_string(fmt::join(words, " "));
}

const Variant& Lesson::variant(std::string_view variant_name) const {
  const auto found = std::ranges::find_if(variants, [&](const Variant& candidate) {
    return variant_name.empty() ? !candidate.mistake : candidate.name == variant_name;
  });
  if (found == variants.end()) {
    throw Error(fmt::format("{} has no variant '{}'; it has {}", name, variant_name,
                            fmt::join(variants | std::views::transform(&Variant::name), ", ")));
  }
  return *found;
}

Values Lesson::values(const Variant& chosen_variant, const Values& chosen) const {
  return layered_values(*this, {&chosen_variant.presets, &chosen}, true);
}

Values Lesson::timing_values(const Variant& chosen_variant, const Values& chosen) const {
  return layered_values(*this, {&chosen_variant.presets, &chosen_variant.timing_sizes, &chosen}, false);
}

Lesson lesson_named_after(const std::filesystem::path& folder) {
  Lesson lesson{.folder = std::filesystem::absolute(folder).lexically_normal()};
  if (!lesson.folder.has_filename()) lesson.folder = lesson.folder.parent_path();
  lesson.id = lesson.name = lesson.folder.filename().string();
  const std::string& id = lesson.id;
  const size_t digits = id.find_first_not_of("0123456789");
  if (digits != 0 && digits < id.size() - 1 && id[digits] == '_') {
    lesson.number = base::parse_number<int>(id.substr(0, digits)).value_or(0);
    lesson.name = id.substr(digits + 1);
  }
  return lesson;
}

void require_exercise(const Lesson& lesson) {
  if (!lesson.exercise) throw Error(fmt::format("the lesson {} has no exercise", lesson.name));
}

Values parse_settings(const std::vector<std::string>& settings) {
  Values values;
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    const auto value =
        equals == std::string::npos ? std::nullopt : base::parse_number<int64_t>(setting.substr(equals + 1));
    if (!value) {
      throw Error(fmt::format("--set takes KEY=VALUE with a whole number, such as rows=8, not '{}'", setting));
    }
    values[setting.substr(0, equals)] = *value;
  }
  return values;
}

}  // namespace stridelab::course
