#include "serve/source_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "base/files.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "runner/compile/sources.hpp"
#include "serve/http.hpp"

namespace stridelab::serve {
namespace {

namespace fs = std::filesystem;

// Someone may serve their whole home folder, and the list must still come at once.
constexpr size_t max_listed_sources = 1000, max_visited_entries = 20000;

}  // namespace

fs::path plain_path(const std::string& name) {
  const auto is_odd = [](std::string_view part) { return part.empty() || part.starts_with('.'); };
  if (name.empty() || name.find('\0') != name.npos || std::ranges::any_of(base::split(name, '/'), is_odd)) {
    throw Refusal(Status::forbidden, "A file must lie inside the folder, and its name cannot start with a dot.");
  }
  return name;
}

fs::path unlinked_path(const std::string& name) {
  fs::path path;
  for (const fs::path& part : plain_path(name)) {
    path /= part;
    if (fs::is_symlink(path)) {
      throw Refusal(
          Status::forbidden,
          fmt::format("{} is a link, which could lead out of the folder, so it is not followed.", path.string()));
    }
  }
  return path;
}

fs::path source_path(const std::string& name) {
  fs::path file = unlinked_path(name);
  if (!runner::is_source_file(file) || (fs::exists(file) && !fs::is_regular_file(file))) {
    throw Refusal(Status::forbidden, fmt::format("{} is not a source file. The name of one ends in {}.", name,
                                                 fmt::join(runner::source_extensions, ", ")));
  }
  return file;
}

std::vector<std::string> list_sources() {
  std::vector<std::string> names;
  size_t visited = 0;
  const auto has_room = [&] { return visited < max_visited_entries && names.size() < max_listed_sources; };
  for (std::deque<fs::path> folders{"."}; !folders.empty() && has_room(); folders.pop_front()) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folders.front(), unreadable)) {
      if (!has_room()) break;
      ++visited;
      const fs::path path = entry.path().lexically_normal();
      if (path.filename().string().starts_with('.')) continue;
      const fs::file_status status = entry.symlink_status(unreadable);
      if (fs::is_directory(status)) folders.push_back(path);
      if (fs::is_regular_file(status) && runner::is_source_file(path)) names.push_back(path);
    }
  }
  std::ranges::sort(names);
  return names;
}

std::optional<std::string> read_source(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  std::string content = base::read_file(file, max_body_bytes + 1);
  if (content.size() > max_body_bytes) {
    throw Refusal(Status::too_large, fmt::format("{} is larger than the editor's limit of {}.", file.string(),
                                                 base::format_bytes(max_body_bytes)));
  }
  return content;
}

std::string version_of(const std::optional<std::string>& content) {
  return content ? fmt::format("{}-{:x}", content->size(), std::hash<std::string>{}(*content)) : "";
}

void replace_source(const fs::path& file, const std::string& known_version, std::string_view content) {
  const std::optional<std::string> present = read_source(file);
  if (version_of(present) != known_version) {
    throw Refusal(Status::conflict,
                  file.string() + (known_version.empty() ? " exists already." : " has been changed elsewhere."));
  }
  if (!present) return base::write_atomically(file, content);
  // The file is replaced by a new one, which would ignore and lose its permissions.
  if (access(file.c_str(), W_OK) != 0) throw Refusal(Status::bad_request, file.string() + " is read-only.");
  const fs::perms permissions = fs::status(file).permissions();
  base::write_atomically(file, content);
  std::error_code unsupported;  // as on a Windows drive in WSL
  fs::permissions(file, permissions, unsupported);
}

}  // namespace stridelab::serve
