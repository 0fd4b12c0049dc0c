#pragma once

#include <cstdlib>
#include <string>

namespace stridelab::base {

// An empty variable counts as unset, as it does in a shell's ${NAME:-fallback}.
inline std::string environment_variable(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace stridelab::base
