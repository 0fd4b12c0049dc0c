#pragma once

#include "viewer/panels/shape_editor.hpp"
#include "viewer/picture/array_view.hpp"
#include "viewer/picture/marks.hpp"
#include "viewer/picture/packing.hpp"

namespace stridelab::viewer {

// The arrays that the present call involves, each under its name and shape; two sets of them in a comparison.
class ArraysPanel {
 public:
  void draw(Rect area, Workspace& workspace);

  // These are as of the last draw().
  [[nodiscard]] Marks marks() const { return marks_; }
  [[nodiscard]] std::optional<Rect> rect_of(size_t side, ArrayId array, int64_t offset_bytes) const;

  void zoom_by(double factor);
  void zoom_to_focus() { zooming_to_focus_ = true; }
  void zoom_out();

 private:
  struct Item {
    ArrayId array = none;
    ArrayView* view = nullptr;
    Camera* camera = nullptr;
    float boost = 1;  // a small array beside a huge one gets larger cells
  };
  using Items = std::vector<Item>;

  void prepare(const Stage& stage);
  [[nodiscard]] Packing pack_side(const Rect& area, size_t side) const;
  void draw_comparison(const Rect& area, Workspace& workspace);
  void draw_side(const Rect& area, size_t side, float max_cell_size, Workspace& workspace);
  void draw_item(Rect area, size_t side, const Item& item, float cell_size);
  void draw_heading(Rect area, size_t side, const Item& item);
  void draw_quiz(const Quiz& quiz, size_t side) const;

  std::map<std::pair<size_t, ArrayId>, ArrayView> views_;
  std::map<std::string, Camera> cameras_;  // by array name, so that they outlast a rerun
  std::vector<Items> sides_;
  ShapeEditor shape_editor_;
  // Acted on between draws, since the views refer to the cursor as it was when they were prepared.
  std::optional<std::tuple<size_t, ArrayId, int64_t>> clicked_cell_;
  bool zooming_to_focus_ = false;
  float max_cell_size_ = 0;
  Marks marks_ = 0;
};

}  // namespace stridelab::viewer
