#include "wording/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/bytes.hpp"
#include "base/quantities.hpp"
#include "model/values.hpp"

namespace stridelab::wording {
namespace {

using trace::ScalarKind;

std::string format_scalar(ScalarKind scalar, std::span<const std::byte> bytes) {
  const std::optional<double> value = model::scalar_value(model::scalar_type(scalar, bytes.size()), bytes);
  if (!value || scalar == ScalarKind::record) {
    const std::span shown(reinterpret_cast<const uint8_t*>(bytes.data()), std::min<size_t>(bytes.size(), 16));
    return fmt::format("{:02x}{}", fmt::join(shown, " "), shown.size() < bytes.size() ? " ..." : "");
  }
  switch (scalar) {
    case ScalarKind::floating:
      return bytes.size() == 8 ? fmt::to_string(*value) : fmt::to_string(static_cast<float>(*value));
    case ScalarKind::signed_integer:
      return fmt::to_string(model::signed_value(bytes));
    case ScalarKind::pointer:
      return fmt::format("{:#x}", base::load<uint64_t>(bytes));
    default:
      return fmt::to_string(base::load<uint64_t>(bytes));
  }
}

}  // namespace

std::string describe_index(const trace::Dim3& extent, uint64_t linear) {
  const trace::Dim3 index = extent.coordinates(linear);
  if (extent.z > 1) return fmt::format("x={} y={} z={}", index.x, index.y, index.z);
  return extent.y > 1 ? fmt::format("x={} y={}", index.x, index.y) : fmt::format("x={}", index.x);
}

std::string describe_thread(const trace::Launch& launch, model::ThreadRef thread) {
  std::string text = "thread " + describe_index(launch.block, thread.thread);
  if (launch.grid.count() > 1) text += " of block " + describe_index(launch.grid, thread.block);
  return text;
}

std::string describe_extent(const trace::Dim3& extent) {
  if (extent.z != 1) return fmt::format("{} x {} x {}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{} x {}", extent.x, extent.y) : fmt::to_string(extent.x);
}

std::string describe_extent(const trace::Call& call) {
  std::string text = base::counted(call.extent.width_bytes, "byte");
  if (call.dimensions >= 2) text = base::counted(call.extent.height_rows, "row") + " of " + text;
  if (call.dimensions == 3) text = base::counted(call.extent.depth_slices, "slice") + " of " + text;
  return text;
}

std::string_view past_verb(trace::EventKind kind) {
  if (kind == trace::EventKind::atomic) return "updated";
  return kind == trace::EventKind::load ? "read" : "wrote";
}

std::string describe_line(const trace::SourceLocation& location, const trace::SourceLocation& seen_from) {
  return location.file == seen_from.file ? fmt::format("line {}", location.line)
                                         : fmt::format("{}:{}", location.file, location.line);
}

std::vector<std::string> axis_nouns(const model::ArrayShape& shape) {
  if (shape.rank == 1) return {"element"};
  std::vector<std::string> nouns{"col", "row", "slice"};
  nouns.resize(shape.rank);
  if (model::is_column_major(shape)) std::ranges::reverse(nouns);
  return nouns;
}

std::string describe_run(const model::ArrayShape& shape, const model::Position& position) {
  if (shape.rank == 1) return describe_position(shape, position);
  const bool by_cols = model::is_column_major(shape);
  if (shape.rank == 2) return by_cols ? fmt::format("col {}", position.col) : fmt::format("row {}", position.row);
  return by_cols ? fmt::format("row {}, col {}", position.row, position.col)
                 : fmt::format("slice {}, row {}", position.slice, position.row);
}

std::string describe_position(const model::ArrayShape& shape, const model::Position& position) {
  if (shape.rank == 1) return fmt::format("element {}", position.col);
  const std::string cell = fmt::format("row {}, col {}", position.row, position.col);
  return shape.rank == 2 ? cell : fmt::format("slice {}, {}", position.slice, cell);
}

std::string size_of(const model::ArrayShape& shape) {
  const trace::DeclaredType& element = shape.element;
  return element.element_name.empty() ? fmt::to_string(element.element_bytes) : "sizeof(" + element.element_name + ")";
}

std::string describe_type(const model::ArrayShape& shape) {
  return fmt::format("{}[{}]", shape.element.spelling(), fmt::join(model::extents_of(shape), "]["));
}

std::string describe_shape(const model::ArrayShape& shape) {
  std::string text = base::counted(shape.cols.extent, shape.rank == 1 ? "element" : "col");
  if (shape.rank >= 2) text = base::counted(shape.rows.extent, "row") + " x " + text;
  if (shape.rank == 3) text = base::counted(shape.slices.extent, "slice") + " x " + text;
  const trace::DeclaredType& element = shape.element;
  text += " of " + (element.element_name.empty() ? base::format_bytes(element.element_bytes) : element.element_name);
  return model::is_column_major(shape) ? text + ", column-major" : text;
}

std::string format_value(const trace::DeclaredType& element, std::span<const std::byte> bytes) {
  if (element.element_bytes != 0) bytes = bytes.first(std::min<size_t>(bytes.size(), element.element_bytes));
  std::vector<std::string> fields;
  for (const trace::Field& field : element.fields) {
    if (!model::holds(bytes, field)) continue;
    fields.push_back(field.name + "=" +
                     format_scalar(field.scalar, bytes.subspan(field.offset_bytes, field.size_bytes)));
  }
  return fields.empty() ? format_scalar(model::scalar_of(element, bytes), bytes)
                        : fmt::format("{{{}}}", fmt::join(fields, ", "));
}

}  // namespace stridelab::wording
