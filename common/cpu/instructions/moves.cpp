// Copies, packing, and addresses of other spaces.
#include "cpu/execute/address_spaces.hpp"
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"

namespace stridelab::cpu {
namespace {

void copy_predicate(const Op& op, Warp& warp, LaneMask lanes) {
  write_predicate(warp, op.out[0], lanes, warp.predicate(op.in[0]));
}

ptx::Type piece_type(ptx::Type whole, const ptx::Operand& pieces) {
  const size_t count = pieces.elements.size();
  if ((count != 2 && count != 4) || whole.size_bytes < count) throw Unsupported{};
  return {ptx::Type::unsigned_integer, static_cast<uint8_t>(whole.size_bytes / count)};
}

void decode_move(Decoder& d) {
  const ptx::Type type = d.take_type();
  const ptx::Type row = type.size_bytes == 8 ? u64 : u32;
  if (const ptx::Operand& pieces = d.operand(0); pieces.kind == ptx::Operand::list) {
    const ptx::Type piece = piece_type(type, pieces);
    const Slot whole = d.read(1, type);
    const Handler take = fast(word_types, row, []<class T>(T all, T shift) -> uint32_t { return all >> shift; });
    for (size_t i = 0; i < pieces.elements.size(); ++i)
      d.write(pieces.elements[i], piece, d.compute(take, piece, {whole, d.constant(row, i * 8 * piece.size_bytes)}));
  } else if (const ptx::Operand& sources = d.operand(1); sources.kind == ptx::Operand::list) {
    const ptx::Type piece = piece_type(type, sources);
    const Handler put =
        fast(word_types, row, []<class T>(T all, uint32_t bits, T shift) { return all | T{bits} << shift; });
    Slot whole = d.constant(row, 0);
    for (size_t i = 0; i < sources.elements.size(); ++i) {
      const Slot bits = convert_integer(d, d.read(sources.elements[i], piece), piece, u32);
      whole = d.compute(put, row, {whole, bits, d.constant(row, i * 8 * piece.size_bytes)});
    }
    d.write(0, type, whole);
  } else {
    d.write(0, type, d.read(1, type));
  }
}

void decode_convert_address(Decoder& d) {
  const bool to_space = d.take("to");
  const uint64_t window = window_of(d.take_space());
  const ptx::Type type = d.take_type();
  const Slot address = d.read(1, type);
  d.write(0, type, window == 0 ? address : add_constant(d, address, type, to_space ? -window : window));
}

// Asks the memory, since constant addresses have no window of their own.
void is_in_space(const Op& op, Warp& warp, LaneMask lanes) {
  LaneMask answers = 0;
  trace::for_each_lane(lanes, [&](int lane) {
    const uint64_t address = warp.row<uint64_t>(op.in[0])[lane];
    const bool is_argument = address - argument_window < window_bytes;
    const trace::Space space = region_at(warp, address).space;
    const ptx::Space found = is_argument ? ptx::Space::param
                                         : std::array{ptx::Space::global, ptx::Space::shared, ptx::Space::constant,
                                                      ptx::Space::local}[static_cast<size_t>(space)];
    if (found == static_cast<ptx::Space>(op.immediate)) answers |= lane_bits[lane];
  });
  write_predicate(warp, op.out[0], lanes, answers);
}

void decode_test_space(Decoder& d) {
  d.write(0, pred,
          d.compute({.run = is_in_space, .in = {d.read(1, u64)}, .immediate = static_cast<uint64_t>(d.take_space())},
                    pred));
}

}  // namespace

Handler copy_handler(uint8_t lane_bytes) {
  return lane_bytes == 0 ? copy_predicate
                         : fast(word_types, lane_bytes == 8 ? u64 : u32, []<class T>(T a) { return a; });
}

void add_moves(InstructionSet& set) {
  set.insert({{"mov", {decode_move}}, {"cvta", {decode_convert_address}}, {"isspacep", {decode_test_space}}});
}

}  // namespace stridelab::cpu
