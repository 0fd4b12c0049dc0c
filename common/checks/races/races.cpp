// Data races, by happens-before: accesses of two threads to one byte, one of them a write, that nothing puts in order.
// A block's accesses are logged as they come and searched at each barrier, but only those of arrays that were both
// written and touched again; at the block's end they are compared with those of the blocks before.
// In a kernel whose threads can signal to each other, those conflicts are only suspects, which its journal decides.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "checks/races/across_blocks.hpp"
#include "checks/races/race_report.hpp"
#include "checks/races/signals.hpp"
#include "checks/races/stored_values.hpp"

namespace stridelab::checks {
namespace {

using trace::EventKind;

// A block that runs long repeats itself, so past the first size its log is cleared of repeats.
constexpr size_t log_size_to_thin = size_t{1} << 19, largest_log = size_t{1} << 22;
constexpr size_t most_meetings = size_t{1} << 23;  // between two barriers of a block; 96 MiB
constexpr size_t history_size = size_t{1} << 16;

constexpr unsigned bit(EventKind kind) { return 1U << static_cast<unsigned>(kind); }

struct Watched {
  std::vector<Access> log;  // of this block; for shared memory, since the last barrier
  size_t first_since_barrier = 0;
  size_t thin_at = log_size_to_thin;
  unsigned kinds_since_barrier = 0, kinds_in_block = 0;
  bool stores_overlap = false;
  bool in_launch = false;
  unsigned kinds_in_launch = 0;
  bool lost_accesses = false;  // in this launch
  StoredValues values;
  AcrossBlocks earlier_blocks;

  [[nodiscard]] std::span<const Access> since_barrier() const { return std::span(log).subspan(first_since_barrier); }

  // A recent access of that kind by the first thread of `access` to the same place.
  [[nodiscard]] const Access* recent(EventKind kind, const Access& access) const {
    constexpr size_t how_far = 96;
    if ((kinds_in_block & bit(kind)) == 0) return nullptr;
    for (const Access& other : log | std::views::reverse | std::views::take(how_far)) {
      const int index = access.first_thread - other.first_thread;
      if (index >= 0 && index < other.thread_count && other.standing.kind == kind &&
          other.offset_of(index) == access.offset_bytes) {
        return &other;
      }
    }
    return nullptr;
  }

  // Keeps the latest of each set of like accesses.
  void thin() {
    const uint32_t barrier = first_since_barrier < log.size() ? log[first_since_barrier].event : UINT32_MAX;
    const auto likeness = [](const Access& access) {
      return std::tuple(access.offset_bytes, access.first_thread, access.site, access.stride_bytes,
                        access.thread_count);
    };
    std::ranges::sort(log, {}, [&](const Access& access) { return std::tuple(likeness(access), ~access.event); });
    log.erase(std::ranges::unique(log, {}, likeness).begin(), log.end());
    std::ranges::sort(log, {}, [](const Access& access) { return std::pair(access.event, access.first_thread); });
    first_since_barrier = std::ranges::lower_bound(log, barrier, {}, &Access::event) - log.begin();
    thin_at = std::max(log_size_to_thin, 2 * log.size());
  }
};

class Races : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_call(trace::CallIndex /*index*/, const trace::Call& call) override {
    const ArrayId id = program_.array_of(call.destination.allocation);
    if (call.kind == trace::CallKind::free && id < watched_.size()) watched_[id].reset();
  }

  void on_launch_start(const ProfilePointer& profile) override {
    profile_ = profile;
    kernel_ = program_.launch(profile->call).kernel;
    has_many_blocks_ = program_.launch(profile->call).grid.count() > 1;
    block_ = trace::none;
    history_room_ = history_size;
    if (std::ranges::any_of(program_.trace.kernels[kernel_].sites, may_listen)) journal_.emplace();
  }

  void on_requests(const Requests& requests) override {
    if (!has_many_blocks_ && program_.launch(profile_->call).block.count() == 1) return;
    sites_ = program_.trace.kernels[kernel_].sites;
    for (const Request& request : requests.all) {
      const trace::Event& event = *request.event;
      if (event.block != block_) {
        end_block();
        block_ = event.block;
      }
      const auto time = static_cast<uint32_t>(requests.event_number(request));
      if (request.reach == Reach::inside) {
        if (event.space != trace::Space::constant) add_access(requests, request, time);
      } else if (!event.is_access()) {
        synchronize(requests, request, time);
      }
    }
  }

  // No block of a digested launch used what another wrote, so only races within a block are left.
  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override {
    Races fresh(program_);
    launch.show_new_forms(fresh);
    return !journal_ && fresh.races_.is_empty() && fresh.overflowed_in_ == trace::none;
  }

  [[nodiscard]] uint64_t sightings() const override { return races_.size() + suspects_.size(); }

  void on_launch_end(const ProfilePointer& /*profile*/) override {
    end_block();
    for (const ArrayId id : std::exchange(in_launch_, {})) {
      Watched& watched = *watched_[id];
      watched.values.forget();
      watched.earlier_blocks = {};
      // Loads alone cannot race, nor can atomics alone if they cover the device.
      const unsigned kinds = std::exchange(watched.kinds_in_launch, 0);
      const bool could_race = kinds != bit(EventKind::load) && (kinds != bit(EventKind::atomic) || has_block_scope());
      if (std::exchange(watched.lost_accesses, false) && could_race) overflowed_in_ = profile_->call;
      watched.in_launch = false;
    }
    if (!journal_) return;
    if (std::ranges::none_of(journal_->logs() | std::views::values, &Journal::Log::is_awaited)) {
      races_.take_over(suspects_);
    } else if (!follow_signals(*journal_, program_, profile_, suspects_, races_)) {
      undecided_in_ = profile_->call;
    }
    journal_.reset();
    suspects_ = {};
  }

  void report(Review& review) override {
    report_races(races_, review);
    if (overflowed_in_ != trace::none) {
      review.omit(fmt::format(
          "A block of {} made more different accesses than the race check can hold, so some races may be missed.",
          review.call(overflowed_in_).function));
    }
    if (undecided_in_ != trace::none) {
      review.omit(fmt::format(
          "The threads of {} share cells and signal to each other more often than the race check can follow, so it "
          "is not known whether they race. A smaller input can be checked.",
          review.call(undecided_in_).function));
    }
  }

 private:
  void synchronize(const Requests& requests, const Request& request, uint32_t time) {
    const trace::Event& event = *request.event;
    Meeting meeting{time, event.warp, event.lanes};
    if (event.kind == EventKind::barrier_arrive) {
      waiting_warps_[event.address % waiting_warps_.size()] |= 1U << event.warp;
      return;
    }
    if (event.kind == EventKind::fence && journal_) journal_->add(requests, request, meeting, sites_[event.site].scope);
    if (event.kind != EventKind::barrier_release && event.kind != EventKind::warp_sync) return;
    if (event.kind == EventKind::barrier_release) {
      const uint32_t warps = std::exchange(waiting_warps_[event.address % waiting_warps_.size()], 0);
      const bool is_of_all = event.address == 0 ||
                             std::cmp_equal(std::popcount(warps), program_.launch(profile_->call).block.warp_count());
      meeting = {time, Meeting::of_warps, is_of_all ? UINT32_MAX : warps};
    }
    const bool is_barrier = meeting.warp == Meeting::of_warps && meeting.members == UINT32_MAX;
    if (!is_barrier) meetings_.push_back(meeting);
    if (meetings_.size() == most_meetings) overflowed_in_ = profile_->call;
    if (is_barrier || meetings_.size() == most_meetings) end_interval();
    if (journal_) journal_->add(requests, request, meeting);
  }

  [[nodiscard]] bool has_block_scope() const {
    return std::ranges::count(program_.trace.kernels[kernel_].sites, trace::Scope::block, &trace::Site::scope) != 0;
  }

  Watched& watch(ArrayId id) {
    std::unique_ptr<Watched>& watched = state_of(watched_, id);
    if (!watched) watched = std::make_unique<Watched>();
    if (watched->kinds_since_barrier != 0) return *watched;
    since_barrier_.push_back(id);
    if (watched->kinds_in_block == 0) in_block_.push_back(id);
    if (!std::exchange(watched->in_launch, true)) in_launch_.push_back(id);
    return *watched;
  }

  void add_access(const Requests& requests, const Request& request, uint32_t time) {
    const trace::Event& event = *request.event;
    const trace::Site& site = sites_[event.site];
    Watched& watched = watch(request.array);
    Access access{Sweep::of(request, request.footprint->runs()[0], time), event.site, standing_of(request, site)};
    if (event.kind != EventKind::load) study_write(requests, request, watched, access);
    for (const LaneRun& run : request.footprint->runs()) {
      static_cast<Sweep&>(watched.log.emplace_back(access)) = Sweep::of(request, run, time);
    }
    if (journal_) journal_->add(requests, request, access, site);
    watched.kinds_since_barrier |= bit(event.kind);
    watched.kinds_in_block |= bit(event.kind);
    if (watched.log.size() >= watched.thin_at) make_room(request.array);
  }

  void study_write(const Requests& requests, const Request& request, Watched& watched, Access& access) {
    const Access* peek = watched.recent(EventKind::load, access);
    if (access.standing.kind == EventKind::atomic) {
      if (peek != nullptr) races_.pair_with_atomic(kernel_, peek->site);
      return;
    }
    const StoredValues::Effect effect =
        watched.values.store(requests, request, program_.arrays[request.array].size_bytes);
    watched.stores_overlap = watched.stores_overlap || effect.overlaps_since_barrier;
    access.differs_since_barrier = effect.differs_since_barrier;
    access.differs_in_launch = effect.differs_in_launch;
    access.standing.updates = peek != nullptr;
  }

  void make_room(ArrayId id) {
    Watched& watched = *watched_[id];
    watched.thin();
    if (watched.thin_at <= largest_log) return;
    watched.lost_accesses = true;
    search_within_block(id);
    watched.log.clear();
    watched.first_since_barrier = 0;
    watched.thin_at = log_size_to_thin;
  }

  [[nodiscard]] RaceScene scene(ArrayId id) {
    return {journal_ ? suspects_ : races_, journal_ ? &*journal_ : nullptr, profile_, kernel_, id};
  }

  void search_within_block(ArrayId id) {
    Watched& watched = *watched_[id];
    if (watched.since_barrier().empty()) return;
    if (std::popcount(watched.kinds_since_barrier) > 1 || watched.stores_overlap)
      within_block_.search(watched.since_barrier(), meetings_, scene(id));
    if ((watched.kinds_since_barrier & bit(EventKind::store)) == 0) return;
    watched.values.pass_barrier(watched.since_barrier(), program_.arrays[id].ref.is_shared() || !has_many_blocks_);
  }

  void end_interval() {
    for (const ArrayId id : since_barrier_) {
      search_within_block(id);
      Watched& watched = *watched_[id];
      const bool is_shared = program_.arrays[id].ref.is_shared();
      if (is_shared && journal_) journal_->settle_shared(id);
      if (is_shared || !has_many_blocks_) watched.log.clear();
      watched.first_since_barrier = watched.log.size();
      watched.kinds_since_barrier = 0;
      watched.stores_overlap = false;
    }
    since_barrier_.clear();
    meetings_.clear();
  }

  void end_block() {
    end_interval();
    for (const ArrayId id : in_block_) {
      Watched& watched = *watched_[id];
      watched.earlier_blocks.add_block(watched.log, scene(id), history_room_);
      watched.log.clear();
      watched.kinds_in_launch |= watched.kinds_in_block;
      watched.first_since_barrier = watched.kinds_in_block = 0;
    }
    in_block_.clear();
    waiting_warps_ = {};
  }

  ProfilePointer profile_;
  std::span<const trace::Site> sites_;
  uint32_t kernel_ = 0, block_ = trace::none;
  bool has_many_blocks_ = false;
  size_t history_room_ = 0;
  std::vector<std::unique_ptr<Watched>> watched_;  // by array
  std::vector<ArrayId> since_barrier_, in_block_, in_launch_;
  std::vector<Meeting> meetings_;             // since the last barrier
  std::array<uint32_t, 16> waiting_warps_{};  // by the number of the barrier
  std::optional<Journal> journal_;
  WithinBlock within_block_;
  RaceLog races_, suspects_;
  trace::CallIndex overflowed_in_ = trace::none, undecided_in_ = trace::none;
};

}  // namespace

std::unique_ptr<Check> check_races(const Program& program) { return std::make_unique<Races>(program); }

}  // namespace stridelab::checks
