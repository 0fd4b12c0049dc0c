// Changes to the text of a module, made all at once so that each can use the positions of the parse.
#pragma once

#include <string>
#include <vector>
#include "ptx/module.hpp"

namespace stridelab::ptx {

class Edits {
 public:
  explicit Edits(std::string_view text) : text_(text) {}

  [[nodiscard]] std::string_view text_of(TextRange range) const { return range.in(text_); }

  // No two ranges may overlap.
  void replace(TextRange range, std::string text) { edits_.push_back({range, std::move(text)}); }
  void insert(size_t position, std::string text) { replace({position, position}, std::move(text)); }

  [[nodiscard]] std::string apply() &&;

 private:
  struct Edit {
    TextRange range;
    std::string text;
  };

  std::string_view text_;
  std::vector<Edit> edits_;
};

}  // namespace stridelab::ptx
