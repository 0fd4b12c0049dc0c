// Work of two streams, or of a stream and the host, that uses the same bytes with nothing to put it in order.
#include <deque>
#include <map>
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/ordering/wait_advice.hpp"
#include "model/box.hpp"
#include "trace/ordering/bytes_in_flight.hpp"

namespace stridelab::checks {
namespace {

using trace::ByteUse;
using trace::CallIndex;

// The host may learn from a callback that the work before it has ended. Only the latest few are asked.
constexpr size_t callbacks_kept = 64;

class MissingWaits : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_call(CallIndex index, const trace::Call& call) override {
    order_.add(index, call);
    if (call.runs_host_code) callbacks_.push_back(index);
    if (callbacks_.size() > callbacks_kept) callbacks_.pop_front();
    if (call.status == trace::Status::not_ready) early_timings_.try_emplace(call.location, index);
    if (!call.succeeded()) return;
    if (call.kind == trace::CallKind::early_access) return note_early_access(index, call);
    if (moves_bytes(call)) {
      use_side(index, call.source, ByteUse::read);
      use_side(index, call.destination, ByteUse::write);
    } else if (call.kind == trace::CallKind::free || (call.kind == trace::CallKind::allocate && call.is_queued)) {
      // Any other free has waited for the device.
      if (!order_.is_idle()) use_side(index, call.destination, ByteUse::write);
    }
    for (const trace::View& operand : operands_of(call)) {
      const ArrayId id = program_.array_of(operand.allocation);
      use_box(index, id, operand.is_written ? ByteUse::write : ByteUse::read, {operand, program_.arrays[id].address});
    }
  }

  void on_requests(const Requests& requests) override {
    const std::vector<trace::Site>& sites = program_.kernel(requests.batch.call).sites;
    for (const Request& request : requests.all) {
      if (request.reach != Reach::inside || request.is_shared()) continue;
      const trace::Event& event = *request.event;
      const ByteUse use = event.kind == trace::EventKind::atomic || sites[event.site].is_volatile ? ByteUse::signal
                          : event.writes()                                                        ? ByteUse::write
                                                                                                  : ByteUse::read;
      ByteSet& bytes = bytes_of(request.array, use);
      request.for_each_range([&](uint64_t begin, uint64_t end) { bytes.add(begin, end); });
    }
  }

  [[nodiscard]] bool accepts(const DigestedLaunch& /*launch*/) const override { return true; }

  void on_digest(const DigestedLaunch& launch) override {
    for (const auto& [id, bytes] : launch.arrays) {
      bytes_of(id, ByteUse::read).add(bytes->read);
      bytes_of(id, ByteUse::read).add(bytes->read_back);
      bytes_of(id, ByteUse::write).add(bytes->written);
      bytes_of(id, ByteUse::signal).add(bytes->atomic);
    }
  }

  void on_launch_end(const ProfilePointer& profile) override {
    for (const Use& used : profile->uses) {
      const ArrayId id = used.first.array;
      const Array& array = program_.arrays[id];
      for (const ByteUse use : {ByteUse::write, ByteUse::signal, ByteUse::read}) {
        ByteSet& offsets = bytes_of(id, use);
        if (offsets.size_bytes() == 0) continue;
        trace::PagedBytes bytes;
        offsets.for_each_stretch(0, array.size_bytes, true, [&](uint64_t begin, uint64_t end) {
          bytes.add(array.address + begin, array.address + end);
        });
        offsets.clear();
        add(profile->call, id, use, std::move(bytes));
      }
    }
  }

  [[nodiscard]] uint64_t state_bytes() const override { return in_flight_.size_bytes(); }

  void report(Review& review) override {
    for (const auto& [lines, overlap] : overlaps_) review.add(draft_missing_wait(overlap, review));
    for (const auto& [line, call] : early_timings_) review.add(draft_early_timing(call, review));
  }

 private:
  ByteSet& bytes_of(ArrayId id, ByteUse use) { return state_of(of_launch_, id)[static_cast<size_t>(use)]; }

  void use_side(CallIndex index, const trace::Endpoint& side, ByteUse use) {
    const ArrayId id = program_.array_of(side.allocation);
    if (id == trace::none) return;
    const trace::Call& call = program_.trace.calls[index];
    Box box(call, side, program_.arrays[id].address);
    if (!call.is_transfer()) box.pitch_bytes = box.extent.width_bytes = program_.arrays[id].size_bytes;
    use_box(index, id, use, box);
  }

  void use_box(CallIndex index, ArrayId id, ByteUse use, const Box& box) {
    const Array& array = program_.arrays[id];
    // A call is done with ordinary host memory when it returns.
    if (program_.trace.allocations[array.ref.allocation].on_host()) return;
    trace::PagedBytes bytes;
    box.for_each_row(array.size_bytes, [&](uint64_t begin, uint64_t end, uint64_t) {
      bytes.add(array.address + begin, array.address + end);
    });
    add(index, id, use, std::move(bytes));
  }

  void add(CallIndex index, ArrayId id, ByteUse use, trace::PagedBytes bytes) {
    CallIndex latest = trace::none;
    in_flight_.add(index, use, std::move(bytes), [&](const trace::BytesInFlight::Conflict& conflict) {
      if (std::exchange(latest, conflict.call) != conflict.call)
        note({conflict.call, index, conflict.use, use, id}, conflict.address);
    });
  }

  void note_early_access(CallIndex index, const trace::Call& access) {
    const trace::View& view = access.views.front();
    const ByteUse use = view.is_written ? ByteUse::write : ByteUse::read;
    const auto conflict = in_flight_.find(trace::none, use, view.address);
    // Registered memory counts as ordinary here, and only copies use it.
    const bool was_written = conflict
                                 ? conflict->use != ByteUse::read
                                 : program_.trace.calls[access.overtaken].destination.allocation == view.allocation;
    note({access.overtaken, index, was_written ? ByteUse::write : ByteUse::read, use,
          program_.array_of(view.allocation)},
         view.address);
  }

  void note(Overlap overlap, uint64_t address) {
    const trace::Call &earlier = program_.trace.calls[overlap.earlier], &later = program_.trace.calls[overlap.later];
    overlap.offset_bytes = static_cast<int64_t>(address - program_.arrays[overlap.array].address);
    overlap.follows_callback = !later.runs_host_code && std::ranges::any_of(callbacks_, [&](CallIndex callback) {
      return callback > overlap.earlier && order_.precedes(overlap.earlier, callback);
    });
    const auto [known, is_new] = overlaps_.try_emplace({earlier.location, later.location}, overlap);
    if (!is_new && std::exchange(known->second.latest, overlap.later) != overlap.later) ++known->second.count;
    known->second.latest = overlap.later;
  }

  trace::CallOrder order_;
  trace::BytesInFlight in_flight_{order_};
  std::vector<std::array<ByteSet, 3>> of_launch_;  // by array and ByteUse
  std::deque<CallIndex> callbacks_;
  std::map<std::pair<trace::SourceLocation, trace::SourceLocation>, Overlap> overlaps_;
  std::map<trace::SourceLocation, CallIndex> early_timings_;
};

}  // namespace

std::unique_ptr<Check> check_missing_waits(const Program& program) { return std::make_unique<MissingWaits>(program); }

}  // namespace stridelab::checks
