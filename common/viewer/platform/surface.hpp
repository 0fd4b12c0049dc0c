// Where frames are drawn: a window on the desktop, or memory alone.
#pragma once

#include "viewer/platform/image.hpp"

struct GLFWwindow;

namespace stridelab::viewer {

// Owns the OpenGL and Dear ImGui contexts, so there is one at a time. Throws GraphicsError.
class Surface {
 public:
  enum class Kind : uint8_t { window, offscreen };

  Surface(Kind kind, int width, int height);
  ~Surface();
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  void begin_frame();
  void end_frame();
  // Each draws the frame that has just ended.
  void present();
  Image capture();

  // Sleeps until something happens, or for that long. True if the user did anything.
  bool wait_for_input(double seconds);
  [[nodiscard]] bool closing() const;
  void set_title(const std::string& title);
  void toggle_full_screen();

 private:
  void create_window(int width, int height);
  void notice_input();

  Kind kind_;
  GLFWwindow* window_ = nullptr;
  bool had_input_ = true;
  std::string title_;
  int windowed_x_ = 0, windowed_y_ = 0, width_ = 0, height_ = 0;
};

}  // namespace stridelab::viewer
