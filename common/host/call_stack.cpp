#include "host/call_stack.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace stridelab::host {
namespace {

uint64_t size_of(const LiveVariable& live) {
  const Type& type = *live.variable->type;
  if (type.size_bytes != 0 || type.kind != Type::Kind::array || !live.reached) return type.size_bytes;
  const trace::DeclaredType sized = describe_object(type, live.frame);
  return std::accumulate(sized.extents.begin(), sized.extents.end(), uint64_t{sized.element_bytes}, std::multiplies{});
}

// Narrows `object`, a record, to the array member that holds all of `used`, if there is one.
bool narrow_to_member(const Type& record, AddressRange used, HostObject& object) {
  for (const Type::Member& member : record.members) {
    HostObject inner = object;
    inner.range = {object.range.address + member.offset_bytes, member.type->size_bytes};
    if (inner.range.bytes_from(used.address) < std::max<uint64_t>(used.size_bytes, 1)) continue;
    if (!member.name.empty()) inner.name += "." + member.name;
    inner.type = describe_object(*member.type);
    if (member.type->as_array() == nullptr && !narrow_to_member(*member.type, used, inner)) continue;
    object = std::move(inner);
    return true;
  }
  return false;
}

}  // namespace

CallStack::CallStack(DebugInfo& debug_info, const std::vector<Frame>& frames) : debug_info_(&debug_info) {
  constexpr uint64_t mixing_prime = 0x100000001b3;
  const CodePlace* loop = nullptr;
  for (const Frame& frame : frames) {
    signature_ = (signature_ ^ frame.instruction) * mixing_prime;
    const CodePlace& place = debug_info.place(frame.instruction);
    if (place.is_lifted_loop) {
      loop = &place;
    } else if (!place.user_lines.empty()) {
      frames_.push_back({frame, &place, std::exchange(loop, nullptr)});
    }
  }
}

std::vector<trace::SourceLocation> CallStack::lines() const {
  std::vector<trace::SourceLocation> result;
  for (const UserFrame& user : frames_)
    std::ranges::copy((user.loop != nullptr ? user.loop : user.place)->user_lines, std::back_inserter(result));
  return result;
}

AddressRange CallStack::range() const {
  if (frames_.empty()) return {};
  const uint64_t low = frames_.front().frame.stack_pointer;
  return {low, std::max(low, frames_.back().frame.canonical_address) - low};
}

std::vector<LiveVariable> CallStack::variables() const {
  std::vector<LiveVariable> result;
  for (const Variable& variable : debug_info_->statics()) result.push_back({&variable, variable.storage.offset_bytes});
  uint32_t depth = 0;
  for (const auto& [frame, place, loop] : std::views::reverse(frames_)) {
    ++depth;
    for (const Variable& variable : place->locals) {
      const bool reached = variable.declaration.line <= place->user_lines.back().line;
      const auto address = variable.storage.evaluate(frame);
      // The address of an indirect variable is a leftover too, until its declaration has run.
      if (!address || (variable.storage.indirect && !(reached && range().holds(*address)))) continue;
      result.push_back({&variable, *address, depth, reached, frame});
    }
  }
  return result;
}

std::optional<HostObject> CallStack::object_at(AddressRange used) const {
  std::optional<HostObject> found;
  for (const LiveVariable& live : variables()) {
    const AddressRange extent{live.address, size_of(live)};
    // Optimised code gives one slot to several variables. The largest raises no false alarm.
    if (!extent.holds(used.address) || (found && found->range.end() >= extent.end())) continue;
    const Variable& variable = *live.variable;
    found = {extent, live.depth != 0, variable.name, describe_object(*variable.type, live.frame), variable.declaration};
    narrow_to_member(*variable.type, used, *found);
  }
  return found;
}

}  // namespace stridelab::host
