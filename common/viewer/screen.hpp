#pragma once

#include "viewer/panels/chrome.hpp"
#include "viewer/panels/details_panel.hpp"
#include "viewer/panels/picture_panel.hpp"
#include "viewer/panels/source_panel.hpp"
#include "viewer/panels/text_panel.hpp"
#include "viewer/platform/platform.hpp"

namespace stridelab::viewer {

// Every panel, and where each goes. The same in a window and in a picture.
class Screen {
 public:
  Screen(Platform& platform, Workspace& workspace, Display display);

  // Makes one frame, after `seconds` of playback. `overlay` draws on top of it.
  void frame(double seconds, const std::function<void()>& overlay = {});
  // Some sizes are known only from the frame before, so a picture takes a few.
  Image settled_picture();

  [[nodiscard]] Display& display() { return display_; }
  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] Platform& platform() { return platform_; }
  // The lesson's variant as one file for nvcc; empty if no lesson is shown.
  [[nodiscard]] std::string program_on_screen() const;

 private:
  [[nodiscard]] bool has_source_strip() const;
  [[nodiscard]] bool is_upright() const;
  [[nodiscard]] bool is_embedded() const { return display_.page && display_.page->beside_editor; }
  [[nodiscard]] bool has_controls() const { return !display_.presenter && !display_.arrays_only; }
  [[nodiscard]] float em_pixels() const;
  void draw_panels(Rect area);
  void draw_upright(Rect area);
  float draw_text(const Rect& area);
  void draw_left_column(Rect area);
  void draw_right_column(Rect area);

  Platform& platform_;
  Workspace& workspace_;
  Display display_;
  ExercisePanel exercise_;
  SourcePanel source_;
  PicturePanel picture_;
  DetailsPanel details_;
  float column_adjustment_em_ = 0, details_adjustment_em_ = 0;  // by dragging the gaps
};

}  // namespace stridelab::viewer
