#include "digest/detail_stream.hpp"

#include <algorithm>
#include <utility>

namespace stridelab::digest {
namespace {

// The first blocks may do somewhat more than most.
constexpr double error_of_foresight = 1.25;

uint64_t room_of(const trace::EventBatch& batch) { return sizeof batch + batch.size_bytes(); }

}  // namespace

DetailStream::DetailStream(Room room, uint64_t blocks, device::BatchSink sink)
    : room_(room),
      blocks_(blocks),
      limit_bytes_(room.whole_bytes),
      sink_(std::move(sink)),
      first_unwanted_task_(room.whole_bytes == 0 ? 0 : UINT64_MAX) {}

void DetailStream::add(uint64_t task, const trace::EventSpan& span) {
  trace::EventBatch batch;
  span.copy_to(batch);
  const std::lock_guard lock(mutex_);
  if (!wants(task)) return;
  if (task == 0) foresee(batch);
  Held& held = held_[task];
  held.size_bytes += room_of(batch);
  held_bytes_ += room_of(batch);
  held.batches.push_back(std::move(batch));
  send_what_is_due();
}

void DetailStream::end_task(uint64_t task) {
  const std::lock_guard lock(mutex_);
  if (!wants(task)) return;
  held_[task].has_ended = true;
  send_what_is_due();
}

void DetailStream::foresee(const trace::EventBatch& batch) {
  const uint64_t block_bytes = (sent_bytes_ + room_of(batch)) / (uint64_t{batch.events.back().block} + 1);
  if (static_cast<double>(block_bytes) * blocks_ > error_of_foresight * room_.whole_bytes)
    limit_bytes_ = room_.part_bytes;
}

void DetailStream::send_what_is_due() {
  for (auto due = held_.find(due_task_); due != held_.end(); due = held_.find(++due_task_)) {
    for (trace::EventBatch& batch : std::exchange(due->second.batches, {})) {
      if (sent_bytes_ + room_of(batch) > limit_bytes_) {
        first_unwanted_task_ = 0;
        held_.clear();
        return;
      }
      sent_bytes_ += room_of(batch);
      batch.first_event = std::exchange(sent_events_, sent_events_ + batch.events.size());
      sink_(std::move(batch));
    }
    held_bytes_ -= std::exchange(due->second.size_bytes, 0);
    if (!due->second.has_ended) break;
    held_.erase(due);
  }
  drop_what_cannot_fit();
}

// A task that already reaches past the limit has all of its own that could be sent, and later ones have nothing.
void DetailStream::drop_what_cannot_fit() {
  if (sent_bytes_ + held_bytes_ <= limit_bytes_) return;
  uint64_t end_bytes = sent_bytes_;
  const auto last = std::ranges::find_if(
      held_, [&](const auto& entry) { return (end_bytes += entry.second.size_bytes) > limit_bytes_; });
  if (last == held_.end()) return;
  first_unwanted_task_ = std::min<uint64_t>(first_unwanted_task_, last->first);
  held_.erase(std::next(last), held_.end());
  held_bytes_ = end_bytes - sent_bytes_;
}

}  // namespace stridelab::digest
