// The program's ends of the sockets through which detail goes ahead of its records: see trace::Detail::parcel.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "trace/events.hpp"

namespace stridelab::runtime {

class ParcelSender {
 public:
  // There must be at least one.
  explicit ParcelSender(const std::vector<int>& descriptors) : sockets_(descriptors.begin(), descriptors.end()) {}

  // Writes on the calling thread, which may be any. Returns the parcel's number, or nothing if a socket is closed.
  std::optional<uint64_t> send(const trace::EventSpan& contents);

 private:
  struct Socket {
    explicit Socket(int number) : descriptor(number) {}

    int descriptor;
    std::mutex writing;
  };

  Socket& lock_socket(uint64_t parcel);

  std::deque<Socket> sockets_;
  std::atomic<uint64_t> latest_parcel_ = 0;
};

}  // namespace stridelab::runtime
