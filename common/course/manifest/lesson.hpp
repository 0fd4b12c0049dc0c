// A lesson as its folder describes it. docs/writing-a-lesson.md explains every field.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/error.hpp"

namespace stridelab::course {

using Values = std::map<std::string, int64_t>;  // of parameters, by name

// "rows=6 cols=10"
std::string describe(const Values& values);

struct Parameter {
  std::string name, label;
  int64_t default_value = 0, min = 0, max = 0;
  std::string macro;  // not empty: a compile-time size, so changing it costs a rebuild
};

struct DeclaredFinding {
  std::string kind;
  uint32_t line = 0;  // of lesson.cu; 0: any
};

// Names for the rows or the columns of an array, in place of their numbers.
struct AxisLabels {
  std::string array;
  std::vector<std::string> rows, cols;
};

struct Variant {
  std::string name, title;
  bool mistake = false;
  std::string fix;  // the variant to show beside it; never empty for a mistake
  Values presets;
  Values timing_sizes;  // for --time; empty if the lesson is not about speed
  bool optimized = false;
  bool race = false;
  std::optional<bool> right_result;  // whether the program exits with 0
  std::vector<DeclaredFinding> findings;
  AxisLabels labels;
  uint32_t manifest_line = 0;
};

// Expressions, outermost last.
struct Coordinates {
  std::string x = "0", y = "0", z = "0";
};

struct CellSpec {
  std::string array;
  std::string slice = "0", row = "0", col = "0";  // expressions
};

// At most one of `call`, `finding` and `line` is given.
struct MomentSpec {
  std::string call, finding;
  uint32_t line = 0;
  uint32_t occurrence = 1;
};

struct Prediction {
  std::string array;
  bool writes = true;
  std::string question, explanation;  // Markdown with placeholders
  bool hides_thread = false;          // whose coordinates would give the answer away
};

enum class View : uint8_t { unchanged, array, memory, sectors, banks, copy, compare, plot, why, lines, image };
enum class Colouring : uint8_t { unchanged, thread, warp, block, order, touches, value };

// A section of lesson.md, and what to show beside it. resolve_step() finds those things in a run.
struct Step {
  std::string heading;
  std::string text;  // Markdown with placeholders, without the heading
  std::string variant;
  Values sizes;
  MomentSpec at;
  std::optional<Coordinates> block, thread;
  std::optional<std::string> warp;
  std::optional<CellSpec> cell;
  std::string array;
  std::vector<std::string> arrays;  // the only ones to draw; empty: all that the moment involves
  uint32_t line = 0;
  std::vector<uint32_t> lines;                       // that the text speaks of
  std::optional<std::vector<std::string>> controls;  // the only sizes to offer, also at a projector
  bool shows_indices = false;                        // in the cells, in place of their values
  bool hides_findings = false;
  bool is_answer = false;  // to what earlier steps ask
  View view = View::unchanged;
  Colouring colouring = Colouring::unchanged;
  std::optional<Prediction> prediction;
  uint32_t text_line = 0;      // of the heading in lesson.md
  uint32_t manifest_line = 0;  // 0: the section has no [[step]]
};

struct CellRule {
  enum class Writer : uint8_t { kernel, copy, any, library };
  std::string array;
  std::string where = "1";
  Writer by = Writer::kernel;
  bool others_untouched = true;
  bool is_computed = false;  // so a kernel that only copies values has not done it
};

struct Budget {
  std::string measure, at_most, when = "1";  // expressions
  std::string what, advice;
};

struct Exercise {
  std::string task, reasoning;  // Markdown
  std::vector<std::string> hints;
  std::filesystem::path starter, harness;
  std::filesystem::path solution;  // empty in a copy for students
  std::vector<std::filesystem::path> correct_attempts, wrong_attempts;
  std::vector<Values> shapes;              // smallest first
  std::vector<std::string> growing_sizes;  // keys of the shapes that may be as large as anyone likes
  std::vector<CellRule> writes, reads;
  std::vector<Budget> budgets;
  bool optimized = false;
  uint32_t manifest_line = 0;
};

struct Timing {
  std::string variant, kernel;
  Values sizes;
  double median_ms = 0, gb_per_second = 0;
};

struct RecordedTimings {
  std::string card, command;
  double device_copy_gb_per_second = 0;
  std::vector<Timing> timings;
};

struct Lesson {
  std::filesystem::path folder;  // absolute
  std::string id;                // the folder's name: "02_static_2d"
  std::string name;              // "static_2d"
  int number = 0;                // 0 if the folder has none
  std::string title, belief;
  bool hides_sectors = false;  // which it does not explain
  bool is_python = false;      // it has lesson.py in place of lesson.cu, and so has its exercise
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;
  std::vector<Step> steps;
  std::optional<Exercise> exercise;
  std::optional<RecordedTimings> timings;
  // Lines given by a piece of source that is now gone or ambiguous. The lesson still runs, so that editing lesson.cu
  // never locks a learner out; lint reports these.
  std::vector<std::string> stale_lines;

  [[nodiscard]] std::string extension() const { return is_python ? ".py" : ".cu"; }
  [[nodiscard]] std::filesystem::path source() const { return folder / ("lesson" + extension()); }
  [[nodiscard]] std::filesystem::path manifest() const { return folder / "lesson.toml"; }
  [[nodiscard]] std::filesystem::path text() const { return folder / "lesson.md"; }
  [[nodiscard]] std::filesystem::path timings_file() const { return folder / "timings.toml"; }  // which may be missing

  // The default variant for an empty name. Throws Error, listing the variants, for an unknown one.
  [[nodiscard]] const Variant& variant(std::string_view variant_name = {}) const;
  // Every parameter: its default, then the variant's preset, then `chosen`. Throws Error for an unknown name or a
  // value out of range.
  [[nodiscard]] Values values(const Variant& chosen_variant, const Values& chosen = {}) const;
  // The same for --time: the variant's timing sizes replace the presets, and `max` does not apply.
  [[nodiscard]] Values timing_values(const Variant& chosen_variant, const Values& chosen = {}) const;
};

// Only the folder, id, name and number.
Lesson lesson_named_after(const std::filesystem::path& folder);

// Throws Error with file, line and cause.
Lesson load_lesson(const std::filesystem::path& folder);

// Throws Error unless it has an exercise.
void require_exercise(const Lesson& lesson);

// Reads the KEY=VALUE words of --set. Throws Error.
Values parse_settings(const std::vector<std::string>& settings);

// The text of a timings.toml.
std::string format_timings(const RecordedTimings& timings);

}  // namespace stridelab::course
