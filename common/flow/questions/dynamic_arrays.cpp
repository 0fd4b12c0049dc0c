// The trace has one dynamic shared array for a kernel. The code knows under which of its names an access reached it.
#include <algorithm>
#include <set>

#include "device/debug_names.hpp"
#include "flow/questions/questions.hpp"

namespace stridelab::flow {
namespace {

const ptx::Variable* dynamic_array_in(const Code& code, const Operation& operation) {
  const ptx::Function& function = *code.calls().contexts()[operation.context].function;
  for (const ptx::Operand& operand : operation.instruction->operands) {
    const ptx::Variable* variable = code.module().ptx().variable_named(function, operand);
    if (variable != nullptr && variable->space == ptx::Space::shared && variable->is_extern) return variable;
  }
  return nullptr;
}

}  // namespace

bool has_several_dynamic_arrays(Inquiry& inquiry, trace::CallIndex launch) {
  const Code* code = inquiry.replayer.code(inquiry.trace.calls[launch].launch.kernel);
  return code != nullptr && std::ranges::count_if(code->description().shared_addresses,
                                                  [](const auto& entry) { return entry.first->is_extern; }) > 1;
}

std::string find_dynamic_array(Inquiry& inquiry, const Access& access) {
  Gaps gaps;
  const Tape tape = inquiry.replay(access.moment.call, access.thread.block, access.thread.thread, gaps);
  const Step* step = tape.code != nullptr ? access_exactly_at(tape, access.moment) : nullptr;
  if (step == nullptr) return {};
  ThreadWalk walk(tape, inquiry.replayer.variables(*tape.code));
  walk.advance_to(step);
  std::set<const ptx::Variable*> arrays{dynamic_array_in(*tape.code, tape.operation(*step))};
  std::set<uint32_t> seen{none};
  for (std::vector<uint32_t> open{walk.value_in(tape.operation(*step).in[0])}; !open.empty();) {
    const uint32_t index = open.back();
    open.pop_back();
    if (!seen.insert(index).second) continue;
    const Value& value = walk.values()[index];
    if (value.kind == Value::loaded) continue;
    if (value.operation != nullptr) arrays.insert(dynamic_array_in(*tape.code, *value.operation));
    open.insert(open.end(), value.operands.begin(), value.operands.end());
  }
  arrays.erase(nullptr);
  return arrays.size() == 1 ? device::plain_name((*arrays.begin())->name) : "";
}

}  // namespace stridelab::flow
