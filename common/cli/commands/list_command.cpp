// `stridelab list`, and plain `stridelab`, which prints the same table where it cannot open the course.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/lessons.hpp"
#include "cli/options/options.hpp"
#include "cli/output/presentation.hpp"

namespace stridelab::cli {
namespace {

void print_json(const course::Catalogue& catalogue) {
  using Json = nlohmann::ordered_json;
  Json lessons = Json::array();
  for (const course::Lesson& lesson : catalogue.lessons) {
    Json variants = Json::array();
    for (const course::Variant& variant : lesson.variants) {
      variants.push_back({{"name", variant.name}, {"mistake", variant.mistake}, {"title", variant.title}});
    }
    Json parameters = Json::array();
    for (const course::Parameter& parameter : lesson.parameters) {
      parameters.push_back({{"name", parameter.name},
                            {"default", parameter.default_value},
                            {"min", parameter.min},
                            {"max", parameter.max}});
    }
    lessons.push_back({{"name", lesson.name},
                       {"title", lesson.title},
                       {"variants", variants},
                       {"exercise", lesson.exercise.has_value()},
                       {"number", lesson.number},
                       {"parameters", parameters}});
  }
  fmt::print("{}\n", lessons.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_variants(const course::Lesson& lesson, std::string_view label, bool mistakes) {
  std::vector<std::string_view> names;
  for (const course::Variant& variant : lesson.variants) {
    if (variant.mistake == mistakes) names.push_back(variant.name);
  }
  if (!names.empty()) fmt::print("      {:<10}{}\n", label, fmt::join(names, ", "));
}

void print_table(const course::Catalogue& catalogue, bool with_variants) {
  for (const course::Lesson& lesson : catalogue.lessons) {
    fmt::print("{:>2}  {:<21} {}\n", lesson.number != 0 ? std::to_string(lesson.number) : "", lesson.name,
               lesson.title);
    if (!with_variants) continue;
    print_variants(lesson, "correct:", false);
    print_variants(lesson, "mistakes:", true);
  }
}

class ListCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"--json", "", "For programs", &json_}, course_option(course_file_)};
  }

  ExitStatus run() override {
    const course::Catalogue catalogue = load_course(course_file_);
    json_ ? print_json(catalogue) : print_table(catalogue, true);
    return ExitStatus::clean;
  }

 private:
  bool json_ = false;
  std::filesystem::path course_file_;
};

class OpenCourse : public Command {
 public:
  std::vector<Option> options() override {
    return std::vector<Option>{course_option(course_file_), backend_option(subject_.run_options.backend)} +
           presentation_.picture_options();
  }

  ExitStatus run() override {
    subject_.catalogue = load_course(course_file_);
    if (presentation_.opens_window() || presentation_.wants_pictures()) {
      presentation_.draw(subject_);
      return ExitStatus::clean;
    }
    print_table(subject_.catalogue, false);
    const std::string example = subject_.catalogue.lessons.empty() ? "NAME" : subject_.catalogue.lessons.front().name;
    if (has_graphics()) {
      fmt::print(
          "\nThere is no display here, so no window. To use Stridelab in a browser: stridelab serve\n"
          "To get one picture: stridelab lesson {} --png picture.png\n",
          example);
    } else {
      fmt::print(
          "\nThis build has no graphics. To get pictures, save a run: stridelab lesson {} --trace lesson.trace\n"
          "Then, on a machine that has them: stridelab view lesson.trace --png picture.png\n",
          example);
    }
    return ExitStatus::clean;
  }

 private:
  std::filesystem::path course_file_;
  viewer::LessonSubject subject_;
  Presentation presentation_;
};

const Registration<ListCommand> list({"list",
                                      10,
                                      "List the lessons and their variants",
                                      {"stridelab list", "stridelab list --json --course week3.toml"}});

const Registration<OpenCourse> open_course({"",
                                            0,
                                            "Stridelab shows which memory cells each thread of a CUDA program touched, "
                                            "with or without a GPU.\nWith no command, it opens the course.",
                                            {"stridelab", "stridelab lesson pitched_allocation",
                                             "stridelab run homework.cu", "stridelab run --help"}});

}  // namespace
}  // namespace stridelab::cli
