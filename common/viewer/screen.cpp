#include "viewer/screen.hpp"

#include "viewer/shortcuts.hpp"

namespace stridelab::viewer {
namespace {

constexpr int settling_frames = 3;
constexpr float wide_em = 100;  // from this width on, the list of lessons can stay open

float gap() { return em(0.5F); }

// Dragging the gap between two panels changes `adjustment_em`.
void drag_gap(const Rect& area, std::string_view id, bool sideways, float& adjustment_em) {
  const Pointer pointer = pointer_in(area, id);
  if (pointer.hovered || pointer.held)
    ImGui::SetMouseCursor(sideways ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  if (pointer.held) adjustment_em = std::clamp(adjustment_em + (sideways ? moved.x : -moved.y) / em(), -30.0F, 30.0F);
}

}  // namespace

Screen::Screen(Surface& surface, Workspace& workspace, Display display)
    : surface_(surface), workspace_(workspace), display_(display) {
  load_fonts();
}

// Type grows more slowly than the window up to 1920 x 1080, so that more fits, and in step with it beyond, where the
// screen is denser rather than larger.
float Screen::em_pixels() const {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float scale = std::min(size.x / 1280, size.y / 720);
  const float pixels = display_.arrays_only ? 20 * scale
                       : display_.presenter ? 22 * scale
                       : scale <= 1         ? 16 * scale
                       : scale <= 1.5F      ? 16 + 6 * (scale - 1)
                                            : 19 * scale / 1.5F;
  return std::round(std::max(pixels, display_.arrays_only ? 14.0F : 10.0F) * display_.text_zoom);
}

void Screen::frame(double seconds, const std::function<void()>& overlay) {
  surface_.begin_frame();
  handle_shortcuts(workspace_, display_, picture_.arrays(), surface_);
  workspace_.stage().advance(seconds);
  apply_theme(display_.dark, em_pixels());
  ImGui::PushFont(face_of(body_font), em());

  const Rect whole = Rect::at({0, 0}, ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(whole.min());
  ImGui::SetNextWindowSize(whole.size());
  ImGui::Begin("Stridelab", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoNav);
  ImGui::PushClipRect(whole.min(), whole.max(), false);
  draw_panels(whole);
  if (overlay) overlay();
  ImGui::PopClipRect();
  ImGui::End();
  draw_help(display_);

  ImGui::PopFont();
  surface_.end_frame();
}

Image Screen::settled_picture() {
  for (int count = 0; count < settling_frames; ++count) frame(0);
  return surface_.capture();
}

void Screen::draw_panels(Rect area) {
  const bool narrow = area.width() < em(wide_em);
  area = area.inset(gap(), 0);
  if (!display_.arrays_only) draw_top_bar(area.cut_top(control_height() + 2 * em(0.45F)), workspace_, display_);
  area = area.inset(0, gap());
  const bool with_controls = !display_.presenter && !display_.arrays_only;
  draw_timeline(area.cut_bottom(em(2.8F) + (with_controls ? control_height() : em(1)), gap()), workspace_.stage(),
                with_controls);
  if (display_.arrays_only) return draw_right_column(area);

  if (display_.show_list && has_list(workspace_)) {
    const bool chosen = draw_list(area.cut_left(em(13.5F), gap()), workspace_);
    if (chosen && narrow) display_.show_list = false;
  }
  const float usual = std::clamp(area.width() * 0.32F, em(display_.presenter ? 18 : 22), em(40));
  const Rect column = area.cut_left(
      std::round(std::clamp(usual + em(column_adjustment_em_), area.width() * 0.15F, area.width() * 0.6F)));
  drag_gap(area.cut_left(gap()), "column gap", true, column_adjustment_em_);
  draw_left_column(column);
  draw_right_column(area);
}

void Screen::draw_left_column(Rect area) {
  Rect text = area;
  text.bottom = display_.presenter ? area.bottom : std::round(area.top + area.height() * 0.66F);
  float used = 0;
  if (auto* lesson = dynamic_cast<LessonWorkspace*>(&workspace_)) used = draw_lesson_text(text, *lesson);
  if (auto* exercise = dynamic_cast<ExerciseWorkspace*>(&workspace_)) used = exercise_.draw(text, *exercise);
  if (used > 0) area.cut_top(std::round(used), gap());
  source_.draw(area, workspace_);
}

void Screen::draw_right_column(Rect area) {
  Stage& stage = workspace_.stage();
  const bool with_controls = !display_.presenter && !display_.arrays_only;
  if (with_controls) {
    // Its height is known only once it is drawn, so its background goes on a layer beneath.
    canvas().ChannelsSplit(2);
    canvas().ChannelsSetCurrent(1);
    const float height = draw_toolbar(area.inset(em(0.75F), em(0.3F)), workspace_) + 2 * em(0.3F);
    canvas().ChannelsSetCurrent(0);
    card(area.cut_top(height, gap()));
    canvas().ChannelsMerge();
  }
  area.cut_top(draw_banner(area, workspace_, display_));
  if (stage.empty()) {
    card(area);
  } else {
    const float preferred =
        DetailsPanel::preferred_height(stage, area.height(), with_controls) + em(details_adjustment_em_);
    const Rect details =
        area.cut_bottom(std::round(std::clamp(preferred, area.height() * 0.08F, area.height() * 0.75F)));
    drag_gap(area.cut_bottom(gap()), "details gap", false, details_adjustment_em_);
    picture_.draw(area, workspace_, with_controls);
    details_.draw(details, workspace_, with_controls);
  }
  draw_progress(area, workspace_.background());
}

}  // namespace stridelab::viewer
