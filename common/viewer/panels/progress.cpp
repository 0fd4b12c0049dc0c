#include <fmt/ranges.h>
#include "viewer/panels/chrome.hpp"
#include "wording/describe.hpp"

namespace stridelab::viewer {

void draw_progress(const Rect& picture, Background& work, bool recorded) {
  constexpr double unnoticed_seconds = 0.25;
  if (work.busy_seconds() < unnoticed_seconds) return;
  const std::optional<runner::Progress> progress = work.progress();
  const std::string text = progress ? describe(*progress) : recorded ? "Fetching the run" : "Building and starting";
  const float width = std::min(em(progress && progress->launches != 0 ? 38 : 24), picture.width());
  const Rect box = Rect::at({std::round(picture.centre().x - width / 2), picture.top + em(0.5F)}, {width, em(3)});
  ImGui::SetNextWindowPos(box.min());
  ImGui::SetNextWindowSize(box.size());
  ImGui::Begin("progress", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoBackground);
  canvas().PushClipRectFullScreen();
  Rect inside = card(box);
  outline(box, palette().accent, hairline(), em(0.5F));
  if (button(inside.cut_right(button_width("Cancel"), em(0.7F)), "Cancel")) work.cancel();
  const Rect bar = inside.cut_bottom(em(0.3F), em(0.2F));
  label(inside, progress && progress->seconds_left ? text : fmt::format("{} ({:.0f} s)", text, work.busy_seconds()),
        palette().ink);
  fill(bar, palette().control);
  const auto sweep = static_cast<float>(std::fmod(work.busy_seconds(), 1.5) / 1.5 * 0.8);
  const bool measured = progress && progress->launch_fraction > 0;
  fill(measured ? bar.part(0, static_cast<float>(progress->launch_fraction)) : bar.part(sweep, sweep + 0.2F),
       palette().accent);
  canvas().PopClipRect();
  ImGui::End();
}

}  // namespace stridelab::viewer
