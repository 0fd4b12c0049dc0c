#include "runner/paths.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "base/environment.hpp"

namespace stridelab::runner {
namespace {

fs::path find_installation() {
  const fs::path executable = fs::read_symlink("/proc/self/exe");
  for (fs::path folder = executable.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::is_directory(folder / "share/stridelab")) return folder;
  }
  throw std::runtime_error("there is no share/stridelab beside " + executable.string() +
                           ": move the whole installed tree, or link to the program");
}

// The XDG specification says to ignore a relative path.
fs::path xdg_folder(const char* variable, const char* under_home) {
  const fs::path value = base::environment_variable(variable);
  return (value.is_absolute() ? value : home_folder() / under_home) / "stridelab";
}

}  // namespace

const fs::path& installation_folder() {
  static const fs::path folder = find_installation();
  return folder;
}

fs::path home_folder() {
  if (fs::path home = base::environment_variable("HOME"); !home.empty()) return home;
  if (const passwd* user = getpwuid(getuid())) return user->pw_dir;
  throw std::runtime_error("HOME is not set");
}

fs::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
fs::path data_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }

fs::path shortened(const fs::path& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  const fs::path here = fs::current_path();
  return here.has_relative_path() && is_inside(whole, here) ? whole.lexically_relative(here) : whole;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace stridelab::runner
