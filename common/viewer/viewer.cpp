#include "viewer/viewer.hpp"

#include <chrono>

#include "viewer/export_dialog.hpp"
#include "viewer/exporter.hpp"
#include "viewer/opening.hpp"
#include "viewer/platform/surface.hpp"

namespace stridelab::viewer {
namespace {

constexpr double file_check_seconds = 0.1, progress_frame_seconds = 0.05, playback_frame_seconds = 0.01;
constexpr int frames_after_change = 4;
constexpr uint32_t handout_width_pixels = 1100, handout_height_pixels = 680;

// Draws only when something may have changed, so an idle window sleeps.
void run_window(Screen& screen, Surface& surface) {
  using Clock = std::chrono::steady_clock;
  Workspace& workspace = screen.workspace();
  ExportDialog exporter(screen);
  int frames_due = frames_after_change;
  auto last_frame = Clock::now();
  while (!surface.closing()) {
    const bool playing = workspace.stage().playing() != 0;
    const double patience = frames_due > 0     ? 0
                            : playing          ? playback_frame_seconds
                            : workspace.busy() ? progress_frame_seconds
                                               : file_check_seconds;
    // Before new input is fetched, so that the frames of an export do not swallow it.
    const bool exporting = exporter.work();
    const bool had_input = surface.wait_for_input(exporting ? 0 : patience);
    const bool changed = exporting || workspace.poll();
    if (had_input || changed) frames_due = frames_after_change;
    if (frames_due == 0 && !playing && !workspace.busy()) continue;
    frames_due = std::max(frames_due - 1, 0);

    const auto now = Clock::now();
    surface.set_title(workspace.title() + " - Stridelab");
    screen.frame(playing ? std::chrono::duration<double>(now - last_frame).count() : 0, [&] { exporter.draw(); });
    surface.present();
    last_frame = now;
  }
}

void save_gif(Screen& screen, const std::filesystem::path& file) {
  GifRecording recording(screen, file);
  while (recording.add_frame()) {
  }
}

using Save = void (*)(Screen&, const std::filesystem::path&);

void write_picture(const Subject& subject, const ViewOptions& options, const std::filesystem::path& file, Save save) {
  const std::unique_ptr<Workspace> workspace = make_workspace(subject, options);
  Surface surface(Surface::Kind::offscreen, static_cast<int>(options.width_pixels),
                  static_cast<int>(options.height_pixels));
  Screen screen(surface, *workspace, display_for(subject, options));
  finish_loading(*workspace, options);
  save(screen, file);
}

void write_scene(const course::Scene& scene, const std::filesystem::path& file, Save save) {
  LessonWorkspace workspace(scene);
  if (scene.revealed) workspace.stage().reveal();
  if (workspace.stage().tab == Tab::costs) workspace.costs();
  workspace.settle();
  Surface surface(Surface::Kind::offscreen, handout_width_pixels, handout_height_pixels);
  Screen screen(surface, workspace, {.arrays_only = true});
  save(screen, file);
}

}  // namespace

void open_window(const Subject& subject, const ViewOptions& options) {
  const std::unique_ptr<Workspace> workspace = make_workspace(subject, options);
  const bool options_need_the_run =
      options.as_images || !(options.moment + options.selection + options.color_by + options.tab).empty();
  if (options_need_the_run) finish_loading(*workspace, options);
  Surface surface(Surface::Kind::window, static_cast<int>(options.width_pixels),
                  static_cast<int>(options.height_pixels));
  Screen screen(surface, *workspace, display_for(subject, options));
  run_window(screen, surface);
}

void write_png(const Subject& subject, const ViewOptions& options, const std::filesystem::path& file) {
  write_picture(subject, options, file, save_png);
}

void write_gif(const Subject& subject, const ViewOptions& options, const std::filesystem::path& file) {
  write_picture(subject, options, file, save_gif);
}

course::Illustrator handout_illustrator() {
  return {[](const course::Scene& scene, const std::filesystem::path& file) { write_scene(scene, file, save_png); },
          [](const course::Scene& scene, const std::filesystem::path& file) { write_scene(scene, file, save_gif); }};
}

}  // namespace stridelab::viewer
