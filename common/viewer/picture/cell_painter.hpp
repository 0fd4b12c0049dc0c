#pragma once

#include "model/layout.hpp"
#include "viewer/model/stage.hpp"
#include "viewer/picture/marks.hpp"
#include "viewer/widgets/draw.hpp"

namespace stridelab::viewer {

// How the cells of one array look at the present moment. Make one for each frame.
class CellPainter {
 public:
  CellPainter(const Stage& stage, size_t side, ArrayId array);

  [[nodiscard]] const replay::Cursor& cursor() const { return cursor_; }
  // Null if its rows and columns have only numbers.
  [[nodiscard]] const course::AxisLabels* labels() const {
    return stage_.emphases.labels.array == shape_.name ? &stage_.emphases.labels : nullptr;
  }
  [[nodiscard]] ArrayId array() const { return array_; }
  [[nodiscard]] const replay::MemoryImage& values() const;
  // Whether the launch or the call that is shown uses the array.
  [[nodiscard]] bool is_involved() const { return touches_ != nullptr || transfer_; }
  [[nodiscard]] const model::ArrayShape& shape() const { return shape_; }
  [[nodiscard]] const std::optional<replay::TransferSide>& transfer() const { return transfer_; }
  // The slices and transposes of the array that a script has passed to the launch that is shown.
  [[nodiscard]] const std::vector<const trace::View*>& passed_views() const { return passed_views_; }
  // Places outside the cells that the launch or call touches, at any time, in address order. A sample if many.
  [[nodiscard]] std::vector<int64_t> strays() const;
  // The byte that the selection, the access being explained or the finding points at.
  [[nodiscard]] std::optional<int64_t> focus() const;

  [[nodiscard]] Marks marks(int64_t offset_bytes, model::Region region) const;
  [[nodiscard]] Color color(int64_t offset_bytes, model::Region region) const;
  // color() of `colors.size()` cells of the array, each `stride_bytes` after the last.
  void color_cells(int64_t offset_bytes, int64_t stride_bytes, std::span<Color> colors) const;
  // True if color_cells() must work out each cell by itself.
  [[nodiscard]] bool costly() const {
    const bool has_runs =
        !transfer_ && !has_faults_ && (touches_ == nullptr || touches_->grain_bytes() == shape_.element.element_bytes);
    return !has_runs || compared_ != nullptr || stage_.color_by == ColorBy::value || stage_.color_by == ColorBy::thread;
  }
  // Whether it is wrong, and what it has to do with the value of the selected cell.
  [[nodiscard]] Marks value_marks(int64_t offset_bytes) const;
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  [[nodiscard]] const model::ComparedArray* compared() const { return compared_; }  // null unless a cell is wrong
  [[nodiscard]] bool lit(int64_t offset_bytes) const;                               // the selection touches it
  // What the selection does to it, or with none, the request that has just happened.
  [[nodiscard]] Marks pointed_at(int64_t offset_bytes) const;
  [[nodiscard]] std::string text(int64_t offset_bytes) const;
  [[nodiscard]] size_t longest_text() const;  // in a sample of the cells

  // Draws a cell with its marks and value, and returns the marks.
  Marks draw(const Rect& cell, int64_t offset_bytes) const;

 private:
  void find_transfer();
  void find_value_range();
  [[nodiscard]] Look look(int64_t offset_bytes, uint32_t size_bytes, model::Region region) const;
  [[nodiscard]] bool is_wrong(int64_t offset_bytes) const;
  [[nodiscard]] Marks touch_marks(replay::Touch touch, model::Region region) const;
  [[nodiscard]] Marks transfer_marks(int64_t offset_bytes, uint32_t size_bytes, model::Region region) const;
  [[nodiscard]] Color touch_color(replay::Touch touch) const;
  [[nodiscard]] std::optional<double> number(int64_t offset_bytes) const;
  [[nodiscard]] std::string text(int64_t offset_bytes, const trace::DeclaredType& type) const;
  [[nodiscard]] bool differs(int64_t offset_bytes) const;
  template <class Visit>
  void for_sample(Visit&& visit) const;
  Marks draw_part(const Rect& cell, int64_t offset_bytes, const trace::DeclaredType& type, model::Region region) const;

  const Stage& stage_;
  const replay::Cursor& cursor_;
  const replay::Cursor* other_ = nullptr;  // the other side of a comparison
  ArrayId array_, other_array_ = none;
  const model::ArrayShape& shape_;
  const Palette& colors_;
  const Evidence& evidence_;
  const model::ComparedArray* compared_ = nullptr;
  const replay::TouchMap* touches_ = nullptr;
  const replay::TouchMap* lit_ = nullptr;
  std::optional<replay::TransferSide> transfer_;
  std::vector<replay::TransferSide> other_operands_;  // of the same routine, in this array
  std::vector<const trace::View*> passed_views_;
  bool dimming_ = false, has_faults_ = false, transfer_is_wrong_ = false, transfer_failed_ = false,
       transfer_misses_ = false;
  double lowest_value_ = 0, highest_value_ = 0;
  mutable const replay::MemoryImage* values_ = nullptr;
  mutable const replay::MemoryImage* other_values_ = nullptr;
};

}  // namespace stridelab::viewer
