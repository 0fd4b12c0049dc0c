#include "course/running/running.hpp"
#include "runner/paths.hpp"

#include <fmt/format.h>

namespace stridelab::course {

runner::Build build_variant(const Lesson& lesson, const Variant& variant, const Values& values, bool optimized,
                            const std::stop_token& stop) {
  runner::BuildRequest request{.sources = {lesson.source()}, .optimized = optimized || variant.optimized};
  for (const Parameter& parameter : lesson.parameters) {
    const auto value = values.find(parameter.name);
    if (!parameter.macro.empty() && value != values.end() && value->second != parameter.default_value) {
      request.definitions.push_back(fmt::format("{}={}", parameter.macro, value->second));
    }
  }
  if (lesson.is_python) {
    request.sources = {runner::shortened(std::filesystem::weakly_canonical(lesson.source()))};
    return runner::build(request, stop);
  }
  return request.definitions.empty() ? runner::build_lesson(lesson.folder, request.optimized, stop)
                                     : runner::build(request, stop);
}

std::vector<std::string> program_arguments(const std::string& variant, const Values& values) {
  std::vector<std::string> arguments;
  if (!variant.empty()) arguments = {"--variant", variant};
  for (const auto& [name, value] : values)
    arguments.insert(arguments.end(), {"--set", fmt::format("{}={}", name, value)});
  return arguments;
}

VariantRun run_variant(const Lesson& lesson, const VariantRequest& request, runner::RunOptions options,
                       const std::stop_token& stop) {
  const Variant& variant = lesson.variant(request.variant);
  VariantRun result{variant.name, options.time_kernels ? lesson.timing_values(variant, request.values)
                                                       : lesson.values(variant, request.values)};
  result.build = build_variant(lesson, variant, result.values, request.optimized || options.time_kernels, stop);
  if (!result.build.ok()) return result;
  options.title = lesson.title;
  options.arguments = program_arguments(variant.name, result.values);
  result.run = runner::run(result.build.executable, options, stop);
  return result;
}

void require_run(const Lesson& lesson, const VariantRun& made) {
  if (!made.run) throw Error(fmt::format("the lesson {} does not build:\n{}", lesson.name, made.build.log));
}

VariantKey variant_key(const Lesson& lesson, const VariantRequest& request) {
  const Variant& variant = lesson.variant(request.variant);
  return {variant.name, lesson.values(variant, request.values)};
}

VariantRequest request_for(const Step& step, Values chosen, const Values& insisted) {
  for (const Values* sizes : {&step.sizes, &insisted}) {
    for (const auto& [name, value] : *sizes) chosen[name] = value;
  }
  return {step.variant, std::move(chosen)};
}

}  // namespace stridelab::course
