#include "checks/detail_keeper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantities.hpp"
#include "checks/record_sizes.hpp"
#include "model/live/program.hpp"

namespace stridelab::checks {

bool DetailKeeper::take_room_for_copy(uint64_t size_bytes) {
  if (kept_bytes_ + size_bytes > shares_.copies_bytes) {
    if (late_copy_bytes_ + size_bytes > shares_.late_copies_bytes) return false;
    make_room(size_bytes, false);
    if (!has_room(size_bytes)) return false;
    late_copy_bytes_ += size_bytes;
  }
  kept_bytes_ += size_bytes;
  return true;
}

void DetailKeeper::keep_data(trace::Call& call, trace::Trace& trace) {
  const auto keep_or_drop = [&](trace::Bytes& data) {
    if (data.size() <= few_copied_bytes || take_room_for_copy(data.size())) return;
    trace.dropped_data_bytes += data.size();
    data = trace::Bytes();
  };
  keep_or_drop(call.data);
  for (trace::View& view : call.views) keep_or_drop(view.data);
}

void DetailKeeper::keep_events(size_t launch, trace::EventBatch&& batch, bool has_sighting) {
  if (launch != launch_) end_launch(false);
  launch_ = launch;
  const size_t count = batch.events.size();
  const auto block_of = [](const trace::Event& event) -> uint64_t { return event.block; };
  const size_t begin =
      std::ranges::lower_bound(batch.events, options_.first_block, {}, block_of) - batch.events.begin();
  const size_t end = std::ranges::upper_bound(batch.events, options_.last_block, {}, block_of) - batch.events.begin();
  const size_t wanted = is_wanted(launch) && begin < end ? end - begin : 0;
  model::state_of(shelves_, launch).has_begun = true;
  shelves_[launch].unwanted_events += count - wanted;
  if (wanted == 0) return;
  if (wanted != count) batch = part_of(batch, begin, end);

  // Races between blocks are seen only once the next block has begun, so the one before stays at hand.
  const uint32_t first_block = batch.events.front().block, block_before = latest_block_;
  latest_block_ = batch.events.back().block;
  while (!recent_.empty() &&
         (recent_.front().batch.events.back().block < block_before || recent_bytes_ > shares_.findings_bytes / 2)) {
    shelve_oldest();
  }
  recent_bytes_ +=
      recent_.emplace_back(Kept{std::move(batch), first_block == cited_block_, first_block == block_before})
          .size_bytes();
  if (!has_sighting) return;
  for (Kept& kept : recent_) kept.is_evidence = true;
  cited_block_ = latest_block_;
}

void DetailKeeper::end_launch(bool has_sighting) {
  for (Kept& kept : recent_) kept.is_evidence = kept.is_evidence || has_sighting;
  while (!recent_.empty()) shelve_oldest();
  latest_block_ = cited_block_ = trace::none;
}

void DetailKeeper::shelve_oldest() {
  Kept kept = std::move(recent_.front());
  recent_.pop_front();
  const uint64_t size_bytes = kept.size_bytes();
  recent_bytes_ -= size_bytes;
  Shelf& shelf = shelves_[launch_];
  kept.is_evidence = kept.is_evidence && evidence_bytes_ + size_bytes <= shares_.findings_bytes;
  if (shelf.is_full && !kept.is_evidence) return;
  make_room(size_bytes, kept.is_evidence);
  if (!has_room(size_bytes)) {
    shelf.is_full = true;
    return;
  }
  kept.is_spare = !kept.is_evidence && kept_bytes_ - evidence_bytes_ > shares_.first_launches_bytes;
  kept_bytes_ += size_bytes;
  if (kept.is_evidence) evidence_bytes_ += size_bytes;
  if (kept.is_spare && (launches_with_spares_.empty() || launches_with_spares_.back() != launch_))
    launches_with_spares_.push_back(launch_);
  shelf.kept.push_back(std::move(kept));
}

// An earlier launch gives up all its spare batches at once. The latest one gives up its last few, and only for
// evidence.
void DetailKeeper::make_room(uint64_t size_bytes, bool is_for_evidence) {
  while (!has_room(size_bytes) && !launches_with_spares_.empty()) {
    const size_t launch = launches_with_spares_.front();
    if (launch == launch_ && !is_for_evidence) return;
    std::vector<Kept>& kept = shelves_[launch].kept;
    shelves_[launch].is_full = true;
    for (size_t index = kept.size(); index-- != 0;) {
      if (launch == launch_ && has_room(size_bytes)) return;
      if (!kept[index].is_spare) continue;
      kept_bytes_ -= kept[index].size_bytes();
      kept.erase(kept.begin() + static_cast<ptrdiff_t>(index));
    }
    kept.shrink_to_fit();
    launches_with_spares_.pop_front();
  }
}

// The rest of a block whose start is missing would look like the whole of it, so it goes too.
void DetailKeeper::hand_over(Shelf& shelf, trace::LaunchDetail& launch) {
  uint64_t next_event = 0;
  for (Kept& kept : std::exchange(shelf.kept, {})) {
    trace::EventBatch& batch = kept.batch;
    if (kept.starts_inside_block && batch.first_event != next_event) {
      const auto next_block =
          std::ranges::upper_bound(batch.events, batch.events.front().block, {}, &trace::Event::block);
      if (next_block == batch.events.end()) continue;
      batch = part_of(batch, next_block - batch.events.begin(), batch.events.size());
    }
    next_event = batch.first_event + batch.events.size();
    launch.dropped_events -= batch.events.size();
    launch.batches.push_back(std::move(batch));
  }
}

std::vector<std::string> DetailKeeper::finish(trace::Trace& trace) {
  end_launch(false);
  shelves_.resize(trace.launches.size());
  uint64_t unwanted_events = 0, events_past_limit = 0;
  size_t first_past_limit = 0;
  for (size_t index = 0; index < shelves_.size(); ++index) {
    trace::LaunchDetail& launch = trace.launches[index];
    hand_over(shelves_[index], launch);
    const uint64_t unwanted = is_wanted(index) ? shelves_[index].unwanted_events : launch.dropped_events;
    if (events_past_limit == 0) first_past_limit = index;
    unwanted_events += unwanted;
    events_past_limit += launch.dropped_events - unwanted;
  }

  std::vector<std::string> sentences;
  if (options_.keep_launch.value_or(0) > trace.launches.size()) {
    sentences.push_back(fmt::format("Launch {} was chosen for the pictures, but the program made {}.",
                                    *options_.keep_launch, base::counted(trace.launches.size(), "launch")));
  }
  if (unwanted_events != 0) {
    sentences.push_back(
        fmt::format("The pictures leave out {} outside the chosen launch and blocks. Counters and checks cover them.",
                    base::counted(unwanted_events, "event")));
  }
  if (events_past_limit != 0) {
    sentences.push_back(fmt::format(
        "Detail would have passed its limit of {} in launch {} ({}), so the pictures leave out {}. Counters and checks "
        "cover them. {}Raise the limit, or choose a launch and blocks to keep.",
        base::format_bytes(options_.max_detail_bytes), first_past_limit + 1,
        trace.calls[trace.launches[first_past_limit].call].function, base::counted(events_past_limit, "event"),
        options_.max_detail_bytes == 0
            ? ""
            : "The first and last launches and the blocks of findings were kept as far as they fit. "));
  }
  if (trace.dropped_data_bytes != 0) {
    sentences.push_back(fmt::format("The pictures leave out {} of copied values, to stay within the limit on detail.",
                                    base::format_bytes(trace.dropped_data_bytes)));
  }
  return sentences;
}

}  // namespace stridelab::checks
