#include "course/code/unused.hpp"

#include <algorithm>
#include <set>

namespace stridelab::course {
namespace {

// All in tokens; `end` and `scope_end` are just past the last.
struct Declaration {
  std::string name;
  size_t first = 0, end = 0, scope_first = 0, scope_end = 0;
};

class DeclarationFinder {
 public:
  explicit DeclarationFinder(const base::Tokens& tokens) : tokens_(tokens) { add_members(0, tokens.size()); }

  [[nodiscard]] std::vector<Declaration> unused() const {
    std::vector<Declaration> found;
    std::ranges::copy_if(all_, std::back_inserter(found), [&](const Declaration& each) { return !is_used(each); });
    return found;
  }

 private:
  [[nodiscard]] std::string_view text(size_t index) const { return text_at(tokens_, index); }

  // Its namesakes, such as a function's own declaration or a type's constructor, do not count.
  [[nodiscard]] bool is_used(const Declaration& declared) const {
    for (size_t index = declared.scope_first; index < declared.scope_end; ++index) {
      const auto is_its_place = [&](const Declaration& other) {
        return other.name == declared.name && other.first <= index && index < other.end;
      };
      if (text(index) == declared.name && std::ranges::none_of(all_, is_its_place)) return true;
    }
    return false;
  }

  // Of the file, or of a struct.
  void add_members(size_t first, size_t end) {
    while (first < end) first = tokens_[first].is_in_directive ? add_directive(first) : add_member(first);
  }

  // These return where the next one starts.
  size_t add_directive(size_t first) {
    size_t end = first + 1;
    while (end < tokens_.size() && (tokens_[end].line == tokens_[end - 1].line || text(end - 1) == "\\")) ++end;
    if (text(first + 1) == "define") all_.push_back({std::string(text(first + 2)), first, end, 0, tokens_.size()});
    return end;
  }

  size_t add_member(size_t first) {
    size_t start = first;
    if (text(start) == "template") start = find_outside_brackets(tokens_, start, {">"}) + 1;
    const size_t mark = find_outside_brackets(tokens_, start, {"(", "=", "{", ";"});
    size_t end = find_outside_brackets(tokens_, start, {";"}) + 1;
    std::string_view name = text(mark - 1);
    if (text(start) == "namespace" || text(start) == "extern")
      return text(mark) == "{" ? closing_bracket(tokens_, mark) + 1 : end;
    if (text(start) == "struct" && text(mark) == "{") {
      name = text(start + 1);
      add_members(mark + 1, closing_bracket(tokens_, mark));
    } else if (text(mark) == "(") {
      if (const size_t body = find_outside_brackets(tokens_, start, {"{", ";"}); text(body) == "{") {
        end = closing_bracket(tokens_, body) + 1;
        add_constants(body, end);
      }
    } else if ((text(start) != "using" && text(start) != "constexpr") || !has_one_name(mark, text(start) == "using")) {
      return end;
    }
    if (mark < tokens_.size() && is_name(tokens_[mark - 1]))
      all_.push_back({std::string(name), first, std::min(end, tokens_.size()), 0, tokens_.size()});
    return end;
  }

  [[nodiscard]] bool has_one_name(size_t mark, bool is_alias) const {
    return is_alias || text(find_outside_brackets(tokens_, mark, {",", ";"})) == ";";
  }

  void add_constants(size_t body, size_t body_end) {
    for (size_t first = body + 1; first < std::min(body_end, tokens_.size()); ++first) {
      if (text(first) != "const" || (text(first - 1) != ";" && text(first - 1) != "{" && text(first - 1) != "}"))
        continue;
      const size_t mark = find_outside_brackets(tokens_, first, {"(", "=", "{", ";"});
      const size_t end = find_outside_brackets(tokens_, first, {";"}) + 1;
      if (end <= tokens_.size() && has_one_name(mark, false) && is_name(tokens_[mark - 1]))
        all_.push_back({std::string(text(mark - 1)), first, end, first, find_outside_brackets(tokens_, first, {})});
    }
  }

  const base::Tokens& tokens_;
  std::vector<Declaration> all_;
};

}  // namespace

void drop_newly_unused(base::Tokens& tokens, const base::Tokens& original) {
  std::set<std::pair<uint32_t, std::string>> never_used;  // by line and name
  for (const Declaration& each : DeclarationFinder(original).unused())
    never_used.emplace(original[each.first].line, each.name);
  while (true) {
    const std::vector<Declaration> unused = DeclarationFinder(tokens).unused();
    const auto next = std::ranges::find_if(
        unused, [&](const Declaration& each) { return !never_used.contains({tokens[each.first].line, each.name}); });
    if (next == unused.end()) return;
    tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(next->first),
                 tokens.begin() + static_cast<ptrdiff_t>(next->end));
  }
}

}  // namespace stridelab::course
