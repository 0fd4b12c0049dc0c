#include "runner/parcel_receiver.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include "trace/stream.hpp"

namespace stridelab::runner {
namespace {

size_t read_whole(int socket, std::span<std::byte> into) {
  size_t done_bytes = 0;
  while (done_bytes < into.size()) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, &into[done_bytes], into.size() - done_bytes, MSG_WAITALL));
    if (count <= 0) break;
    done_bytes += count;
  }
  return done_bytes;
}

}  // namespace

ParcelReceiver::ParcelReceiver(unsigned socket_count) {
  while (sockets_.size() < socket_count) sockets_.push_back(base::make_socket_pipe());
}

std::vector<int> ParcelReceiver::sending_descriptors() const {
  std::vector<int> descriptors;
  descriptors.reserve(sockets_.size());
  for (const base::Pipe& socket : sockets_) descriptors.push_back(socket.writer.number());
  return descriptors;
}

void ParcelReceiver::start() {
  for (const base::Pipe& socket : sockets_)
    readers_.emplace_back(&ParcelReceiver::receive, this, socket.reader.number());
}

// A damaged parcel ends the reading, and is missed when its record comes.
void ParcelReceiver::receive(int socket) {
  const trace::OwnBulkPages own_pages;
  try {
    while (auto record = trace::read_record([&](std::span<std::byte> into) { return read_whole(socket, into); })) {
      auto& detail = std::get<trace::Detail>(*record);
      const std::lock_guard lock(mutex_);
      parcels_[detail.parcel] = std::move(detail.batch);
      parcel_came_.notify_one();
    }
  } catch (const std::exception&) {
    shutdown(socket, SHUT_RD);
  }
}

std::optional<trace::EventBatch> ParcelReceiver::take(uint64_t parcel, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!parcel_came_.wait_for(lock, patience, [&] { return parcels_.contains(parcel); })) return std::nullopt;
  return std::move(parcels_.extract(parcel).mapped());
}

void ParcelReceiver::close() {
  for (const base::Pipe& socket : sockets_) shutdown(socket.reader.number(), SHUT_RD);
  for (std::thread& reader : readers_) reader.join();
  readers_.clear();
}

}  // namespace stridelab::runner
