#include "course/code/variant_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "course/code/folding.hpp"
#include "course/code/python_variant.hpp"
#include "course/code/unused.hpp"

namespace stridelab::course {
namespace {

// stridelab::Options options(argc, argv, {"variant", ...}, {{"rows", 5}, ...}), and each #define of a size.
void settle_options(base::Tokens& tokens, const Lesson& lesson, const std::string& variant, const Values& values) {
  const auto set_number = [&](size_t index, const std::string& name) {
    if (values.contains(name) && index < tokens.size() && base::parse_number<int64_t>(tokens[index].text))
      tokens[index].text = std::to_string(values.at(name));
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    for (const Parameter& parameter : lesson.parameters) {
      if (text_at(tokens, i) == "define" && text_at(tokens, i + 1) == parameter.macro)
        set_number(i + 2, parameter.name);
    }
    if (text_at(tokens, i) != "Options" || text_at(tokens, i + 2) != "(") continue;
    const size_t list = find_outside_brackets(tokens, i + 3, {"{"}), list_end = closing_bracket(tokens, list);
    if (text_at(tokens, list) != "{" || list_end >= tokens.size() || list_end == list + 1) continue;
    tokens[list + 1].text = '"' + variant + '"';
    // The list's own end, and the comma after it, move up to its first line.
    for (size_t tail = list_end; tail < std::min(list_end + 2, tokens.size()); ++tail)
      tokens[tail].line = tokens[list + 1].line;
    tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(list) + 2, tokens.begin() + static_cast<ptrdiff_t>(list_end));
    for (size_t at = list + 3; at < closing_bracket(tokens, i + 2); ++at) {
      if (text_at(tokens, at - 1) == "{" && text_at(tokens, at).starts_with('"'))
        set_number(at + 2, std::string(base::trim(tokens[at].text, "\"")));
    }
  }
}

// By line, from 1. A comment goes with the code on its line, or else with the next code.
std::vector<std::string> lines_of(const base::Tokens& kept, const base::TokenizedSource& source) {
  std::vector<std::string> lines(source.line_count + 1);
  std::vector<size_t> indents(lines.size());
  for (const base::Token& token : kept) {
    std::string& line = lines[token.line];
    if (line.empty()) indents[token.line] = token.line_indent;
    line += std::string(line.empty() ? token.line_indent : token.spaces_before, ' ') + token.text;
  }
  const std::vector<std::string> code_lines = lines;
  for (const base::Token& comment : source.comments) {
    const auto code = std::ranges::lower_bound(source.code, comment.line, {}, &base::Token::line);
    // The command that a header shows is that of one variant.
    if (code == source.code.end() || code_lines[code->line].empty() ||
        comment.text.find("--variant") != std::string::npos)
      continue;
    const size_t outdent =
        std::min(code->line_indent - std::min(code->line_indent, indents[code->line]), comment.spaces_before);
    std::string& line = lines[comment.line];
    line += std::string(comment.spaces_before - (line.empty() ? outdent : 0), ' ') + comment.text;
  }
  return lines;
}

}  // namespace

Code variant_code(const Lesson& lesson, std::string_view source, const std::string& variant, const Values& values) {
  const std::string text = base::plain_text(source);
  if (lesson.is_python) return python_variant_code(text, variant, values);
  const base::TokenizedSource original = base::tokenize(text);
  base::Tokens tokens = original.code;
  fold_variant(tokens, variant);
  settle_options(tokens, lesson, variant, values);
  drop_newly_unused(tokens, original.code);

  const std::vector<std::string> lines = lines_of(tokens, original);
  Code code;
  for (uint32_t number = 0; const std::string_view was : base::split_lines(text)) {
    const std::string& line = lines[++number];
    const bool parts_two_lines =
        base::trim(was).empty() && !code.empty() && !code.back().text.empty() && !code.back().text.ends_with('{');
    if (base::trim(line).starts_with('}') && !code.empty() && code.back().text.empty()) code.pop_back();
    if (!line.empty() || parts_two_lines) code.push_back({number, line});
  }
  if (!code.empty() && code.back().text.empty()) code.pop_back();
  return code;
}

Code code_difference(const Code& first, const Code& second) {
  // The longest run of common lines from each pair of places on.
  std::vector common(first.size() + 1, std::vector<uint32_t>(second.size() + 1));
  for (size_t i = first.size(); i-- > 0;) {
    for (size_t j = second.size(); j-- > 0;)
      common[i][j] =
          first[i].text == second[j].text ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  }
  Code both;
  for (size_t i = 0, j = 0; i < first.size() || j < second.size();) {
    if (i < first.size() && j < second.size() && first[i].text == second[j].text) {
      both.push_back(first[i++]);
      ++j;
    } else if (j == second.size() || (i < first.size() && common[i + 1][j] >= common[i][j + 1])) {
      both.emplace_back(first[i++]).side = CodeLine::Side::first;
    } else {
      both.emplace_back(second[j++]).side = CodeLine::Side::second;
    }
  }
  return both;
}

std::string text_of(const Code& code) {
  std::string text;
  for (const CodeLine& line : code) text += line.text + '\n';
  return text;
}

std::string standalone_program(const Code& code, const std::filesystem::path& include_folder) {
  if (std::ranges::count(code, "import stridelab", &CodeLine::text) != 0)
    return standalone_script(
        code,
        base::read_text((include_folder / "../../share/stridelab/python/stridelab/lesson.py").lexically_normal()));
  const auto header = [&](const char* name) {
    return base::replace_all(base::read_text(include_folder / name), "#pragma once\n", "");
  };
  const std::string helpers = fmt::format(
      "\n// ---- These are the helpers of stridelab.h. To skip them, search for \"The lesson starts\". ----\n{}"
      "\n// ---- The lesson starts here. ----\n",
      base::replace_all(header("stridelab.h"), "#include \"stridelab_hooks.h\"\n", header("stridelab_hooks.h")));
  return base::replace_all(text_of(code), "#include <stridelab.h>\n", helpers);
}

}  // namespace stridelab::course
