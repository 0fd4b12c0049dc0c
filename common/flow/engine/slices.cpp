#include "flow/engine/slices.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "flow/engine/replayed_warp.hpp"

namespace stridelab::flow {
namespace {

using trace::for_each_lane;

// For one warp, the lanes that are marked in each place. Slot 0 stands for "no register" and stays empty.
struct MarkedLanes {
  std::vector<LaneMask> slots, local_bytes, branches;
  std::array<std::vector<bool>, trace::warp_lanes> saved;

  explicit MarkedLanes(const Code& code)
      : slots(code.slot_count()),
        local_bytes(flow::local_bytes(code.program())),
        branches(code.program().blocks.size()) {}

  void add(Slot slot, LaneMask lanes) {
    if (slot != cpu::always) slots[slot] |= lanes;
  }
  LaneMask take(Slot slot, LaneMask lanes) {
    const LaneMask found = slots[slot] & lanes;
    slots[slot] ^= found;
    return found;
  }
  void set(Slot slot, LaneMask lanes, LaneMask marked) {
    take(slot, lanes);
    add(slot, marked & lanes);
  }
  std::span<LaneMask> local(const Step& step, const Operation& access, size_t element) {
    return std::span(local_bytes).subspan(step.detail + element * access.element_bytes(), access.element_bytes());
  }
  void push(LaneMask lanes, LaneMask marked) {
    for_each_lane(lanes, [&](int lane) { saved[lane].push_back(marked >> lane & 1); });
  }
  LaneMask pop(LaneMask lanes) {
    LaneMask marked = 0;
    for_each_lane(lanes, [&](int lane) {
      if (saved[lane].empty()) return;
      marked |= LaneMask{saved[lane].back()} << lane;
      saved[lane].pop_back();
    });
    return marked;
  }
};

// An atomic other than an exchange builds on the value that it found.
bool keeps_old_value(const Operation& access) {
  return access.action == Action::atomic && !access.instruction->has("exch");
}

class Slicer {
 protected:
  Slicer(const Tape& tape, Slice& slice)
      : tape_(tape), slice_(slice), warps_(tape.launch->block.warp_count(), MarkedLanes(*tape.code)) {}

  [[nodiscard]] bool follows_indices() const { return slice_.following != Following::values; }
  [[nodiscard]] bool is_after(const Step& step, trace::Moment moment) const {
    return step.memory == Memory::recorded && tape_.events[step.detail].moment() > moment;
  }
  // Calls visit(touch, marks) for each of the lanes, and returns those for which it gave true.
  template <class Visit>
  LaneMask for_each_touch(const Step& step, size_t element, LaneMask lanes, Visit&& visit) {
    const RecordedEvent& event = tape_.events[step.detail];
    const uint32_t size_bytes = tape_.operation(step).element_bytes();
    LaneMask found = 0;
    for_each_lane(event->faulted ? 0 : lanes, [&](int lane) {
      const Touch touch{event, lane, event.address(lane) + element * size_bytes, size_bytes};
      found |= LaneMask{visit(touch, slice_.marked.of(event->space))} << lane;
    });
    return found;
  }

  const Tape& tape_;
  Slice& slice_;
  std::vector<MarkedLanes> warps_;
};

class BackwardSlicer : Slicer {
 public:
  BackwardSlicer(const Tape& tape, Slice& slice) : Slicer(tape, slice) {}

  void run(trace::Moment from) {
    for (const Step& step : tape_.steps | std::views::reverse) {
      if (is_after(step, from)) continue;
      MarkedLanes& warp = warps_[step.warp];
      const Operation& operation = tape_.operation(step);
      const LaneMask needed = operation.width_bytes != 0 ? access(step, operation, warp) : other(step, operation, warp);
      if (needed == 0 || slice_.following != Following::decisions) continue;
      for (const uint32_t branch : tape_.code->deciders(operation.block)) warp.branches[branch] |= needed;
    }
  }

 private:
  [[nodiscard]] bool wants_all() const { return slice_.following == Following::all_uses; }

  // These return the lanes for which the step matters.
  LaneMask other(const Step& step, const Operation& operation, MarkedLanes& warp) {
    LaneMask needed = 0;
    for (const Slot slot : operation.out) needed |= warp.take(slot, step.lanes);
    switch (operation.action) {
      case Action::select:
        warp.add(operation.in[0], needed & step.detail);
        warp.add(operation.in[1], needed & ~step.detail);
        if (follows_indices()) warp.add(operation.in[2], needed);
        return needed;
      case Action::shuffle:
        for_each_lane(needed, [&](int lane) {
          if (const int8_t source = tape_.shuffles[step.detail][lane]; source >= 0)
            warp.add(operation.in[1], LaneMask{1} << source);
        });
        if (follows_indices()) warp.add(operation.in[2], needed);
        return needed;
      case Action::vote:
      case Action::barrier:
        if (needed != 0 || wants_all()) needed = step.lanes;
        break;
      case Action::branch:
        needed = wants_all() ? step.lanes : warp.branches[operation.block] & step.lanes;
        warp.branches[operation.block] &= ~needed;
        break;
      case Action::restore:
        warp.push(step.lanes, needed);
        return 0;
      case Action::save:
        needed = warp.pop(step.lanes);
        break;
      case Action::print:
        for (LaneMask& byte : warp.local_bytes) byte |= wants_all() ? step.lanes : 0;
        return 0;
      default:
        break;
    }
    for (const Slot slot : operation.in) warp.add(slot, needed);
    return needed;
  }

  LaneMask access(const Step& step, const Operation& operation, MarkedLanes& warp) {
    LaneMask needed = 0;
    for (size_t element = 0; element < operation.element_count(); ++element) {
      const LaneMask loaded = warp.take(operation.out[element], step.lanes);
      const LaneMask stored = operation.action == Action::load ? 0 : store(step, operation, element, warp);
      warp.add(operation.in[element + 1], stored);
      if (operation.action == Action::atomic) warp.add(operation.in[2], stored);
      load(step, operation, element, keeps_old_value(operation) ? loaded | stored : loaded, warp);
      needed |= loaded | stored;
    }
    if (follows_indices()) warp.add(operation.in[0], needed);
    return needed;
  }

  void load(const Step& step, const Operation& operation, size_t element, LaneMask lanes, MarkedLanes& warp) {
    if (step.memory == Memory::local) {
      for (LaneMask& byte : warp.local(step, operation, element)) byte |= lanes;
    } else if (step.memory == Memory::recorded) {
      for_each_touch(step, element, lanes, [&](const Touch& touch, Marks& marks) {
        marks.add(touch.key(), touch.size_bytes);
        slice_.loads.push_back(touch);
        return true;
      });
    }
  }

  LaneMask store(const Step& step, const Operation& operation, size_t element, MarkedLanes& warp) {
    LaneMask needed = 0;
    if (step.memory == Memory::local) {
      for (LaneMask& byte : warp.local(step, operation, element)) needed |= std::exchange(byte, byte & ~step.lanes);
      return needed & step.lanes;
    }
    // Where lanes store to one address the lowest wins, but their atomics all count.
    return for_each_touch(step, element, step.lanes, [&](const Touch& touch, Marks& marks) {
      const bool is_marked = keeps_old_value(operation) ? marks.any(touch.key(), touch.size_bytes)
                                                        : marks.take(touch.key(), touch.size_bytes);
      if (is_marked) slice_.stores.push_back(touch);
      return is_marked || (wants_all() && !touch.is_shared());
    });
  }
};

class ForwardSlicer : Slicer {
 public:
  ForwardSlicer(const Tape& tape, Slice& slice) : Slicer(tape, slice) {}

  void run() {
    for (const Step& step : tape_.steps) {
      MarkedLanes& warp = warps_[step.warp];
      const Operation& operation = tape_.operation(step);
      LaneMask decided = 0;
      if (follows_indices()) {
        for (const uint32_t branch : tape_.code->deciders(operation.block)) decided |= warp.branches[branch];
      }
      const LaneMask marked =
          operation.width_bytes != 0 ? access(step, operation, decided, warp) : other(step, operation, decided, warp);
      if ((marked & step.lanes) != 0) slice_.last_used_by = &operation;
    }
  }

 private:
  // These return the lanes in which the step depends on the marks.
  LaneMask other(const Step& step, const Operation& operation, LaneMask decided, MarkedLanes& warp) {
    const auto in = [&](size_t index) { return warp.slots[operation.in[index]]; };
    LaneMask marked = decided | in(0) | in(1) | in(2) | in(3) | in(4);
    switch (operation.action) {
      case Action::select:
        marked = decided | (in(0) & step.detail) | (in(1) & ~step.detail) | (follows_indices() ? in(2) : 0);
        break;
      case Action::shuffle:
        marked = decided | (follows_indices() ? in(2) : 0);
        for_each_lane(step.lanes, [&](int lane) {
          if (const int8_t source = tape_.shuffles[step.detail][lane]; source >= 0)
            marked |= (in(1) >> source & 1) << lane;
        });
        break;
      case Action::vote:
      case Action::barrier:
        if ((marked & step.lanes) != 0) marked = step.lanes;
        break;
      case Action::branch:
        warp.branches[operation.block] = (warp.branches[operation.block] & ~step.lanes) | (marked & step.lanes);
        break;
      case Action::save:
        warp.push(step.lanes, marked);
        break;
      case Action::restore:
        marked = warp.pop(step.lanes);
        break;
      default:
        break;
    }
    for (const Slot slot : operation.out) warp.set(slot, step.lanes, marked);
    return marked;
  }

  LaneMask access(const Step& step, const Operation& operation, LaneMask decided, MarkedLanes& warp) {
    if (follows_indices()) decided |= warp.slots[operation.in[0]];
    LaneMask marked = 0;
    for (size_t element = 0; element < operation.element_count(); ++element) {
      const LaneMask found = operation.action == Action::store ? 0 : load(step, operation, element, warp);
      LaneMask stored = operation.action == Action::load ? 0 : decided | warp.slots[operation.in[element + 1]];
      if (operation.action == Action::atomic) stored |= warp.slots[operation.in[2]];
      if (operation.action != Action::load) store(step, operation, element, stored, warp);
      warp.set(operation.out[element], step.lanes, found | decided);
      marked |= found | stored;
    }
    return marked;
  }

  LaneMask load(const Step& step, const Operation& operation, size_t element, MarkedLanes& warp) {
    if (step.memory == Memory::recorded) {
      return for_each_touch(step, element, step.lanes, [&](const Touch& touch, Marks& marks) {
        const bool is_marked = marks.any(touch.key(), touch.size_bytes);
        if (is_marked) slice_.loads.push_back(touch);
        return is_marked;
      });
    }
    LaneMask found = 0;
    if (step.memory != Memory::local) return found;
    for (const LaneMask byte : warp.local(step, operation, element)) found |= byte;
    return found;
  }

  void store(const Step& step, const Operation& operation, size_t element, LaneMask marked, MarkedLanes& warp) {
    if (step.memory == Memory::local) {
      for (LaneMask& byte : warp.local(step, operation, element)) byte = (byte & ~step.lanes) | (marked & step.lanes);
      return;
    }
    if (!keeps_old_value(operation)) {
      for_each_touch(step, element, step.lanes,
                     [](const Touch& touch, Marks& marks) { return marks.take(touch.key(), touch.size_bytes); });
    }
    for_each_touch(step, element, step.lanes & marked, [&](const Touch& touch, Marks& marks) {
      marks.add(touch.key(), touch.size_bytes);
      slice_.stores.push_back(touch);
      return true;
    });
  }
};

}  // namespace

void slice_backward(const Tape& tape, trace::Moment from, Slice& slice) {
  if (tape.code) BackwardSlicer(tape, slice).run(from);
}

void slice_forward(const Tape& tape, Slice& slice) {
  if (tape.code) ForwardSlicer(tape, slice).run();
}

}  // namespace stridelab::flow
