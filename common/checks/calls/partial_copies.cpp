// Copies and memsets that cover only the start of an array, or of each row, when all of it was wanted.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantities.hpp"
#include "checks/calls/watch_list.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/copy_side.hpp"
#include "model/box.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

// The bytes that each row of the call has room for on this side.
uint64_t room_bytes(const trace::Call& call, const trace::Allocation& allocation) {
  const uint64_t rows = call.extent.height_rows * call.extent.depth_slices;
  return allocation.pitch_bytes != 0 && call.dimensions > 1 ? allocation.width_bytes : allocation.size_bytes / rows;
}

class PartialCopies : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_call(trace::CallIndex index, const trace::Call& call) override {
    unwritten_.on_call(call);
    if (!moves_bytes(call)) return;
    note_side(index, call, call.destination);
    note_side(index, call, call.source);
  }

  void on_requests(const Requests& requests) override { unwritten_.on_requests(requests); }

  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override { return !unwritten_.may_be_read_by(launch); }
  void on_digest(const DigestedLaunch& launch) override { unwritten_.on_digest(launch); }

  [[nodiscard]] uint64_t state_bytes() const override { return unwritten_.state_bytes(); }

  void report(Review& review) override {
    for (const WatchList::Watch* each : unwritten_.watches()) {
      const WatchList::Watch& watch = *each;
      const bool may_be_read_unseen =
          program_.arrays[watch.array].host_sees && review.call(watch.call).kind == trace::CallKind::memset;
      if (!states_[watch.array].written_otherwise && (watch.reader || may_be_read_unseen))
        judge(watch.call, watch.array, watch.reader, review);
    }
    for (ArrayId id = 0; id < states_.size(); ++id) {
      if (states_[id].partial_read != trace::none && !states_[id].read_otherwise)
        judge(states_[id].partial_read, id, {}, review);
    }
  }

 private:
  struct State {
    // Some other call covers all of it, or a later piece.
    bool written_otherwise = false, read_otherwise = false;
    uint64_t copied_in_bytes = 0;                 // how far copies have filled it
    trace::CallIndex partial_read = trace::none;  // the first copy out that left data behind
  };

  void note_side(trace::CallIndex index, const trace::Call& call, const trace::Endpoint& side) {
    if (side.allocation == trace::none) return;
    const trace::Allocation& allocation = program_.trace.allocations[side.allocation];
    const bool is_host_side =
        allocation.on_host() || (allocation.kind == trace::MemoryKind::pinned && call.kind == trace::CallKind::copy);
    if (is_host_side) return;
    const ArrayId id = program_.array_of(side.allocation);
    State& state = state_of(states_, id);
    const Box box(call, side, allocation.address);
    const bool is_destination = &side == &call.destination, is_copy = call.kind == trace::CallKind::copy;
    const uint64_t width = call.extent.width_bytes, room = room_bytes(call, allocation);
    const bool is_start_only = box.offset_bytes == 0 && width < room &&
                               (call.dimensions == 1 || box.pitch_bytes > width || allocation.pitch_bytes == 0) &&
                               (call.dimensions > 1 || allocation.pitch_bytes == 0);
    if (is_destination && is_copy)
      state.copied_in_bytes = std::max(state.copied_in_bytes, box.offset_bytes + box.span_bytes());
    if (!is_start_only) {
      // Clearing an array first says nothing about how much should be copied into it.
      if (is_copy || box.offset_bytes != 0) (is_destination ? state.written_otherwise : state.read_otherwise) = true;
    } else if (!is_destination) {
      const ByteSet& stored = program_.arrays[id].stored;
      const bool only_copied_in =
          state.copied_in_bytes >= 2 * box.span_bytes() && !stored.any(0, allocation.size_bytes);
      const bool leaves_data =
          allocation.pitch_bytes != 0 || only_copied_in || stored.any(std::min(2 * width, room) - 1, room);
      if (leaves_data && state.partial_read == trace::none) state.partial_read = index;
    } else if (WatchList::Watch& watch = unwritten_.watch(index, id); watch.call == index) {
      watch.bytes = rest_of(box, room, program_.arrays[id]);
    }
  }

  // What the box leaves out.
  static ByteSet rest_of(const Box& box, uint64_t room, const Array& array) {
    ByteSet rest;
    Box wide = box;
    wide.extent.width_bytes = room;
    wide.pitch_bytes = std::max(wide.pitch_bytes, room);
    wide.slice_bytes = std::max(wide.slice_bytes, wide.pitch_bytes * wide.extent.height_rows);
    wide.for_each_row(array.size_bytes, [&](uint64_t begin, uint64_t end, uint64_t) { rest.add(begin, end); });
    box.for_each_row(array.size_bytes, [&](uint64_t begin, uint64_t end, uint64_t) { rest.remove(begin, end); });
    return rest;
  }

  void judge(trace::CallIndex index, ArrayId id, const std::optional<trace::SourceLocation>& reader,
             Review& review) const {
    const trace::Call& call = review.call(index);
    const std::vector<CopySide> sides = sides_of(review, call);
    const CopySide& side = *std::ranges::find(sides, id, &CopySide::array);
    const uint64_t width = call.extent.width_bytes, element_bytes = side.shape.element.element_bytes;
    const uint64_t room = room_bytes(call, side.allocation);
    // How much both sides have room for. A side that is just large enough shows that a part was meant.
    uint64_t wanted = room;
    bool rooms_agree = true;
    for (const CopySide& other : sides) {
      if (other.box.offset_bytes != 0) return;
      const uint64_t theirs = other.has_known_size() ? room_bytes(call, other.allocation) : room;
      wanted = std::min(wanted, theirs);
      rooms_agree = rooms_agree && theirs == room;
    }
    const bool counts_elements = element_bytes > 1 && width * element_bytes == wanted;
    if (wanted <= width || (!counts_elements && !rooms_agree)) return;

    Draft draft = review.draft(FindingKind::partial_copy, Severity::warning, index, id);
    const std::string verb = call.kind == trace::CallKind::memset ? "set" : "copied";
    const std::string part =
        call.dimensions == 1
            ? fmt::format("{} of the {} of {}", base::grouped(width), base::counted(wanted, "byte"), side.shape.name)
            : fmt::format("{} of each {}-byte row of {}", base::counted(width, "byte"), wanted, side.shape.name);
    draft.finding.message = fmt::format("{} {} {}", call.function, verb, part);
    if (counts_elements) {
      draft.finding.message +=
          call.dimensions == 1 ? fmt::format(": the size counts bytes, so pass {} * {}.", width, size_of(side.shape))
                               : fmt::format(": width counts bytes, so pass cols * {}.", size_of(side.shape));
    } else {
      draft.finding.message += ". " + other_cause(call, side, wanted, draft);
    }
    draft.finding.message +=
        reader ? fmt::format(" The rest is read at {} all the same.", describe_line(*reader, call.location))
        : side.is_destination ? ""
                              : " The rest of the destination keeps its old values.";
    if (reader) draft.relate(*reader);
    draft.finding.offset_bytes = static_cast<int64_t>(width);
    draft.finding.picture = side.picture();
    draft.spoils = {program_.array_of(call.destination.allocation)};
    review.add(std::move(draft));
  }

  static std::string other_cause(const trace::Call& call, const CopySide& side, uint64_t wanted, Draft& draft) {
    const uint64_t width = call.extent.width_bytes, element_bytes = side.shape.element.element_bytes;
    const uint64_t elements = wanted / element_bytes;
    // Only the first cell, as of a sum, and a few fields of a struct, are often meant.
    const bool cuts_an_element = width % element_bytes != 0 && side.shape.element.scalar != trace::ScalarKind::record;
    if (!cuts_an_element) draft.doubt = Doubt::else_silent;
    if (elements == 0) {
      return fmt::format("One {} takes {}, so the array is too small for even that.", side.shape.element.spelling(),
                         base::counted(element_bytes, "byte"));
    }
    if (call.dimensions == 1 && width == sizeof(void*) && element_bytes != width) {
      if (side.is_destination && wanted > 4 * width) draft.doubt = Doubt::none;
      return fmt::format(
          "That is the size of a pointer: sizeof of a pointer does not give the size of its array. Pass {} * {}.",
          elements, size_of(side.shape));
    }
    if (width % elements == 0) {
      return fmt::format("That is {} for each element, but {} is {}: is the sizeof that of another type?",
                         base::counted(width / elements, "byte"), size_of(side.shape), element_bytes);
    }
    return fmt::format("All of it would be {} * {}.", elements, size_of(side.shape));
  }

  std::vector<State> states_;  // by array
  WatchList unwritten_{program_};
};

}  // namespace

std::unique_ptr<Check> check_partial_copies(const Program& program) { return std::make_unique<PartialCopies>(program); }

}  // namespace stridelab::checks
