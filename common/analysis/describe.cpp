#include "analysis/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/bytes.hpp"

namespace stridelab::analysis {
namespace {

using trace::ScalarKind;

uint64_t unsigned_value(std::span<const std::byte> bytes) { return base::load<uint64_t>(bytes); }

int64_t signed_value(std::span<const std::byte> bytes) {
  const size_t unused_bits = 64 - 8 * bytes.size();
  return static_cast<int64_t>(unsigned_value(bytes) << unused_bits) >> unused_bits;
}

std::optional<double> scalar_value(ScalarKind scalar, std::span<const std::byte> bytes) {
  if (bytes.empty() || bytes.size() > 8) return std::nullopt;
  if (scalar == ScalarKind::signed_integer) return static_cast<double>(signed_value(bytes));
  if (scalar != ScalarKind::floating) return static_cast<double>(unsigned_value(bytes));
  if (bytes.size() == 2) return static_cast<double>(base::load<_Float16>(bytes));
  if (bytes.size() == 4) return base::load<float>(bytes);
  if (bytes.size() == 8) return base::load<double>(bytes);
  return std::nullopt;
}

std::string format_scalar(ScalarKind scalar, std::span<const std::byte> bytes) {
  const std::optional<double> value = scalar_value(scalar, bytes);
  if (!value || scalar == ScalarKind::record) {
    const std::span shown(reinterpret_cast<const uint8_t*>(bytes.data()), std::min<size_t>(bytes.size(), 16));
    return fmt::format("{:02x}{}", fmt::join(shown, " "), shown.size() < bytes.size() ? " ..." : "");
  }
  switch (scalar) {
    case ScalarKind::floating:
      return bytes.size() == 8 ? fmt::to_string(*value) : fmt::to_string(static_cast<float>(*value));
    case ScalarKind::signed_integer:
      return fmt::to_string(signed_value(bytes));
    case ScalarKind::pointer:
      return fmt::format("{:#x}", unsigned_value(bytes));
    default:
      return fmt::to_string(unsigned_value(bytes));
  }
}

bool holds(std::span<const std::byte> bytes, const trace::Field& field) {
  return uint64_t{field.offset_bytes} + field.size_bytes <= bytes.size();
}

ScalarKind scalar_of(const trace::DeclaredType& element, std::span<const std::byte> bytes) {
  return bytes.size() < element.element_bytes ? ScalarKind::record : element.scalar;
}

}  // namespace

std::string describe_index(const trace::Dim3& extent, uint64_t linear) {
  const trace::Dim3 index = extent.coordinates(linear);
  if (extent.z > 1) return fmt::format("x={} y={} z={}", index.x, index.y, index.z);
  return extent.y > 1 ? fmt::format("x={} y={}", index.x, index.y) : fmt::format("x={}", index.x);
}

std::string describe_thread(const trace::Launch& launch, ThreadRef thread) {
  std::string text = "thread " + describe_index(launch.block, thread.thread);
  if (launch.grid.count() > 1) text += " of block " + describe_index(launch.grid, thread.block);
  return text;
}

std::string describe_extent(const trace::Dim3& extent) {
  if (extent.z != 1) return fmt::format("{} x {} x {}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{} x {}", extent.x, extent.y) : fmt::to_string(extent.x);
}

std::string describe_extent(const trace::Call& call) {
  std::string text = counted(call.extent.width_bytes, "byte");
  if (call.dimensions >= 2) text = counted(call.extent.height_rows, "row") + " of " + text;
  if (call.dimensions == 3) text = counted(call.extent.depth_slices, "slice") + " of " + text;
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

std::vector<std::string> axis_nouns(const ArrayShape& shape) {
  if (shape.rank == 1) return {"element"};
  std::vector<std::string> nouns{"col", "row", "slice"};
  nouns.resize(shape.rank);
  if (is_column_major(shape)) std::ranges::reverse(nouns);
  return nouns;
}

std::string describe_run(const ArrayShape& shape, const Position& position) {
  if (shape.rank == 1) return describe_position(shape, position);
  const bool by_cols = is_column_major(shape);
  if (shape.rank == 2) return by_cols ? fmt::format("col {}", position.col) : fmt::format("row {}", position.row);
  return by_cols ? fmt::format("row {}, col {}", position.row, position.col)
                 : fmt::format("slice {}, row {}", position.slice, position.row);
}

std::string describe_position(const ArrayShape& shape, const Position& position) {
  if (shape.rank == 1) return fmt::format("element {}", position.col);
  const std::string cell = fmt::format("row {}, col {}", position.row, position.col);
  return shape.rank == 2 ? cell : fmt::format("slice {}, {}", position.slice, cell);
}

std::string describe_element(const trace::DeclaredType& element) {
  return element.element_name.empty() ? fmt::format("{}-byte element", element.element_bytes) : element.element_name;
}

std::string size_of(const ArrayShape& shape) {
  const trace::DeclaredType& element = shape.element;
  return element.element_name.empty() ? fmt::to_string(element.element_bytes) : "sizeof(" + element.element_name + ")";
}

std::string describe_type(const ArrayShape& shape) {
  const std::array extents{shape.slices.extent, shape.rows.extent, shape.cols.extent};
  return fmt::format("{}[{}]", describe_element(shape.element), fmt::join(std::span(extents).last(shape.rank), "]["));
}

std::string describe_shape(const ArrayShape& shape) {
  std::string text = counted(shape.cols.extent, shape.rank == 1 ? "element" : "col");
  if (shape.rank >= 2) text = counted(shape.rows.extent, "row") + " x " + text;
  if (shape.rank == 3) text = counted(shape.slices.extent, "slice") + " x " + text;
  const trace::DeclaredType& element = shape.element;
  text += " of " + (element.element_name.empty() ? format_bytes(element.element_bytes) : element.element_name);
  return is_column_major(shape) ? text + ", column-major" : text;
}

std::string format_value(const trace::DeclaredType& element, std::span<const std::byte> bytes) {
  if (element.element_bytes != 0) bytes = bytes.first(std::min<size_t>(bytes.size(), element.element_bytes));
  std::vector<std::string> fields;
  for (const trace::Field& field : element.fields) {
    if (!holds(bytes, field)) continue;
    fields.push_back(field.name + "=" +
                     format_scalar(field.scalar, bytes.subspan(field.offset_bytes, field.size_bytes)));
  }
  return fields.empty() ? format_scalar(scalar_of(element, bytes), bytes)
                        : fmt::format("{{{}}}", fmt::join(fields, ", "));
}

std::optional<double> numeric_value(const trace::DeclaredType& element, std::span<const std::byte> bytes) {
  if (element.element_bytes != 0) bytes = bytes.first(std::min<size_t>(bytes.size(), element.element_bytes));
  ScalarKind scalar = scalar_of(element, bytes);
  if (!element.fields.empty() && holds(bytes, element.fields.front())) {
    const trace::Field& field = element.fields.front();
    scalar = field.scalar;
    bytes = bytes.subspan(field.offset_bytes, field.size_bytes);
  }
  return scalar == ScalarKind::record ? std::nullopt : scalar_value(scalar, bytes);
}

std::string format_bytes(uint64_t size_bytes) {
  if (size_bytes < uint64_t{1} << 20) return counted(size_bytes, "byte");
  static constexpr std::array units{"MiB", "GiB", "TiB", "PiB", "EiB"};
  const int step = (static_cast<int>(std::bit_width(size_bytes)) - 21) / 10;
  return fmt::format("{:.1f} {}", std::ldexp(static_cast<double>(size_bytes), -20 - 10 * step), units[step]);
}

std::string grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(uint64_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : plural);
}

}  // namespace stridelab::analysis
