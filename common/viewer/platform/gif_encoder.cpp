#include "viewer/platform/gif_encoder.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace stridelab::viewer {
namespace {

constexpr int palette_size = 256;
constexpr int unchanged = palette_size - 1;  // the transparent index

GifColorType split(uint32_t pixel) {
  return {static_cast<GifByteType>(pixel), static_cast<GifByteType>(pixel >> 8), static_cast<GifByteType>(pixel >> 16)};
}

int distance_squared(GifColorType a, GifColorType b) {
  const int red = a.Red - b.Red, green = a.Green - b.Green, blue = a.Blue - b.Blue;
  return red * red + green * green + blue * blue;
}

// The commonest colours, exactly, so that flat areas do not flicker; near-duplicates yield to rarer, distinct colours.
std::vector<GifColorType> choose_palette(const std::unordered_map<uint32_t, uint32_t>& counts) {
  constexpr int near_duplicate = 48;
  constexpr size_t always_kept = 48;
  std::vector<std::pair<uint32_t, uint32_t>> by_count;
  by_count.reserve(counts.size());
  for (const auto& [pixel, count] : counts) by_count.emplace_back(count, pixel);
  std::ranges::sort(by_count, std::greater{});
  std::vector<GifColorType> palette;
  for (const auto& [count, pixel] : by_count) {
    const auto is_near = [color = split(pixel)](GifColorType kept) {
      return distance_squared(kept, color) < near_duplicate;
    };
    if (palette.size() < always_kept || std::ranges::none_of(palette, is_near)) palette.push_back(split(pixel));
    if (palette.size() == unchanged) break;
  }
  return palette;
}

void check(int status) {
  if (status == GIF_ERROR) throw std::runtime_error("the GIF could not be encoded");
}

}  // namespace

GifEncoder::GifEncoder(int width, int height) {
  const auto append = [](GifFileType* file, const GifByteType* data, int size) {
    static_cast<std::string*>(file->UserData)->append(data, data + size);
    return size;
  };
  file_ = EGifOpen(&bytes_, append, nullptr);
  check(file_ != nullptr ? GIF_OK : GIF_ERROR);
  EGifSetGifVersion(file_, true);
  constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
  check(EGifPutScreenDesc(file_, width, height, 8, 0, nullptr));
  check(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file_, 11, "NETSCAPE2.0"));
  check(EGifPutExtensionBlock(file_, for_ever.size(), for_ever.data()));
  check(EGifPutExtensionTrailer(file_));
}

GifEncoder::~GifEncoder() {
  if (file_ != nullptr) EGifCloseFile(file_, nullptr);
}

void GifEncoder::add(Image frame, double seconds) {
  if (!previous_.pixels.empty() && (frame.width != previous_.width || frame.height != previous_.height)) {
    throw std::runtime_error("the window changed its size during the recording");
  }
  const auto is_new = [&](size_t index) {
    return previous_.pixels.empty() || previous_.pixels[index] != frame.pixels[index];
  };
  std::unordered_map<uint32_t, uint32_t> colors;  // first how often each occurs, then its index
  for (size_t index = 0; index < frame.pixels.size(); ++index) {
    if (is_new(index)) ++colors[frame.pixels[index]];
  }
  std::vector<GifColorType> palette = choose_palette(colors);
  for (auto& [pixel, index] : colors) {
    const auto distance = [color = split(pixel)](GifColorType kept) { return distance_squared(kept, color); };
    index = std::ranges::min_element(palette, {}, distance) - palette.begin();
  }
  std::vector<GifPixelType> indices(frame.pixels.size());
  for (size_t index = 0; index < indices.size(); ++index) {
    indices[index] = is_new(index) ? colors[frame.pixels[index]] : unchanged;
  }

  palette.resize(palette_size);
  const ColorMapObject map{palette_size, 8, false, palette.data()};
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, static_cast<int>(std::lround(seconds * 100)), unchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  check(EGifPutImageDesc(file_, 0, 0, frame.width, frame.height, false, &map));
  check(EGifPutLine(file_, indices.data(), static_cast<int>(indices.size())));
  previous_ = std::move(frame);
}

std::string GifEncoder::finish() {
  check(EGifCloseFile(std::exchange(file_, nullptr), nullptr));
  return std::move(bytes_);
}

}  // namespace stridelab::viewer
