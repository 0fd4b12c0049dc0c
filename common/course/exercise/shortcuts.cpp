#include "course/exercise/shortcuts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "flow/engine/replayer.hpp"
#include "flow/explainer.hpp"
#include "model/expectation.hpp"
#include "model/layout.hpp"

namespace stridelab::course {
namespace {

// Enough that a cell which is right by chance, or is a constant, does not decide.
constexpr uint64_t sampled_cells = 8;
constexpr size_t most_followed_sources = 64;

// What one result goes back to.
struct Ancestry {
  bool has_input = false;   // that never left the device
  bool has_upload = false;  // from the attempt's own host code
  bool was_changed = false;
};

class AncestryFinder {
 public:
  explicit AncestryFinder(const AttemptRun& attempt)
      : attempt_(attempt), trace_(attempt.run.trace), explainer_(attempt.run) {}

  Ancestry of(const flow::Cell& cell) {
    Ancestry found;
    std::vector<flow::Origin> open{explainer_.origin(cell, {static_cast<trace::CallIndex>(trace_.calls.size() - 1)})};
    for (size_t next = 0; next < open.size() && !found.has_input; ++next) {
      const flow::Origin origin = open[next];
      if (!origin.gaps.empty()) return {.has_input = true, .was_changed = true};
      if (origin.call == trace::none || origin.kind == flow::Origin::Kind::memset) continue;
      const trace::Call& call = trace_.calls[origin.call];
      const bool is_written_by_host = origin.kind == flow::Origin::Kind::host;
      const bool is_copied_from_host = origin.kind == flow::Origin::Kind::copy && is_on_host(call.source);
      if (is_written_by_host || is_copied_from_host) {
        // What the harness copies to the device is the exercise's input.
        const bool is_from_attempt = is_written_by_host || attempt_.by_attempt(call);
        found.has_upload |= is_from_attempt;
        found.has_input |= !is_from_attempt;
        continue;
      }
      if (origin.store)
        found.was_changed |= origin.sources.size() != 1 || value_of(*origin.store) != value_of(origin.sources[0].read);
      for (const std::vector<flow::Source>* sources : {&origin.sources, &origin.deciders}) {
        for (const flow::Source& source : spread_over(*sources)) {
          if (open.size() < most_followed_sources) open.push_back(explainer_.origin(source));
        }
      }
    }
    return found;
  }

 private:
  // The first of each array.
  static std::vector<flow::Source> spread_over(std::vector<flow::Source> sources) {
    const auto repeats = std::ranges::unique(sources, {}, [](const flow::Source& source) { return source.cell.array; });
    sources.erase(repeats.begin(), repeats.end());
    return sources;
  }

  [[nodiscard]] bool is_on_host(const trace::Endpoint& side) const {
    return side.allocation == trace::none || trace_.allocations[side.allocation].on_host();
  }

  [[nodiscard]] trace::Bytes value_of(const flow::Access& access) const {
    const trace::LaunchDetail& launch =
        *std::ranges::find(trace_.launches, access.moment.call, &trace::LaunchDetail::call);
    for (const flow::RecordedEvent& event : flow::accesses_of_block(launch, access.thread.block)) {
      if (event.moment() != access.moment) continue;
      const std::span bytes =
          event.batch->value(*event.event, static_cast<int>(access.thread.thread % trace::warp_lanes));
      return {bytes.begin(), bytes.end()};
    }
    return {};
  }

  const AttemptRun& attempt_;
  const trace::Trace& trace_;
  flow::Explainer explainer_;
};

bool is_on_device(const CellRule& rule, const model::Run& run) {
  const model::ArrayShape* array = array_named(run, rule.array);
  return array != nullptr && !array->array.is_shared() && !run.trace.allocations[array->array.allocation].on_host();
}

}  // namespace

std::optional<Fault> check_device_did_the_work(const Exercise& exercise, const AttemptRun& attempt) {
  const bool has_device_inputs =
      !exercise.reads.empty() &&
      std::ranges::all_of(exercise.reads, [&](const CellRule& rule) { return is_on_device(rule, attempt.run); });
  AncestryFinder finder(attempt);
  for (const CellRule& rule : exercise.writes) {
    const model::ArrayShape* array = array_named(attempt.run, rule.array);
    if (array == nullptr || rule.by != CellRule::Writer::kernel || !(has_device_inputs || rule.is_computed)) continue;
    const uint64_t cells = model::cell_count(*array), samples = std::min(cells, sampled_cells);
    uint64_t from_host = 0;
    for (uint64_t sample = 0; sample < samples; ++sample) {
      const uint64_t middle_of_share = (2 * sample + 1) * cells / (2 * samples);
      const Ancestry ancestry = finder.of({array->array.allocation, model::offset_of_cell(*array, middle_of_share)});
      const bool is_from_uploads_alone = ancestry.has_upload && !ancestry.has_input;
      // Where the inputs start on the host they have to be uploaded, so only a value that no kernel changed counts.
      if (is_from_uploads_alone && (has_device_inputs || !ancestry.was_changed)) ++from_host;
    }
    const bool most_are_from_host = 2 * from_host > samples;
    if (!most_are_from_host) continue;
    return Fault{
        "host-did-the-work",
        fmt::format(
            "The values of {} are right, but they come from your host code: {}. Let a kernel do the work.", array->name,
            has_device_inputs ? "no kernel computes them from the input on the device" : "the kernels only copy them")};
  }
  return std::nullopt;
}

double parallelism_of(const AttemptRun& attempt) {
  uint64_t accesses = 0, one_after_another = 0;
  for (const trace::LaunchDetail& launch : attempt.run.trace.launches) {
    if (!attempt.by_attempt(attempt.run.trace.calls[launch.call])) continue;
    std::map<model::ThreadRef, uint64_t> by_thread;
    uint64_t most = 0;
    flow::for_each_access(launch, [&](const flow::RecordedEvent& event) {
      accesses += std::popcount(event->lanes);
      trace::for_each_lane(event->lanes,
                           [&](int lane) { most = std::max(most, ++by_thread[{event->block, event->thread(lane)}]); });
    });
    one_after_another += most;
  }
  return accesses == 0 ? 0 : static_cast<double>(accesses) / static_cast<double>(one_after_another);
}

LaunchedThreads launched_threads(const AttemptRun& attempt) {
  LaunchedThreads threads;
  for (const trace::Call& call : attempt.run.trace.calls) {
    if (call.kind != trace::CallKind::launch || !attempt.by_attempt(call)) continue;
    threads.total += call.launch.grid.count() * call.launch.block.count();
    for (size_t axis = 0; axis < 3; ++axis) {
      threads.longest_axis =
          std::max(threads.longest_axis, uint64_t{call.launch.grid.along(axis)} * call.launch.block.along(axis));
    }
  }
  return threads;
}

}  // namespace stridelab::course
