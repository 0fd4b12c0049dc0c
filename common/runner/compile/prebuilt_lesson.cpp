#include "runner/compile/prebuilt_lesson.hpp"

#include "runner/compile/build_record.hpp"
#include "runner/paths.hpp"

namespace stridelab::runner {

Build build_lesson(const fs::path& folder, bool optimized, const std::stop_token& stop) {
  const fs::path whole = (fs::absolute(folder) / "").lexically_normal().parent_path();
  fs::path shown = shortened(fs::weakly_canonical(whole));  // the build tree has only a link to the folder
  if (shown == ".") shown.clear();
  for (const fs::path& tree : {(whole / "../../../..").lexically_normal(), installation_folder()}) {
    const PrebuiltLesson prebuilt(tree, whole.filename(), optimized);
    if (const std::optional<BuildRecord> record = BuildRecord::load(prebuilt.record)) {
      if (std::optional<Build> current = record->confirm(prebuilt.executable, shown)) return *current;
    }
  }
  return build({.sources = {shown / "lesson.cu"}, .optimized = optimized}, stop);
}

std::optional<fs::path> lesson_folder_of(const fs::path& executable) {
  if (std::error_code ignored; !fs::is_regular_file(executable, ignored)) return std::nullopt;
  const fs::path file = fs::canonical(executable);
  const fs::path name = file.extension() == ".optimized" ? file.stem() : file.filename();
  const fs::path folder = (file.parent_path() / "../../share/stridelab/lessons" / name).lexically_normal();
  return fs::is_directory(folder) ? std::optional(folder) : std::nullopt;
}

}  // namespace stridelab::runner
