#include "compare/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "model/values.hpp"
#include "wording/python_terms.hpp"

namespace stridelab::compare {
namespace {

// More than a run keeps of an array for its pictures.
constexpr uint64_t max_npy_bytes = uint64_t{1} << 30;
constexpr int newest_npy_version = 3;

// What follows 'key': in the header, which is a Python dictionary.
std::string_view npy_field(std::string_view header, std::string_view key) {
  const size_t at = header.find(fmt::format("'{}':", key));
  if (at == std::string_view::npos) throw std::invalid_argument(fmt::format("is damaged: its header has no {}", key));
  return base::trim(header.substr(at + key.size() + 3));
}

// From a descriptor such as '<f4'.
trace::DeclaredType npy_element(std::string_view descriptor) {
  using enum trace::ScalarKind;
  descriptor = descriptor.substr(0, descriptor.find('\'', 1));
  const char letter = descriptor.size() > 3 ? descriptor[2] : '?';
  const trace::ScalarKind scalar = letter == 'f'                    ? floating
                                   : letter == 'i'                  ? signed_integer
                                   : letter == 'u' || letter == 'b' ? unsigned_integer
                                                                    : record;
  const uint32_t size_bytes = scalar == record ? 0 : base::parse_number<uint32_t>(descriptor.substr(3)).value_or(0);
  if (model::scalar_type(scalar, size_bytes) == model::ScalarType::none) {
    throw std::invalid_argument("holds no plain integers or floats: convert it with astype() before numpy.save");
  }
  return {wording::dtype_name(scalar, size_bytes).value(), scalar, size_bytes};
}

std::vector<uint64_t> npy_extents(std::string_view tuple) {
  std::vector<uint64_t> extents;
  for (const std::string_view number : base::split(base::trim(tuple.substr(0, tuple.find(')')), "( "), ',')) {
    const std::optional<uint64_t> extent = base::parse_number<uint64_t>(base::trim(number, " L"));
    if (!extent) throw std::invalid_argument("is damaged: its shape is not a list of numbers");
    extents.push_back(*extent);
  }
  return extents.empty() ? std::vector<uint64_t>{1} : extents;
}

// Where the cell of that number in reading order lies if the first index varies fastest.
uint64_t fortran_place(uint64_t cell, std::span<const uint64_t> extents) {
  uint64_t place = 0;
  for (size_t axis = extents.size(); axis-- > 0; cell /= extents[axis])
    place = place * extents[axis] + cell % extents[axis];
  return place;
}

NpyArray parse_npy(std::string_view content) {
  constexpr std::string_view magic = "\x93NUMPY";
  constexpr size_t length_offset = magic.size() + 2;
  if (content.starts_with("PK")) throw std::invalid_argument("is an archive of arrays: write one with numpy.save");
  if (!content.starts_with(magic)) throw std::invalid_argument("is not a .npy file: write it with numpy.save");
  if (const int version = content.size() > magic.size() ? static_cast<uint8_t>(content[magic.size()]) : 1;
      version < 1 || version > newest_npy_version) {
    throw std::invalid_argument(
        fmt::format("has version {} of the .npy format, and only 1 to {} can be read", version, newest_npy_version));
  }
  // The header's length takes two bytes in version 1, and four from then on.
  const size_t length_bytes = content.substr(magic.size()).starts_with('\1') ? 2 : 4;
  const size_t header_offset = length_offset + length_bytes;
  if (content.size() < header_offset) throw std::invalid_argument("is truncated");
  const auto header_bytes = base::load<uint32_t>(std::as_bytes(std::span(content.substr(length_offset, length_bytes))));
  const std::string_view header = content.substr(header_offset, header_bytes);
  if (header.size() < header_bytes) throw std::invalid_argument("is truncated");

  const std::string_view descriptor = npy_field(header, "descr"), data = content.substr(header_offset + header_bytes);
  NpyArray array{npy_element(descriptor)};
  array.type.extents = npy_extents(npy_field(header, "shape"));
  const uint32_t element_bytes = array.type.element_bytes;
  uint64_t size_bytes = element_bytes;
  for (const uint64_t extent : array.type.extents) size_bytes = trace::saturated_product(size_bytes, extent);
  if (size_bytes == 0) throw std::invalid_argument("holds no values");
  if (data.size() < size_bytes) {
    throw std::invalid_argument(fmt::format("is truncated: its shape needs {} of values, and it has {}",
                                            base::format_bytes(size_bytes), base::format_bytes(data.size())));
  }

  const bool is_fortran = npy_field(header, "fortran_order").starts_with("True");
  array.cells.resize(size_bytes);
  for (uint64_t cell = 0; cell < size_bytes / element_bytes; ++cell) {
    const std::span into = std::span(array.cells).subspan(cell * element_bytes, element_bytes);
    const uint64_t place = is_fortran ? fortran_place(cell, array.type.extents) : cell;
    std::memcpy(into.data(), data.data() + place * element_bytes, element_bytes);
    if (descriptor.starts_with("'>")) std::ranges::reverse(into);
  }
  return array;
}

}  // namespace

NpyArray read_npy(const std::filesystem::path& file) {
  try {
    if (std::error_code unknown; std::filesystem::file_size(file, unknown) > max_npy_bytes && !unknown) {
      throw std::invalid_argument("is larger than the limit of " + base::format_bytes(max_npy_bytes));
    }
    return parse_npy(base::read_file(file, max_npy_bytes));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{} {}", file.string(), error.what()));
  }
}

}  // namespace stridelab::compare
