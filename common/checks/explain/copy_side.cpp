#include "checks/explain/copy_side.hpp"

#include "checks/explain/sketch.hpp"
#include "model/layout.hpp"

namespace stridelab::checks {
namespace {

// A call may ask for any size, so only the end of a long row is looked at, and only so many places in all.
void mark_outside_cells(const Box& box, const ArrayShape& shape, Sketch& sketch) {
  constexpr uint64_t row_end_bytes = 4096, most_places = 65'536;
  const uint64_t looked_at_bytes = std::min(box.span_bytes(), shape.size_bytes + row_end_bytes);
  uint64_t places = 0;
  box.for_each_row(box.offset_bytes + looked_at_bytes, [&](uint64_t begin, uint64_t end, uint64_t /*bytes_before*/) {
    begin = end - std::min(end - begin, row_end_bytes);
    for (uint64_t offset = begin; offset < end && places < most_places;
         offset += shape.element.element_bytes, ++places) {
      const auto at = static_cast<int64_t>(offset);
      if (position_of(shape, at).region != Region::cell) sketch.mark(at, 'X');
    }
  });
}

}  // namespace

CopySide::CopySide(const Review& review, const trace::Call& call, const trace::Endpoint& endpoint, ArrayId id)
    : array(id),
      shape(review.shape(id)),
      allocation(review.allocation(id)),
      box(call, endpoint, allocation.address),
      is_destination(&endpoint == &call.destination) {}

std::string CopySide::picture() const {
  Sketch sketch(shape);
  sketch.explain('#', "covered");
  sketch.explain('+', "partly");
  sketch.explain('.', "missed");
  sketch.explain('X', "outside the cells");
  const int64_t last_byte = shape.element.element_bytes - 1;
  sketch.paint('#', [&](int64_t offset) { return box.covers(offset); });
  sketch.paint('+', [&](int64_t offset) { return box.covers(offset) != box.covers(offset + last_byte); });
  mark_outside_cells(box, shape, sketch);
  return sketch.text();
}

std::vector<CopySide> sides_of(const Review& review, const trace::Call& call) {
  std::vector<CopySide> sides;
  for (const trace::Endpoint* endpoint : {&call.destination, &call.source}) {
    if (endpoint->allocation == trace::none) continue;
    sides.emplace_back(review, call, *endpoint, review.program().array_of(endpoint->allocation));
  }
  return sides;
}

}  // namespace stridelab::checks
