// The window on a real X server.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include "base/process.hpp"
#include "base/temporary_folder.hpp"
#include "model/run_file.hpp"
#include "runner/paths.hpp"
#include "viewer/driver.hpp"

namespace stridelab::viewer {
namespace {

namespace fs = std::filesystem;

// An X server of our own, on a display that it chooses.
class VirtualDisplay {
 public:
  VirtualDisplay() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    server_.emplace(base::ProcessOptions{
        .command = {"Xvfb", "-displayfd", std::to_string(ends[1]), "-nolisten", "tcp", "-screen", "0", "1280x720x24"},
        .inherited = {{ends[1], ends[1]}}});
    close(ends[1]);
    for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) name_ += digit;
    close(ends[0]);
    if (name_ == ":") throw std::runtime_error("Xvfb did not start");
  }

  [[nodiscard]] base::ProcessOptions on_it(std::vector<std::string> command) const {
    return {.command = std::move(command),
            .environment = {{"DISPLAY", name_}, {"WAYLAND_DISPLAY", std::nullopt}, {"XDG_SESSION_TYPE", "x11"}}};
  }

 private:
  std::string name_ = ":";
  std::optional<base::Process> server_;
};

TEST(RealWindow, AnswersAMouseAndAKeyboardUnderXvfb) {
  if (!base::find_on_path("Xvfb") || !base::find_on_path("xdotool")) GTEST_SKIP() << "needs Xvfb and xdotool";
  const base::TemporaryFolder folder;
  const SharedRun run = test::run_sample("pitched");
  run->trace.program = "sample";
  model::save_run(*run, folder.path() / "run.trace");
  const Landmarks places = Driver(SavedSubject{run}).landmarks();

  const VirtualDisplay display;
  base::ProcessOptions viewing = display.on_it({runner::program_file(), "view", "run.trace", "--size", "1280x720"});
  viewing.folder = folder.path();
  const base::Process program(viewing);
  const auto xdotool = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "xdotool");
    const base::Finished finished = base::run_to_end(display.on_it(std::move(words)));
    ASSERT_EQ(finished.status, 0) << finished.log;
  };
  const ImVec2 thread = places.at("thread 2:3").centre();
  xdotool({"search", "--sync", "--onlyvisible", "--name", "sample - Stridelab", "windowmove", "0", "0", "windowfocus",
           "--sync"});
  xdotool({"mousemove", fmt::format("{:.0f}", thread.x), fmt::format("{:.0f}", thread.y), "sleep", "1", "click", "1",
           "sleep", "1", "key", "ctrl+s"});
  // The export dialog takes Return only once it is up, and a busy machine may be slow to draw it.
  const fs::path file = folder.path() / "sample.png";
  for (int second = 0; second < 90 && !fs::exists(file) && !program.has_ended(); ++second)
    xdotool({"key", "Return", "sleep", "1"});

  const Image image = read_png(file);
  EXPECT_EQ(Driver::color_in(image, places.at("thread 2:3")), palette().accent);
  EXPECT_EQ(Driver::color_in(image, places.at("grid+1036")), palette().written);
  EXPECT_NE(Driver::color_in(image, places.at("grid+2076")), palette().written);
}

}  // namespace
}  // namespace stridelab::viewer
