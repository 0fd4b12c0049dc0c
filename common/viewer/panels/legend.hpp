#pragma once

#include "viewer/picture/cell_painter.hpp"
#include "viewer/picture/marks.hpp"

namespace stridelab::viewer {

// Explains the marks that are on screen, and no others. Returns the height that it took from the top of the area.
float draw_legend(const Rect& area, const Stage& stage, Marks marks, bool idle_threads);

}  // namespace stridelab::viewer
