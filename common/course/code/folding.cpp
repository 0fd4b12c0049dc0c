#include "course/code/folding.hpp"

#include <algorithm>
#include <optional>

namespace stridelab::course {
namespace {

constexpr size_t block_indent = 2;

class Folder {
 public:
  explicit Folder(base::Tokens& tokens) : tokens_(tokens) {}

  void replace_calls(const std::string& variant) {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (text(i + 1) == "." && text(i + 2) == "variant" && text(i + 3) == "(" && text(i + 4).starts_with('"') &&
          text(i + 5) == ")")
        put_truth(i, i + 6, text(i + 4) == '"' + variant + '"');
    }
  }

  // Returns whether it changed anything. From the left, so that an outer `if` goes before its `else if`.
  bool fold_once() {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const std::optional<bool> value = truth(i);
      if (value && (fold_logic(i, *value) || fold_constant(i) || fold_choice(i, *value) || fold_if(i, *value)))
        return true;
    }
    return false;
  }

 private:
  [[nodiscard]] std::string_view text(size_t index) const { return text_at(tokens_, index); }
  [[nodiscard]] bool is_any(size_t index, std::initializer_list<std::string_view> texts) const {
    return std::ranges::count(texts, text(index)) != 0;
  }
  [[nodiscard]] std::optional<bool> truth(size_t index) const {
    return is_any(index, {"true", "false"}) ? std::optional(text(index) == "true") : std::nullopt;
  }
  [[nodiscard]] bool starts_expression(size_t index) const {
    return is_any(index - 1, {"(", "[", "{", "=", ",", "?", ":", "return"});
  }

  // What follows on the same line takes the place of the first.
  void erase(size_t first, size_t end) {
    end = std::min(end, tokens_.size());
    if (end < tokens_.size() && first < end && tokens_[end].line == tokens_[first].line &&
        !is_any(end, {";", ",", ")", "]", "}"}))
      tokens_[end].spaces_before = tokens_[first].spaces_before;
    tokens_.erase(tokens_.begin() + static_cast<ptrdiff_t>(first), tokens_.begin() + static_cast<ptrdiff_t>(end));
  }
  void put_truth(size_t first, size_t end, bool value) {
    tokens_[first].text = value ? "true" : "false";
    tokens_.erase(tokens_.begin() + static_cast<ptrdiff_t>(first) + 1, tokens_.begin() + static_cast<ptrdiff_t>(end));
  }

  bool fold_logic(size_t i, bool value) {
    if (text(i - 1) == "!") {
      put_truth(i - 1, i + 1, !value);
      return true;
    }
    const bool is_or = text(i + 1) == "||";
    if (!starts_expression(i) || (!is_or && text(i + 1) != "&&")) return false;
    if (value != is_or) {
      erase(i, i + 2);
    } else {
      put_truth(i,
                is_or ? find_outside_brackets(tokens_, i, {",", ";", "?", ":"})
                      : find_outside_brackets(tokens_, i, {",", ";", "?", ":", "||"}),
                value);
    }
    return true;
  }

  // const bool NAME = true;
  bool fold_constant(size_t i) {
    if (text(i - 4) != "const" || text(i - 3) != "bool" || text(i - 1) != "=" || !is_any(i + 1, {";", ","}))
      return false;
    const std::string name(text(i - 2)), value(text(i));
    for (size_t use = i, end = find_outside_brackets(tokens_, i, {}); use < end; ++use) {
      if (text(use) == name && !is_any(use - 1, {".", "->", "::"})) tokens_[use].text = value;
    }
    erase(text(i + 1) == ";" ? i - 4 : i - 2, i + 2);
    return true;
  }

  // true ? first : second
  bool fold_choice(size_t i, bool value) {
    if (!starts_expression(i) || text(i + 1) != "?") return false;
    const size_t colon = find_outside_brackets(tokens_, i + 2, {":", "?"});
    if (text(colon) != ":") return false;
    if (value) erase(colon, find_outside_brackets(tokens_, colon + 1, {",", ";"}));
    erase(i, value ? i + 2 : colon + 1);
    return true;
  }

  // Just past the statement that starts there.
  [[nodiscard]] size_t statement_end(size_t start) const {
    if (text(start) == "{") return closing_bracket(tokens_, start) + 1;
    if (!is_any(start, {"if", "for", "while"})) return find_outside_brackets(tokens_, start, {";"}) + 1;
    const size_t end = statement_end(closing_bracket(tokens_, start + 1) + 1);
    return text(start) == "if" && text(end) == "else" ? statement_end(end + 1) : end;
  }

  bool fold_if(size_t i, bool value) {
    if (text(i - 2) != "if" || text(i - 1) != "(" || text(i + 1) != ")") return false;
    const size_t start = i - 2, then_end = statement_end(i + 2), end = statement_end(start);
    // As the body of another statement it could not simply go, or lose its braces.
    const bool stands_alone = is_any(start - 1, {";", "{", "}"});
    if (end > tokens_.size() || (!stands_alone && !value && then_end == end)) return false;
    const size_t kept_first = value ? i + 2 : std::min(then_end + 1, end), kept_end = value ? then_end : end;
    const bool unwraps = stands_alone && kept_first < kept_end && text(kept_first) == "{";
    for (size_t inner = kept_first + 1; unwraps && inner < kept_end; ++inner)
      tokens_[inner].line_indent -= std::min(tokens_[inner].line_indent, block_indent);
    erase(kept_end - (unwraps ? 1 : 0), end);
    erase(start, kept_first + (unwraps ? 1 : 0));
    return true;
  }

  base::Tokens& tokens_;
};

}  // namespace

void fold_variant(base::Tokens& tokens, const std::string& variant) {
  Folder folder(tokens);
  folder.replace_calls(variant);
  while (folder.fold_once()) {
  }
}

}  // namespace stridelab::course
