#include "viewer/opening.hpp"

#include "viewer/model/exercise_workspace.hpp"
#include "viewer/model/lesson_workspace.hpp"
#include "viewer/model/option_values.hpp"
#include "viewer/model/program_workspace.hpp"

namespace stridelab::viewer {

std::unique_ptr<Workspace> make_workspace(const Subject& subject, const ViewOptions& options) {
  check_options(options);
  if (const auto* lesson = std::get_if<LessonSubject>(&subject)) {
    const std::optional<size_t> step = options.guided_step ? std::optional(*options.guided_step - 1) : std::nullopt;
    return std::make_unique<LessonWorkspace>(*lesson, step, options.compare);
  }
  if (options.compare || options.guided_step) throw OptionError("--compare and --step are for lessons");
  if (const auto* program = std::get_if<ProgramSubject>(&subject)) return std::make_unique<ProgramWorkspace>(*program);
  if (const auto* exercise = std::get_if<ExerciseSubject>(&subject))
    return std::make_unique<ExerciseWorkspace>(*exercise);
  auto workspace = std::make_unique<Workspace>();
  workspace->stage().show(std::make_shared<replay::Recording>(std::get<SavedSubject>(subject).run), false);
  return workspace;
}

Display display_for(const Subject& subject, const ViewOptions& options) {
  const auto* lesson = std::get_if<LessonSubject>(&subject);
  const bool whole_course = (lesson != nullptr && !lesson->lesson) || std::holds_alternative<ExerciseSubject>(subject);
  return {.dark = options.theme == "dark",
          .presenter = options.presenter,
          .arrays_only = options.arrays_only,
          .show_list = whole_course && !options.presenter};
}

}  // namespace stridelab::viewer
