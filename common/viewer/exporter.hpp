// Saves what the screen shows.
#pragma once

#include "viewer/platform/gif_encoder.hpp"
#include "viewer/screen.hpp"

namespace stridelab::viewer {

// These throw OptionError if the file cannot be written.
void save_png(Screen& screen, const std::filesystem::path& file);

// Plays the run into a GIF, a frame at a time, so that a window can show progress in between.
class GifRecording {
 public:
  GifRecording(Screen& screen, std::filesystem::path file);
  ~GifRecording();  // puts the cursor back
  GifRecording(const GifRecording&) = delete;
  GifRecording& operator=(const GifRecording&) = delete;

  // False once the file is written.
  bool add_frame();
  [[nodiscard]] float fraction() const { return static_cast<float>(done_) / static_cast<float>(frames_.size()); }

 private:
  struct Frame {
    replay::Tick tick = 0;
    double seconds = 0;
  };

  Screen& screen_;
  std::filesystem::path file_;
  replay::Tick tick_before_;
  std::vector<Frame> frames_;
  size_t done_ = 0;
  std::optional<GifEncoder> encoder_;
};

}  // namespace stridelab::viewer
