// The real screen, drawn without a display and worked with injected mouse and keyboard input.
#pragma once

#include <gmock/gmock.h>

#include "replay/samples.hpp"
#include "viewer/export_dialog.hpp"
#include "viewer/exporter.hpp"
#include "viewer/widgets/landmarks.hpp"

namespace stridelab::viewer {

class Driver {
 public:
  explicit Driver(const Subject& subject, const ViewOptions& options = {.width_pixels = 1280, .height_pixels = 720});
  ~Driver();
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  // Draws a few frames, of `seconds` each.
  void frames(double seconds = 0);
  // Waits for background work, as the window's loop would.
  void settle();

  [[nodiscard]] bool shows(std::string_view name) const { return landmarks_.contains(name); }
  // Throws if it is not on screen. A cell is "ARRAY+OFFSET" and a thread "thread BLOCK:THREAD".
  [[nodiscard]] Rect rect(std::string_view name) const;
  [[nodiscard]] const Landmarks& landmarks() const { return landmarks_; }

  void move_to(ImVec2 point);
  void click(ImVec2 point);
  void click(std::string_view name) { click(rect(name).centre()); }
  void drag(ImVec2 from, ImVec2 to);
  void wheel(ImVec2 point, float notches);
  void press(ImGuiKey key, ImGuiKey modifier = ImGuiKey_None);
  void type(const std::string& text);  // and Enter

  // With the mouse out of the way.
  Image picture();
  // The colour of a cell, clear of its text and marks.
  Color color_of(std::string_view name) { return color_in(picture(), rect(name)); }
  static Color color_in(const Image& image, const Rect& cell);

  Workspace& workspace() { return *workspace_; }
  Stage& stage() { return workspace_->stage(); }
  replay::Cursor& cursor() { return stage().cursor(); }
  Display& display() { return screen_.display(); }

 private:
  std::unique_ptr<Workspace> workspace_;
  Surface surface_;
  Screen screen_;
  ExportDialog exporter_;
  Landmarks landmarks_;
};

inline Subject sample(const std::string& name) { return SavedSubject{test::run_sample(name)}; }
LessonSubject lesson(const std::string& name, const std::string& variant = {});

size_t count_pixels(const Image& image, const Rect& area, Color color);
Image read_png(const std::filesystem::path& file);

}  // namespace stridelab::viewer
