// Things to click. Each takes the area that it fills.
#pragma once

#include <optional>
#include <vector>

#include "viewer/widgets/draw.hpp"

namespace stridelab::viewer {

inline float control_height() { return em(1.7F); }

struct Pointer {
  bool hovered = false, clicked = false, held = false;
};

// An invisible control. A press that turns into a drag is no click.
Pointer pointer_in(const Rect& area, std::string_view id);
void tooltip(std::string_view text);

enum class Emphasis : uint8_t { normal, quiet, chosen, primary, disabled };

float button_width(std::string_view text, Font font = body_font);
bool button(const Rect& area, std::string_view text, Emphasis emphasis = Emphasis::normal, std::string_view tip = {},
            Font font = body_font);

enum class Icon : uint8_t { menu, first, step_back, play_back, pause, play, step, last, minus, plus };
bool icon_button(const Rect& area, Icon icon, std::string_view name, Emphasis emphasis = Emphasis::normal);

using Choices = std::vector<std::string>;

// Each returns the index that was clicked.
float segments_width(const Choices& choices, Font font = body_font);
std::optional<size_t> segments(const Rect& area, const Choices& choices, size_t chosen, Font font = body_font);
float dropdown_width(const Choices& choices, std::string_view prefix);
std::optional<size_t> dropdown(const Rect& area, std::string_view prefix, const Choices& choices, size_t chosen);

// A number with buttons, which can also be dragged or typed. Returns a new value.
float stepper_width(std::string_view name);
std::optional<int64_t> stepper(Rect area, const std::string& name, int64_t value, int64_t min, int64_t max);

// A small tag at the left of `row`, whose room it takes. Returns where it is.
Rect add_badge(Rect& row, std::string_view text, Color color);

// Places controls from left to right, and starts a new row when one is full.
class Flow {
 public:
  Flow(const Rect& area, float row_height) : area_(area), row_height_(row_height), x_(area.left), y_(area.top) {}

  Rect next(float width, float gap = em(0.4F));
  [[nodiscard]] float height() const { return y_ + row_height_ - area_.top; }

 private:
  Rect area_;
  float row_height_, x_, y_;
};

// An area that scrolls when its content is too tall. Take rows from it while it lives.
class ScrollArea {
 public:
  ScrollArea(const Rect& area, std::string_view id);
  ~ScrollArea();
  ScrollArea(const ScrollArea&) = delete;
  ScrollArea& operator=(const ScrollArea&) = delete;

  [[nodiscard]] float width() const { return rest_.width(); }
  [[nodiscard]] float used_height() const { return rest_.top - top_; }
  Rect next(float height, float gap = 0) { return rest_.cut_top(height, gap); }
  void add_paragraph(std::string_view text, Color color, Font font = body_font, float gap = em(0.3F));

 private:
  Rect rest_;
  float top_;
};

}  // namespace stridelab::viewer
