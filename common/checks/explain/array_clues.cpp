#include "checks/explain/array_clues.hpp"

#include <utility>

#include "base/bytes.hpp"

namespace stridelab::checks {
namespace {

void add_copy_clues(const Program& program, const trace::Call& call, std::vector<ArrayClues>& clues) {
  for (const auto& [side, other] : {std::pair(&call.destination, &call.source), {&call.source, &call.destination}}) {
    const ArrayId id = program.array_of(side->allocation);
    if (id == trace::none) continue;
    const Array& array = program.arrays[id];
    const Box box(call, *side, array.address);
    if (box.offset_bytes != 0) continue;
    const ArrayId other_id = program.array_of(other->allocation);
    if (clues[id].partner == trace::none && other_id != trace::none &&
        other->address == program.arrays[other_id].address) {
      clues[id].partner = other_id;
    }
    const bool has_rows = call.dimensions > 1 && box.extent.height_rows > 1;
    const bool spans_array = box.slice_bytes == box.pitch_bytes * box.extent.height_rows &&
                             box.slice_bytes * box.extent.depth_slices == array.size_bytes;
    if (!clues[id].covering && has_rows && spans_array) clues[id].covering = box;
  }
}

void add_launch_clues(const Program& program, trace::CallIndex index, std::vector<ArrayClues>& clues) {
  const trace::Call& call = program.trace.calls[index];
  for (const trace::KernelParameter& parameter : program.trace.kernels[call.launch.kernel].parameters) {
    if (parameter.size_bytes != sizeof(uint64_t)) continue;
    const uint64_t address = base::load<uint64_t>(call.launch.arguments, parameter.offset_bytes);
    const ArrayId id = program.device_array_near(index, address);
    if (id == trace::none || program.arrays[id].address != address || program.arrays[id].freed_by < index) continue;
    if (clues[id].parameter_name.empty()) clues[id].parameter_name = parameter.name;
    if (clues[id].pointee.element_bytes == 0) clues[id].pointee = parameter.pointee;
  }
}

}  // namespace

std::vector<ArrayClues> gather_clues(const Program& program, const std::vector<std::vector<Use>>& uses,
                                     std::vector<ArrayShape>& shapes) {
  std::vector<ArrayClues> all;
  for (const Array& array : program.arrays) {
    ArrayClues clues{&array};
    ArrayShape shape{.array = array.ref, .address = array.address, .size_bytes = array.size_bytes};
    if (all.size() < uses.size()) clues.uses = uses[all.size()];
    if (array.ref.is_shared()) {
      const auto& variable = program.trace.kernels[array.ref.kernel].shared_variables[array.ref.shared_variable];
      clues.declared = variable.type;
      shape.name = variable.name;
      shape.size_bytes = array.largest_size_bytes;
    } else {
      clues.allocation = &program.trace.allocations[array.ref.allocation];
      clues.declared = clues.allocation->type;
      shape.name = clues.allocation->name;
    }
    all.push_back(std::move(clues));
    shapes.push_back(std::move(shape));
  }
  for (trace::CallIndex index = 0; index < program.trace.calls.size(); ++index) {
    const trace::Call& call = program.trace.calls[index];
    if (moves_bytes(call)) add_copy_clues(program, call, all);
    if (call.launch.kernel != trace::none) add_launch_clues(program, index, all);
    for (const trace::View& operand : operands_of(call)) {
      ArrayClues& clues = all[program.array_of(operand.allocation)];
      if (clues.operand == nullptr) clues.operand = &operand;
      if (clues.pointee.element_bytes == 0)
        clues.pointee = {operand.type.element_name, operand.type.scalar, operand.type.element_bytes};
    }
  }
  return all;
}

}  // namespace stridelab::checks
