#include "base/text.hpp"

#include <algorithm>
#include <locale>

namespace stridelab::base {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), pieces.back().size() + 1));
  }
  return pieces;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  for (std::string_view& line : lines) line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return lines;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

std::string_view trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(characters)));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string capitalized(std::string_view text) {
  return text.empty() ? "" : std::toupper(text[0], std::locale::classic()) + std::string(text.substr(1));
}

std::string uncapitalized(std::string_view text) {
  return text.empty() ? "" : std::tolower(text[0], std::locale::classic()) + std::string(text.substr(1));
}

size_t valid_utf8_bytes(std::string_view text) {
  std::mbstate_t state{};
  const auto* begin = reinterpret_cast<const char8_t*>(text.data());
  return std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
      .length(state, begin, begin + text.size(), text.size());
}

}  // namespace stridelab::base
