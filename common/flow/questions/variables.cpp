#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/bytes.hpp"
#include "flow/questions/questions.hpp"
#include "model/values.hpp"
#include "wording/describe.hpp"

namespace stridelab::flow {
namespace {

using trace::ScalarKind;
using Home = SourceVariable::Home;

constexpr uint64_t most_elements_shown = 8;
constexpr const char* not_set = "not set yet";

class VariableReader {
 public:
  VariableReader(const Inquiry& inquiry, trace::CallIndex call, const ThreadWalk& walk)
      : inquiry_(inquiry), call_(call), walk_(walk) {}

  // A struct gives one for each field.
  [[nodiscard]] std::vector<Variable> read(size_t index) const {
    const SourceVariable& variable = walk_.variables()[index];
    const trace::DeclaredType& type = variable.type;
    const Name name{variable.name, type.scalar, type.element_bytes};
    std::vector<Variable> parts;
    if (variable.home != Home::local && variable.home != Home::argument) {
      parts = {from_registers(index, name)};
    } else if (!type.extents.empty()) {
      parts = {elements_of(variable, name)};
    } else if (type.fields.empty()) {
      parts = {from_memory(variable, name, 0)};
    } else {
      for (const trace::Field& field : type.fields)
        parts.push_back(
            from_memory(variable, {name.text + "." + field.name, field.scalar, field.size_bytes}, field.offset_bytes));
      return parts;
    }
    parts[0].type = type.spelling();
    for (const uint64_t extent : type.extents) parts[0].type += fmt::format("[{}]", extent);
    if (parts[0].type == "bool" && parts[0].integer) parts[0].value = *parts[0].integer != 0 ? "true" : "false";
    return parts;
  }

 private:
  [[nodiscard]] Variable from_registers(size_t index, const Name& name) const {
    const Home home = walk_.variables()[index].home;
    const ThreadWalk::Held& held = walk_.held(index);
    if (home == Home::recursive) return {.name = name.text, .why_not = "not available in a recursive function"};
    if (home == Home::nowhere || held.is_lost) return {.name = name.text, .why_not = "not kept by the compiler"};
    if (held.value == none) return {.name = name.text, .why_not = not_set};
    return read_variable(inquiry_, call_, name, walk_.values()[held.value].bits);
  }

  [[nodiscard]] Variable from_memory(const SourceVariable& whole, const Name& name, uint64_t within_bytes) const {
    const uint64_t offset_bytes = whole.offset_bytes + within_bytes;
    if (whole.home == Home::argument)
      return read_variable(inquiry_, call_, name, base::load<uint64_t>(walk_.tape().launch->arguments, offset_bytes));
    const std::optional<trace::Bytes> bytes = walk_.local_bytes(offset_bytes, name.size_bytes);
    if (!bytes) return {.name = name.text, .why_not = not_set};
    return read_variable(inquiry_, call_, name, base::load<uint64_t>(*bytes));
  }

  [[nodiscard]] Variable elements_of(const SourceVariable& array, const Name& name) const {
    const uint64_t count = array.size_bytes() / std::max(name.size_bytes, 1U);
    std::vector<std::string> elements;
    Variable element{.name = name.text, .why_not = not_set};
    for (uint64_t i = 0; i < std::min(count, most_elements_shown); ++i) {
      element = from_memory(array, name, i * name.size_bytes);
      elements.push_back(element.value.empty() ? "?" : element.value);
    }
    if (std::ranges::count(elements, "?") == std::ssize(elements)) return element;
    return {.name = name.text,
            .value = fmt::format("{{{}{}}}", fmt::join(elements, ", "), count > elements.size() ? ", ..." : "")};
  }

  const Inquiry& inquiry_;
  trace::CallIndex call_;
  const ThreadWalk& walk_;
};

std::vector<Variable> built_in_variables(const trace::Launch& launch, model::ThreadRef thread) {
  std::vector<Variable> variables;
  for (const auto& [name, value] : {std::pair("threadIdx", launch.block.coordinates(thread.thread)),
                                    std::pair("blockIdx", launch.grid.coordinates(thread.block)),
                                    std::pair("blockDim", launch.block), std::pair("gridDim", launch.grid)}) {
    for (size_t axis = 0; axis < 3; ++axis) {
      variables.push_back({.name = fmt::format("{}.{}", name, "xyz"[axis]),
                           .type = "unsigned int",
                           .value = fmt::to_string(value.along(axis)),
                           .integer = value.along(axis)});
    }
  }
  return variables;
}

}  // namespace

const Variable* ThreadState::find(std::string_view name) const {
  for (const std::vector<Variable>* list : {&variables, &built_in}) {
    const auto found =
        std::find_if(list->rbegin(), list->rend(), [&](const Variable& each) { return each.name == name; });
    if (found != list->rend()) return &*found;
  }
  return nullptr;
}

Variable read_variable(const Inquiry& inquiry, trace::CallIndex call, const Name& name, uint64_t bits) {
  Variable variable{.name = name.text};
  if (name.scalar == ScalarKind::record || name.size_bytes == 0 || name.size_bytes > sizeof bits) {
    variable.why_not = "not a single number";
    return variable;
  }
  const std::span bytes = std::as_bytes(std::span(&bits, 1)).first(name.size_bytes);
  if (name.scalar == ScalarKind::pointer) {
    variable.value = inquiry.describe_pointer(call, bits);
    return variable;
  }
  variable.value = wording::format_value({.scalar = name.scalar, .element_bytes = name.size_bytes}, bytes);
  if (name.scalar == ScalarKind::floating) {
    variable.real = model::scalar_value(model::scalar_type(name.scalar, bytes.size()), bytes);
  } else {
    variable.integer =
        name.scalar == ScalarKind::signed_integer ? model::signed_value(bytes) : base::load<int64_t>(bytes);
  }
  return variable;
}

const Step* access_at(const Tape& tape, trace::Moment moment) {
  const Step* found = nullptr;
  for (const Step& step : tape.steps) {
    if (step.memory != Memory::recorded || !tape.is_watched(step)) continue;
    if (found && tape.events[step.detail].moment() > moment) break;
    found = &step;
  }
  return found;
}

const Step* access_exactly_at(const Tape& tape, trace::Moment moment) {
  const Step* step = access_at(tape, moment);
  return step && tape.events[step->detail].moment() == moment ? step : nullptr;
}

ThreadState variables_of(const Inquiry& inquiry, trace::CallIndex call, const ThreadWalk& walk) {
  const Tape& tape = walk.tape();
  ThreadState state{.has_ended = !walk.step() && tape.gap.empty(),
                    .built_in = built_in_variables(*tape.launch, {tape.block, tape.watched})};
  if (const Operation* at = walk.step() ? &tape.operation(*walk.step()) : walk.last_work())
    state.line = tape.code->line(*at);
  if (inquiry.trace.calls[call].api == trace::Api::numba) {
    add_gap(state.gaps, "The variables of a kernel from Numba are not available.");
  } else if (!tape.code->module().ptx().is_debug) {
    add_gap(state.gaps, "An optimised build keeps no names of variables. Run without --optimized to see them.");
  }
  const VariableReader reader(inquiry, call, walk);
  for (size_t index = 0; index < walk.variables().size(); ++index) {
    const SourceVariable& variable = walk.variables()[index];
    const bool is_visible = walk.is_in_scope(variable);
    // At the end all braces have closed, but the variables inside them are the ones that tell what the thread did.
    if (!is_visible && !(state.has_ended && variable.context == 0 && !variable.is_inlined)) continue;
    for (Variable& part : reader.read(index)) {
      if (is_visible || (!part.value.empty() && !state.find(part.name))) state.variables.push_back(std::move(part));
    }
  }
  return state;
}

ThreadState find_variables(Inquiry& inquiry, model::ThreadRef thread, trace::Moment moment) {
  ThreadState state;
  const Tape tape = inquiry.replay(moment.call, thread.block, thread.thread, state.gaps);
  if (!tape.code) {
    if (tape.launch) state.built_in = built_in_variables(*tape.launch, thread);
    return state;
  }
  ThreadWalk walk(tape, inquiry.replayer.variables(*tape.code));
  walk.advance_to(moment.event == trace::Moment::call_end ? nullptr : access_at(tape, moment));
  const Gaps gaps = std::move(state.gaps);
  state = variables_of(inquiry, moment.call, walk);
  for (const std::string& gap : gaps) add_gap(state.gaps, gap);
  return state;
}

}  // namespace stridelab::flow
