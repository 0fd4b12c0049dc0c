#include <fmt/format.h>

#include <algorithm>

#include "course/guide/expression.hpp"
#include "course/manifest/parts.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;

std::string read_identifier(const Table& table, std::string_view key) {
  std::string name = table.text(key);
  if (!is_identifier(name)) {
    table.fail(key, fmt::format("\"{}\" must be a name as in C: letters, digits and underscores", name));
  }
  return name;
}

template <class Named>
void refuse_repeat(const Table& table, const std::vector<Named>& earlier, const std::string& name) {
  if (std::ranges::count(earlier, name, &Named::name) != 0) table.fail("name", fmt::format("'{}' is used twice", name));
}

Parameter read_parameter(const Table& table, const Lesson& lesson) {
  table.allow({"name", "label", "default", "min", "max", "macro"});
  Parameter parameter{.name = read_identifier(table, "name"),
                      .default_value = table.integer("default"),
                      .min = table.integer("min"),
                      .max = table.integer("max")};
  refuse_repeat(table, lesson.parameters, parameter.name);
  parameter.label = table.text("label", parameter.name);
  if (table.has("macro")) parameter.macro = read_identifier(table, "macro");
  if (parameter.default_value < parameter.min || parameter.default_value > parameter.max) {
    table.fail("default", fmt::format("the default, {}, is not between min = {} and max = {}", parameter.default_value,
                                      parameter.min, parameter.max));
  }
  return parameter;
}

// `common` has what the manifest says for all variants.
Variant read_variant(const Table& table, const Variant& common, const Lesson& lesson, const LineFinder& lines) {
  table.allow(
      {"name", "title", "mistake", "fix", "set", "optimized", "timing_sizes", "race", "result", "findings", "labels"});
  Variant variant = common;
  variant.name = table.text("name");
  refuse_repeat(table, lesson.variants, variant.name);
  variant.title = table.text("title", variant.name);
  variant.mistake = table.flag("mistake");
  variant.presets = read_sizes(table, "set", lesson);
  if (table.has("timing_sizes")) variant.timing_sizes = read_sizes(table, "timing_sizes", lesson);
  variant.optimized = table.flag("optimized", common.optimized);
  variant.race = table.flag("race");
  variant.manifest_line = table.line();
  if (const auto result = table.choice("result", {"wrong", "right"})) variant.right_result = *result == 1;
  for (const Table& finding : table.tables("findings")) {
    finding.allow({"kind", "line"});
    variant.findings.push_back({finding.text("kind"), lines.find(finding)});
  }
  if (const auto labels = table.table("labels")) {
    labels->allow({"array", "rows", "cols"});
    variant.labels = {labels->text("array"), read_names(*labels, "rows"), read_names(*labels, "cols")};
  }
  if (!variant.mistake) {
    if (variant.right_result == false) table.fail("result", "a variant with a wrong result needs `mistake = true`");
    variant.right_result = true;
  } else if (variant.findings.empty() && variant.right_result != false) {
    table.fail("mistake", "say how this mistake shows: give its `findings`, or `result = \"wrong\"`");
  }
  return variant;
}

void read_variants(const Table& manifest, Lesson& lesson, const LineFinder& lines) {
  const Variant common{.timing_sizes = read_sizes(manifest, "timing_sizes", lesson),
                       .optimized = manifest.flag("optimized")};
  const std::vector<Table> tables = manifest.tables("variant");
  for (const Table& table : tables) lesson.variants.push_back(read_variant(table, common, lesson, lines));
  if (std::ranges::all_of(lesson.variants, &Variant::mistake)) {
    manifest.fail("variant", "a lesson needs a [[variant]] that is not a mistake");
  }
  for (size_t i = 0; i < tables.size(); ++i) {
    Variant& variant = lesson.variants[i];
    variant.fix = read_variant_name(tables[i], "fix", lesson);
    if (variant.fix == variant.name) tables[i].fail("fix", "a variant cannot be its own fix");
    if (variant.fix.empty() && variant.mistake) variant.fix = lesson.variant().name;
  }
}

}  // namespace

Lesson load_lesson(const fs::path& folder) {
  Lesson lesson = lesson_named_after(folder);
  lesson.is_python = !fs::exists(lesson.source()) && fs::exists(lesson.folder / "lesson.py");
  for (const fs::path& file : {lesson.manifest(), lesson.source(), lesson.text()}) {
    if (!fs::is_regular_file(file)) {
      throw Error(fmt::format("{} is not a lesson: it has no {}", folder.string(), file.filename().string()));
    }
  }

  const Table manifest = Table::load(lesson.manifest());
  manifest.allow({"version", "title", "belief", "hide_sectors", "optimized", "timing_sizes", "parameter", "variant",
                  "step", "exercise"});
  lesson.title = manifest.text("title");
  lesson.belief = manifest.text("belief");
  lesson.hides_sectors = manifest.flag("hide_sectors");
  for (const Table& table : manifest.tables("parameter")) lesson.parameters.push_back(read_parameter(table, lesson));
  const LineFinder lines(lesson);
  read_variants(manifest, lesson, lines);
  lesson.steps = read_steps(manifest, lesson, lines);
  if (const auto table = manifest.table("exercise")) lesson.exercise = read_exercise(*table, lesson);
  if (fs::exists(lesson.timings_file())) lesson.timings = read_timings(lesson.timings_file(), lesson);
  return lesson;
}

}  // namespace stridelab::course
