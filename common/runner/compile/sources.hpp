// Which files are sources, and whether a compiler can read one.
#pragma once

#include <array>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace stridelab::runner {

// Of all that a user writes code in, headers too.
inline constexpr std::array source_extensions{".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".py"};

// These go by the name alone.
bool is_source_file(const std::filesystem::path& file);
bool is_header_extension(const std::string& extension);

// The user's files cannot be built as they were given.
struct BadSource : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws BadSource, or std::system_error if the file cannot be read.
void refuse_utf16(const std::filesystem::path& file);

// The bytes of a file that can be compiled or run by itself, which a header cannot. Throws BadSource.
std::string read_source(const std::filesystem::path& source);

}  // namespace stridelab::runner
