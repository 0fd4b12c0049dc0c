// Calls. Each callee is a copy that belongs to its call, so an ordinary call is a jump there and a jump back.
// Only recursion needs a stack.
#include <fmt/format.h>

#include <algorithm>

#include "cpu/instructions/device_text.hpp"
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"
#include "cpu/translate/listing.hpp"

namespace stridelab::cpu {
namespace {

// A parameter's bytes on their way from one place to another.
struct Piece {
  uint64_t offset_bytes;
  ptx::Type type;
  Slot value;
};
using Values = std::vector<std::vector<Piece>>;

std::vector<Place> places_of(const Frame& frame, const std::vector<uint32_t>& variables) {
  std::vector<Place> places;
  places.reserve(variables.size());
  for (const uint32_t index : variables) places.push_back(frame.places[index]);
  return places;
}

std::vector<Place> places_of(const Frame& frame, const std::vector<ptx::Operand>& operands) {
  std::vector<Place> places;
  for (const ptx::Operand& operand : operands) {
    if (operand.kind != ptx::Operand::variable) throw Unsupported{};
    places.push_back(frame.places[operand.index]);
  }
  return places;
}

Values read_all(Decoder& d, const std::vector<Place>& places) {
  constexpr uint64_t max_parameter_bytes = 64 << 10;
  Values values;
  for (const Place& place : places) {
    if (place.size_bytes > max_parameter_bytes) throw Unsupported{"a parameter of more than 64 KiB"};
    std::vector<Piece>& pieces = values.emplace_back();
    for (uint64_t offset_bytes = 0; offset_bytes < place.size_bytes; offset_bytes += pieces.back().type.size_bytes) {
      const ptx::Type type{
          ptx::Type::unsigned_integer,
          static_cast<uint8_t>(std::bit_floor(std::min<uint64_t>(place.size_bytes - offset_bytes, 8)))};
      pieces.push_back({offset_bytes, type, d.add_register(type)});
      d.copy(pieces.back().value, read_place(d, place, offset_bytes, type));
    }
  }
  return values;
}

void write_all(Decoder& d, const std::vector<Place>& places, const Values& values) {
  for (size_t i = 0; i < places.size(); ++i) {
    for (const Piece& piece : values[i]) write_place(d, places[i], piece.offset_bytes, piece.type, piece.value);
  }
}

// op.immediate is the register's lane size.
void save_register(const Op& op, Warp& warp, LaneMask lanes) {
  trace::for_each_lane(lanes, [&](int lane) {
    warp.saved_registers[lane].push_back(op.immediate == 8   ? warp.row<uint64_t>(op.in[0])[lane]
                                         : op.immediate == 4 ? warp.row<uint32_t>(op.in[0])[lane]
                                                             : warp.predicate(op.in[0]));
  });
}

void restore_register(const Op& op, Warp& warp, LaneMask lanes) {
  trace::for_each_lane(lanes, [&](int lane) {
    const uint64_t value = warp.saved_registers[lane].back();
    warp.saved_registers[lane].pop_back();
    if (op.immediate == 8)
      warp.row<uint64_t>(op.out[0])[lane] = value;
    else if (op.immediate == 4)
      warp.row<uint32_t>(op.out[0])[lane] = value;
    else
      write_predicate(warp, op.out[0], lane_bits[lane], value);
  });
}

void check_stack(const Op& op, Warp& warp, LaneMask lanes) {
  const uint64_t limit_bytes = warp.block.launch.recursion_bytes;
  trace::for_each_lane(lanes, [&](int lane) {
    if (warp.row<uint32_t>(op.in[0])[lane] - local_origin <= limit_bytes) return;
    warp.fail(device::Fault::illegal_address, op.site,
              fmt::format("recursion overflowed a thread's stack of {} bytes. If the recursion does end, raise that "
                          "with cudaDeviceSetLimit(cudaLimitStackSize, bytes)",
                          warp.block.launch.stack_limit_bytes));
  });
}

// What a recursive call from this context into `target` overwrites.
std::vector<Slot> registers_at_risk(Decoder& d, uint32_t target) {
  const Translation& translation = d.translation();
  std::vector<Slot> slots{translation.stack_base};
  for (uint32_t context = d.context();; context = translation.calls.contexts()[context].parent) {
    const Frame& frame = translation.frames[context];
    std::ranges::copy(frame.registers, std::back_inserter(slots));
    for (const Place& place : frame.places) {
      if (place.in_register()) slots.push_back(place.slot);
    }
    if (frame.return_choice != always) slots.push_back(frame.return_choice);
    if (context == target) return slots;
  }
}

void push_frame(Decoder& d, const Frame& callee, const std::vector<Slot>& saved) {
  constexpr uint64_t call_overhead_bytes = 16;  // so that even a function with no locals runs out of stack
  const Slot stack_base = d.translation().stack_base;
  for (const Slot slot : saved)
    d.emit({.run = save_register,
            .in = {slot},
            .immediate = d.translation().builder.lane_bytes[slot],
            .has_effects = true});
  const uint64_t step_bytes = d.frame().end_bytes - callee.begin_bytes + call_overhead_bytes;
  uint64_t& largest_step_bytes = d.translation().builder.program.recursion_step_bytes;
  largest_step_bytes = std::max(largest_step_bytes, step_bytes);
  d.copy(stack_base, add_constant(d, stack_base, u32, step_bytes));
  d.emit({.run = check_stack, .in = {stack_base}, .site = d.add_site(), .has_effects = true});
}

void call_context(Decoder& d, const ptx::CallOperands& operands, uint32_t target) {
  Builder& builder = d.translation().builder;
  const Frame& callee = d.translation().frames[target];
  const bool is_recursive = target <= d.context();
  const std::vector<Place> result_places = places_of(d.frame(), operands.results);
  const std::vector<Slot> saved = is_recursive ? registers_at_risk(d, target) : std::vector<Slot>{};

  const Values arguments = read_all(d, places_of(d.frame(), operands.arguments));
  if (is_recursive) push_frame(d, callee, saved);
  write_all(d, places_of(callee, callee.function->parameters), arguments);

  const uint32_t continuation = d.add_block();
  Ending& way_back = builder.program.blocks[callee.return_block].ending;
  way_back.kind = callee.return_choice == always ? Ending::jump : Ending::table;
  way_back.op.in[0] = callee.return_choice;
  way_back.targets.push_back(continuation);
  if (callee.return_choice != always) d.copy(callee.return_choice, d.constant(u32, way_back.targets.size() - 1));
  d.end_block({Ending::jump, {callee.entry_block}});
  d.continue_in(continuation);

  const Values results = read_all(d, places_of(callee, callee.function->results));
  for (auto slot = saved.rbegin(); slot != saved.rend(); ++slot) {
    d.emit({.run = restore_register, .out = {*slot}, .immediate = builder.lane_bytes[*slot], .has_effects = true});
  }
  write_all(d, result_places, results);
}

void bad_function_pointer(const Op& op, Warp& warp, LaneMask /*lanes*/) {
  warp.fail(device::Fault::invalid_program_counter, op.site,
            "the kernel called through a pointer that is no device function");
}

void call_through_pointer(Decoder& d, const ptx::CallOperands& operands, const std::vector<uint32_t>& candidates) {
  const Handler equal = rare(word_types, u64, []<class T>(T a, T b) { return a == b; });
  const uint32_t done = d.add_block();
  for (const uint32_t candidate : candidates) {
    const uint64_t address = d.translation().module.address_of(*d.translation().frames[candidate].function);
    const uint32_t chosen = d.add_block(), others = d.add_block();
    d.end_block({Ending::branch,
                 {chosen, others},
                 {.in = {d.compute(equal, pred, {d.read(operands.target, u64), d.constant(u64, address)})}}});
    d.continue_in(chosen);
    call_context(d, operands, candidate);
    d.end_block({Ending::jump, {done}});
    d.continue_in(others);
  }
  d.emit({.run = bad_function_pointer, .site = d.add_site(), .has_effects = true});
  d.continue_in(done);
}

void allocate_on_heap(const Op& op, Warp& warp, LaneMask lanes) {
  DeviceHeap* heap = warp.block.launch.heap;  // a replay has none
  trace::for_each_lane(lanes, [&](int lane) {
    warp.row<uint64_t>(op.out[0])[lane] = heap != nullptr ? heap->allocate(warp.row<uint64_t>(op.in[0])[lane]) : 0;
  });
}

void free_on_heap(const Op& op, Warp& warp, LaneMask lanes) {
  trace::for_each_lane(lanes, [&](int lane) {
    if (!warp.block.launch.heap->free(warp.row<uint64_t>(op.in[0])[lane]))
      warp.fail(device::Fault::trap, op.site,
                "it freed a pointer that malloc or new had not given it, or freed one twice");
  });
}

// The few functions that the driver provides.
void call_built_in(Decoder& d, const ptx::CallOperands& operands) {
  const std::vector<Place> arguments = places_of(d.frame(), operands.arguments),
                           results = places_of(d.frame(), operands.results);
  const auto argument = [&](size_t index, ptx::Type type) { return read_place(d, arguments[index], 0, type); };
  const std::string& name = operands.target.name;
  if (name == "vprintf" && arguments.size() == 2) {
    const Slot count = d.compute({.run = print, .in = {argument(0, u64), argument(1, u64)}, .has_effects = true}, u32);
    if (!results.empty()) write_place(d, results[0], 0, u32, count);
  } else if (name == "__assertfail" && arguments.size() >= 4) {
    d.emit({.run = fail_assertion,
            .in = {argument(0, u64), argument(1, u64), argument(2, u32), argument(3, u64)},
            .site = d.add_site(),
            .has_effects = true});
  } else if (name == "malloc" && arguments.size() == 1 && results.size() == 1) {
    d.translation().builder.program.note_communication();
    write_place(d, results[0], 0, u64,
                d.compute({.run = allocate_on_heap, .in = {argument(0, u64)}, .has_effects = true}, u64));
  } else if (name == "free" && arguments.size() == 1) {
    d.translation().builder.program.note_communication();
    d.emit({.run = free_on_heap, .in = {argument(0, u64)}, .site = d.add_site(), .has_effects = true});
  } else {
    throw Unsupported{fmt::format("a call to {} in device code", device::plain_name(name))};
  }
}

void decode_call(Decoder& d) {
  d.take("uni");
  const ptx::CallOperands operands = ptx::call_operands(d.instruction());
  const auto index = static_cast<uint32_t>(&d.instruction() - d.frame().function->instructions.data());
  const std::vector<uint32_t>& callees = d.translation().calls.contexts()[d.context()].callees.at(index);
  if (operands.target.kind == ptx::Operand::reg) return call_through_pointer(d, operands, callees);
  if (callees.empty()) return call_built_in(d, operands);
  call_context(d, operands, callees.front());
}

}  // namespace

bool saves_register(const Op& op) { return op.run == save_register; }
bool restores_register(const Op& op) { return op.run == restore_register; }

void add_calls(InstructionSet& set) { set.insert({"call", {decode_call}}); }

}  // namespace stridelab::cpu
