// Small value types that every record uses.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/rounding.hpp"

namespace stridelab::trace {

inline constexpr int warp_lanes = 32;
inline constexpr uint32_t max_block_threads = 1024;

using Bytes = std::vector<std::byte>;
using LaneMask = uint32_t;  // bit i is lane i
using AllocationId = uint32_t;
using CallIndex = uint32_t;
inline constexpr uint32_t none = UINT32_MAX;  // no allocation, call or kernel

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  [[nodiscard]] uint64_t count() const { return uint64_t{x} * y * z; }
  // The warps of a block of this size.
  [[nodiscard]] uint32_t warp_count() const { return static_cast<uint32_t>(base::divide_up(count(), warp_lanes)); }
  // Axis 0 is x.
  [[nodiscard]] uint32_t along(size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  // The coordinates of a linear index within this extent; x varies fastest.
  [[nodiscard]] Dim3 coordinates(uint64_t linear) const {
    return {static_cast<uint32_t>(linear % x), static_cast<uint32_t>(linear / x % y),
            static_cast<uint32_t>(linear / x / y)};
  }
  // The reverse of coordinates().
  [[nodiscard]] uint64_t linear(const Dim3& at) const { return (uint64_t{at.z} * y + at.y) * x + at.x; }
  bool operator==(const Dim3&) const = default;
};

struct SourceLocation {
  std::string file;
  uint32_t line = 0;  // 0: unknown

  auto operator<=>(const SourceLocation&) const = default;
};

// Whether a site or a call is on that line, or was reached through it.
bool passes_through(const auto& located, const SourceLocation& line) {
  return located.location == line ||
         std::find(located.callers.begin(), located.callers.end(), line) != located.callers.end();
}

// False for the headers of the toolkit, the system and Stridelab, and for Python's packages, which no finding should
// point into.
bool is_user_file(std::string_view path);
inline bool is_python_file(std::string_view path) { return path.ends_with(".py"); }

// The name of the parameter of a lambda that the build has put around a loop of the host code, to optimise it.
inline constexpr std::string_view lifted_loop_mark = "__stridelab_loop";

enum class ScalarKind : uint8_t { unknown, signed_integer, unsigned_integer, floating, pointer, record };

struct Field {
  std::string name;
  ScalarKind scalar = ScalarKind::unknown;
  uint32_t offset_bytes = 0;
  uint32_t size_bytes = 0;
};

// What debug information, or the program itself, says that some memory holds.
struct DeclaredType {
  std::string element_name;  // "float", "Particle"; empty when unknown
  ScalarKind scalar = ScalarKind::unknown;
  uint32_t element_bytes = 0;
  std::vector<uint64_t> extents;  // outermost first, 0 where unknown: `int (*)[10]` points at {0, 10}
  std::vector<Field> fields;      // of a record
  bool is_container = false;      // the element is a std::vector, whose own elements lie elsewhere

  // "float", or "4-byte element" if the type has no name.
  [[nodiscard]] std::string spelling() const {
    return element_name.empty() ? std::to_string(element_bytes) + "-byte element" : element_name;
  }
};

}  // namespace stridelab::trace
