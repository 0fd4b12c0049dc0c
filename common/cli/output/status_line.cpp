#include "cli/output/status_line.hpp"

#include <unistd.h>

#include <string>
#include <utility>

#include "cli/command.hpp"

namespace stridelab::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto unnoticed_time = 1000ms, time_between_drawings = 200ms;
// After this long without a CUDA call, the program may be waiting for the user to type.
constexpr auto longest_silence = 500ms;

}  // namespace

void StatusLine::show(const runner::Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (std::exchange(calls_, progress.calls) != progress.calls || progress.is_in_launch) call_seen_at_ = now;
  if (now - call_seen_at_ > longest_silence) return erase();
  if (now - started_at_ < unnoticed_time || now - drawn_at_ < time_between_drawings) return;
  drawn_at_ = now;
  // The line stays after what the program has left unfinished, such as "Computing...". Wrapping is turned off for it,
  // and the cursor is put back, so that erasing the rest of the row removes it.
  say("\0337\033[K\033[?7l" + std::string(is_inside_line_ ? " " : "") + "stridelab: " + describe(progress) +
      "\033[?7h\0338");
  is_drawn_ = true;
}

void StatusLine::give_way_to(std::string_view text) {
  erase();
  if (!text.empty() && isatty(STDOUT_FILENO) != 0) is_inside_line_ = !text.ends_with('\n');
}

void StatusLine::erase() {
  if (std::exchange(is_drawn_, false)) say("\033[K");
}

}  // namespace stridelab::cli
