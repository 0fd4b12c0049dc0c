#include "digest/detail_stream.hpp"

#include <algorithm>
#include <utility>

namespace stridelab::digest {
namespace {

// The first blocks may do somewhat more than most.
constexpr double error_of_foresight = 1.25;
// Less is copied sooner than a parcel's system calls are made.
constexpr uint64_t min_parcel_bytes = 64 << 10;

}  // namespace

DetailStream::DetailStream(Room room, trace::CallIndex call, uint64_t blocks, Outlet outlet)
    : room_(room),
      call_(call),
      blocks_(blocks),
      limit_bytes_(room.whole_bytes),
      outlet_(std::move(outlet)),
      first_unwanted_task_(room.whole_bytes == 0 ? 0 : UINT64_MAX) {}

DetailStream::Piece DetailStream::pack(const trace::EventSpan& span) const {
  Piece piece{.event_count = span.events.size(), .size_bytes = span.kept_bytes()};
  if (outlet_.send_ahead && piece.size_bytes >= min_parcel_bytes) {
    piece.detail.parcel = outlet_.send_ahead(span);
  } else {
    span.copy_to(piece.detail.batch);
  }
  return piece;
}

void DetailStream::add(uint64_t task, const trace::EventSpan& span) {
  if (!wants(task)) return;
  Piece piece = pack(span);
  const std::lock_guard lock(mutex_);
  if (!wants(task)) return drop(piece);
  if (task == 0) foresee(span);
  Held& held = held_[task];
  held.size_bytes += piece.size_bytes;
  held_bytes_ += piece.size_bytes;
  held.pieces.push_back(std::move(piece));
  send_what_is_due();
}

void DetailStream::end_task(uint64_t task) {
  const std::lock_guard lock(mutex_);
  if (!wants(task)) return;
  held_[task].has_ended = true;
  send_what_is_due();
}

void DetailStream::foresee(const trace::EventSpan& span) {
  const uint64_t block_bytes = (sent_bytes_ + span.kept_bytes()) / (uint64_t{span.events.back().block} + 1);
  if (static_cast<double>(block_bytes) * blocks_ > error_of_foresight * room_.whole_bytes)
    limit_bytes_ = room_.part_bytes;
}

void DetailStream::send_what_is_due() {
  for (auto due = held_.find(due_task_); due != held_.end(); due = held_.find(++due_task_)) {
    for (Piece& piece : due->second.pieces) {
      if (sent_bytes_ + piece.size_bytes > limit_bytes_) {
        first_unwanted_task_ = 0;
        return drop_from(due);
      }
      sent_bytes_ += piece.size_bytes;
      piece.detail.batch.call = call_;
      piece.detail.batch.first_event = std::exchange(sent_events_, sent_events_ + piece.event_count);
      outlet_.send(std::exchange(piece.detail, {}));
    }
    due->second.pieces.clear();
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
  drop_from(std::next(last));
}

void DetailStream::drop_from(HeldTasks::iterator first) {
  for (; first != held_.end(); first = held_.erase(first)) {
    held_bytes_ -= first->second.size_bytes;
    for (const Piece& piece : first->second.pieces) drop(piece);
  }
}

void DetailStream::drop(const Piece& piece) const {
  if (piece.detail.parcel != 0) outlet_.send({.parcel = piece.detail.parcel});
}

}  // namespace stridelab::digest
