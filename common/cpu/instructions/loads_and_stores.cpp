// Decodes ld and st. Parameters mostly live in registers, so reaching them is no access at all.
#include "base/bytes.hpp"
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"
#include "cpu/instructions/requests.hpp"
#include "cpu/instructions/transfers.hpp"
#include "cpu/instructions/vector_unit.hpp"

namespace stridelab::cpu {
namespace {

template <class Word>
struct ReadArgument {
  static void run(const Op& op, Warp& warp, LaneMask lanes) {
    const auto value = base::load<Word>(warp.block.launch.launch.arguments, op.immediate);
    write_result<Word>(op, warp, lanes, [&](int) { return value; });
  }
};

Slot read_argument(Decoder& d, const trace::KernelParameter& parameter, uint64_t offset_bytes, ptx::Type type) {
  if (offset_bytes >= parameter.size_bytes) throw Unsupported{};
  const Handler handler = type.size_bytes == 8 ? Vectorized<ReadArgument<uint64_t>>::handler()
                                               : Vectorized<ReadArgument<uint32_t>>::handler();
  const Slot value = d.compute(
      {.run = handler, .immediate = parameter.offset_bytes + offset_bytes, .meaning = Meaning::same_for_launch}, type);
  return type.size_bytes < 4 ? convert_integer(d, value, type, u32) : value;
}

Op local_access(Decoder& d, const Place& place, uint64_t offset_bytes, ptx::Type type, Handler handler) {
  return {.run = handler,
          .in = {d.translation().stack_base},
          .site = d.add_site(),
          .immediate = local_window + place.offset_bytes + offset_bytes,
          .mode = {.type = type, .variant = short_address},
          .has_effects = true};
}

struct Form {
  ptx::Space space;
  ptx::Type type;
  std::vector<ptx::Operand> elements;
  const ptx::Operand& address;

  [[nodiscard]] size_t width_bytes() const { return type.size_bytes * elements.size(); }
  [[nodiscard]] bool names_parameter() const {
    return space == ptx::Space::param && address.kind == ptx::Operand::variable;
  }
  [[nodiscard]] uint64_t offset_bytes(size_t element) const { return address.offset + element * type.size_bytes; }
};

Form take_form(Decoder& d, const ptx::Operand& data, const ptx::Operand& address) {
  take_memory_hints(d);
  Form form{d.take_space(), d.take_type(), data.kind == ptx::Operand::list ? data.elements : std::vector{data},
            address};
  if (form.type == pred || form.elements.size() != (d.take("v2") ? 2 : d.take("v4") ? 4 : 1)) throw Unsupported{};
  // Once its address is taken, a device function's parameter is in local memory.
  if (form.space == ptx::Space::param && !form.names_parameter() && !d.frame().function->is_kernel)
    form.space = ptx::Space::local;
  return form;
}

void load_parameter(Decoder& d, const Form& form) {
  const std::vector<trace::KernelParameter>& arguments = d.translation().kernel.loaded.description.parameters;
  const uint32_t index = form.address.index;
  const bool is_argument = d.frame().function->is_kernel && index < arguments.size();
  for (size_t i = 0; i < form.elements.size(); ++i) {
    d.write(form.elements[i], form.type,
            is_argument ? read_argument(d, arguments[index], form.offset_bytes(i), form.type)
                        : read_place(d, d.frame().places[index], form.offset_bytes(i), form.type));
  }
}

void decode_load(Decoder& d) {
  const Form form = take_form(d, d.operand(0), d.operand(1));
  if (form.names_parameter()) return load_parameter(d, form);
  Op op = memory_op(d, form.address, form.space, form.type);
  op.run = load_handler(form.width_bytes());
  for (size_t i = 0; i < form.elements.size(); ++i) op.out[i] = d.add_register(form.type);
  d.emit(op);
  Program& program = d.translation().builder.program;
  const trace::Site& site = program.sites[op.site];
  if (site.result >= trace::ResultUse::branch && form.space != ptx::Space::shared) program.note_communication();
  if (site.is_volatile) emit_poll(d, op, op.out[0], form.type);
  for (size_t i = 0; i < form.elements.size(); ++i) d.write(form.elements[i], form.type, op.out[i]);
}

void decode_store(Decoder& d) {
  const Form form = take_form(d, d.operand(1), d.operand(0));
  if (form.names_parameter()) {
    for (size_t i = 0; i < form.elements.size(); ++i) {
      write_place(d, d.frame().places[form.address.index], form.offset_bytes(i), form.type,
                  d.read(form.elements[i], form.type));
    }
    return;
  }
  Op op = memory_op(d, form.address, form.space, form.type);
  op.run = store_handler(form.width_bytes());
  for (size_t i = 0; i < form.elements.size(); ++i) op.in[i + 1] = d.read(form.elements[i], form.type);
  d.emit(op);
}

// A hint has no effect that a program could see.
void decode_prefetch(Decoder& d) {
  d.take_space();
  d.take_starting_with("L");
}

}  // namespace

Slot read_place(Decoder& decoder, const Place& place, uint64_t offset_bytes, ptx::Type type) {
  if (!place.in_register())
    return decoder.compute(local_access(decoder, place, offset_bytes, type, load_handler(type.size_bytes)), type);
  const Slot value = decoder.resize(place.slot, place.type(), type);
  return type.size_bytes < 4 ? convert_integer(decoder, value, type, u32) : value;
}

void write_place(Decoder& decoder, const Place& place, uint64_t offset_bytes, ptx::Type type, Slot value) {
  if (place.in_register()) return decoder.copy(place.slot, decoder.resize(value, type, place.type()));
  Op op = local_access(decoder, place, offset_bytes, type, store_handler(type.size_bytes));
  op.in[1] = value;
  decoder.emit(op);
}

void add_loads_and_stores(InstructionSet& set) {
  set.insert({{"ld", {decode_load}},
              {"ldu", {decode_load}},
              {"st", {decode_store}},
              {"prefetch", {decode_prefetch}},
              {"prefetchu", {decode_prefetch}}});
}

}  // namespace stridelab::cpu
