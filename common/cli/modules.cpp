#include "cli/modules.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "cli/command.hpp"

namespace stridelab::cli {

void* load_from_module(const std::filesystem::path& file, const char* symbol, std::string_view description) {
  void* module = dlopen(file.c_str(), RTLD_LAZY);
  void* address = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (address == nullptr)
    throw Failure(ExitStatus::unsupported, fmt::format("cannot load {}: {}", description, dlerror()));
  return address;
}

}  // namespace stridelab::cli
