#include "cli/output/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "base/environment.hpp"
#include "cli/output/status_line.hpp"
#include "runner/source_names.hpp"

namespace stridelab::cli {
namespace {

bool is_dumb_terminal() { return base::environment_variable("TERM", "dumb") == "dumb"; }

}  // namespace

report::TextStyle error_stream_style(const runner::Executable& executable) {
  report::TextStyle style{.paths = runner::SourceNames(executable.sources).paths()};
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
    style.color = base::environment_variable("NO_COLOR").empty() && !is_dumb_terminal();
    if (size.ws_col != 0) style.width_columns = std::clamp<size_t>(size.ws_col, 60, 120);
  }
  return style;
}

runner::RunOptions in_terminal(runner::RunOptions options) {
  options.streams = runner::Streams::copied;
  if (isatty(STDERR_FILENO) == 0 || is_dumb_terminal()) return options;
  const auto line = std::make_shared<StatusLine>();
  options.on_progress = [line](const runner::Progress& progress) { line->show(progress); };
  options.on_output = [line](std::string_view text) { line->give_way_to(text); };
  return options;
}

}  // namespace stridelab::cli
