// The string operations that the standard library lacks.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stridelab::base {

// A separator at the very end starts no further piece.
std::vector<std::string_view> split(std::string_view text, char separator);
// The same at "\n" or "\r\n".
std::vector<std::string_view> split_lines(std::string_view text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string_view trim(std::string_view text, std::string_view characters = " \t");

// These change the first letter, if it is ASCII.
std::string capitalized(std::string_view text);
std::string uncapitalized(std::string_view text);

// How long the start of the text is that is UTF-8.
size_t valid_utf8_bytes(std::string_view text);

// Nothing unless all of the text is a number that the type can hold.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace stridelab::base
