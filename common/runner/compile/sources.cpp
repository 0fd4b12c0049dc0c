#include "runner/compile/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "base/files.hpp"

namespace stridelab::runner {

namespace fs = std::filesystem;

bool is_source_file(const fs::path& file) { return std::ranges::count(source_extensions, file.extension()) != 0; }

bool is_header_extension(const std::string& extension) {
  return extension == ".cuh" || extension == ".h" || extension == ".hpp";
}

// Windows Notepad calls UTF-16 "Unicode". It starts with a byte order mark, or has a null beside each ASCII letter.
void refuse_utf16(const fs::path& file) {
  const std::string start = base::read_file(file, 2);
  if (start == "\xFF\xFE" || start == "\xFE\xFF" || start.find('\0') != std::string::npos) {
    throw BadSource(
        fmt::format("{} is saved as UTF-16, which the compiler cannot read: save it as UTF-8", file.string()));
  }
}

std::string read_source(const fs::path& source) {
  constexpr uint64_t limit_bytes = 64 << 20;
  std::error_code error;
  const uint64_t size_bytes = fs::file_size(source, error);
  if (error) throw BadSource(fmt::format("cannot read {}: {}", source.string(), error.message()));
  if (!is_source_file(source) || is_header_extension(source.extension())) {
    throw BadSource(
        fmt::format("{} is not a source file: its name must end in .cu, .cpp, .cc, .cxx, .c or .py", source.string()));
  }
  if (size_bytes > limit_bytes) throw BadSource(fmt::format("{} is larger than the limit of 64 MiB", source.string()));
  try {
    refuse_utf16(source);
    return base::read_file(source);
  } catch (const std::system_error& failure) {
    throw BadSource(failure.what());
  }
}

}  // namespace stridelab::runner
