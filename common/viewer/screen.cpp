#include "viewer/screen.hpp"

#include <utility>

#include "viewer/panels/track.hpp"
#include "viewer/shortcuts.hpp"

namespace stridelab::viewer {
namespace {

constexpr int settling_frames = 3;
constexpr float wide_em = 100;  // from this width on, the list of lessons can stay open

float gap() { return em(0.5F); }

// Type grows more slowly than the window up to 1920 x 1080, so that more fits, and in step with it beyond, where the
// screen is denser rather than larger.
float reading_em_pixels(float scale) {
  constexpr float full_hd_scale = 1.5F;  // of a 1280 x 720 window
  if (scale <= 1) return 16 * scale;
  return scale <= full_hd_scale ? 16 + 6 * (scale - 1) : 19 * scale / full_hd_scale;
}

// Dragging the gap between two panels changes `adjustment_em`.
void drag_gap(const Rect& area, std::string_view id, bool sideways, float& adjustment_em) {
  const Pointer pointer = pointer_in(area, id);
  if (pointer.hovered || pointer.held)
    ImGui::SetMouseCursor(sideways ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  if (pointer.held) adjustment_em = std::clamp(adjustment_em + (sideways ? moved.x : -moved.y) / em(), -30.0F, 30.0F);
}

}  // namespace

Screen::Screen(Platform& platform, Workspace& workspace, Display display)
    : platform_(platform), workspace_(workspace), display_(std::move(display)) {}

// Such as a tablet held that way. The words then go above the picture.
bool Screen::is_upright() const {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  return size.y > size.x && !display_.arrays_only;
}

// At a projector the text takes the whole left column, and a line of code needs the whole width.
bool Screen::has_source_strip() const {
  return display_.presenter && !is_upright() && !workspace_.build_failure() &&
         dynamic_cast<const LessonWorkspace*>(&workspace_) != nullptr;
}

std::string Screen::program_on_screen() const {
  const auto* lesson = dynamic_cast<const LessonWorkspace*>(&workspace_);
  return lesson != nullptr && !lesson->stage().empty()
             ? course::standalone_program(lesson->leading_code(), platform_.include_folder())
             : "";
}

float Screen::em_pixels() const {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const ImVec2 usual = is_embedded() ? ImVec2{800, 600} : is_upright() ? ImVec2{860, 1100} : ImVec2{1280, 720};
  const float scale = std::min(size.x / usual.x, size.y / usual.y) / platform_.density();
  const float pixels = display_.arrays_only || display_.presenter ? 20 * scale : reading_em_pixels(scale);
  // A page cannot ask for a larger window, as the desktop's does.
  const float least = display_.arrays_only ? 14 : display_.page ? 13 : 10;
  return std::round(std::max(pixels, least) * display_.text_zoom * platform_.density());
}

void Screen::frame(double seconds, const std::function<void()>& overlay) {
  platform_.begin_frame();
  handle_shortcuts(workspace_, display_, picture_.arrays(), platform_);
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
  if (std::exchange(display_.copy_code, false)) platform_.copy(program_on_screen());
  ImGui::PopClipRect();
  ImGui::End();
  draw_help(display_);

  ImGui::PopFont();
  platform_.end_frame();
}

Image Screen::settled_picture() {
  for (int count = 0; count < settling_frames; ++count) frame(0);
  return platform_.capture();
}

void Screen::draw_panels(Rect area) {
  const bool narrow = area.width() < em(wide_em);
  area = area.inset(gap(), 0);
  const bool picture_only = display_.arrays_only || is_embedded();
  if (!picture_only) area.cut_top(draw_top_bar(area, workspace_, display_));
  area = area.inset(0, gap());
  const bool with_controls = has_controls();
  const float under_track = with_controls ? control_height() : display_.presenter ? -em(0.45F) : em(1);
  draw_timeline(area.cut_bottom(em(1.25F) + track_height(workspace_.stage()) + under_track, gap()), workspace_.stage(),
                with_controls);
  if (picture_only) return draw_right_column(area);
  if (has_source_strip()) source_.draw_strip(area, workspace_);

  if (display_.show_list && has_list(workspace_)) {
    const bool chosen = draw_list(area.cut_left(em(13.5F), gap()), workspace_);
    if (chosen && narrow) display_.show_list = false;
  }
  if (is_upright()) return draw_upright(area);
  const float usual = std::clamp(area.width() * 0.32F, em(display_.presenter ? 20 : 22), em(40));
  const Rect column = area.cut_left(
      std::round(std::clamp(usual + em(column_adjustment_em_), area.width() * 0.15F, area.width() * 0.6F)));
  drag_gap(area.cut_left(gap()), "column gap", true, column_adjustment_em_);
  draw_left_column(column);
  draw_right_column(area);
}

void Screen::draw_upright(Rect area) {
  const Rect words = area.cut_top(std::round(area.height() * 0.3F), gap());
  Rect source = words;
  const Rect text = source.cut_left(std::round(words.width() / 2), gap());
  source_.draw(draw_text(text) > 0 ? source : words, workspace_, display_);
  draw_right_column(area);
}

// Returns the height that it took.
float Screen::draw_text(const Rect& area) {
  if (auto* lesson = dynamic_cast<LessonWorkspace*>(&workspace_))
    return draw_lesson_text(area, *lesson, display_.presenter ? 0.76F : 0.86F);
  if (auto* exercise = dynamic_cast<ExerciseWorkspace*>(&workspace_)) return exercise_.draw(area, *exercise);
  return 0;
}

void Screen::draw_left_column(Rect area) {
  Rect text = area;
  text.bottom = display_.presenter ? area.bottom : std::round(area.top + area.height() * 0.7F);
  const float used = draw_text(text);
  if (used > 0) area.cut_top(std::round(used), gap());
  if (!has_source_strip()) source_.draw(area, workspace_, display_);
}

void Screen::draw_right_column(Rect area) {
  Stage& stage = workspace_.stage();
  const bool with_controls = has_controls();
  if (with_controls || (!display_.arrays_only && step_has_controls(workspace_))) {
    // Its height is known only once it is drawn, so its background goes on a layer beneath.
    canvas().ChannelsSplit(2);
    canvas().ChannelsSetCurrent(1);
    const float height = draw_toolbar(area.inset(em(0.75F), em(0.3F)), workspace_, !with_controls) + 2 * em(0.3F);
    canvas().ChannelsSetCurrent(0);
    card(area.cut_top(height, gap()));
    canvas().ChannelsMerge();
  }
  area.cut_top(draw_banner(area, workspace_, display_));
  if (stage.empty()) {
    placeholder(card(area), display_.empty_stage_text);
  } else if (display_.presenter && !DetailsPanel::has_more_than_hints(stage)) {
    picture_.draw(area, workspace_, with_controls);
  } else if (display_.presenter && (stage.tab == Tab::costs || stage.tab == Tab::lines)) {
    details_.draw(area, workspace_, with_controls);
  } else if (display_.presenter && stage.tab == Tab::sectors && !is_upright()) {
    // Large type leaves too little height for one above the other.
    Rect request = area;
    picture_.draw(request.cut_left(std::round(area.width() * 0.49F), gap()), workspace_, with_controls, false);
    details_.draw(request, workspace_, with_controls);
  } else {
    const float preferred =
        DetailsPanel::preferred_height(stage, area.height(), with_controls) + em(details_adjustment_em_);
    const Rect details =
        area.cut_bottom(std::round(std::clamp(preferred, area.height() * 0.08F, area.height() * 0.75F)));
    drag_gap(area.cut_bottom(gap()), "details gap", false, details_adjustment_em_);
    picture_.draw(area, workspace_, with_controls, !display_.presenter || stage.tab != Tab::why);
    details_.draw(details, workspace_, with_controls);
  }
  const auto* lesson = dynamic_cast<const LessonWorkspace*>(&workspace_);
  draw_progress(area, workspace_.background(), lesson != nullptr && !lesson->recorded_sizes().empty());
}

}  // namespace stridelab::viewer
