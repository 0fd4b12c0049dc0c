#include <fmt/format.h>

#include "base/files.hpp"
#include "cli/interruption.hpp"
#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/options/references.hpp"
#include "cli/options/run_settings.hpp"
#include "cli/output/presentation.hpp"
#include "cli/output/terminal.hpp"
#include "course/code/variant_code.hpp"
#include "runner/compile/python.hpp"
#include "runner/paths.hpp"

namespace stridelab::cli {
namespace {

class LessonCommand : public Command {
 public:
  std::vector<Option> options() override {
    const std::vector<Option> own{
        {"NAME", "", "static_2d, 02_static_2d, 2, or the path of a lesson's folder", &name_, true},
        {"--variant", "V", "One that `stridelab list` shows; the default is a correct one", &variant_},
        {"--set", "KEY=VALUE", "Change a size", &settings_text_},
        course_option(course_file_),
        presentation_.trace_option(),
        {"--code", "", "Print the variant alone, as a program for nvcc or Python, and run nothing", &prints_code_},
    };
    return own + references_.options() + presentation_.options() + presentation_.lesson_options() + settings_.options();
  }

  ExitStatus run() override {
    viewer::LessonSubject subject{.catalogue = course::load_catalogue(runner::lessons_folder(), course_file_),
                                  .run_options = settings_.run_options()};
    const course::Lesson& lesson = subject.lesson.emplace(subject.catalogue.find(name_));
    outputs.prepare(files_of(lesson));
    subject.request = request(lesson);
    if (prints_code_) return print_code(lesson, subject.request);
    if (lesson.is_python) runner::install_python();
    const std::optional<size_t> step = presentation_.view().guided_step;
    if (step && (lesson.steps[*step - 1].prediction || lesson.steps[*step - 1].hides_findings))
      presentation_.keep_from_spoiling();
    runner::RunOptions reference_options = subject.run_options;
    reference_options.arguments = course::program_arguments({}, subject.request.values);
    subject.run_options.compare_values = references_.load({}, reference_options, outputs);
    course::VariantRun result = [&] {
      const Interruption interruption;
      return course::run_variant(lesson, subject.request, in_terminal(subject.run_options), interruption.token());
    }();
    outputs.settle(result.build.watched);
    if (!result.run) return presentation_.show_failure(result.build);
    say(result.build.log);
    const auto run = std::make_shared<model::Run>(std::move(*result.run));
    // Asked for nothing in particular, the window starts the lesson at its first step.
    const bool guided =
        presentation_.opens_window() && variant_.empty() && settings_text_.empty() && !settings_.optimized();
    if (!guided) subject.run = run;
    return references_.status(*run, presentation_.show(run, subject, result.build.executable));
  }

 private:
  static ExitStatus print_code(const course::Lesson& lesson, const course::VariantRequest& request) {
    const course::Variant& variant = lesson.variant(request.variant);
    const course::Code code = course::variant_code(lesson, base::read_file(lesson.source()), variant.name,
                                                   lesson.values(variant, request.values));
    fmt::print("{}", course::standalone_program(code, runner::include_folder()));
    return ExitStatus::clean;
  }

  [[nodiscard]] course::VariantRequest request(const course::Lesson& lesson) const {
    course::VariantRequest request{variant_, course::parse_settings(settings_text_)};
    if (const std::optional<size_t> number = presentation_.view().guided_step) {
      if (*number > lesson.steps.size()) {
        throw Failure(ExitStatus::bad_input, fmt::format("--step: {} has {} steps", lesson.name, lesson.steps.size()));
      }
      if (!variant_.empty())
        throw Failure(ExitStatus::bad_input, "a step chooses its own variant: give --step or --variant");
      request = course::request_for(lesson.steps[*number - 1], {}, request.values);
    }
    request.optimized = settings_.optimized();
    return request;
  }

  std::string name_, variant_;
  bool prints_code_ = false;
  std::vector<std::string> settings_text_;
  std::filesystem::path course_file_;
  RunSettings settings_;
  References references_;
  Presentation presentation_;
};

const Registration<LessonCommand> lesson_registration(
    {"lesson",
     20,
     "Run a lesson and show what each thread touched",
     {"stridelab lesson pitched_allocation", "stridelab lesson 8 --variant pitch_ignored --set rows=4 --set cols=10",
      "stridelab lesson 8 --step 2 --theme dark --png step2.png",
      "stridelab lesson ./my_lesson --report report.json"}});

}  // namespace
}  // namespace stridelab::cli
