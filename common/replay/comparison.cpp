#include "replay/comparison.hpp"

#include <tuple>

#include "model/layout.hpp"
#include "replay/source_code.hpp"

namespace stridelab::replay {
namespace {

// Calls correspond when they are the same kind, go the same way, and as many of their like came before.
const Span* matching_span(const Recording& from, const Span& span, const Recording& to) {
  const trace::Call& wanted = from.call(span.call);
  const auto alike = [&](const trace::Call& call) {
    return call.kind == wanted.kind && call.direction == wanted.direction;
  };
  auto before = std::count_if(from.timeline().spans().data(), &span,
                              [&](const Span& earlier) { return alike(from.call(earlier.call)); });
  const Span* last = nullptr;
  for (const Span& candidate : to.timeline().spans()) {
    if (!alike(to.call(candidate.call))) continue;
    last = &candidate;
    if (before-- == 0) break;
  }
  return last;
}

Tick matching_tick(const Cursor& from, const Recording& to) {
  const Span* span = from.span();
  if (span == nullptr) return from.tick() == 0 ? 0 : to.timeline().last();
  const Span* match = matching_span(from.recording(), *span, to);
  if (match == nullptr) {
    const double fraction = from.timeline().seconds_at(from.tick()) / from.timeline().duration_seconds();
    return to.timeline().tick_at(fraction * to.timeline().duration_seconds());
  }
  if (from.tick() == span->last) return match->last;
  return match->first + (from.tick() - span->first) * (match->last - match->first) / (span->last - span->first);
}

std::optional<uint32_t> matching_index(const trace::Dim3& from, uint32_t linear, const trace::Dim3& to) {
  const trace::Dim3 at = from.coordinates(linear);
  if (at.x >= to.x || at.y >= to.y || at.z >= to.z) return std::nullopt;
  return to.linear(at);
}

// From the line after its opening brace to the brace that closes it.
void add_kernel_body(const Recording& recording, trace::SourceLocation line, std::set<trace::SourceLocation>& lines) {
  constexpr int max_kernel_lines = 400;
  int64_t depth = 0;
  for (int count = 0; count < max_kernel_lines; ++count, ++line.line) {
    const std::string_view text = recording.source_line(line);
    if (depth > 0) lines.insert(line);
    depth += std::ranges::count(text, '{') - std::ranges::count(text, '}');
    if (depth <= 0 && text.find('}') != std::string_view::npos) return;
  }
}

std::set<trace::SourceLocation> lines_run(const Recording& recording) {
  std::set<trace::SourceLocation> lines;
  std::set<uint32_t> kernels;
  for (const Span& span : recording.timeline().spans()) {
    const trace::Call& call = recording.call(span.call);
    lines.insert(call.location);
    if (span.launch == nullptr || !kernels.insert(call.launch.kernel).second) continue;
    add_kernel_body(recording, span.launch->kernel().location, lines);
    lines.insert(span.launch->kernel().helper_lines.begin(), span.launch->kernel().helper_lines.end());
  }
  return lines;
}

std::string_view code_of(const Recording& recording, const trace::SourceLocation& location) {
  const std::string_view line = code_on_line(recording, location);
  return line.substr(0, line.find_last_not_of(" \t{}") + 1);
}

auto sizes_of(const trace::Call& call) {
  return std::tuple(call.extent.width_bytes, call.extent.height_rows, call.extent.depth_slices, call.source.pitch_bytes,
                    call.destination.pitch_bytes, call.memset_value, call.launch.grid, call.launch.block);
}

}  // namespace

ArrayId matching_array(const Recording& from, ArrayId array, const Recording& to) {
  const std::string& name = from.shape(array).name;
  return to.array_named(name,
                        std::ranges::count(std::span(from.arrays()).first(array), name, &model::ArrayShape::name));
}

int64_t matching_offset(const model::ArrayShape& from, int64_t offset_bytes, const model::ArrayShape& to) {
  if (from.rank != to.rank) return cell_start(to, offset_bytes);
  const model::Position position = model::position_of(from, offset_bytes);
  return model::offset_of(to, position.slice, position.row, position.col);
}

Selection matching_selection(const Cursor& from, const Cursor& to) {
  Selection selection = from.selection();
  if (selection.kind == Selection::Kind::cell) {
    const ArrayId array = matching_array(from.recording(), selection.array, to.recording());
    if (array == none) return {};
    const int64_t offset =
        matching_offset(from.recording().shape(selection.array), selection.offset_bytes, to.recording().shape(array));
    return Selection::of_cell(array, offset, selection.block);
  }
  if (!selection.is_threads()) return selection;
  if (from.launch() == nullptr || to.launch() == nullptr) return {};
  const trace::Launch& old_launch = from.launch()->launch();
  const trace::Launch& new_launch = to.launch()->launch();
  const auto block = matching_index(old_launch.grid, selection.block, new_launch.grid);
  const auto thread = selection.kind == Selection::Kind::thread
                          ? matching_index(old_launch.block, selection.thread, new_launch.block)
                          : std::optional(selection.thread);
  if (!block || !thread || *thread >= new_launch.block.count()) return {};
  selection.block = *block;
  selection.thread = *thread;
  return selection;
}

void follow(const Cursor& leader, Cursor& follower) {
  follower.seek(matching_tick(leader, follower.recording()));
  Selection selection = matching_selection(leader, follower);
  if (selection != follower.selection()) follower.select(std::move(selection));

  const std::vector<Lanes>& led = leader.highlight().accesses();
  const std::vector<Lanes>& own = follower.highlight().accesses();
  if (!leader.focus() || led.empty() || led.size() != own.size()) return;
  const auto focused = first_from(led, leader.focus()->event);
  if (focused == led.end()) return;
  const Lanes& same = own[focused - led.begin()];
  follower.set_focus(follower.launch()->access(same.event, std::countr_zero(same.mask)));
}

std::set<trace::SourceLocation> differing_lines(const Recording& own, const Recording& other) {
  std::set<std::string_view> other_code{""};
  for (const trace::SourceLocation& line : lines_run(other)) other_code.insert(code_of(other, line));
  std::set<trace::SourceLocation> lines = lines_run(own);
  std::erase_if(lines, [&](const auto& line) { return other_code.contains(code_of(own, line)); });
  for (const Span& span : own.timeline().spans()) {
    const trace::Call& call = own.call(span.call);
    const Span* match = matching_span(own, span, other);
    if (match == nullptr) continue;
    const trace::Call& twin = other.call(match->call);
    if (twin.location == call.location && sizes_of(twin) != sizes_of(call)) lines.insert(call.location);
  }
  return lines;
}

}  // namespace stridelab::replay
