// Pictures in memory and in files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace stridelab::viewer {

struct Image {
  int width = 0, height = 0;
  std::vector<uint32_t> pixels;  // rows from the top; red in the lowest byte, as in an ImU32

  [[nodiscard]] uint32_t at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

std::string encode_png(const Image& image);

}  // namespace stridelab::viewer
