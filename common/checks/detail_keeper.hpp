// Decides which events and copied bytes are kept for pictures. If they do not all fit, it keeps the first launches, the
// last, and the blocks in which a check saw something new.
#pragma once

#include <deque>

#include "checks/recorder.hpp"
#include "trace/detail_shares.hpp"

namespace stridelab::checks {

// Launches are numbered as in Trace::launches.
class DetailKeeper {
 public:
  explicit DetailKeeper(const RecorderOptions& options) : options_(options), shares_(options.max_detail_bytes) {}

  // Empties Call::data if there is no room for it.
  void keep_data(trace::Call& call, trace::Trace& trace);
  // A launch's batches come in order, and no other launch's come between them.
  // `has_sighting`: a check saw something new in this batch, or in the block before it.
  void keep_events(size_t launch, trace::EventBatch&& batch, bool has_sighting);
  void end_launch(bool has_sighting);
  [[nodiscard]] bool has_seen(size_t launch) const { return launch < shelves_.size() && shelves_[launch].has_begun; }

  // Takes what was kept out of each launch's dropped_events, which must have counted all its events so far. Returns a
  // sentence for each thing that was not kept.
  std::vector<std::string> finish(trace::Trace& trace);

 private:
  struct Kept {
    trace::EventBatch batch;
    bool is_evidence = false;
    bool starts_inside_block = false;
    bool is_spare = false;  // it gives way to later launches

    [[nodiscard]] uint64_t size_bytes() const { return span_of(batch).kept_bytes(); }
  };
  struct Shelf {
    std::vector<Kept> kept;
    uint64_t unwanted_events = 0;
    bool has_begun = false;
    bool is_full = false;  // from now on it takes only evidence
  };

  [[nodiscard]] bool has_room(uint64_t size_bytes) const {
    return size_bytes <= options_.max_detail_bytes - kept_bytes_;
  }
  [[nodiscard]] bool is_wanted(size_t launch) const { return options_.keep_launch.value_or(launch + 1) == launch + 1; }
  void shelve_oldest();
  bool take_room_for_copy(uint64_t size_bytes);
  void make_room(uint64_t size_bytes, bool is_for_evidence);
  static void hand_over(Shelf& shelf, trace::LaunchDetail& launch);

  const RecorderOptions& options_;
  trace::DetailShares shares_;
  std::vector<Shelf> shelves_;               // by launch
  std::deque<size_t> launches_with_spares_;  // oldest first
  uint64_t kept_bytes_ = 0, evidence_bytes_ = 0, late_copy_bytes_ = 0;

  // The latest batches, until it is known whether they are evidence.
  size_t launch_ = 0;
  std::deque<Kept> recent_;
  uint64_t recent_bytes_ = 0;
  uint32_t latest_block_ = trace::none, cited_block_ = trace::none;
};

}  // namespace stridelab::checks
