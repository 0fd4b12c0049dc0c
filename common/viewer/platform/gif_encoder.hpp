#pragma once

#include "viewer/platform/image.hpp"

struct GifFileType;

namespace stridelab::viewer {

// An animation that loops. All frames must have the same size.
class GifEncoder {
 public:
  GifEncoder(int width, int height);
  ~GifEncoder();
  GifEncoder(const GifEncoder&) = delete;
  GifEncoder& operator=(const GifEncoder&) = delete;

  void add(Image frame, double seconds);
  std::string finish();

 private:
  std::string bytes_;
  GifFileType* file_ = nullptr;
  Image previous_;
};

}  // namespace stridelab::viewer
