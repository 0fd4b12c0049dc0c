// A __syncthreads() that not every thread of the block reaches.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "flow/questions/questions.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

using trace::LaneMask;
using WarpMasks = std::array<LaneMask, 32>;

// The compiled code is the same for a `return` as for a branch that lasts to the kernel's end, so only the text tells.
bool has_return(const trace::Trace& trace, const trace::SourceLocation& first, uint32_t last_line) {
  const auto source = std::ranges::find(trace.sources, first.file, &trace::SourceFile::name);
  if (source == trace.sources.end() || first.line == 0) return false;
  const std::vector<std::string_view> lines = base::split_lines(source->text);
  for (size_t line = first.line; line <= std::min<size_t>(last_line, lines.size()); ++line) {
    const std::string_view text = lines[line - 1];
    if (text.substr(0, text.find("//")).find("return") != std::string_view::npos) return true;
  }
  return false;
}

class Barriers : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_launch_start(const ProfilePointer& profile) override {
    call_ = profile->call;
    block_ = trace::none;
    start_interval();
    visits_.resize(std::max(visits_.size(), program_.kernel(call_).sites.size()));
    in_launch_.clear();
  }

  void on_requests(const Requests& requests) override {
    for (const Request& request : requests.all) {
      const trace::Event& event = *request.event;
      if (event.block != block_) enter_block(event.block);
      if (event.kind == trace::EventKind::barrier_release) {
        release({call_, requests.event_number(request)});
      } else if (event.kind == trace::EventKind::barrier_arrive) {
        arrive(event);
      } else if (event.is_access()) {
        visit(event);
      }
    }
  }

  // Only the first time at each barrier is kept.
  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override {
    Barriers fresh(program_);
    launch.show_new_forms(fresh);
    return std::ranges::all_of(fresh.in_launch_, [&](const auto& entry) { return is_known(entry.first); });
  }

  [[nodiscard]] uint64_t sightings() const override {
    return found_.size() + std::ranges::count_if(in_launch_, [&](const auto& entry) { return !is_known(entry.first); });
  }

  // A thread that faulted or failed an assert is missing for another reason.
  void on_launch_end(const ProfilePointer& profile) override {
    if (profile->cut_short) return;
    for (const auto& [key, divergence] : in_launch_)
      found_.try_emplace({program_.launch(call_).kernel, key.first, key.second}, divergence);
  }

  void report(Review& review) override {
    for (const auto& [key, divergence] : found_) review.add(explain(std::get<2>(key), divergence, review));
  }

 private:
  enum class Way : uint8_t { other_barrier, went_around, ended };

  struct Divergence {
    Witness absent;  // a thread that did not come; its site is the barrier's
    uint32_t other_site = 0;
    uint32_t arrived_threads = 0;
    WarpMasks arrived{};
  };
  struct Visit {
    uint64_t interval = 0;
    WarpMasks lanes{};
  };
  // Threads that missed a barrier ran this site, and those that came to it had not yet.
  struct Suspect {
    uint32_t site = 0;
    Divergence divergence;
  };

  [[nodiscard]] bool is_known(std::pair<uint32_t, Way> key) const {
    return found_.contains({program_.launch(call_).kernel, key.first, key.second});
  }

  void enter_block(uint32_t block) {
    block_ = block;
    suspects_.clear();
    start_interval();
  }

  void start_interval() {
    ++interval_;
    visited_sites_.clear();
    if (!arrivals_.empty()) arrived_ = {};
    arrivals_.clear();
  }

  void visit(const trace::Event& event) {
    Visit& visit = visits_[event.site];
    if (visit.interval != interval_) {
      visit = {interval_};
      visited_sites_.push_back(event.site);
      for (const Suspect& suspect : suspects_) {
        if (suspect.site == event.site)
          in_launch_.try_emplace({suspect.divergence.absent.site, Way::went_around}, suspect.divergence);
      }
    }
    visit.lanes[event.warp] |= event.lanes;
  }

  void arrive(const trace::Event& event) {
    // Numbered barriers are for parts of a block.
    if (event.address != 0) return;
    arrived_[event.warp] |= event.lanes;
    if (std::ranges::find(arrivals_, event.site, &Arrival::site) == arrivals_.end()) {
      arrivals_.push_back({event.site, event.thread(std::countr_zero(event.lanes))});
    }
  }

  void release(trace::Moment moment) {
    if (!arrivals_.empty()) judge(moment);
    start_interval();
  }

  void judge(trace::Moment moment) {
    const std::vector<trace::Site>& sites = program_.kernel(call_).sites;
    const uint32_t barrier = arrivals_[0].site;
    uint32_t arrived_threads = 0;
    for (const LaneMask lanes : arrived_) arrived_threads += std::popcount(lanes);
    const auto divergence = [&](uint32_t thread, uint32_t other_site) {
      return Divergence{{moment, {block_, thread}, barrier}, other_site, arrived_threads, arrived_};
    };
    for (const Arrival& other : arrivals_) {
      // The optimiser may duplicate one barrier of the source.
      if (sites[other.site].location != sites[barrier].location ||
          (!program_.kernel(call_).optimized && other.site != barrier)) {
        in_launch_.try_emplace({barrier, Way::other_barrier}, divergence(other.thread, other.site));
      }
    }
    const uint64_t threads = program_.launch(call_).block.count();
    if (arrived_threads == threads) return;
    uint32_t absent = 0;
    while ((arrived_[absent / trace::warp_lanes] >> absent % trace::warp_lanes & 1) != 0) ++absent;
    in_launch_.try_emplace({barrier, Way::ended}, divergence(absent, barrier));
    for (const uint32_t site : visited_sites_) {
      const WarpMasks& lanes = visits_[site].lanes;
      bool by_arrivals = false;
      for (size_t warp = 0; warp < lanes.size(); ++warp)
        by_arrivals = by_arrivals || (lanes[warp] & arrived_[warp]) != 0;
      if (by_arrivals) continue;
      const auto warp =
          static_cast<uint32_t>(std::ranges::find_if(lanes, [](LaneMask mask) { return mask != 0; }) - lanes.begin());
      suspects_.push_back({site, divergence(warp * trace::warp_lanes + std::countr_zero(lanes[warp]), site)});
    }
  }

  // A thread that missed the barrier and ended without a `return`.
  [[nodiscard]] std::optional<uint32_t> thread_that_passed_by(const Divergence& divergence, Review& review) const {
    const Witness& absent = divergence.absent;
    const trace::Kernel& kernel = program_.kernel(absent.moment.call);
    const auto last_lines = flow::find_last_lines(review.inquiry(), absent.moment.call, absent.thread.block);
    if (last_lines.empty() || kernel.optimized) {
      const trace::Site& site = review.site(absent);
      const uint32_t barrier_line = (site.callers.empty() ? site.location : site.callers.back()).line;
      return has_return(program_.trace, kernel.location, barrier_line) ? std::nullopt
                                                                       : std::optional(absent.thread.thread);
    }
    std::map<trace::SourceLocation, uint32_t> first_to_end_at;
    for (uint32_t thread = 0; thread < last_lines.size(); ++thread) {
      if ((divergence.arrived[thread / trace::warp_lanes] >> thread % trace::warp_lanes & 1) == 0)
        first_to_end_at.emplace(last_lines[thread], thread);
    }
    for (const auto& [line, thread] : first_to_end_at) {
      if (!has_return(program_.trace, line, line.line)) return thread;
    }
    return std::nullopt;
  }

  [[nodiscard]] Draft explain(Way way, Divergence divergence, Review& review) const {
    const std::optional<uint32_t> passer = way == Way::ended ? thread_that_passed_by(divergence, review) : std::nullopt;
    if (passer) divergence.absent.thread.thread = *passer;
    const Severity severity = way != Way::ended ? Severity::error : passer ? Severity::warning : Severity::note;
    const trace::CallIndex call = divergence.absent.moment.call;
    const trace::Launch& launch = program_.launch(call);
    Draft draft = review.draft(FindingKind::barrier_divergence, severity, divergence.absent);
    draft.origins.push_back({.kind = FindingKind::barrier_divergence, .kernel = launch.kernel});
    const trace::SourceLocation& other = program_.kernel(call).sites[divergence.other_site].location;
    const std::string thread = describe_thread(launch, divergence.absent.thread);
    const std::string share = fmt::format("Only {} of a block's {} threads reach this __syncthreads()",
                                          divergence.arrived_threads, launch.block.count());
    const std::string rule =
        "Every thread of a block must reach the same barrier, or the result is undefined and the kernel can hang.";
    if (passer) {
      draft.finding.message = fmt::format(
          "{}: it lies in a branch or loop that others, such as {}, do not take. {} Move it out of that branch, and "
          "give every thread the same number of turns of a loop that holds one.",
          share, thread, rule);
      return draft;
    }
    if (way == Way::ended) {
      draft.finding.message = fmt::format(
          "{}; the others, such as {}, have returned. Current GPUs stop waiting for a thread that has returned, but it "
          "does not do its share of filling shared memory. It is safer to guard the accesses and let every thread go "
          "on.",
          share, thread);
      return draft;
    }
    draft.finding.message =
        way == Way::other_barrier
            ? fmt::format(
                  "While some threads wait at this __syncthreads(), {} waits at the one at {}. {} Move it out of the "
                  "branch, and give every thread the same number of turns of a loop that holds one.",
                  thread, describe_line(other, draft.finding.location), rule)
            : fmt::format(
                  "{}: {} goes around it and carries on at {}. {} Move it out of the branch or loop that only some "
                  "threads take.",
                  share, thread, describe_line(other, draft.finding.location), rule);
    draft.relate(other);
    for (ArrayId id = 0; id < program_.arrays.size(); ++id) {
      if (program_.arrays[id].ref.kernel == launch.kernel) draft.spoils.push_back(id);
    }
    return draft;
  }

  struct Arrival {
    uint32_t site = 0, thread = 0;
  };

  trace::CallIndex call_ = trace::none;
  uint32_t block_ = trace::none;
  uint64_t interval_ = 0;      // counts the stretches between barriers
  std::vector<Visit> visits_;  // by site
  std::vector<uint32_t> visited_sites_;
  WarpMasks arrived_{};
  std::vector<Arrival> arrivals_;  // the first at each site
  std::vector<Suspect> suspects_;
  std::map<std::pair<uint32_t, Way>, Divergence> in_launch_;
  std::map<std::tuple<uint32_t, uint32_t, Way>, Divergence> found_;  // by kernel and site
};

}  // namespace

std::unique_ptr<Check> check_barriers(const Program& program) { return std::make_unique<Barriers>(program); }

}  // namespace stridelab::checks
