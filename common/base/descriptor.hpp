// Ownership of the operating system's file descriptors.
#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

namespace stridelab::base {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // With the flags of open(2), and closed on exec. Throws std::system_error.
  static Descriptor open(const std::filesystem::path& file, int flags);

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor reader, writer;
};

// Reading never blocks; writing does.
Pipe make_pipe();
// Quicker for much data, since its reader and its writer can copy at the same time. Both ends block.
Pipe make_socket_pipe();
// A pipe whose writer is a terminal like our standard output, so that a program flushes each line.
Pipe make_terminal_pipe();

// False, with errno set, if not all could be written.
bool write_all(int descriptor, std::string_view content);

[[noreturn]] void throw_errno(const std::string& action);

}  // namespace stridelab::base
