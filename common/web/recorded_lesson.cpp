#include "web/recorded_lesson.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <set>

#include "web/course_data.hpp"

namespace stridelab::web {
namespace {

const course::Parameter* parameter_named(const course::Lesson& lesson, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(lesson.parameters, name, &course::Parameter::name);
    if (found != lesson.parameters.end()) return &*found;
  }
  return nullptr;
}

// A power of two near the size, so that common blocks and tiles divide it, and neither of its neighbours.
int64_t round_size(int64_t size) { return static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(size, 4))); }

course::Values::value_type within_range(const course::Parameter& parameter, int64_t value) {
  return {parameter.name, std::clamp(value, parameter.min, parameter.max)};
}

std::vector<viewer::SizeChoice> candidate_sizes(const course::Lesson& lesson) {
  const course::Parameter* rows = parameter_named(lesson, {"rows", "height"});
  const course::Parameter* cols = parameter_named(lesson, {"cols", "width"});
  if (rows != nullptr && cols != nullptr) {
    const int64_t side =
        std::min({round_size(std::min(rows->default_value, cols->default_value)), rows->max, cols->max});
    const auto sizes = [&](int64_t down, int64_t across) {
      return course::Values{within_range(*rows, down), within_range(*cols, across)};
    };
    return {{"square", sizes(side, side)},
            {"wide", sizes(side / 2, side * 2)},
            {"tall", sizes(side * 2, side / 2)},
            {"ragged", sizes(side - 1, side + 3)}};
  }
  if (lesson.parameters.empty()) return {};
  const course::Parameter& size = lesson.parameters.front();
  const int64_t round = round_size(size.default_value + 1);
  return {{"smaller", {within_range(size, round / 4)}},
          {"larger", {within_range(size, round)}},
          {"ragged", {within_range(size, round + 3)}}};
}

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t index = 0; index < group.size(); ++index)
      bits |= uint32_t{static_cast<uint8_t>(group[index])} << (16 - 8 * index);
    for (size_t index = 0; index < 4; ++index)
      text += index <= group.size() ? digits[bits >> (18 - 6 * index) & 63] : '=';
  }
  return text;
}

}  // namespace

std::vector<viewer::SizeChoice> other_sizes(const course::Lesson& lesson) {
  std::set<course::Values> seen{lesson.values(lesson.variant())};
  std::vector<viewer::SizeChoice> choices;
  for (viewer::SizeChoice& choice : candidate_sizes(lesson)) {
    if (seen.insert(lesson.values(lesson.variant(), choice.values)).second) choices.push_back(std::move(choice));
  }
  return choices;
}

PackedRun pack(const model::Run& run) {
  const std::string bytes = run_bytes(run);
  return {fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())), to_base64(bytes)};
}

void RecordedLesson::add_run(const course::VariantRequest& request, const model::Run& run) {
  const PackedRun packed = pack(run);
  store_(packed);
  runs_[course::variant_key(lesson_, request)] = {packed.name, run.trace.exit_code == 0 && !run.trace.stop};
}

const RecordedLesson::Stored& RecordedLesson::record(const course::VariantRequest& request) {
  const course::VariantKey key = course::variant_key(lesson_, request);
  if (!runs_.contains(key)) {
    const course::VariantRun made =
        course::run_variant(lesson_, {request.variant, request.values, optimized_}, options_);
    course::require_run(lesson_, made);
    add_run(request, *made.run);
  }
  return runs_.at(key);
}

bool RecordedLesson::works_at(const course::Values& sizes) {
  const course::Values values = lesson_.values(lesson_.variant(), sizes);
  return course::build_variant(lesson_, lesson_.variant(), values, optimized_).ok() && record({{}, sizes}).succeeded;
}

void RecordedLesson::record_variants(const course::Values& sizes) {
  for (const course::Variant& variant : lesson_.variants) {
    record({variant.name, sizes});
    if (!variant.fix.empty()) record({variant.fix, lesson_.values(variant, sizes)});
  }
}

void RecordedLesson::add_sizes(const viewer::SizeChoice& sizes) {
  sizes_.push_back(sizes);
  record_variants(sizes.values);
  // A step's own sizes win when it is opened, and the learner's when they are chosen on it.
  for (const course::Step& step : lesson_.steps) {
    record_variants(course::request_for(step, sizes.values).values);
    course::Values chosen_last = sizes.values;
    chosen_last.insert(step.sizes.begin(), step.sizes.end());
    record_variants(chosen_last);
  }
}

void RecordedLesson::describe(nlohmann::json& entry) const {
  for (const viewer::SizeChoice& sizes : sizes_)
    entry["sizes"].push_back({{"name", sizes.name}, {"values", sizes.values}});
  for (const auto& [key, stored] : runs_)
    entry["runs"].push_back({{"variant", key.first}, {"values", key.second}, {"name", stored.name}});
}

}  // namespace stridelab::web
