#include "runtime/core/process/parcel_sender.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include "trace/stream.hpp"

namespace stridelab::runtime {

// An idle one, if there is any.
ParcelSender::Socket& ParcelSender::lock_socket(uint64_t parcel) {
  for (size_t step = 0; step < sockets_.size(); ++step) {
    if (Socket& socket = sockets_[(parcel + step) % sockets_.size()]; socket.writing.try_lock()) return socket;
  }
  Socket& socket = sockets_[parcel % sockets_.size()];
  socket.writing.lock();
  return socket;
}

std::optional<uint64_t> ParcelSender::send(const trace::EventSpan& contents) {
  const uint64_t parcel = ++latest_parcel_;
  Socket& socket = lock_socket(parcel);
  const std::lock_guard lock(socket.writing, std::adopt_lock);
  bool is_open = true;
  // Not write(), which would spoil a file that the program has opened under the number of a socket that it closed.
  trace::write_parcel(parcel, contents, [&](std::span<const std::byte> bytes) {
    while (is_open && !bytes.empty()) {
      const ssize_t count = TEMP_FAILURE_RETRY(::send(socket.descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL));
      is_open = count >= 0;
      if (is_open) bytes = bytes.subspan(count);
    }
  });
  return is_open ? std::optional(parcel) : std::nullopt;
}

}  // namespace stridelab::runtime
