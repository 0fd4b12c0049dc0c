#include "checks/explain/host_variables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/layout.hpp"

namespace stridelab::checks {

bool is_pointer_variable(const ArrayShape& shape) {
  return shape.element.scalar == trace::ScalarKind::pointer && cell_count(shape) == 1;
}

std::string advise_dropping_ampersand(const ArrayShape& pointer_variable) {
  return fmt::format("&{0} is the address of the pointer variable itself: pass {0} without the &.",
                     pointer_variable.name);
}

bool is_device_variable(const std::string& name, const Program& program) {
  return std::ranges::any_of(program.trace.allocations, [&](const trace::Allocation& allocation) {
    return (allocation.kind == trace::MemoryKind::device_variable ||
            allocation.kind == trace::MemoryKind::constant_variable) &&
           (allocation.name == name || allocation.name.ends_with("::" + name));
  });
}

}  // namespace stridelab::checks
