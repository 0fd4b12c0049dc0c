// Builds and runs one variant of a lesson.
#pragma once

#include "course/manifest/lesson.hpp"
#include "runner/run.hpp"

namespace stridelab::course {

struct VariantRequest {
  std::string variant;     // empty: the default
  Values values;           // those that differ from the variant's defaults
  bool optimized = false;  // even if the manifest asks for -G
};

struct VariantRun {
  std::string variant;
  Values values;  // every parameter, as the program got it
  runner::Build build;
  std::optional<model::Run> run;  // nothing unless build.ok()
};

// The prebuilt executable if the source is unchanged, otherwise a cached build, so a saved source takes effect.
runner::Build build_variant(const Lesson& lesson, const Variant& variant, const Values& values, bool optimized = false,
                            const std::stop_token& stop = {});

// `--variant V --set KEY=VALUE...`; without a variant, only the settings.
std::vector<std::string> program_arguments(const std::string& variant, const Values& values);

// Fills in the title and arguments of `options`. With options.time_kernels it uses the optimised build at the timing
// sizes. Throws Error for an unknown variant or parameter, or a value out of range. Safe in several threads.
VariantRun run_variant(const Lesson& lesson, const VariantRequest& request, runner::RunOptions options = {},
                       const std::stop_token& stop = {});

// Throws Error, with the compilers' log, if the variant did not build.
void require_run(const Lesson& lesson, const VariantRun& made);

// The variant's name and every parameter. In one build mode, requests with the same key give the same run.
using VariantKey = std::pair<std::string, Values>;
VariantKey variant_key(const Lesson& lesson, const VariantRequest& request);

// The run that a step is about, given the sizes that the learner has chosen.
// Sizes that are `insisted` on come before the step's own.
VariantRequest request_for(const Step& step, Values chosen = {}, const Values& insisted = {});

}  // namespace stridelab::course
