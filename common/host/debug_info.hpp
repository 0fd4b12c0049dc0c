// The source lines and variables of the running executable, read on demand and remembered.
#pragma once

#include <memory>

#include "host/type.hpp"

namespace stridelab::host {

struct Variable {
  std::string name;
  const Type* type = nullptr;
  Storage storage;
  trace::SourceLocation declaration;
};

// One instruction of the host code.
struct CodePlace {
  // Innermost first; several where code was inlined, none outside the user's files.
  std::vector<trace::SourceLocation> user_lines;
  std::vector<Variable> locals;  // that are in scope, outermost first
  bool is_lifted_loop = false;   // to the user, this is part of the function that calls it
};

// Knows nothing if the executable has no debug information. Not for two threads at once.
class DebugInfo {
 public:
  DebugInfo();
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  const CodePlace& place(uint64_t instruction);
  // Those declared in the user's files, a function's among them.
  const std::vector<Variable>& statics();

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace stridelab::host
