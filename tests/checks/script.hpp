// Feeds a recorder by hand, with no program behind the records.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "checks/checks.hpp"
#include "checks/recorder.hpp"
#include "checks/vocabulary.hpp"
#include "model/validation.hpp"

namespace stridelab::checks {

using trace::EventKind;

inline constexpr uint64_t array_address = uint64_t{1} << 40;
inline constexpr uint32_t cells = 4096;

// The records of a program with one cleared array of ints, `a`, and one kernel.
class Script {
 public:
  explicit Script(RecorderOptions options = {}, std::span<const ListedCheck> checks = all_checks)
      : recorder(std::move(options), checks) {
    recorder.add(trace::Allocation{.address = array_address, .size_bytes = 4 * cells, .name = "a"});
    recorder.add(trace::Kernel{.name = "k", .location = {"a.cu", 1}, .sites = {{{"a.cu", 1}}}});
    recorder.add(
        trace::Call{.kind = trace::CallKind::memset, .destination = {array_address, 0, 0, 0}, .extent = {4 * cells}});
  }

  void launch(uint32_t blocks) {
    recorder.add(trace::Call{.kind = trace::CallKind::launch, .function = "k", .launch = {0, {blocks}, {64}}});
    batch_ = {++call_};
  }

  // Lane i takes the cell first + i * stride, and every value is different.
  void add(EventKind kind, uint32_t block, uint8_t warp, trace::LaneMask lanes, uint32_t first = 0, int stride = 1) {
    trace::Event event;
    event.address = kind <= EventKind::atomic ? array_address + 4 * uint64_t{first} : 0;
    event.lanes = lanes;
    event.block = block;
    event.warp = warp;
    event.kind = kind;
    event.width_bytes = 4;
    event.pattern = batch_.patterns.size();
    event.values_offset = batch_.values.size();
    trace::LanePattern& pattern = batch_.patterns.emplace_back();
    for (int lane = 0; lane < trace::warp_lanes; ++lane) pattern[lane] = 4 * lane * stride;
    for (size_t i = 0; i < event.values_bytes(); i += 4) {
      const auto bytes = std::as_bytes(std::span(&++value_, 1));
      batch_.values.insert(batch_.values.end(), bytes.begin(), bytes.end());
    }
    batch_.events.push_back(event);
  }

  void send() { recorder.add(std::exchange(batch_, {call_, batch_.first_event + batch_.events.size()})); }

  void end_launch(trace::LaunchEnd end = {}) {
    send();
    end.call = call_;
    recorder.add(std::move(end));
  }

  void copy_to_host() {
    recorder.add(trace::Call{.kind = trace::CallKind::copy,
                             .source = {array_address, 0, 0, 0},
                             .extent = {4 * cells},
                             .data = trace::Bytes(4 * cells)});
    ++call_;
  }

  Run finish() {
    recorder.add(trace::Exit{});
    Run run = recorder.finish({});
    validate(run);
    return run;
  }

  Recorder recorder;

 private:
  trace::CallIndex call_ = 0;
  trace::EventBatch batch_;
  uint32_t value_ = 0;
};

inline size_t count_kind(const Run& run, FindingKind kind) {
  return std::ranges::count(run.results.findings, kind, &Finding::kind);
}

}  // namespace stridelab::checks
