#include "base/descriptor.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace stridelab::base {
namespace {

constexpr int buffer_bytes = 1 << 20;  // for fewer switches between the processes; a refusal costs only speed

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor Descriptor::open(const std::filesystem::path& file, int flags) {
  Descriptor opened(::open(file.c_str(), flags | O_CLOEXEC, 0666));
  if (!opened.is_open())
    throw_errno(((flags & O_ACCMODE) == O_RDONLY ? "cannot read " : "cannot write ") + file.string());
  return opened;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  fcntl(ends[0], F_SETPIPE_SZ, buffer_bytes);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Pipe make_socket_pipe() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_errno("cannot make a socket");
  setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Pipe make_terminal_pipe() {
  Descriptor reader = Descriptor::open("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK);
  std::array<char, 128> name{};
  if (unlockpt(reader.number()) != 0 || ptsname_r(reader.number(), name.data(), name.size()) != 0) {
    throw_errno("cannot make a terminal");
  }
  Descriptor writer = Descriptor::open(name.data(), O_WRONLY | O_NOCTTY);
  termios settings{};
  tcgetattr(writer.number(), &settings);
  cfmakeraw(&settings);
  tcsetattr(writer.number(), TCSANOW, &settings);
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) ioctl(writer.number(), TIOCSWINSZ, &size);
  return {std::move(reader), std::move(writer)};
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, content.data(), content.size()));
    if (written < 0) return false;
    content.remove_prefix(written);
  }
  return true;
}

void throw_errno(const std::string& action) { throw std::system_error(errno, std::generic_category(), action); }

}  // namespace stridelab::base
