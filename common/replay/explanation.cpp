#include "replay/explanation.hpp"

#include <fmt/format.h>

#include <ranges>

#include <fmt/ranges.h>
#include <span>
#include "base/quantities.hpp"
#include "wording/calls.hpp"
#include "wording/describe.hpp"

namespace stridelab::replay {
namespace {

using base::counted;
using base::format_bytes;
using model::ArrayShape;
using model::Position;
using model::Region;

std::string value_text(const Recording& recording, const LaunchIndex& launch, const Access& access) {
  const trace::Event& event = launch.event(access.event);
  const std::span<const std::byte> bytes = launch.batch(access.event).value(event, access.lane);
  if (access.array == none) return format_bytes(event.width_bytes);
  const ArrayShape& shape = recording.shape(access.array);
  const uint32_t byte = model::position_of(shape, access.offset_bytes).byte;
  for (const trace::Field& field : shape.element.fields) {
    if (field.offset_bytes == byte && field.size_bytes == bytes.size()) {
      return fmt::format("{}={}", field.name, wording::format_value({"", field.scalar, field.size_bytes}, bytes));
    }
  }
  if (byte != 0 || bytes.size() > shape.element.element_bytes) return format_bytes(bytes.size());
  return wording::format_value(shape.element, bytes);
}

// A thread's own cell is the one it stores to. An access a few elements from there, yet at the other edge of the
// array, has run off the end of that row.
std::string describe_wrap(const Recording& recording, const LaunchIndex& launch, const Access& access) {
  constexpr int64_t max_reach = 4;
  const ArrayShape& shape = recording.shape(access.array);
  if (shape.rank < 2 || model::is_column_major(shape)) return {};
  const Position here = model::position_of(shape, access.offset_bytes);
  const auto cols = static_cast<int64_t>(shape.cols.extent);
  std::optional<Position> wrapped_from;
  for (const Lanes& other : accesses_of(recording, launch, Selection::of_thread(access.thread))) {
    if (!launch.event(other.event).writes()) continue;
    const Access store = launch.access(other.event, access.lane);
    if (store.array == none) continue;
    const ArrayShape& target = recording.shape(store.array);
    if (target.cols.extent != shape.cols.extent || target.rows.extent != shape.rows.extent) continue;
    if (wrapped_from) return {};  // with several stores, the thread has no one cell of its own
    wrapped_from = model::position_of(target, store.offset_bytes);
  }
  if (!wrapped_from || std::abs(here.row - wrapped_from->row) != 1) return {};
  const int64_t reach = (here.row - wrapped_from->row) * cols + here.col - wrapped_from->col;
  if (std::abs(reach) > max_reach || std::abs(here.col - wrapped_from->col) <= std::abs(reach)) return {};
  return fmt::format("This thread writes in row {}. Col {} of that row does not exist: the same address is {}.",
                     wrapped_from->row, wrapped_from->col + reach, wording::describe_position(shape, here));
}

std::string array_name(const Recording& recording, const trace::Endpoint& end) {
  return end.allocation == none ? fmt::format("address {:#x}", end.address) : recording.shape(end.allocation).name;
}

std::string describe_allocation(const Recording& recording, const trace::Call& call) {
  if (call.destination.allocation == none) return fmt::format("reserve {}", wording::describe_extent(call));
  const trace::Allocation& made = *recording.allocation(call.destination.allocation);
  std::string text = fmt::format("reserve {} for {}", format_bytes(made.size_bytes), recording.shape(made.id).name);
  if (made.pitch_bytes == 0) return text;
  return fmt::format("{}: each row of {} starts {} after the one before. That distance is the pitch", text,
                     format_bytes(made.width_bytes), format_bytes(made.pitch_bytes));
}

std::string describe_operands(const Recording& recording, const trace::Call& call) {
  constexpr size_t most_named = 4;  // a batch can have thousands
  std::vector<std::string> parts;
  for (const trace::View& view : std::span(call.views).first(std::min(call.views.size(), most_named))) {
    const std::string& name = recording.shape(view.allocation).name;
    parts.push_back(
        view.name.empty() ? name : fmt::format("{} as its {} ({})", name, view.name, wording::describe_operand(view)));
  }
  if (parts.empty()) return "run";
  return fmt::format("use {}{}", fmt::join(parts, " and "), call.views.size() > most_named ? " and more" : "");
}

std::string describe_ordering(const Recording& recording, const trace::Call& call) {
  if (!call.is_queued) return "find that earlier work has ended";
  if (call.runs_host_code) return "run host code in " + wording::describe_stream(call);
  for (const trace::CallIndex earlier : call.after) {
    const trace::Call& record = recording.call(earlier);
    if (record.kind == trace::CallKind::ordering && record.stream != call.stream &&
        call.stream_kind != trace::StreamKind::legacy)
      return fmt::format("make {} wait for a point in {}", wording::describe_stream(call),
                         wording::describe_stream(record));
  }
  return "mark a point in " + wording::describe_stream(call);
}

// What the call was asked to do, starting with a verb in the infinitive.
std::string describe_task(const Recording& recording, const trace::Call& call) {
  switch (call.kind) {
    case trace::CallKind::allocate:
      return describe_allocation(recording, call);
    case trace::CallKind::free:
      return "free " + array_name(recording, call.destination);
    case trace::CallKind::copy:
      return fmt::format("copy {} from {} to {}", wording::describe_extent(call), array_name(recording, call.source),
                         array_name(recording, call.destination));
    case trace::CallKind::memset:
      return fmt::format("fill {} of {} with the byte {:#04x}", wording::describe_extent(call),
                         array_name(recording, call.destination), static_cast<uint8_t>(call.memset_value));
    case trace::CallKind::launch:
      return fmt::format("run {} of {}", counted(call.launch.grid.count(), "block"),
                         counted(call.launch.block.count(), "thread"));
    case trace::CallKind::synchronize:
      return "wait for the device";
    case trace::CallKind::library:
    case trace::CallKind::early_access:
      return describe_operands(recording, call);
    case trace::CallKind::ordering:
      return describe_ordering(recording, call);
    default:
      return "run";
  }
}

std::string describe_warp(const trace::Launch& launch, uint32_t block, uint32_t warp) {
  if (launch.grid.count() == 1) return fmt::format("warp {}", warp);
  return fmt::format("warp {} of block {}", warp, wording::describe_index(launch.grid, block));
}

std::string describe_event(const LaunchIndex& launch, EventId id) {
  const trace::Event& event = launch.event(id);
  const std::string warp = describe_warp(launch.launch(), event.block, event.warp);
  switch (event.kind) {
    case trace::EventKind::load:
      return warp + " loads";
    case trace::EventKind::store:
      return warp + " stores";
    case trace::EventKind::atomic:
      return warp + " makes an atomic update";
    case trace::EventKind::barrier_arrive:
      return warp + " waits at the barrier";
    case trace::EventKind::barrier_release:
      return fmt::format("block {} passes the barrier", wording::describe_index(launch.launch().grid, event.block));
    case trace::EventKind::warp_sync:
      return warp + " synchronises";
    default:
      return warp + " passes a fence";
  }
}

}  // namespace

AddressSplit split_address(const ArrayShape& shape, int64_t offset_bytes) {
  const Position position = model::position_of(shape, offset_bytes);
  AddressSplit split;
  if (shape.rank == 3) split.terms.push_back({"slice", position.slice, "", shape.slices.stride_bytes});
  if (shape.rank >= 2) split.terms.push_back({"row", position.row, "", shape.rows.stride_bytes});
  split.terms.push_back({shape.rank == 1 ? "index" : "col", position.col, "", shape.cols.stride_bytes});
  std::ranges::stable_sort(split.terms, std::greater{}, &AddressTerm::stride_bytes);

  const trace::DeclaredType& element = shape.element;
  const bool padded = model::has_padding(shape);
  int64_t rest = offset_bytes;
  for (size_t depth = 0; AddressTerm& term : std::views::reverse(split.terms)) {
    term.stride_name = depth == 0                 ? "element size"
                       : depth == 1 && padded     ? "pitch"
                       : depth == 2 && padded     ? "slice pitch"
                       : term.index_name == "col" ? "column size"
                                                  : term.index_name + " size";
    rest -= term.index * static_cast<int64_t>(term.stride_bytes);
    ++depth;
  }
  split.rest_bytes = static_cast<uint32_t>(rest);
  for (const trace::Field& field : element.fields) {
    if (split.rest_bytes - field.offset_bytes < field.size_bytes) split.field = field.name;
  }
  return split;
}

std::string describe_place(const ArrayShape& shape, int64_t offset_bytes) {
  const Position position = model::position_of(shape, offset_bytes);
  switch (position.region) {
    case Region::cell:
      return fmt::format("{} {}", shape.name, wording::describe_position(shape, position));
    case Region::padding:
      return fmt::format("the padding of {}, after {}", shape.name,
                         shape.rank == 1 ? "the last element" : wording::describe_run(shape, position));
    case Region::before:
      return fmt::format("the place {} before {}", format_bytes(-offset_bytes), shape.name);
    default:
      const int64_t beyond = offset_bytes - static_cast<int64_t>(shape.size_bytes);
      if (beyond <= 0) return "the place just past the end of " + shape.name;
      return fmt::format("the place {} past the end of {}", format_bytes(beyond), shape.name);
  }
}

std::string describe_access(const Recording& recording, const LaunchIndex& launch, const Access& access,
                            bool happened) {
  const trace::Event& event = launch.event(access.event);
  const std::string thread = wording::describe_thread(launch.launch(), access.thread);
  const std::string place = access.array == none
                                ? fmt::format("address {:#x}", static_cast<uint64_t>(access.offset_bytes))
                                : describe_place(recording.shape(access.array), access.offset_bytes);
  if (event.faulted) {
    return fmt::format("{} {} to {} {}", thread, happened ? "tried" : "will try", event.writes() ? "write" : "read",
                       place);
  }
  const std::string value = value_text(recording, launch, access);
  if (event.kind == trace::EventKind::atomic) {
    return fmt::format("{} {} {} to {}", thread, happened ? "atomically updated" : "will atomically update", place,
                       value);
  }
  if (event.writes()) return fmt::format("{} {} {} to {}", thread, happened ? "wrote" : "will write", value, place);
  return fmt::format("{} {} {} from {}", thread, happened ? "read" : "will read", value, place);
}

std::string describe_landing(const Recording& recording, const LaunchIndex& launch, const Access& access) {
  if (access.array == none) return "That address belongs to no array.";
  const ArrayShape& shape = recording.shape(access.array);
  const Position position = model::position_of(shape, access.offset_bytes);
  if (position.region == Region::padding && shape.rank > 1) {
    return fmt::format("It left {}, which ends at {} {}, and landed in the padding.",
                       wording::describe_run(shape, position), wording::axis_nouns(shape)[0],
                       model::axes_fastest_first(shape)[0].extent - 1);
  }
  if (position.region != Region::cell) {
    return fmt::format("It left the array ({}) and landed where {} would be.", wording::describe_shape(shape),
                       wording::describe_position(shape, position));
  }
  if (launch.event(access.event).faulted) return "The hardware refuses this access, and the kernel stops.";
  return describe_wrap(recording, launch, access);
}

std::string call_title(const trace::Call& call) {
  if (call.kind != trace::CallKind::launch) return call.function;
  if (is_python(call.api)) {
    if (call.launch.given.empty()) return call.function;  // the package has chosen the grid
    return fmt::format("{} [{}, {}]", call.function, wording::describe_extent(call.launch.grid),
                       wording::describe_extent(call.launch.block));
  }
  return fmt::format("{}<<<{}, {}>>>{}", call.function, wording::describe_extent(call.launch.grid),
                     wording::describe_extent(call.launch.block),
                     call.launch.part == 0 ? "" : fmt::format(", part {}", call.launch.part));
}

bool continues_expression(const trace::Call& previous, const trace::Call& call) {
  // Two calls of one kind are more likely two turns of a loop.
  return is_python(call.api) && call.kind != previous.kind && call.function == previous.function &&
         call.location == previous.location && call.launch.given.empty();
}

std::string describe_call(const Recording& recording, trace::CallIndex index) {
  const trace::Call& call = recording.call(index);
  const std::string task = describe_task(recording, call);
  if (call.succeeded()) {
    const std::string verb = task.substr(0, task.find(' '));
    return fmt::format("{} {}{}.", call.function, verb == "copy" ? "copies" : verb + "s", task.substr(verb.size()));
  }
  return fmt::format("{} was asked to {}, but returned {}{}.", call.function, task, call.error,
                     call.error_inherited ? " because an earlier kernel had failed" : "");
}

std::string describe_moment(const Cursor& cursor) {
  const Span* span = cursor.span();
  if (span == nullptr) return cursor.tick() == 0 ? "before the first call" : "after the last call";
  if (cursor.recording().call(span->call).kind == trace::CallKind::early_access) return "after the host's access";
  const std::string& function = cursor.recording().call(span->call).function;
  if (cursor.tick() == span->last) return "after " + function;
  if (!cursor.event()) return function + " starts";
  return fmt::format("{} ({} of {})", describe_event(*span->launch, *cursor.event()), *cursor.event() + 1,
                     span->launch->size());
}

std::string describe_selection(const Cursor& cursor) {
  const Selection& selection = cursor.selection();
  if (selection.kind == Selection::Kind::line) return fmt::format("line {}", selection.line.line);
  if (selection.kind == Selection::Kind::cell) {
    return describe_place(cursor.recording().shape(selection.array), selection.offset_bytes);
  }
  if (!selection || cursor.launch() == nullptr) return {};
  const trace::Launch& launch = cursor.launch()->launch();
  if (selection.kind == Selection::Kind::warp) return describe_warp(launch, selection.block, selection.warp());
  if (selection.kind == Selection::Kind::block) return "block " + wording::describe_index(launch.grid, selection.block);
  return wording::describe_thread(launch, {selection.block, selection.thread});
}

}  // namespace stridelab::replay
