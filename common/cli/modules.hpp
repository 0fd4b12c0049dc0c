// The parts of Stridelab that only some commands load.
#pragma once

#include <filesystem>
#include <string_view>

namespace stridelab::cli {

// The module stays loaded. Throws Failure, which calls it `description`.
void* load_from_module(const std::filesystem::path& file, const char* symbol, std::string_view description);

}  // namespace stridelab::cli
