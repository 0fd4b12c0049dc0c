// Input that was uploaded, and that nothing ever reads.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantities.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "checks/explain/sketch.hpp"
#include "flow/questions/questions.hpp"
#include "flow/text.hpp"
#include "model/box.hpp"

namespace stridelab::checks {
namespace {

// Asking why a cell was not read goes through every access of a launch; this many take a few hundredths of a second.
constexpr uint64_t most_events_for_a_note = 20'000;

struct Input {
  ByteSet uploaded, read;
  trace::CallIndex upload = trace::none;  // the first
  std::optional<Witness> first_read;
  trace::CallIndex first_routine = trace::none;  // of a library, that read it
};

// The cells of an array that were uploaded, and of which no byte was read or replaced.
struct Unread {
  uint64_t uploaded_count = 0, count = 0, corner_count = 0;
  int64_t first_offset_bytes = 0;
};

// A stencil with no diagonals reads none of these: the corners of a plane, or the edges of a volume.
bool is_corner(const ArrayShape& shape, int64_t offset_bytes) {
  const Position at = position_of(shape, offset_bytes);
  const auto at_end = [](int64_t index, const Axis& axis) {
    return axis.extent > 2 && (index == 0 || index + 1 == static_cast<int64_t>(axis.extent)) ? 1 : 0;
  };
  return at_end(at.slice, shape.slices) + at_end(at.row, shape.rows) + at_end(at.col, shape.cols) >= 2;
}

class UnreadInput : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_call(trace::CallIndex index, const trace::Call& call) override {
    for (const trace::View& operand : operands_of(call)) {
      if (!operand.is_read) continue;
      Input& input = state_of(inputs_, program_.array_of(operand.allocation));
      input.first_routine = std::min(input.first_routine, index);
      program_.for_each_range(operand, [&](uint64_t begin, uint64_t end) { input.read.add(begin, end); });
    }
    if (call.kind != trace::CallKind::copy || !moves_bytes(call)) return;
    const ArrayId source = program_.array_of(call.source.allocation);
    const ArrayId destination = program_.array_of(call.destination.allocation);
    const auto on_device = [&](ArrayId id) { return id != trace::none && !program_.arrays[id].host_sees; };
    if (on_device(source)) {
      add_rows(call, call.source, source, state_of(inputs_, source).read);
    } else if (on_device(destination)) {
      Input& input = state_of(inputs_, destination);
      add_rows(call, call.destination, destination, input.uploaded);
      input.upload = std::min(input.upload, index);
    }
  }

  void on_requests(const Requests& requests) override {
    for (const Request& request : requests.all) {
      if (request.reach != Reach::inside || request.event->kind != trace::EventKind::load ||
          !is_uploaded(request.array)) {
        continue;
      }
      Input& input = inputs_[request.array];
      if (!input.first_read) input.first_read = requests.witness(request, request.first_lane());
      request.for_each_range([&](uint64_t begin, uint64_t end) { input.read.add(begin, end); });
    }
  }

  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return true; }

  void on_digest(const DigestedLaunch& launch) override {
    for (const Use& use : launch.profile->uses) {
      if (use.first.kind == trace::EventKind::load && is_uploaded(use.first.array) &&
          !inputs_[use.first.array].first_read)
        inputs_[use.first.array].first_read = use.first;
    }
    for (const auto& [id, bytes] : launch.arrays) {
      if (!is_uploaded(id)) continue;
      inputs_[id].read.add(bytes->read);
      inputs_[id].read.add(bytes->read_back);
    }
  }

  void on_launch_end(const ProfilePointer& profile) override {
    saw_every_read_ = saw_every_read_ && !profile->cut_short && !program_.trace.launches.back().end.timing;
  }

  [[nodiscard]] uint64_t state_bytes() const override {
    uint64_t bytes = 0;
    for (const Input& input : inputs_) bytes += input.uploaded.size_bytes() + input.read.size_bytes();
    return bytes;
  }

  void report(Review& review) override {
    const trace::Trace& trace = program_.trace;
    if (!saw_every_read_ || !trace.reached_exit || trace.stop) return;
    if (std::ranges::none_of(trace.calls,
                             [](const trace::Call& call) { return call.is_work() && !call.is_transfer(); }))
      return;
    for (ArrayId id = 0; id < inputs_.size(); ++id) {
      if (inputs_[id].upload == trace::none) continue;
      const Unread unread = find_unread(id, review.shape(id));
      if (unread.count == unread.corner_count) continue;
      if (inputs_[id].first_read || inputs_[id].first_routine != trace::none) {
        report_part(id, unread, review);
      } else if (unread.count == unread.uploaded_count) {
        report_whole(id, review);
      }
    }
  }

 private:
  [[nodiscard]] bool is_uploaded(ArrayId id) const { return id < inputs_.size() && inputs_[id].upload != trace::none; }

  void add_rows(const trace::Call& call, const trace::Endpoint& side, ArrayId id, ByteSet& bytes) const {
    const Array& array = program_.arrays[id];
    Box(call, side, array.address).for_each_row(array.size_bytes, [&](uint64_t begin, uint64_t end, uint64_t) {
      bytes.add(begin, end);
    });
  }

  [[nodiscard]] bool is_unread(ArrayId id, const ArrayShape& shape, uint64_t begin) const {
    const uint64_t end = begin + shape.element.element_bytes;
    return inputs_[id].uploaded.contains(begin) && !inputs_[id].read.any(begin, end) &&
           !program_.arrays[id].stored.any(begin, end);
  }

  [[nodiscard]] Unread find_unread(ArrayId id, const ArrayShape& shape) const {
    const Input& input = inputs_[id];
    const uint64_t element_bytes = shape.element.element_bytes;
    Unread unread{.uploaded_count = input.uploaded.count(0, shape.size_bytes) / element_bytes};
    const auto count_cells = [&](uint64_t begin, uint64_t end) {
      for (uint64_t offset = base::round_up(begin, element_bytes); offset + element_bytes <= end;
           offset += element_bytes) {
        const auto at = static_cast<int64_t>(offset);
        if (!is_unread(id, shape, offset) || position_of(shape, at).region != Region::cell) continue;
        ++unread.count;
        if (is_corner(shape, at)) {
          ++unread.corner_count;
        } else if (unread.count == unread.corner_count + 1) {
          unread.first_offset_bytes = at;
        }
      }
    };
    input.read.for_each_stretch(0, shape.size_bytes, false, [&](uint64_t begin, uint64_t end) {
      program_.arrays[id].stored.for_each_stretch(begin, end, false, count_cells);
    });
    return unread;
  }

  // An index of `pixel + channel`, where `pixel * channels + channel` was meant, reads exactly this far.
  [[nodiscard]] std::optional<uint64_t> forgotten_channels(ArrayId id, const ArrayShape& shape,
                                                           const Unread& unread) const {
    constexpr uint64_t fewest_pixels = 16;  // below which the match could be chance
    const uint64_t read_count = unread.uploaded_count - unread.count;
    if (!inputs_[id].read.all(0, read_count * shape.element.element_bytes)) return std::nullopt;
    for (const auto& [channels, used] : {std::pair<uint64_t, uint64_t>{3, 3}, {4, 4}, {4, 3}}) {
      const uint64_t pixels = unread.uploaded_count / channels;
      if (unread.uploaded_count % channels == 0 && pixels >= fewest_pixels && read_count == pixels + used - 1)
        return channels;
    }
    return std::nullopt;
  }

  void report_part(ArrayId id, const Unread& unread, Review& review) const {
    const Input& input = inputs_[id];
    const ArrayShape& shape = review.shape(id);
    Draft draft = input.first_read
                      ? review.draft(FindingKind::unused_input, Severity::warning, *input.first_read)
                      : review.draft(FindingKind::unused_input, Severity::warning, input.first_routine, id);
    draft.depth = Depth::contents;
    draft.origins.push_back(
        {.kind = FindingKind::unused_input, .kernel = program_.launch(draft.finding.moment.call).kernel});
    draft.finding.thread.reset();
    draft.finding.moment = {draft.finding.moment.call};
    draft.finding.offset_bytes = unread.first_offset_bytes;
    draft.finding.message =
        fmt::format("Nothing reads {} of the {} uploaded to {}, such as {}.", base::grouped(unread.count),
                    base::counted(unread.uploaded_count, "cell"), shape.name,
                    describe_position(shape, position_of(shape, unread.first_offset_bytes)));
    if (const std::optional<uint64_t> channels = forgotten_channels(id, shape, unread); channels && input.first_read) {
      draft.finding.message += fmt::format(
          " The reads cover just the first {0}: if each pixel or record has {1} elements, its index must be multiplied "
          "by {1} before the channel is added.",
          *channels == 3 ? "third" : "quarter", *channels);
    } else {
      draft.doubt = Doubt::else_note;
      if (input.first_read) add_refusal(draft, review);
    }
    Sketch sketch(shape);
    sketch.explain('X', "never read");
    sketch.explain('.', "the rest");
    sketch.paint('X', [&](int64_t offset) { return is_unread(id, shape, offset); });
    sketch.mark(unread.first_offset_bytes, 'X');
    draft.finding.picture = sketch.text();
    review.add(std::move(draft));
  }

  // Names the condition that kept the nearest thread from the cell, if there is one.
  static void add_refusal(Draft& draft, Review& review) {
    const trace::CallIndex launch = draft.finding.moment.call;
    if (!review.program_failed() && review.inquiry().replayer.detail(launch)->end.event_count > most_events_for_a_note)
      return;
    const flow::Absence absence = flow::find_absence(
        review.inquiry(), review.cell(draft.array, draft.finding.offset_bytes), launch, flow::Missing::load);
    if (absence.kind == flow::Absence::Kind::no_thread) {
      draft.finding.message += " The pattern of the reads would reach it only beyond the grid.";
      draft.relate(review.call(launch).location);
    } else if (absence.kind == flow::Absence::Kind::turned_away) {
      const flow::Formula& condition = absence.condition.at(0);
      draft.finding.message +=
          fmt::format(" The nearest thread stops short of it at {}, where {}.",
                      describe_line(condition.line, draft.finding.location), flow::describe(condition));
      draft.relate(condition.line);
    }
  }

  void report_whole(ArrayId id, Review& review) const {
    Draft draft = review.draft(FindingKind::unused_input, Severity::warning, inputs_[id].upload, id);
    draft.depth = Depth::contents;
    draft.doubt = Doubt::else_note;
    draft.finding.message = fmt::format("{} is uploaded, but no kernel reads any of it.", review.name(id));
    const auto next =
        std::ranges::upper_bound(program_.trace.launches, inputs_[id].upload, {}, &trace::LaunchDetail::call);
    if (next != program_.trace.launches.end()) draft.relate(review.call(next->call).location);
    review.add(std::move(draft));
  }

  std::vector<Input> inputs_;  // by array
  bool saw_every_read_ = true;
};

}  // namespace

std::unique_ptr<Check> check_unread_input(const Program& program) { return std::make_unique<UnreadInput>(program); }

}  // namespace stridelab::checks
