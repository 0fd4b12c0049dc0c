#include "course/exercise/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/awake_clock.hpp"
#include "compare/compare.hpp"
#include "course/exercise/judge.hpp"
#include "course/exercise/shortcuts.hpp"
#include "course/running/running.hpp"

namespace stridelab::course {
namespace {

using enum Grade::Verdict;

// The shapes are small, so these are reached only by code that never ends.
constexpr double kernel_seconds = 10, host_seconds = 10, total_seconds = 60;
constexpr uint64_t resident_bytes = uint64_t{1} << 30;

constexpr int compile_seconds = 180;

// A thread for each of a few slices is a fair answer, so this is low.
constexpr double least_parallelism = 3.5;
constexpr double score_of_a_shortcut = 0.5;
// A block for each row, as the lessons have it, still fits the first. The others take a second or so.
constexpr uint64_t long_side_cells = 1000, most_rows = 70'000, longest_row_cells = 4'200'000;

// A source can keep a compiler busy for ever, and an autograder has nobody to press Ctrl-C.
runner::Build build_attempt(const Exercise& exercise, const std::filesystem::path& attempt,
                            const std::stop_token& stop) {
  std::stop_source limit;
  const std::stop_callback forward(stop, [&] { limit.request_stop(); });
  const runner::BuildRequest request{.sources = {attempt, exercise.harness}, .optimized = exercise.optimized};
  auto building = std::async(std::launch::async, [&] { return runner::build(request, limit.get_token()); });
  for (base::AwakeClock clock; clock.seconds() < compile_seconds;) {
    if (building.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready) return building.get();
  }
  limit.request_stop();
  runner::Build build = building.get();
  build.status = runner::Build::Status::failed;
  build.errors = {{{attempt.string()}, fmt::format("the compiler was stopped after {} s", compile_seconds)}};
  build.log = fmt::format("{}: error: {}\n", attempt.string(), build.errors[0].message);
  return build;
}

model::Run run_shape(const Lesson& lesson, const runner::Build& build, const Values& shape, const GradeOptions& options,
                     const std::stop_token& stop) {
  return runner::run(build.executable,
                     {.title = fmt::format("{}: your attempt at {}", lesson.title, describe(shape)),
                      .arguments = program_arguments({}, shape),
                      .backend = options.backend,
                      .limits = {.kernel_seconds = kernel_seconds,
                                 .host_seconds = host_seconds,
                                 .total_seconds = total_seconds,
                                 .resident_bytes = resident_bytes}},
                     stop);
}

// Where only the values are wrong, the solution shows which cells they should have come from.
void consult_solution(const Lesson& lesson, const Values& shape, const GradeOptions& options,
                      const std::stop_token& stop, model::Run& run) {
  const bool only_values_are_wrong = std::ranges::any_of(run.results.findings, [](const model::Finding& finding) {
    return finding.kind == model::FindingKind::wrong_value && finding.severity == model::Severity::error;
  });
  if (!only_values_are_wrong || lesson.exercise->solution.empty()) return;
  const runner::Build build = build_attempt(*lesson.exercise, lesson.exercise->solution, stop);
  if (!build.ok()) return;
  const compare::RightProgram solution{std::make_shared<model::Run>(run_shape(lesson, build, shape, options, stop)),
                                       "the solution", true};
  if (solution.run->trace.exit_code != 0 || !solution.run->results.complete) return;
  compare::forget(run);
  compare::with_own_checks(run, &solution);
}

bool cannot_be_judged(const trace::Trace& trace) {
  return trace.stop && trace.stop->cause != trace::Stop::Cause::limit;
}

std::string build_summary(const runner::Build& build) {
  const auto mentions = [&](std::string_view words) { return build.log.find(words) != std::string::npos; };
  if (mentions("multiple definition of `main'"))
    return "It does not link. Remove your main(): the checker brings its own.";
  if (mentions("undefined reference")) {
    return "It does not link. The checker calls your functions, so keep their names and parameters as the starter has "
           "them.";
  }
  return "It does not compile.";
}

bool has_a_size_of_one(const Values& shape) {
  return std::ranges::any_of(shape, [](const auto& size) { return size.second == 1; });
}

bool has_a_finding(const ShapeResult& result) {
  return model::finding_kind_named(result.faults[0].kind) != model::FindingKind::other;
}

// Along an axis with one cell, two strides are equal, so the addresses do not show which of them was meant.
bool is_unclear(const ShapeResult& result) {
  return has_a_size_of_one(result.shape) && (has_a_finding(result) || result.faults[0].kind == "wrong-result");
}

// Wrong values alone tell no more on a larger shape.
bool is_clearer(const ShapeResult& result, const ShapeResult& unclear) {
  return !has_a_size_of_one(result.shape) && !result.faults.empty() &&
         (has_a_finding(unclear) || has_a_finding(result));
}

void conclude(Grade& grade, Grade::Verdict verdict, std::string summary) {
  grade.verdict = verdict;
  grade.summary = std::move(summary);
}

class Grader {
 public:
  Grader(const Lesson& lesson, const GradeOptions& options, const std::stop_token& stop, Grade& grade)
      : lesson_(lesson), exercise_(*lesson.exercise), options_(options), stop_(stop), grade_(grade) {}

  void grade_all() {
    conclude(grade_, passed, fmt::format("Passes on all {} shapes.", exercise_.shapes.size()));
    for (const Values& shape : exercise_.shapes) {
      if (!grade_shape(shape)) break;
    }
    const auto passes =
        std::ranges::count_if(grade_.shapes, [](const ShapeResult& shape) { return shape.faults.empty(); });
    grade_.score = static_cast<double>(passes) / static_cast<double>(exercise_.shapes.size());
    if (grade_.passed()) {
      if (!exercise_.growing_sizes.empty() || exercise_.writes[0].is_computed) require_parallelism();
      for (const std::string& size : exercise_.growing_sizes) require_growth(size);
      if (!grade_.passed()) grade_.score = score_of_a_shortcut;
    }
    if (stop_.stop_requested()) conclude(grade_, cancelled, "Cancelled.");
    if (grade_.verdict != passed && grade_.verdict != failed) grade_.score = 0;
  }

 private:
  [[nodiscard]] AttemptRun attempt_in(const model::Run& run, const Values& shape) const {
    const std::set<std::string> files = files_of_attempt(run.trace, grade_.build.executable);
    return {run, shape, calls_of_attempt(run.trace, files), files};
  }

  // Returns whether to go on.
  bool grade_shape(const Values& shape) {
    model::Run run = run_shape(lesson_, grade_.build, shape, options_, stop_);
    if (grade_.passed() || wants_clearer_shape()) consult_solution(lesson_, shape, options_, stop_, run);
    if (stop_.stop_requested()) return false;
    const AttemptRun attempt = attempt_in(run, shape);
    grade_.shapes.push_back({shape, judge(exercise_, attempt)});
    const bool stopped = run.trace.stop.has_value();
    if (grade_.passed()) {
      if (cannot_be_judged(run.trace)) {
        conclude(grade_, not_judged, "Stridelab cannot run this attempt, so it is not graded.");
      } else if (!grade_.shapes.back().faults.empty()) {
        conclude(grade_, failed, fmt::format("Fails at {}, the smallest shape that shows it.", describe(shape)));
      } else {
        best_parallelism_ = std::max(best_parallelism_, parallelism_of(attempt));
        if (&shape == &exercise_.shapes.front()) smallest_launch_ = launched_threads(attempt);
        if (&shape == &exercise_.shapes.back()) grade_.picture = draw_writers(exercise_.writes[0], attempt);
      }
      show(std::move(run));
    } else if (wants_clearer_shape() && !stopped && is_clearer(grade_.shapes.back(), grade_.shapes[grade_.shown])) {
      grade_.summary += fmt::format(" It also fails at {}, where the cause is easier to see.", describe(shape));
      show(std::move(run));
    }
    return !stopped && (grade_.passed() || options_.every_shape || wants_clearer_shape());
  }

  [[nodiscard]] bool wants_clearer_shape() const {
    return grade_.verdict == failed && is_unclear(grade_.shapes[grade_.shown]);
  }

  void show(model::Run run) {
    grade_.shown = grade_.shapes.size() - 1;
    grade_.run = std::move(run);
  }

  void require_parallelism() {
    if (best_parallelism_ == 0 || best_parallelism_ >= least_parallelism) return;
    grade_.shapes.back().faults.push_back(
        {"not-parallel",
         "The values are right, but on every shape one or a few threads do nearly all the work, one cell after "
         "another. Share the cells out among many threads."});
    conclude(grade_, failed, "Fails, because the work is not shared among the threads.");
  }

  // A grid that is a constant can cover every shape of the exercise by chance. Unless its threads loop, it cannot cover
  // more cells than it has threads.
  void require_growth(const std::string& size) {
    const std::optional<LaunchedThreads> launched = try_longer(size, long_side_cells);
    const bool grid_is_constant = launched && launched->total != 0 && launched->total <= smallest_launch_.total;
    if (!grid_is_constant) return;
    const bool is_last = &size == &exercise_.growing_sizes.back();
    const uint64_t most_cells = is_last ? longest_row_cells : most_rows;
    for (const uint64_t threads : {launched->longest_axis, is_last ? launched->total : 0}) {
      if (threads >= long_side_cells && threads <= most_cells) try_longer(size, threads + 1);
    }
  }

  // Runs the smallest shape with one size raised. Nothing if the attempt fails there, or has failed before.
  std::optional<LaunchedThreads> try_longer(const std::string& size, uint64_t cells) {
    if (!grade_.passed()) return std::nullopt;
    Values shape = exercise_.shapes.front();
    shape[size] = static_cast<int64_t>(cells);
    model::Run run = run_shape(lesson_, grade_.build, shape, options_, stop_);
    const AttemptRun attempt = attempt_in(run, shape);
    std::vector<Fault> faults = judge({}, attempt);  // the rules would take too long, and have held so far
    if (faults.empty()) return launched_threads(attempt);
    grade_.shapes.push_back({shape, std::move(faults)});
    conclude(grade_, failed,
             fmt::format("Fails at {}. The launch covers small arrays, but it must cover any size.", describe(shape)));
    grade_.picture.clear();
    show(std::move(run));
    return std::nullopt;
  }

  const Lesson& lesson_;
  const Exercise& exercise_;
  const GradeOptions& options_;
  const std::stop_token& stop_;
  Grade& grade_;
  double best_parallelism_ = 0;
  LaunchedThreads smallest_launch_;
};

}  // namespace

Grade grade(const Lesson& lesson, const std::filesystem::path& attempt, const GradeOptions& options,
            const std::stop_token& stop) {
  require_exercise(lesson);
  Grade result;
  result.build = build_attempt(*lesson.exercise, attempt, stop);
  switch (result.build.status) {
    case runner::Build::Status::cancelled:
      conclude(result, cancelled, "Cancelled.");
      break;
    case runner::Build::Status::failed:
      conclude(result, not_compiled, build_summary(result.build));
      break;
    case runner::Build::Status::unsupported:
      conclude(result, not_judged, "Stridelab cannot run this attempt, so it is not graded.");
      break;
    case runner::Build::Status::unable:
      conclude(result, not_judged, "This machine could not build the attempt, so it is not graded.");
      break;
    case runner::Build::Status::built:
      try {
        Grader(lesson, options, stop, result).grade_all();
      } catch (const std::system_error& error) {
        conclude(result, not_judged,
                 fmt::format("This machine could not run the attempt, so it is not graded: {}.", error.what()));
      } catch (const Error& error) {
        throw Error(fmt::format("{}:{}: {}", lesson.manifest().string(), lesson.exercise->manifest_line, error.what()));
      }
  }
  return result;
}

}  // namespace stridelab::course
