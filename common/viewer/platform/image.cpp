#include "viewer/platform/image.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace stridelab::viewer {

std::string encode_png(const Image& image) {
  std::vector<std::array<uint8_t, 3>> rgb(image.pixels.size());
  std::ranges::transform(image.pixels, rgb.begin(), [](uint32_t pixel) {
    return std::array{static_cast<uint8_t>(pixel), static_cast<uint8_t>(pixel >> 8), static_cast<uint8_t>(pixel >> 16)};
  });
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size_bytes = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size_bytes, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size_bytes, 0, rgb.data(), 0, nullptr) == 0) {
    throw std::runtime_error(png.message);
  }
  bytes.resize(size_bytes);
  return bytes;
}

}  // namespace stridelab::viewer
