// Judges an attempt at an exercise by what it did to memory, on each of the exercise's shapes.
#pragma once

#include "course/guide/guide.hpp"
#include "runner/run.hpp"

namespace stridelab::course {

// One reason why an attempt fails on a shape.
struct Fault {
  // A finding's kind, or crash, stopped, early-exit, cells-not-written, cells-overwritten, cells-not-read,
  // wrong-result, host-did-the-work, not-parallel or budget.
  std::string kind;
  std::string message;
  trace::SourceLocation location;  // may be empty
  std::string picture;             // lines of text that draw the array; may be empty
  std::optional<size_t> finding;   // index into Results::findings
  std::optional<Cell> cell;        // the first one at fault
};

struct ShapeResult {
  Values shape;
  std::vector<Fault> faults;  // the most useful first; none if it passed
};

struct Grade {
  enum class Verdict : uint8_t {
    passed,
    failed,
    not_compiled,  // see build.errors
    not_judged,    // it uses something unsupported, or this machine cannot build or run it
    cancelled,
  };

  Verdict verdict = Verdict::cancelled;
  std::string summary;  // one sentence: "Fails at rows=1 cols=37, the smallest shape that shows it."
  runner::Build build;
  std::vector<ShapeResult> shapes;  // those tried, smallest first; then a larger one, if that alone fails
  double score = 0;                 // from 0 to 1
  // The run to draw, and its place in `shapes`: the shape that the message shows, or after a pass the largest.
  std::optional<model::Run> run;
  size_t shown = 0;
  std::string picture;  // after a pass: lines of text that show who wrote each cell

  [[nodiscard]] bool passed() const { return verdict == Verdict::passed; }
};

struct GradeOptions {
  trace::Backend backend = trace::Backend::cpu;
  bool every_shape = false;  // go on after the first failure
};

// Compiles and runs `attempt` with the user's own rights. Throws Error if the lesson has no exercise, or if its rules
// name an array that the harness does not. Safe in several threads.
Grade grade(const Lesson& lesson, const std::filesystem::path& attempt, const GradeOptions& options = {},
            const std::stop_token& stop = {});

}  // namespace stridelab::course
