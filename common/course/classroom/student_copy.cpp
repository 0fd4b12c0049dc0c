#include "course/classroom/student_copy.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "course/manifest/table.hpp"
#include "runner/compile/sources.hpp"

namespace stridelab::course {
namespace {

namespace fs = std::filesystem;

// Only known kinds of file are copied, so that an editor's backup of a solution stays behind.
void copy_headers(const fs::path& from, const fs::path& to) {
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path name = entry.path().filename();
    if (runner::is_header_extension(name.extension()) && name.stem() != "solution")
      base::write_atomically(to / name, base::read_file(entry));
  }
}

}  // namespace

void copy_lesson_for_students(const Lesson& lesson, const fs::path& folder) {
  const auto copy = [&](const fs::path& file) {
    if (fs::exists(file))
      base::write_atomically(folder / file.lexically_relative(lesson.folder), base::read_file(file));
  };
  for (const fs::path& file : {lesson.source(), lesson.manifest(), lesson.text(), lesson.timings_file()}) copy(file);
  copy_headers(lesson.folder, folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(lesson.folder)) {
    if (entry.path().extension() == ".py" && entry.path().stem() != "solution") copy(entry);
  }
  if (!lesson.exercise) return;
  copy(lesson.exercise->starter);
  copy(lesson.exercise->harness);
  copy_headers(lesson.folder / "exercise", folder / "exercise");
  std::string text = fmt::format("## Task\n\n{}\n", lesson.exercise->task);
  for (const std::string& hint : lesson.exercise->hints) text += fmt::format("\n## Hint\n\n{}\n", hint);
  base::write_atomically(folder / "exercise/exercise.md", text);
}

void write_student_copy(const Catalogue& catalogue, const fs::path& folder) {
  if (fs::exists(folder) && (!fs::is_directory(folder) || !fs::is_empty(folder)))
    throw Error(fmt::format("{} is not empty, and may hold solutions; give a new folder", folder.string()));
  std::string course = fmt::format("version = 1\ntitle = {}\nlessons = [\n", toml_string(catalogue.title));
  for (const Lesson& lesson : catalogue.lessons) {
    if (fs::exists(folder / lesson.id))
      throw Error(fmt::format("two lessons of the course have the folder name {}", lesson.id));
    copy_lesson_for_students(lesson, folder / lesson.id);
    course += fmt::format("  {},\n", toml_string("./" + lesson.id));
  }
  base::write_atomically(folder / "course.toml", course + "]\n");
}

}  // namespace stridelab::course
