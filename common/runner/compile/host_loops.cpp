#include "runner/compile/host_loops.hpp"

#include <fmt/format.h>

#include <cctype>
#include <optional>
#include <set>

#include "base/cpp_tokens.hpp"
#include "base/text.hpp"
#include "trace/basics.hpp"

namespace stridelab::runner {
namespace {

using base::Tokens;

// A careless program must compute what it would without the optimiser.
constexpr std::string_view library_options =
    "O2,inline,wrapv,no-strict-aliasing,no-finite-loops,no-delete-null-pointer-checks,fp-contract=off";
// A loop also goes cell by cell, since the runtime reports the first one that the host touches too early.
constexpr std::string_view further_loop_options = "no-tree-vectorize,no-tree-loop-distribute-patterns";

// None of these leads to a CUDA call, which would look for the loop's own variables.
bool is_harmless_call(std::string_view name) {
  static const std::set<std::string_view> harmless{
      "for",  "if",     "switch",  "sizeof", "static_cast", "size", "at",   "data",  "begin", "end",
      "min",  "max",    "abs",     "fabs",   "fmin",        "fmax", "fmod", "floor", "ceil",  "round",
      "sqrt", "pow",    "exp",     "log",    "sin",         "cos",  "tan",  "tanh",  "isnan", "isinf",
      "rand", "random", "drand48", "printf", "fprintf",     "puts", "exit"};
  return harmless.contains(name) || (name.ends_with('f') && harmless.contains(name.substr(0, name.size() - 1)));
}

// Inside a lambda these would mean something else, or give a buffer another line.
bool is_tied_to_function(std::string_view word) {
  static const std::set<std::string_view> tied{"return",   "goto", "co_return",    "co_await",           "co_yield",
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

// A loop that neither counts nor walks a range may be waiting for another thread, whose store it would never see.
bool counts_or_walks(const Tokens& tokens, size_t open) {
  const size_t close = closing_bracket(tokens, open), start_end = find_outside_brackets(tokens, open + 1, {";"});
  if (start_end == close) return true;
  const size_t test_end = find_outside_brackets(tokens, start_end + 1, {";"});
  return test_end > start_end + 1 && close > test_end + 1;
}

// The last token of the loop that starts at `start`, if that loop only computes. nvcc gives every body braces.
std::optional<size_t> end_of_plain_loop(const Tokens& tokens, size_t start) {
  if (tokens[start].text != "for" || start == 0 || tokens[start - 1].is_in_directive) return std::nullopt;
  const size_t body = closing_bracket(tokens, start + 1) + 1;
  if (text_at(tokens, start + 1) != "(" || text_at(tokens, body) != "{") return std::nullopt;
  const size_t end = closing_bracket(tokens, body);
  if (end == tokens.size()) return std::nullopt;
  for (size_t index = start; index < end; ++index) {
    const base::Token& token = tokens[index];
    if (token.is_in_directive || is_tied_to_function(token.text) || may_call_other_code(tokens, index))
      return std::nullopt;
    if (token.text == "for" && !counts_or_walks(tokens, index + 1)) return std::nullopt;
  }
  return end;
}

bool is_line_marker(std::string_view line) {
  return line.size() > 2 && line.starts_with("# ") && std::isdigit(static_cast<unsigned char>(line[2])) != 0;
}

Tokens tokens_without_line_markers(std::string_view code) {
  const std::vector<std::string_view> lines = base::split_lines(code);
  Tokens tokens = base::tokenize(code).code;
  std::erase_if(tokens, [&](const base::Token& token) { return is_line_marker(lines[token.line - 1]); });
  return tokens;
}

// The inner lambda takes the captured addresses into registers, where the loop's stores cannot change them.
std::string with_loops_lifted(std::string_view code) {
  const std::string optimize = fmt::format("optimize(\"{},{}\")", library_options, further_loop_options);
  const Tokens tokens = tokens_without_line_markers(code);
  std::string lifted;
  size_t done_bytes = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const std::optional<size_t> end = end_of_plain_loop(tokens, index);
    if (!end) continue;
    const size_t begin_bytes = tokens[index].offset_bytes, end_bytes = tokens[*end].offset_bytes + 1;
    lifted += code.substr(done_bytes, begin_bytes - done_bytes);
    lifted += fmt::format(
        "[&](int {0}) __attribute__((noipa, flatten, {1})) {{ [&]() __attribute__(({1})) {{ {2} }}(); }}(0);",
        trace::lifted_loop_mark, optimize, code.substr(begin_bytes, end_bytes - begin_bytes));
    done_bytes = end_bytes;
    index = *end;
  }
  return lifted.append(code.substr(done_bytes));
}

enum class Origin : uint8_t { user, standard_library, other };

// Nothing unless the line says that another file begins.
std::optional<Origin> origin_after(std::string_view line) {
  const size_t open = line.find('"'), close = line.rfind('"');
  if (!is_line_marker(line) || open == close) return std::nullopt;
  const std::string_view file = line.substr(open + 1, close - open - 1);
  if (trace::is_user_file(file)) return Origin::user;
  return file.find("/include/c++/") != std::string_view::npos ? Origin::standard_library : Origin::other;
}

std::string optimized(std::string_view code, Origin origin) {
  if (origin == Origin::standard_library) {
    return fmt::format("#pragma GCC push_options\n#pragma GCC optimize(\"{}\")\n{}#pragma GCC pop_options\n",
                       library_options, code);
  }
  // What looks like a loop may be the text of a raw string.
  const bool is_safe = origin == Origin::user && code.find("R\"") == std::string_view::npos;
  return is_safe ? with_loops_lifted(code) : std::string(code);
}

}  // namespace

std::string with_optimized_loops(std::string_view host_code) {
  std::string result;
  Origin origin = Origin::other;
  size_t begin_bytes = 0;
  for (const std::string_view line : base::split(host_code, '\n')) {
    const Origin next = origin_after(line).value_or(origin);
    if (next == origin) continue;
    const size_t end_bytes = line.data() - host_code.data();
    result += optimized(host_code.substr(begin_bytes, end_bytes - begin_bytes), origin);
    begin_bytes = end_bytes;
    origin = next;
  }
  return result + optimized(host_code.substr(begin_bytes), origin);
}

}  // namespace stridelab::runner
