// A kernel's output that a copy from the host overwrites before anything has read it.
#include <fmt/format.h>

#include <utility>

#include "checks/checks.hpp"
#include "checks/explain/review.hpp"
#include "model/box.hpp"

namespace stridelab::checks {
namespace {

class UnusedResults : public Check {
 public:
  using Check::Check;

  void on_call(trace::CallIndex index, const trace::Call& call) override {
    for (const trace::View& operand : operands_of(call)) {
      State& state = state_of(states_, program_.array_of(operand.allocation));
      state.unread_launch = trace::none;
      state.last_use = index;
      if (operand.is_written) state.last_write = index;
    }
    if (!moves_bytes(call)) return;
    if (const ArrayId source = program_.array_of(call.source.allocation); source != trace::none) {
      state_of(states_, source).unread_launch = trace::none;
      any_copied_out_ = any_copied_out_ || !program_.arrays[source].host_sees;
    }
    const ArrayId id = program_.array_of(call.destination.allocation);
    if (id == trace::none) return;
    State& state = state_of(states_, id);
    const Box box(call, call.destination, program_.arrays[id].address);
    if (state.unread_launch == trace::none || !overwrites_most(box, state)) return;
    const ArrayId source = program_.array_of(call.source.allocation);
    if (call.kind == trace::CallKind::copy && (source == trace::none || program_.arrays[source].host_sees)) {
      state.lost = {state.unread_launch, index, state.is_only_result};
    }
    state.unread_launch = trace::none;
  }

  void on_launch_end(const ProfilePointer& profile) override {
    for (const Use& use : profile->uses) {
      State& state = state_of(states_, use.first.array);
      state.unread_launch = trace::none;
      state.last_use = profile->call;
    }
    const uint32_t kernel = program_.launch(profile->call).kernel;
    state_of(last_launch_by_kernel_, kernel) = profile->call;
    const bool is_only_result = computes_one_array(*profile);
    for (const Use& use : profile->uses) {
      const Array& array = program_.arrays[use.first.array];
      if (use.first.kind == trace::EventKind::load || array.ref.is_shared() || array.host_sees || profile->cut_short)
        continue;
      State& state = states_[use.first.array];
      if (std::exchange(state.unread_launch, profile->call) != profile->call) {
        state.written = use.bytes;
        state.written_bytes = 0;
      }
      state.written = {std::min(state.written.begin, use.bytes.begin), std::max(state.written.end, use.bytes.end)};
      state.written_bytes = std::min<uint64_t>(state.written_bytes + use.access_count * use.first.width_bytes,
                                               state.written.end - state.written.begin);
      state.last_write = profile->call;
      state.is_only_result = is_only_result;
    }
  }

  void report(Review& review) override {
    for (ArrayId id = 0; id < states_.size(); ++id) {
      const State& state = states_[id];
      // If the kernel ran again or the array was computed again, the first run was a warm-up or a timing.
      if (state.lost && state.last_write < state.lost->copy &&
          last_launch_by_kernel_[program_.launch(state.lost->launch).kernel] < state.lost->copy) {
        report_overwritten(id, *state.lost, state.last_use > state.lost->copy, review);
      } else if (state.unread_launch != trace::none && !any_copied_out_ && program_.trace.reached_exit) {
        report_forgotten(id, state.unread_launch, review);
      }
    }
  }

 private:
  struct Loss {
    trace::CallIndex launch, copy;
    bool is_only_result;
  };
  struct State {
    trace::CallIndex unread_launch = trace::none, last_write = 0, last_use = 0;
    ByteRange written;
    uint64_t written_bytes = 0;
    bool is_only_result = false;  // of a launch that computed it from something
    std::optional<Loss> lost;     // the latest
  };

  // Boundary values are often put back after a kernel; that is a small part.
  static bool overwrites_most(const Box& box, const State& state) {
    const int64_t end_bytes = box.offset_bytes + static_cast<int64_t>(box.span_bytes());
    const bool covers_the_start = box.offset_bytes <= state.written.begin;
    const bool passes_the_middle = 2 * end_bytes > state.written.begin + state.written.end;
    const bool has_over_half_the_bytes = 2 * box.extent.size_bytes() > state.written_bytes;
    return covers_the_start && passes_the_middle && has_over_half_the_bytes;
  }

  [[nodiscard]] bool computes_one_array(const LaunchProfile& profile) const {
    bool reads = false;
    ArrayId output = trace::none;
    for (const Use& use : profile.uses) {
      if (program_.arrays[use.first.array].ref.is_shared()) continue;
      if (use.first.kind == trace::EventKind::load) {
        reads = true;
      } else if (const ArrayId earlier = std::exchange(output, use.first.array);
                 earlier != trace::none && earlier != output) {
        return false;
      }
    }
    return reads;
  }

  static void report_overwritten(ArrayId id, const Loss& loss, bool feeds_a_kernel, Review& review) {
    const trace::Call &launch = review.call(loss.launch), &copy = review.call(loss.copy);
    Draft draft = review.draft(FindingKind::unused_result, Severity::warning, loss.copy, id);
    draft.depth = Depth::contents;
    draft.finding.message = fmt::format(
        "{} overwrites what {} wrote to {} with host data, before anything has read it. To fetch the result, copy the "
        "other way: the destination comes first, as in cudaMemcpy(host, {}, bytes, cudaMemcpyDeviceToHost).",
        copy.function, launch.function, review.name(id), review.name(id));
    // Scratch space may simply be taking the next input. A kernel with inputs and only this output is no such case.
    if (feeds_a_kernel && !loss.is_only_result) draft.doubt = Doubt::else_note;
    draft.relate(launch.location);
    review.add(std::move(draft));
  }

  static void report_forgotten(ArrayId id, trace::CallIndex launch, Review& review) {
    Draft draft = review.draft(FindingKind::unused_result, Severity::note, launch, id);
    draft.depth = Depth::contents;
    draft.origins.push_back({.kind = FindingKind::unused_result});
    draft.finding.message = fmt::format(
        "What {} wrote to {} never reaches the host: the program copies nothing back. If the result is wanted, fetch "
        "it with cudaMemcpy and cudaMemcpyDeviceToHost.",
        review.call(launch).function, review.name(id));
    review.add(std::move(draft));
  }

  std::vector<State> states_;  // by array
  std::vector<trace::CallIndex> last_launch_by_kernel_;
  bool any_copied_out_ = false;
};

}  // namespace

std::unique_ptr<Check> check_unused_results(const Program& program) { return std::make_unique<UnusedResults>(program); }

}  // namespace stridelab::checks
