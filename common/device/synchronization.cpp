#include "device/synchronization.hpp"

#include <string_view>

namespace stridelab::device {
namespace {

using ptx::Instruction;

trace::AtomicOperation operation_of(const Instruction& atomic) {
  using enum trace::AtomicOperation;
  if (atomic.has("exch")) return exchange;
  if (atomic.has("cas")) return compare_and_swap;
  if (atomic.has("add")) return add;
  if (atomic.has("inc") || atomic.has("dec")) return increment;
  return atomic.has("min") || atomic.has("max") ? extreme : bitwise;
}

}  // namespace

trace::WarpCall warp_call_of(const Instruction& instruction) {
  using enum trace::WarpCall;
  if (!instruction.has("sync")) return not_one;
  if (instruction.has("warp")) return sync;
  const std::string_view opcode = instruction.opcode;
  return opcode == "shfl"    ? shuffle
         : opcode == "vote"  ? vote
         : opcode == "match" ? match
         : opcode == "redux" ? reduce
                             : not_one;
}

void describe_synchronization(const Instruction& instruction, trace::Site& site) {
  const bool is_fence = instruction.opcode == "membar" || instruction.opcode == "fence";
  const bool is_update = instruction.opcode == "atom" || instruction.opcode == "red";
  const bool does_both =
      instruction.has("acq_rel") || (is_fence && !instruction.has("acquire") && !instruction.has("release"));
  site.acquires = does_both || instruction.has("acquire");
  site.releases = does_both || instruction.has("release");
  site.orders_memory = site.acquires || site.releases;
  site.is_volatile = !is_fence && (site.orders_memory || instruction.has("volatile") || instruction.has("relaxed"));
  site.is_atomic = is_update || (site.is_volatile && !instruction.has("volatile"));
  site.scope = instruction.has("cta")   ? trace::Scope::block
               : instruction.has("sys") ? trace::Scope::system
                                        : trace::Scope::device;
  if (is_update) site.operation = operation_of(instruction);
  site.warp_call = warp_call_of(instruction);
}

}  // namespace stridelab::device
