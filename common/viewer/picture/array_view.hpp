#pragma once

#include "viewer/picture/array_grid.hpp"
#include "viewer/picture/cell_painter.hpp"
#include "viewer/picture/far_image.hpp"
#include "viewer/picture/markers.hpp"
#include "viewer/picture/marks.hpp"

namespace stridelab::viewer {

// How the user has chosen to look at an array. Both sides of a comparison share it.
struct Camera {
  double zoom = 1;
  double centre_x = 0.5, centre_y = 0.5;  // the point in the middle, as fractions of the whole picture
  Dimension sliced_along = Dimension::slice;
};

// The cells of one array, with their labels. It pans and zooms, and goes from numbers to colours to averages.
class ArrayView {
 public:
  // Call first in each frame.
  void prepare(const Stage& stage, size_t side, ArrayId array, const Camera& camera);

  // The room that it needs with cells of that height, when slices wrap at that width.
  [[nodiscard]] ImVec2 size_at(float cell_height, float max_width) const;
  [[nodiscard]] double longest_side_cells() const;
  [[nodiscard]] const CellPainter& painter() const { return *painter_; }
  [[nodiscard]] const ArrayGrid& grid() const { return *grid_; }
  [[nodiscard]] bool has_slices() const { return painter_->shape().rank == 3 && !image_; }
  // Nothing unless it is shown as an image. Its grid is then one of pixels.
  [[nodiscard]] const std::optional<replay::ImageLayout>& image() const { return image_; }
  // Says how much of what was touched outside the array has no place in the picture; otherwise empty.
  [[nodiscard]] const std::string& beyond_note() const { return beyond_note_; }

  // Returns the cell that was clicked.
  std::optional<int64_t> draw(const Rect& area, float cell_height, Camera& camera, const std::string& id);
  // Makes the cell large enough to read, from the next frame on.
  void zoom_to(int64_t offset_bytes, Camera& camera) const;

  // These are as of the last draw().
  [[nodiscard]] Marks marks() const { return marks_; }
  [[nodiscard]] std::optional<Rect> rect_of(int64_t offset_bytes) const;  // at least a few pixels; nothing if unseen

 private:
  // Sizes in pixels.
  struct Metrics {
    double cell_width = 0, cell_height = 0;
    double page_width = 0, page_height = 0;
    float gutter = 0, header = 0, gap = 0;  // left of the first page, above each, and between two
    int64_t pages_per_row = 1, page_rows = 1;

    [[nodiscard]] double width() const {
      return gutter + (page_width + gap) * static_cast<double>(pages_per_row) - gap;
    }
    [[nodiscard]] double height() const { return (header + page_height + gap) * static_cast<double>(page_rows) - gap; }
  };

  struct Page {
    int64_t place = 0;
    double left = 0, top = 0;  // of its cells
  };

  [[nodiscard]] Metrics metrics_at(double cell_height, float max_width, int64_t pages_per_row = 0) const;
  [[nodiscard]] Page page_at(int64_t place) const;
  [[nodiscard]] Rect rect_in(const Page& page, double x, double y, double width, double height) const;
  [[nodiscard]] std::optional<Rect> whole_rect_of(int64_t offset_bytes) const;
  // Around the cells from one byte to another. Nothing unless those are the corners of a rectangle on one page.
  [[nodiscard]] std::optional<Rect> frame_around(int64_t first_byte, int64_t last_byte) const;
  // The places of a page that are in view, as for GridAxis::places_between().
  [[nodiscard]] std::pair<int64_t, int64_t> rows_in_view(const Page& page) const;
  [[nodiscard]] std::pair<int64_t, int64_t> columns_in_view(const Page& page) const;
  [[nodiscard]] std::optional<GridSpot> spot_of(int64_t offset_bytes) const;
  [[nodiscard]] std::optional<GridSpot> spot_at(ImVec2 point) const;
  // Outlines and describes the cell under the pointer, and returns it.
  [[nodiscard]] int64_t point_at(GridSpot spot, bool with_tooltip) const;
  [[nodiscard]] bool detailed() const;
  void find_strays(const Stage& stage, const Camera& camera);
  void place(float cell_height, Camera& camera);
  void steer(bool hovered, bool held, float cell_height, Camera& camera);
  void draw_page(const Page& page);
  void draw_cells(const Page& page);
  void draw_fold(const Page& page, bool along_rows);
  void draw_markers();
  void draw_row_labels(const Page& page) const;
  void draw_column_labels(const Page& page) const;
  void draw_transfer_frame() const;
  void draw_view_frames(const trace::View& view) const;

  std::optional<CellPainter> painter_;
  std::optional<replay::ImageLayout> image_;
  std::optional<PixelPainter> pixels_;
  std::optional<ArrayGrid> grid_;
  std::tuple<uint64_t, ArrayId, bool, Dimension, ColorBy, bool, bool, bool, bool> state_;
  const replay::Recording* recording_ = nullptr;
  std::vector<int64_t> strays_;
  std::string beyond_note_;
  float aspect_ = 1;
  FarImage far_image_;
  std::vector<Marker> markers_;
  bool far_image_stale_ = true;

  Rect area_;
  float fitted_cell_height_ = 1;
  Metrics metrics_;
  double left_ = 0, top_ = 0;  // of the whole picture, on the screen
  Marks marks_ = 0;
};

}  // namespace stridelab::viewer
