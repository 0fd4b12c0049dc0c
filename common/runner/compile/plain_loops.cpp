#include "runner/compile/plain_loops.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

namespace stridelab::runner {
namespace {

using base::Tokens;
using Names = std::set<std::string_view>;

// None of these leads to a CUDA call, which would look for the loop's own variables. pow() is left out because the
// optimiser turns a square into a product, whose last bit can differ.
bool is_harmless_call(std::string_view name) {
  static const Names harmless{"for",   "if",    "switch", "sizeof", "static_cast", "size",   "at",      "data", "begin",
                              "end",   "min",   "max",    "abs",    "fabs",        "fmin",   "fmax",    "fmod", "floor",
                              "ceil",  "round", "sqrt",   "exp",    "log",         "sin",    "cos",     "tan",  "tanh",
                              "isnan", "isinf", "rand",   "random", "drand48",     "printf", "fprintf", "puts", "exit"};
  return harmless.contains(name) || (name.ends_with('f') && harmless.contains(name.substr(0, name.size() - 1)));
}

// Inside a lambda these would mean something else, or give a buffer another line.
bool is_tied_to_function(std::string_view word) {
  static const Names tied{"return",   "goto", "co_return",    "co_await",           "co_yield",
                          "__func__", "new",  "__FUNCTION__", "__PRETTY_FUNCTION__"};
  return tied.contains(word);
}

// Whether the bracket at `close` ends something like (unsigned char *).
bool ends_cast(const Tokens& tokens, size_t close) {
  size_t first = close;
  while (is_name(tokens[first - 1]) || tokens[first - 1].text == "::") --first;
  return tokens[first - 1].text == "(" || tokens[close - 1].text == "*";
}

// nvcc puts a space before the < of a comparison, and none before that of a template.
bool may_call_other_code(const Tokens& tokens, size_t index) {
  const base::Token &token = tokens[index], &next = tokens[index + 1];
  const bool is_template = next.text == "<" && next.spaces_before == 0;
  if (is_name(token)) return (next.text == "(" || is_template) && !is_harmless_call(token.text);
  return next.text == "(" && (token.text == "]" || (token.text == ")" && !ends_cast(tokens, index)));
}

// An object's constructor may call CUDA, and an array may be what it copies.
bool may_declare_more_than_a_number(const Tokens& tokens, size_t index) {
  static const Names before_numbers{"auto", "bool", "case",  "char",   "const", "double",  "float",
                                    "int",  "long", "short", "signed", "uint",  "unsigned"};
  if (!is_name(tokens[index]) || !is_name(tokens[index + 1])) return false;
  const std::string& type = tokens[index].text;
  return text_at(tokens, index + 2) == "[" || !(before_numbers.contains(type) || type.ends_with("_t"));
}

// A loop that neither walks a range nor tests what it counts may be waiting for another thread's store, which it would
// never see.
bool counts_or_walks(const Tokens& tokens, size_t open) {
  const size_t close = closing_bracket(tokens, open), start_end = find_outside_brackets(tokens, open + 1, {";"});
  if (start_end == close) return true;
  const size_t test_end = find_outside_brackets(tokens, start_end + 1, {";"});
  const std::span test(&tokens[start_end], test_end - start_end), step(&tokens[test_end], close - test_end);
  return std::ranges::any_of(step, [&](const base::Token& token) {
    return is_name(token) && std::ranges::count(test, token.text, &base::Token::text) != 0;
  });
}

// They are too small for speed to matter, and what an overrun of one does depends on how its loop is built.
Names arrays_on_stack(const Tokens& tokens) {
  Names arrays;
  int depth = 0;
  bool is_static = false;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const std::string& text = tokens[index].text;
    depth += (text == "{" ? 1 : 0) - (text == "}" ? 1 : 0);
    is_static = text == "static" || (is_static && text != ";" && text != "{");
    const bool declares = is_name(tokens[index]) && is_name(tokens[index + 1]) && text != "return";
    if (!declares || depth == 0 || is_static) continue;
    size_t before = index;
    do {
      if (text_at(tokens, before + 2) == "[") arrays.insert(tokens[before + 1].text);
      before = find_outside_brackets(tokens, before + 1, {",", ";", "{"});
    } while (text_at(tokens, before) == ",");
  }
  return arrays;
}

// From there on, what looks like a loop may be the string's text.
bool starts_raw_string(const Tokens& tokens, size_t index) {
  return is_name(tokens[index]) && tokens[index].text.ends_with('R') && text_at(tokens, index + 1).starts_with('"');
}

bool may_be_lifted(const Tokens& tokens, size_t index) {
  const base::Token& token = tokens[index];
  if (token.is_in_directive || is_tied_to_function(token.text) || starts_raw_string(tokens, index)) return false;
  if (may_call_other_code(tokens, index) || may_declare_more_than_a_number(tokens, index)) return false;
  return token.text != "for" || counts_or_walks(tokens, index + 1);
}

// Its last token. nvcc gives every body braces. A directive before a loop, such as OpenMP's, must stay next to it.
std::optional<size_t> end_of_plain_loop(const Tokens& tokens, size_t start, const Names& small_arrays) {
  if (tokens[start].text != "for" || start == 0 || tokens[start - 1].is_in_directive) return std::nullopt;
  const size_t body = closing_bracket(tokens, start + 1) + 1;
  if (text_at(tokens, start + 1) != "(" || text_at(tokens, body) != "{") return std::nullopt;
  const size_t end = closing_bracket(tokens, body);
  if (end == tokens.size()) return std::nullopt;
  for (size_t index = start; index < end; ++index) {
    if (!may_be_lifted(tokens, index) || small_arrays.contains(tokens[index].text)) return std::nullopt;
  }
  return end;
}

}  // namespace

std::vector<LoopText> plain_loops_in(const Tokens& tokens) {
  const Names small_arrays = arrays_on_stack(tokens);
  std::vector<LoopText> loops;
  for (size_t index = 0; index < tokens.size() && !starts_raw_string(tokens, index); ++index) {
    const std::optional<size_t> end = end_of_plain_loop(tokens, index, small_arrays);
    if (!end) continue;
    loops.push_back({tokens[index].offset_bytes, tokens[*end].offset_bytes + 1});
    index = *end;
  }
  return loops;
}

}  // namespace stridelab::runner
