// Turns the paths in debug information into the names that the user gave.
#pragma once

#include <unordered_map>

#include "runner/compile/build.hpp"
#include "trace/records.hpp"

namespace stridelab::runner {

class SourceNames {
 public:
  explicit SourceNames(const std::vector<Source>& sources) : sources_(sources) {}

  void rename(trace::Record& record);

 private:
  void rename(trace::SourceLocation& location);
  void rename(std::vector<trace::SourceLocation>& locations);
  [[nodiscard]] std::string name_of(const fs::path& file) const;

  const std::vector<Source>& sources_;
  std::unordered_map<std::string, std::string> known_;
};

}  // namespace stridelab::runner
