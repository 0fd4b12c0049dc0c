#include "viewer/panels/track.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include "replay/explanation.hpp"
#include "viewer/panels/chrome.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/draw.hpp"

namespace stridelab::viewer {
namespace {

constexpr float lone_lane_em = 1.55F, lane_em = 1.2F, range_em = 1.05F;

bool waits_for_another_stream(const trace::Call& call, const replay::Recording& recording) {
  return std::ranges::any_of(call.after, [&](trace::CallIndex earlier) {
    return recording.call(earlier).kind == trace::CallKind::ordering && recording.call(earlier).stream != call.stream;
  });
}

// In a script, one expression makes several calls, and its text is often too long for their boxes.
std::string word_for(const trace::Call& call, const std::string& name) {
  switch (call.kind) {
    case trace::CallKind::allocate:
      return "New";
    case trace::CallKind::copy:
      return "Copy";
    case trace::CallKind::memset:
      return "Fill";
    default:
      return name.substr(name.rfind('.') + 1);
  }
}

bool repeats_name_before(const replay::Span& span, const replay::Recording& recording) {
  const auto& spans = recording.timeline().spans();
  const auto own = std::ranges::lower_bound(spans, span.call, {}, &replay::Span::call);
  return own != spans.begin() && replay::continues_expression(recording.call(own[-1].call), recording.call(span.call));
}

// Ever shorter ones are tried. The last may still be too wide.
std::string name_that_fits(const replay::Span& span, const replay::Recording& recording, float width) {
  const trace::Call& call = recording.call(span.call);
  const bool is_repeat = repeats_name_before(span, recording);
  const auto needs_other = [&](const std::string& name) { return is_repeat || text_width(name, tiny_font) > width; };
  std::string name = replay::call_title(call);
  if (text_width(name, small_font) > width)
    name = call.function.starts_with("cuda") ? call.function.substr(4) : call.function;
  if (call.kind == trace::CallKind::synchronize && needs_other(name)) name = "Sync";
  if (call.kind == trace::CallKind::ordering && needs_other(name))
    name = call.runs_host_code ? "Callback" : waits_for_another_stream(call, recording) ? "Wait" : "Event";
  if (is_python(call.api) && needs_other(name)) name = word_for(call, name);
  return name;
}

void draw_span(const Rect& box, const replay::Span& span, const replay::Cursor& cursor, float playhead) {
  const Palette& colors = palette();
  const trace::Call& call = cursor.recording().call(span.call);
  const bool current = cursor.span() == &span;
  const Color base = !call.succeeded()                       ? colors.error
                     : call.is_work() && !call.is_transfer() ? colors.accent
                                                             : colors.muted;
  fill(box, tint(base, 0.1F), em(0.25F));
  fill({box.left, box.top,
        span.launch != nullptr        ? std::min(playhead, box.right)
        : cursor.tick() >= span.first ? box.right
                                      : box.left,
        box.bottom},
       tint(base, current ? 0.34F : 0.22F), em(0.25F));
  const Rect inside = box.inset(em(0.15F), 0);
  const std::string name = name_that_fits(span, cursor.recording(), inside.width());
  const Font font = text_width(name, small_font) > inside.width() ? tiny_font : small_font;
  if (text_width(name, font) <= inside.width() * 1.1F)
    label(inside, name, call.succeeded() ? colors.ink : colors.error, font, Align::centre);
}

class Track {
 public:
  Track(Rect area, Stage& stage)
      : stage_(stage), cursor_(stage.cursor()), timeline_(cursor_.timeline()), lanes_(cursor_.recording().lanes()) {
    float names_width = 0;
    for (const std::string& name : lanes_.names()) names_width = std::max(names_width, text_width(name, tiny_font));
    if (names_width > 0) names_ = area.cut_left(std::min(names_width, em(8)), em(0.3F));
    ranges_ = area.cut_top(em(range_em) * static_cast<float>(lanes_.range_depth()));
    calls_ = area;
  }

  void draw() {
    follow_pointer();
    draw_ranges();
    draw_lane_names();
    // A call is over at its tick, so the playhead stands at its right edge.
    const replay::Span* span = timeline_.span_at(cursor_.tick());
    const float playhead = span != nullptr && cursor_.tick() == span->last ? right_of(*span) - hairline()
                                                                           : x_of(timeline_.seconds_at(cursor_.tick()));
    draw_calls(playhead);
    if (!lanes_.names().empty()) draw_edges();
    if (!stage_.hides_findings()) {
      for (const model::Finding& finding : cursor_.recording().findings()) {
        arrow_head({x_of(timeline_.seconds_at(timeline_.tick_of(finding.moment))), calls_.top + em(0.2F)}, {0, 1},
                   severity_color(finding.severity));
      }
    }
    fill({playhead - hairline(), calls_.top - em(0.2F), playhead + hairline(), calls_.bottom + em(0.2F)},
         palette().ink);
    canvas().AddCircleFilled({playhead, calls_.bottom + em(0.15F)}, em(0.25F), palette().ink);
  }

 private:
  [[nodiscard]] float x_of(double seconds) const {
    return std::round(calls_.left + calls_.width() * static_cast<float>(seconds / timeline_.duration_seconds()));
  }
  [[nodiscard]] float right_of(const replay::Span& span) const { return x_of(span.start_seconds + span.seconds); }

  [[nodiscard]] Rect lane(size_t index) const {
    if (lanes_.names().empty()) return calls_;
    const float top = calls_.top + em(lane_em) * static_cast<float>(index);
    return {calls_.left, top, calls_.right, top + em(lane_em) - 2 * hairline()};
  }

  [[nodiscard]] Rect box_of(const replay::Span& span) const {
    const Rect row = lane(lanes_.lane_of(cursor_.recording().call(span.call)));
    return {x_of(span.start_seconds), row.top, right_of(span) - 2 * hairline(), row.bottom};
  }

  void follow_pointer() {
    const Pointer pointer = pointer_in(calls_.inset(0, -em(0.2F)), "timeline");
    const replay::Tick pointed =
        timeline_.tick_at((ImGui::GetIO().MousePos.x - calls_.left) / calls_.width() * timeline_.duration_seconds());
    if (pointer.held) stage_.seek(pointed);
    if (const replay::Span* span = timeline_.span_at(pointed); span != nullptr && pointer.hovered && !pointer.held) {
      const trace::Call& call = cursor_.recording().call(span->call);
      std::string text = fmt::format("{}, line {}", replay::call_title(call), call.location.line);
      for (const trace::NamedRange& range : call.ranges) text += ", in " + range.name;
      tooltip(text);
    }
  }

  void draw_ranges() const {
    for (const replay::StreamLanes::Range& range : lanes_.ranges()) {
      const replay::Span *first = timeline_.span_of(range.first), *last = timeline_.span_of(range.last);
      if (first == nullptr || last == nullptr) continue;
      const float top = ranges_.top + em(range_em) * static_cast<float>(range.depth);
      const Rect box{x_of(first->start_seconds), top, right_of(*last) - 2 * hairline(),
                     top + em(range_em) - 2 * hairline()};
      if (box.empty()) continue;
      fill(box, tint(palette().good, 0.2F), em(0.2F));
      if (box.width() > em(2)) label(box.inset(em(0.2F), 0), range.name, palette().ink, tiny_font, Align::centre);
    }
  }

  void draw_lane_names() const {
    for (size_t index = 0; index < lanes_.names().size(); ++index) {
      const Rect row = lane(index);
      fill(row, tint(palette().muted, 0.05F));
      label({names_.left, row.top, names_.right, row.bottom}, lanes_.names()[index], palette().muted, tiny_font,
            Align::right);
    }
  }

  void draw_calls(float playhead) const {
    std::array<float, replay::StreamLanes::max_lanes> drawn_to{};
    drawn_to.fill(calls_.left);
    for (const replay::Span& span : timeline_.spans()) {
      float& lane_end = drawn_to[lanes_.lane_of(cursor_.recording().call(span.call))];
      const float right = right_of(span), narrowest = 4 * hairline();
      if (right - lane_end < narrowest) continue;  // it joins the next
      Rect box = box_of(span);
      box.left = std::min(box.left, right - narrowest);
      draw_span(box, span, cursor_, playhead);
      lane_end = right;
    }
  }

  // From the work that is waited for to what waits. The order within a lane needs no line.
  void draw_edges() const {
    for (const replay::Span& span : timeline_.spans()) {
      const Rect to = box_of(span);
      if (to.width() < em(0.4F) && &span != cursor_.span()) continue;  // so many lines would hide the calls
      const trace::Call& call = cursor_.recording().call(span.call);
      const Color color = &span == cursor_.span() ? palette().ink : palette().muted;
      for (const std::vector<trace::CallIndex>* edges : {&call.after, &call.waited_for}) {
        for (const trace::CallIndex earlier : *edges) {
          const Rect from = box_of(*timeline_.span_of(earlier));
          if (from.top == to.top) continue;
          const float x = to.left + std::min(em(0.35F), to.width() / 2), direction = from.top < to.top ? 1 : -1;
          // Along the edge of the lane, where it crosses no name.
          const ImVec2 corner{x, direction > 0 ? from.bottom - em(0.12F) : from.top + em(0.12F)};
          const ImVec2 tip{x, direction > 0 ? to.top + em(0.3F) : to.bottom - em(0.3F)};
          canvas().AddCircleFilled({from.right - em(0.15F), corner.y}, em(0.12F), color);
          canvas().AddLine({from.right - em(0.15F), corner.y}, corner, color, hairline());
          canvas().AddLine(corner, tip, color, hairline());
          canvas().AddTriangleFilled(tip, {x - em(0.2F), tip.y - direction * em(0.3F)},
                                     {x + em(0.2F), tip.y - direction * em(0.3F)}, color);
        }
      }
    }
  }

  Stage& stage_;
  const replay::Cursor& cursor_;
  const replay::Timeline& timeline_;
  const replay::StreamLanes& lanes_;
  Rect names_, ranges_, calls_;
};

}  // namespace

float track_height(const Stage& stage) {
  if (stage.empty()) return em(lone_lane_em);
  const replay::StreamLanes& lanes = stage.recording().lanes();
  return em(range_em) * static_cast<float>(lanes.range_depth()) +
         (lanes.names().empty() ? em(lone_lane_em) : em(lane_em) * static_cast<float>(lanes.names().size()));
}

void draw_track(Rect area, Stage& stage) { Track(area, stage).draw(); }

}  // namespace stridelab::viewer
