// C++ source as tokens that remember where they stood, so that what is left of them can be written out again.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stridelab::base {

struct Token {
  std::string text;
  uint32_t line = 0;
  size_t spaces_before = 0;  // on its line
  size_t line_indent = 0;
  bool is_in_directive = false;
  size_t offset_bytes = 0;  // in the source
};
using Tokens = std::vector<Token>;

struct TokenizedSource {
  Tokens code;
  std::vector<Token> comments;  // a piece for each line
  uint32_t line_count = 0;
};

TokenizedSource tokenize(std::string_view source);

// The bracket that closes the one at `open`, or the number of tokens.
size_t closing_bracket(const Tokens& tokens, size_t open);
// The first of `wanted` from `start` on that is in no bracket which opens after `start`, or else the bracket that
// closes around them, or the number of tokens.
size_t find_outside_brackets(const Tokens& tokens, size_t start, std::initializer_list<std::string_view> wanted);
// Empty past either end.
std::string_view text_at(const Tokens& tokens, size_t index);
bool is_name(const Token& token);

}  // namespace stridelab::base
