// Device memory that is read, or copied to the host, before anything has written it.
#include <algorithm>
#include <set>

#include <map>
#include "checks/checks.hpp"
#include "checks/contents/unwritten.hpp"
#include "checks/contents/warm_ups.hpp"
#include "checks/digested_launch.hpp"
#include "model/box.hpp"

namespace stridelab::checks {
namespace {

using UsedArray = DigestedLaunch::UsedArray;

class UninitializedGlobal : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_call(trace::CallIndex index, const trace::Call& call) override {
    if (call.kind == trace::CallKind::free && call.succeeded() && tracked(call.destination.allocation) != trace::none) {
      static_cast<History&>(states_[program_.array_of(call.destination.allocation)]) = {};
    }
    if (!operands_of(call).empty() && !events_were_lost_) follow_routine(index, call);
    if (!moves_bytes(call) || events_were_lost_) return;
    const ArrayId from = tracked(call.source.allocation), to = tracked(call.destination.allocation);
    forget_reads_of(warm_ups_.on_transfer(call));
    if (from != trace::none && to == trace::none) copy_out(index, call, from);
    if (to == trace::none) return;
    if (from != trace::none && !is_defined(call, call.source, from)) {
      copy_between(call, from, to);
    } else {
      ByteSet& defined = states_[to].defined;
      for_each_row(call, call.destination, to,
                   [&](uint64_t begin, uint64_t end, uint64_t) { defined.add(begin, end); });
    }
    states_[to].latest_call = index;
  }

  void on_launch_start(const ProfilePointer& profile) override {
    profile_ = profile;
    suspects_.clear();
    seen_in_launch_.clear();
    reads_in_launch_.clear();
    launch_synchronizes_ = false;
  }

  void on_requests(const Requests& requests) override {
    if (events_were_lost_) return;
    const trace::Kernel& kernel = program_.kernel(profile_->call);
    for (const Request& request : requests.all) {
      const trace::EventKind kind = request.event->kind;
      launch_synchronizes_ =
          launch_synchronizes_ || kind == trace::EventKind::fence || kind == trace::EventKind::atomic;
      if (request.reach != Reach::inside || request.is_shared()) continue;
      State& state = state_of(states_, request.array);
      if (!state.is_tracked.has_value()) tracked(program_.arrays[request.array].ref.allocation);
      if (!*state.is_tracked) continue;
      if (!suspects_.empty()) follow_suspects(request);
      if (!only_writes(*request.event, kernel)) check_read(requests, request, state);
      if (kind != trace::EventKind::load) {
        request.for_each_range([&](uint64_t begin, uint64_t end) { state.defined.add(begin, end); });
      }
    }
  }

  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override {
    return std::ranges::all_of(
        launch.arrays, [&](const UsedArray& used) { return reads_only_written(used) || reads_only_unwritten(used); });
  }

  // Another launch may write a part of what this one reads.
  [[nodiscard]] bool accepts_repeats(const DigestedLaunch& launch) const override {
    return std::ranges::all_of(launch.arrays, [&](const UsedArray& used) { return reads_only_written(used); });
  }

  void on_digest(const DigestedLaunch& launch) override {
    if (events_were_lost_) return;
    std::set<ArrayId> unwritten;
    for (const UsedArray& used : launch.arrays) {
      if (tracked(program_.arrays[used.id].ref.allocation) == trace::none) continue;
      if (!reads_only_written(used)) unwritten.insert(used.id);
      states_[used.id].defined.add(used.bytes->written);
    }
    for (const Use& use : launch.profile->uses) {
      if (unwritten.contains(use.first.array)) suspect(use.first);
    }
  }

  [[nodiscard]] uint64_t sightings() const override { return sightings_; }

  void on_launch_end(const ProfilePointer& profile) override {
    // A timed launch has no events.
    const trace::LaunchEnd& end = program_.trace.launches.back().end;
    events_were_lost_ = events_were_lost_ || end.events_lost || end.timing;
    for (const Use& use : profile->uses) {
      if (use.first.kind != trace::EventKind::load) state_of(states_, use.first.array).latest_writer = profile;
    }
    // First, since this launch may repeat the very read of the launch whose results it overwrites.
    forget_reads_of(warm_ups_.on_launch(*profile));
    for (Suspect& suspect : suspects_) {
      // Blocks that hand values to each other may have run in another order than the trace has them in.
      if (events_were_lost_ || (launch_synchronizes_ && suspect.set_by_other_block)) continue;
      if (known_reads_.insert(circumstances_of(suspect.read.witness)).second) reads_.push_back(std::move(suspect.read));
    }
    suspects_.clear();
    if (!reads_.empty() && reads_.back().profile == profile) warm_ups_.follow(*profile);
  }

  [[nodiscard]] uint64_t state_bytes() const override {
    uint64_t bytes = 0;
    for (const State& state : states_) bytes += state.defined.size_bytes();
    for (const Suspect& suspect : suspects_) bytes += suspect.read.history.defined.size_bytes();
    for (const UnwrittenRead& read : reads_) bytes += read.history.defined.size_bytes();
    for (const UnwrittenCopy& copy : copies_) bytes += sizeof(copy) + copy.history.defined.size_bytes();
    return bytes;
  }

  void report(Review& review) override {
    for (const UnwrittenRead& read : reads_) report_unwritten(read, review);
    for (const UnwrittenCopy& copy : copies_) report_unwritten(copy, review);
    for (const auto& [place, operand] : operands_) report_unwritten(operand, review);
  }

 private:
  struct State : History {
    std::optional<bool> is_tracked;
  };

  // Copies that agree in all this get one verdict.
  struct CopyCircumstances {
    trace::SourceLocation location;
    std::vector<trace::SourceLocation> callers;
    uint64_t array_bytes = 0;
    uint32_t writing_kernel = trace::none;
    bool is_partly_written = false;

    auto operator<=>(const CopyCircumstances&) const = default;
  };

  // So do reads. A kernel that is launched from another place, or on an array from another, can have another mistake.
  struct ReadCircumstances {
    uint32_t kernel = 0, site = 0;
    std::vector<trace::SourceLocation> launched_at, allocated_at;

    auto operator<=>(const ReadCircumstances&) const = default;
  };

  // An unwritten read of the running launch.
  struct Suspect {
    UnwrittenRead read;
    uint32_t latest_reading_block = 0;
    bool set_by_other_block = false;  // which had not read the cell first, so it may have come first
  };

  void follow_suspects(const Request& request) {
    const trace::Event& event = *request.event;
    for (Suspect& suspect : suspects_) {
      const Witness& witness = suspect.read.witness;
      if (witness.array != request.array || event.block == suspect.latest_reading_block) continue;
      const auto cell = static_cast<uint64_t>(witness.offset_bytes);
      bool touches = false;
      request.for_each_range([&](uint64_t begin, uint64_t end) { touches = touches || (begin <= cell && cell < end); });
      if (!touches) continue;
      if (only_writes(event, program_.kernel(profile_->call))) {
        suspect.set_by_other_block = suspect.set_by_other_block || witness.kind == trace::EventKind::load;
      } else {
        suspect.latest_reading_block = event.block;
      }
    }
  }

  // The host writes the other kinds of memory unseen, and variables start with a value.
  [[nodiscard]] bool is_plain(trace::AllocationId allocation) const {
    return program_.trace.allocations[allocation].kind == trace::MemoryKind::device;
  }

  // The array, if it is plain.
  ArrayId tracked(trace::AllocationId allocation) {
    if (allocation == trace::none) return trace::none;
    const ArrayId id = program_.array_of(allocation);
    state_of(states_, id).is_tracked = is_plain(allocation);
    return is_plain(allocation) ? id : trace::none;
  }

  void for_each_row(const trace::Call& call, const trace::Endpoint& side, ArrayId id, auto visit) const {
    Box(call, side, program_.arrays[id].address).for_each_row(program_.arrays[id].size_bytes, visit);
  }

  [[nodiscard]] bool is_defined(const trace::Call& call, const trace::Endpoint& side, ArrayId id) const {
    bool all = true;
    for_each_row(call, side, id,
                 [&](uint64_t begin, uint64_t end, uint64_t) { all = all && states_[id].defined.all(begin, end); });
    return all;
  }

  [[nodiscard]] std::vector<trace::SourceLocation> lines_of(trace::CallIndex index) const {
    if (index >= program_.trace.calls.size()) return {};
    std::vector<trace::SourceLocation> lines = program_.trace.calls[index].callers;
    lines.push_back(program_.trace.calls[index].location);
    return lines;
  }

  [[nodiscard]] ReadCircumstances circumstances_of(const Witness& read) const {
    const trace::Allocation& allocation = program_.trace.allocations[program_.arrays[read.array].ref.allocation];
    return {program_.launch(read.moment.call).kernel, read.site, lines_of(read.moment.call),
            lines_of(allocation.first_call)};
  }

  // What a warm-up read does not matter.
  void forget_reads_of(const std::vector<trace::CallIndex>& launches) {
    if (launches.empty()) return;
    std::erase_if(reads_, [&](const UnwrittenRead& read) {
      if (std::ranges::count(launches, read.witness.moment.call) == 0) return false;
      known_reads_.erase(circumstances_of(read.witness));
      return true;
    });
  }

  void follow_routine(trace::CallIndex index, const trace::Call& call) {
    forget_reads_of(warm_ups_.on_transfer(call));
    for (const trace::View& operand : call.views) {
      const ArrayId id = tracked(operand.allocation);
      if (id == trace::none) continue;
      State& state = states_[id];
      program_.for_each_range(operand, [&](uint64_t begin, uint64_t end) {
        const uint64_t first = operand.is_read ? state.defined.find(begin, end, false) : end;
        if (first != end)
          operands_.try_emplace({call.location, operand.name},
                                UnwrittenOperand{index, id, first, operand.name, operand.is_written});
        if (operand.is_written) state.defined.add(begin, end);
      });
      if (operand.is_written) state.latest_call = index;
    }
  }

  void copy_out(trace::CallIndex index, const trace::Call& call, ArrayId id) {
    if (is_defined(call, call.source, id)) return;
    const State& state = states_[id];
    const uint64_t size_bytes = program_.arrays[id].size_bytes;
    const uint32_t writer = state.latest_writer ? program_.launch(state.latest_writer->call).kernel : trace::none;
    if (known_copies_.insert({call.location, call.callers, size_bytes, writer, state.defined.any(0, size_bytes)})
            .second) {
      copies_.push_back({index, id, state});
    }
  }

  // The copy of an undefined byte is undefined.
  void copy_between(const trace::Call& call, ArrayId from, ArrayId to) {
    ByteSet packed;
    for_each_row(call, call.source, from, [&](uint64_t begin, uint64_t end, uint64_t before) {
      states_[from].defined.for_each_stretch(begin, end, true, [&](uint64_t first, uint64_t stop) {
        packed.add(before + first - begin, before + stop - begin);
      });
    });
    ByteSet& defined = states_[to].defined;
    for_each_row(call, call.destination, to, [&](uint64_t begin, uint64_t end, uint64_t before) {
      defined.remove(begin, end);
      packed.for_each_stretch(before, before + end - begin, true, [&](uint64_t first, uint64_t stop) {
        defined.add(begin + first - before, begin + stop - before);
      });
    });
  }

  [[nodiscard]] const ByteSet& defined_in(ArrayId id) const {
    static const ByteSet nothing;
    return id < states_.size() ? states_[id].defined : nothing;
  }

  [[nodiscard]] bool reads_only_written(const UsedArray& used) const {
    if (events_were_lost_ || !is_plain(program_.arrays[used.id].ref.allocation)) return true;
    return defined_in(used.id).all(used.bytes->read) && defined_in(used.id).all(used.bytes->atomic);
  }

  // As a benchmark does that never fills its input. The first access of each instruction is then the one to cite.
  [[nodiscard]] bool reads_only_unwritten(const UsedArray& used) const {
    const digest::UsedBytes& bytes = *used.bytes;
    return bytes.written.bound() == 0 && bytes.atomic.bound() == 0 && !defined_in(used.id).any(bytes.read);
  }

  void suspect(const Witness& read) {
    if (!reads_in_launch_.insert(circumstances_of(read)).second) return;
    suspects_.push_back({{read, profile_, states_[read.array]}, read.thread.block});
    if (!known_reads_.contains(circumstances_of(read))) ++sightings_;
  }

  void check_read(const Requests& requests, const Request& request, const State& state) {
    bool all = true;
    request.for_each_range([&](uint64_t begin, uint64_t end) { all = all && state.defined.all(begin, end); });
    const std::pair use(request.event->site, request.array);
    if (all || seen_in_launch_.contains(use)) return;
    trace::for_each_lane(request.footprint->lanes, [&](int lane) {
      const int64_t offset = requests.lane_offset(request, lane);
      if (state.defined.any(offset, offset + request.event->width_bytes) || !seen_in_launch_.insert(use).second) return;
      suspect(requests.witness(request, lane));
    });
  }

  std::vector<State> states_;  // by array
  ProfilePointer profile_;
  bool launch_synchronizes_ = false, events_were_lost_ = false;
  uint64_t sightings_ = 0;
  std::vector<UnwrittenRead> reads_;
  std::vector<Suspect> suspects_;
  std::set<ReadCircumstances> known_reads_, reads_in_launch_;
  std::set<std::pair<uint32_t, ArrayId>> seen_in_launch_;  // sites and their arrays
  WarmUps warm_ups_{program_};
  std::vector<UnwrittenCopy> copies_;
  std::map<std::pair<trace::SourceLocation, std::string>, UnwrittenOperand> operands_;  // by line and name
  std::set<CopyCircumstances> known_copies_;
};

}  // namespace

std::unique_ptr<Check> check_uninitialized_global(const Program& program) {
  return std::make_unique<UninitializedGlobal>(program);
}

}  // namespace stridelab::checks
