// One line at the bottom of a terminal that tells how far a long run has come.
#pragma once

#include <chrono>
#include <string_view>

#include "runner/progress.hpp"

namespace stridelab::cli {

class StatusLine {
 public:
  void show(const runner::Progress& progress);
  // Before the program's output is passed on, and with no text when the program has ended.
  void give_way_to(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  Clock::time_point started_at_ = Clock::now(), drawn_at_, call_seen_at_;
  uint32_t calls_ = 0;
  bool is_drawn_ = false, is_inside_line_ = false;
};

}  // namespace stridelab::cli
