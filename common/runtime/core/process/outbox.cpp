#include "runtime/core/process/outbox.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "base/descriptor.hpp"
#include "base/threads.hpp"
#include "trace/detail_shares.hpp"
#include "trace/stream.hpp"

namespace stridelab::runtime {
namespace {

constexpr size_t resume_at_bytes = size_t{64} << 20;
constexpr size_t full_at_bytes = size_t{128} << 20;
// Detail is only shelved, so the reader soon catches up, and a short queue uses the same memory again and again.
constexpr size_t full_of_detail_at_bytes = size_t{8} << 20;
constexpr auto longest_pause = std::chrono::milliseconds(100);
// Waking both processes for each record of a loop of small launches would cost as much as the launches.
constexpr auto lingering_time = std::chrono::milliseconds(2);
constexpr size_t urgent_at_bytes = size_t{1} << 20;
constexpr size_t buffer_bytes = size_t{64} << 10;
constexpr int pipe_bytes = 1 << 20;  // the most that Linux gives an ordinary user

// For names, lines and spare capacity. It is generous, so that a flood of calls fills the queue with few records.
constexpr size_t record_allowance_bytes = size_t{16} << 10;

size_t memory_bytes(const trace::Record& record) {
  if (const auto* batch = std::get_if<trace::EventBatch>(&record)) return record_allowance_bytes + batch->size_bytes();
  if (const auto* detail = std::get_if<trace::Detail>(&record))
    return record_allowance_bytes + detail->batch.size_bytes();
  if (const auto* call = std::get_if<trace::Call>(&record)) return record_allowance_bytes + call->data.size();
  size_t size_bytes = record_allowance_bytes;
  if (const auto* allocation = std::get_if<trace::Allocation>(&record)) {
    for (const auto& check : allocation->checked) size_bytes += check.got.size() + check.expected.size();
  }
  return size_bytes;
}

}  // namespace

Outbox::Pause::Pause(Outbox* outbox) : outbox_(outbox) {
  if (outbox_ != nullptr) outbox_->set_paused(true);
}

Outbox::Pause::~Pause() {
  if (outbox_ != nullptr) outbox_->set_paused(false);
}

Outbox::Outbox(int descriptor) : descriptor_(descriptor) {
  buffer_.reserve(buffer_bytes);
  fcntl(descriptor, F_SETPIPE_SZ, pipe_bytes);
  base::start_without_signals([this] { write_forever(); }).detach();
}

void Outbox::send(trace::Record&& record) {
  const auto* digest = std::get_if<trace::Digest>(&record);
  const bool is_awaited = digest != nullptr && digest->head.awaits_answer != 0;
  const bool is_detail = std::holds_alternative<trace::Detail>(record);
  std::list<trace::Record> node;
  const size_t record_bytes = memory_bytes(node.emplace_back(std::move(record)));
  std::unique_lock lock(mutex_);
  work_done_.wait(lock, [&] { return unwritten_bytes_ < (is_detail ? full_of_detail_at_bytes : full_at_bytes); });
  if (closed_) return;
  unwritten_bytes_ += record_bytes;
  queue_.splice(queue_.end(), node);
  if (unwritten_bytes_ >= resume_at_bytes) paused_ = false;
  is_urgent_ = is_urgent_ || is_awaited || unwritten_bytes_ >= urgent_at_bytes;
  if (!is_lingering_ ? !paused_ || queue_.size() == 1 : is_urgent_) work_arrived_.notify_one();
}

void Outbox::hold(std::vector<trace::EventBatch> batches, uint64_t max_held_bytes) {
  std::list<HeldLaunch> node(1), dropped;
  for (trace::EventBatch& batch : batches) {
    node.front().size_bytes += batch.size_bytes();
    node.front().records.emplace_back(trace::Detail{std::move(batch)});
  }
  const std::lock_guard lock(mutex_);
  held_.splice(held_.end(), node);
  uint64_t held_bytes = 0;
  for (const HeldLaunch& launch : held_) held_bytes += launch.size_bytes;
  while (held_.size() > trace::DetailShares::last_digested_launches || held_bytes > max_held_bytes) {
    held_bytes -= held_.front().size_bytes;
    dropped.splice(dropped.end(), held_, held_.begin());
  }
}

void Outbox::close_with(const trace::Record& last) {
  std::list<trace::Record> rest;
  std::list<HeldLaunch> held;
  const std::lock_guard writing(writing_);
  if (const std::lock_guard lock(mutex_); !std::exchange(closed_, true)) {
    rest.swap(queue_);
    held.swap(held_);
  } else {
    return;
  }
  for (const trace::Record& record : rest) write(record, false);
  for (const HeldLaunch& launch : held) {
    for (const trace::Record& record : launch.records) write(record, false);
  }
  write(last, true);
}

void Outbox::set_paused(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  if (!paused && !is_lingering_) work_arrived_.notify_one();
}

void Outbox::write_forever() {
  while (true) {
    wait_for_work();
    const size_t written_bytes = write_next();
    const std::lock_guard lock(mutex_);
    unwritten_bytes_ -= written_bytes;
    work_done_.notify_all();
  }
}

void Outbox::wait_for_work() {
  std::unique_lock lock(mutex_);
  if (queue_.empty()) {
    is_urgent_ = false;
    is_lingering_ = true;
    work_arrived_.wait_for(lock, lingering_time, [&] { return is_urgent_; });
    is_lingering_ = false;
  }
  work_arrived_.wait(lock, [&] { return !queue_.empty(); });
  if (!work_arrived_.wait_for(lock, longest_pause, [&] { return !paused_; })) paused_ = false;
}

size_t Outbox::write_next() {
  std::list<trace::Record> node;
  const std::lock_guard writing(writing_);
  std::unique_lock lock(mutex_);
  if (queue_.empty()) return 0;
  node.splice(node.end(), queue_, queue_.begin());
  const bool is_last = queue_.empty();
  lock.unlock();
  write(node.front(), is_last);
  return memory_bytes(node.front());
}

void Outbox::write(const trace::Record& record, bool flush) {
  const auto empty_buffer = [&] {
    write_through(buffer_);
    buffer_.clear();
  };
  trace::write_record(record, [&](std::span<const std::byte> bytes) {
    if (buffer_.size() + bytes.size() > buffer_bytes) empty_buffer();
    if (bytes.size() > buffer_bytes) return write_through(bytes);
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
  });
  if (flush) empty_buffer();
}

void Outbox::write_through(std::span<const std::byte> bytes) const {
  if (base::write_all(descriptor_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()})) return;
  std::perror("stridelab: cannot send the program's records");
  _exit(trace::stopped_status);
}

}  // namespace stridelab::runtime
