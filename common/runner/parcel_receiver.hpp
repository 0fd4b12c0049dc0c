// Our ends of the sockets through which detail comes ahead of its records: see trace::Detail::parcel. Each is read by a
// thread of its own.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "base/descriptor.hpp"
#include "trace/events.hpp"

namespace stridelab::runner {

class ParcelReceiver {
 public:
  // Throws std::system_error.
  explicit ParcelReceiver(unsigned socket_count);
  ParcelReceiver(const ParcelReceiver&) = delete;
  ParcelReceiver& operator=(const ParcelReceiver&) = delete;
  ~ParcelReceiver() { close(); }

  // For the program to inherit.
  [[nodiscard]] std::vector<int> sending_descriptors() const;
  // Begins to read. Until then a parcel waits in its socket.
  void start();
  // Nothing if it has not come in that time.
  std::optional<trace::EventBatch> take(uint64_t parcel, std::chrono::milliseconds patience);
  // Reads what has been sent already, and no more.
  void close();
  [[nodiscard]] bool is_closed() const { return readers_.empty(); }

 private:
  void receive(int socket);

  std::vector<base::Pipe> sockets_;
  std::vector<std::thread> readers_;
  std::mutex mutex_;
  std::condition_variable parcel_came_;
  std::map<uint64_t, trace::EventBatch> parcels_;
};

}  // namespace stridelab::runner
