#include "base/cpp_tokens.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace stridelab::base {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

size_t code_token_length(std::string_view rest) {
  size_t length = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (length < rest.size() && rest[length] != rest[0]) length += rest[length] == '\\' ? 2 : 1;
    return std::min(length + 1, rest.size());
  }
  if (is_word_letter(rest[0])) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
    while (length < rest.size() && (is_word_letter(rest[length]) || (is_number && rest[length] == '\''))) ++length;
    return length;
  }
  for (const std::string_view pair : {"&&", "||", "::", "==", "!=", "<=", ">=", "->"}) {
    if (rest.starts_with(pair)) return pair.size();
  }
  return 1;
}

bool opens_bracket(std::string_view text) { return text == "(" || text == "[" || text == "{"; }
bool closes_bracket(std::string_view text) { return text == ")" || text == "]" || text == "}"; }

}  // namespace

TokenizedSource tokenize(std::string_view source) {
  TokenizedSource result;
  bool is_in_comment = false, continues_directive = false;
  for (std::string_view rest : split_lines(source)) {
    const uint32_t line = ++result.line_count;
    const size_t indent = std::min(rest.find_first_not_of(" \t"), rest.size());
    const bool is_directive = continues_directive || (!is_in_comment && rest.substr(indent).starts_with('#'));
    continues_directive = is_directive && rest.ends_with('\\');
    for (size_t spaces = 0; (spaces = rest.find_first_not_of(" \t")) != std::string_view::npos;) {
      rest.remove_prefix(spaces);
      const bool is_block_comment = is_in_comment || rest.starts_with("/*"),
                 is_comment = is_block_comment || rest.starts_with("//");
      const size_t end = is_block_comment ? rest.find("*/", is_in_comment ? 0 : 2) : std::string_view::npos;
      is_in_comment = is_block_comment && end == std::string_view::npos;
      const size_t length = !is_comment                     ? code_token_length(rest)
                            : end == std::string_view::npos ? rest.size()
                                                            : end + 2;
      const size_t offset_bytes = rest.data() - source.data();
      (is_comment ? result.comments : result.code)
          .push_back({std::string(rest.substr(0, length)), line, spaces, indent, is_directive, offset_bytes});
      rest.remove_prefix(length);
    }
  }
  return result;
}

size_t find_outside_brackets(const Tokens& tokens, size_t start, std::initializer_list<std::string_view> wanted) {
  size_t depth = 0;
  for (size_t index = start; index < tokens.size(); ++index) {
    const std::string& text = tokens[index].text;
    if (depth == 0 && (closes_bracket(text) || std::ranges::count(wanted, text) != 0)) return index;
    if (opens_bracket(text)) ++depth;
    if (closes_bracket(text)) --depth;
  }
  return tokens.size();
}

size_t closing_bracket(const Tokens& tokens, size_t open) { return find_outside_brackets(tokens, open + 1, {}); }

std::string_view text_at(const Tokens& tokens, size_t index) {
  return index < tokens.size() ? std::string_view(tokens[index].text) : std::string_view();
}

bool is_name(const Token& token) {
  return is_word_letter(token.text[0]) && std::isdigit(static_cast<unsigned char>(token.text[0])) == 0;
}

}  // namespace stridelab::base
