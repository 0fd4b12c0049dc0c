// The user's code that is waiting for a call to return: its lines, and its variables as they are now.
#pragma once

#include "host/address_space.hpp"
#include "host/debug_info.hpp"

namespace stridelab::host {

struct LiveVariable {
  const Variable* variable = nullptr;
  uint64_t address = 0;
  uint32_t depth = 0;   // 0: static; 1: in the outermost of the user's functions
  bool reached = true;  // false: declared further down, so it holds leftovers
  Frame frame;
};

// A stack or static variable, or an array inside one.
struct HostObject {
  AddressRange range;
  bool on_stack = false;
  std::string name;
  trace::DeclaredType type;
  trace::SourceLocation declaration;
};

// Valid only until one of the frames returns.
class CallStack {
 public:
  CallStack(DebugInfo& debug_info, const std::vector<Frame>& frames);

  // Innermost first.
  [[nodiscard]] std::vector<trace::SourceLocation> lines() const;
  // The same for every call that is made through the same instructions.
  [[nodiscard]] uint64_t signature() const { return signature_; }
  // The stack from the innermost of the user's frames to the outermost.
  [[nodiscard]] AddressRange range() const;
  // Outermost first, and in order of declaration.
  [[nodiscard]] std::vector<LiveVariable> variables() const;
  // The variable in which `used` starts, or the array member of it that holds all of `used`.
  [[nodiscard]] std::optional<HostObject> object_at(AddressRange used) const;

 private:
  struct UserFrame {
    Frame frame;
    const CodePlace* place;
    const CodePlace* loop;  // the lifted loop that it is in, or null
  };

  DebugInfo* debug_info_;
  std::vector<UserFrame> frames_;  // innermost first
  uint64_t signature_ = 0;
};

}  // namespace stridelab::host
