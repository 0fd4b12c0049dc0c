#pragma once

#include "viewer/platform/image.hpp"

namespace stridelab::viewer {

// An image on the graphics card, averaged when drawn small and crisp when drawn large.
class Texture {
 public:
  Texture() = default;
  ~Texture();
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  void upload(const Image& image);
  [[nodiscard]] uint32_t id() const { return id_; }

 private:
  uint32_t id_ = 0;
};

}  // namespace stridelab::viewer
