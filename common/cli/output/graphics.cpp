#include "cli/output/graphics.hpp"

#include <fmt/format.h>

#include "base/environment.hpp"
#include "cli/command.hpp"
#include "cli/modules.hpp"
#include "cli/window_module/entry_points.hpp"
#include "runner/paths.hpp"
#include "web/html_file.hpp"

namespace stridelab::cli {
namespace {

namespace fs = std::filesystem;

fs::path module_file() { return runner::library_folder() / "libstridelab_window.so"; }

const EntryPoints& load() {
  if (!has_graphics()) {
    throw Failure(ExitStatus::unsupported,
                  "this build has no graphics (STRIDELAB_GUI=OFF): save the run with --trace FILE "
                  "and open that with `stridelab view` on another machine");
  }
  const void* entry_points = load_from_module(module_file(), "stridelab_window_entry_points", "the graphics");
  return *static_cast<const EntryPoints*>(entry_points);
}

// ./stridelab installs a software renderer where the machine has no OpenGL driver. It is for pictures alone: a window
// must use the desktop's driver.
const EntryPoints& load_for_pictures() {
  const fs::path drivers = runner::data_folder() / "software-gl/egl_vendor.d";
  if (fs::is_directory(drivers)) setenv("__EGL_VENDOR_LIBRARY_DIRS", drivers.c_str(), 0);
  return load();
}

template <class Draw>
void with_exit_status(const Draw& draw) {
  try {
    draw();
  } catch (const viewer::GraphicsError& error) {
    throw Failure(ExitStatus::unsupported,
                  fmt::format("{}\n`stridelab doctor` says what to do; --headless needs no graphics.", error.what()));
  }
}

}  // namespace

bool has_graphics() { return fs::exists(module_file()); }

bool can_open_window() {
  return !(base::environment_variable("DISPLAY") + base::environment_variable("WAYLAND_DISPLAY")).empty() &&
         has_graphics();
}

void open_window(const viewer::Subject& subject, const viewer::ViewOptions& options) {
  with_exit_status([&] { load().open_window(subject, options); });
}

void write_png(const viewer::Subject& subject, const viewer::ViewOptions& options, const fs::path& file) {
  with_exit_status([&] { load_for_pictures().write_png(subject, options, file); });
}

void write_gif(const viewer::Subject& subject, const viewer::ViewOptions& options, const fs::path& file) {
  with_exit_status([&] { load_for_pictures().write_gif(subject, options, file); });
}

void write_html(const viewer::Subject& subject, const viewer::ViewOptions& options, const fs::path& file) {
  try {
    web::write_html(subject, options, file);
  } catch (const viewer::GraphicsError& error) {
    throw Failure(ExitStatus::unsupported, error.what());
  }
}

course::Illustrator handout_illustrator() {
  course::Illustrator illustrator;
  with_exit_status([&] { illustrator = load_for_pictures().handout_illustrator(); });
  return illustrator;
}

}  // namespace stridelab::cli
