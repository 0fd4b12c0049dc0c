#pragma once

#include "ptx/module.hpp"
#include "trace/basics.hpp"

namespace stridelab::runner {

// The line of a function's heading or of an instruction. Empty if it has none, or if that is not in a user's file.
inline trace::SourceLocation user_line(const ptx::Module& module, uint32_t location) {
  if (location == ptx::none) return {};
  const ptx::Location& at = module.locations[location];
  const auto file = module.files.find(at.file);
  if (file == module.files.end() || !trace::is_user_file(file->second)) return {};
  return {file->second, at.line};
}

}  // namespace stridelab::runner
