// Finds and changes pieces of the programs and lessons that tests use. A piece that is not there is an error.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "base/files.hpp"

namespace stridelab::test {

inline size_t offset_of_piece(std::string_view text, std::string_view piece) {
  const size_t offset = text.find(piece);
  if (offset == std::string_view::npos) throw std::logic_error("the text has no " + std::string(piece));
  return offset;
}

// The number of the first line that holds `piece`.
inline uint32_t line_in(std::string_view text, std::string_view piece) {
  return 1 + std::ranges::count(text.substr(0, offset_of_piece(text, piece)), '\n');
}

inline uint32_t line_of(const std::filesystem::path& file, std::string_view piece) {
  return line_in(base::read_file(file), piece);
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(offset_of_piece(text, from), from.size(), to);
}

inline void edit(const std::filesystem::path& file, std::string_view from, std::string_view to) {
  base::write_atomically(file, replaced(base::read_file(file), from, to));
}

}  // namespace stridelab::test
