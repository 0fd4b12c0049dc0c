#pragma once

#include "replay/memory_image.hpp"
#include "replay/selection.hpp"

namespace stridelab::replay {

enum class StepUnit : uint8_t { call, barrier, request, selection };

// A moment and a selection in one recording, and all that follows from the two. Every view reads this.
class Cursor {
 public:
  explicit Cursor(std::shared_ptr<const Recording> recording);

  [[nodiscard]] const Recording& recording() const { return *recording_; }

  [[nodiscard]] const Timeline& timeline() const { return recording_->timeline(); }
  // Different after every change, and from that of any other cursor.
  [[nodiscard]] uint64_t revision() const { return revision_; }

  [[nodiscard]] Tick tick() const { return tick_; }
  void seek(Tick tick);
  // `direction` is 1 or -1. False if there is nowhere to go.
  bool step(StepUnit unit, int direction);

  [[nodiscard]] const Selection& selection() const { return selection_; }
  void select(Selection selection);
  // Also moves to the nearest call or launch that runs the line, unless the present one does.
  void select_line(const trace::SourceLocation& line);
  // Explains this access of launch() until the moment or the selection changes.
  void set_focus(const Access& access);

  // Goes to its moment and selects its thread, or else its cell.
  void show_finding(size_t index);
  // The same, but at the end of its call, where all of the damage can be seen.
  void show_finding_in_full(size_t index);
  // The worst finding, or else the end of the busiest launch, or else of the run.
  void show_overview();
  // The finding last shown, until the moment leaves its call.
  [[nodiscard]] std::optional<size_t> finding() const { return finding_; }

  [[nodiscard]] const Span* span() const { return timeline().span_at(tick_); }
  [[nodiscard]] Progress progress() const { return timeline().progress_at(tick_); }
  // The call whose effect is drawn: the present one, or after a call that moves no data, the last that did.
  [[nodiscard]] trace::CallIndex subject() const { return subject_; }
  // The last launch that has started, or else the first. Null if there is none.
  [[nodiscard]] const LaunchIndex* launch() const { return launch_; }
  [[nodiscard]] EventId events_done() const { return events_done_; }  // of launch()
  [[nodiscard]] std::optional<EventId> event() const;                 // that has just happened, inside a launch
  [[nodiscard]] uint32_t block() const;                               // whose shared memory is shown
  [[nodiscard]] const std::optional<Access>& focus() const { return focus_; }
  [[nodiscard]] const Highlight& highlight() const { return highlight_; }
  [[nodiscard]] trace::SourceLocation line() const;  // that the moment or the focus is on

  // The arrays that the subject involves, those that it reads first; also those of launch(), if asked.
  [[nodiscard]] std::vector<ArrayId> involved_arrays(bool with_launch) const;
  // The newest array of that name that exists by now, or else the first to come, or else `none`.
  [[nodiscard]] ArrayId array_named(std::string_view name) const;
  [[nodiscard]] bool exists(ArrayId array) const;  // it has been made, even if freed since

  // These bring one array up to date when asked, so arrays that are not drawn cost nothing.
  [[nodiscard]] const MemoryImage& values(ArrayId array) const;
  [[nodiscard]] const TouchMap* touches(ArrayId array) const;  // null if launch() does not use it

 private:
  void update(bool selection_changed);
  [[nodiscard]] trace::CallIndex find_subject() const;
  [[nodiscard]] std::optional<Access> find_focus() const;

  std::shared_ptr<const Recording> recording_;
  Tick tick_ = 0;
  Selection selection_;
  std::optional<size_t> finding_;
  uint64_t revision_ = 0;

  trace::CallIndex subject_ = none;
  const LaunchIndex* launch_ = nullptr;
  EventId events_done_ = 0;
  Highlight highlight_;
  std::optional<Access> focus_;
  mutable std::map<ArrayId, MemoryImage> values_;
  mutable std::map<ArrayId, TouchMap> touches_;
};

}  // namespace stridelab::replay
