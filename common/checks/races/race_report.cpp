#include "checks/races/race_report.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "checks/explain/index_cause.hpp"
#include "checks/explain/sketch.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

using trace::EventKind;

class Explanation {
 public:
  Explanation(const RaceKey& key, const Race& race, const Review& review)
      : key_(key),
        race_(race),
        review_(review),
        shape_(review.shape(key.array)),
        // The reader is who gets a wrong value; beside an atomic, the plain access is what to change.
        later_leads_(key.hazard == Hazard::atomic_and_plain ? is_atomic(race.earlier)
                                                            : race.earlier.kind != EventKind::load),
        lead_(later_leads_ ? race.later : race.earlier),
        other_(later_leads_ ? race.earlier : race.later),
        draft_(review.draft(FindingKind::race, Severity::error, lead_)),
        cell_(review.describe_cell(key.array, race.later.offset_bytes)) {}

  // With whether it names a mistake in an index.
  std::pair<Draft, bool> make() && {
    const Draft other = review_.draft(FindingKind::race, Severity::error, other_);
    draft_.origins.push_back(other.origins[0]);
    draft_.origins.push_back({.kind = FindingKind::race, .kernel = key_.kernel, .array = key_.array});
    draft_.relate(other.finding.location);
    for (const trace::SourceLocation& caller : other.finding.related) draft_.relate(caller);
    draft_.depth = Depth::overlap;
    draft_.finding.occurrences = race_.count;
    if (!race_.knows_earlier_thread) {
      draft_.finding.moment = race_.later.moment;
      draft_.finding.thread = race_.later.thread;
    }
    draft_.finding.message = what_happened();

    const bool blames_index = key_.verdict == Verdict::race && blame_index();
    if (!blames_index) draft_.finding.message += " " + (key_.verdict == Verdict::race ? advice() : excuse());
    const bool is_harmless = key_.verdict == Verdict::lockstep || (key_.hazard == Hazard::same_value && !blames_index);
    if (is_harmless) {
      draft_.finding.severity = Severity::note;
      draft_.depth = Depth::speed;
    } else if (key_.verdict == Verdict::unfenced || key_.verdict == Verdict::unfenced_lock) {
      draft_.finding.severity = Severity::warning;
    }
    if (draft_.finding.picture.empty() && !is_harmless) draft_.finding.picture = picture();
    return {std::move(draft_), blames_index};
  }

 private:
  [[nodiscard]] bool is_atomic(const Witness& witness) const {
    return witness.kind == EventKind::atomic || review_.site(witness).is_atomic;
  }
  [[nodiscard]] std::string who(const Witness& witness) const {
    if (&witness == &race_.earlier && !race_.knows_earlier_thread) return "a thread of another block";
    const trace::Launch& launch = review_.program().launch(witness.moment.call);
    const bool block_goes_without_saying = key_.scope != Scope::blocks && &witness == &other_;
    return block_goes_without_saying ? "thread " + describe_index(launch.block, witness.thread.thread)
                                     : describe_thread(launch, witness.thread);
  }
  [[nodiscard]] bool on_one_line() const { return review_.site(lead_).location == review_.site(other_).location; }
  [[nodiscard]] std::string line_of(const Witness& witness) const {
    return describe_line(review_.site(witness).location, draft_.finding.location);
  }

  [[nodiscard]] std::string what_happened() const {
    const std::string lead = base::capitalized(who(lead_)), other = who(other_);
    const std::string elsewhere = on_one_line() ? "" : " at " + line_of(other_);
    switch (key_.hazard) {
      case Hazard::narrow_scope:
        return fmt::format("{} and {}{} both use an atomic on {}, but one that covers only its own block.", lead, other,
                           elsewhere, cell_);
      case Hazard::lost_update:
        return fmt::format("{} and {} both read and then write {}, so one update can be lost.", lead, other, cell_);
      case Hazard::different_values:
        return fmt::format("{} and {}{} write different values to {}, and either may be the one that stays.", lead,
                           other, elsewhere, cell_);
      case Hazard::same_value:
        return fmt::format("{} and {}{} both write {}, with the same value.", lead, other, elsewhere, cell_);
      case Hazard::atomic_and_plain:
        return fmt::format("{} {} {} while {} may be {} it with the atomic at {}.", lead,
                           lead_.kind == EventKind::load ? "reads" : "writes", cell_, other,
                           other_.kind == EventKind::load ? "reading" : "changing", line_of(other_));
      default:
        return fmt::format("{} reads {}, which {} writes{}, and nothing decides which comes first.", lead, cell_, other,
                           elsewhere);
    }
  }

  // Stores collide most often because their index is wrong.
  bool blame_index() {
    if (!(lead_.kind == EventKind::store && other_.kind == EventKind::store)) return false;
    const ByteSet& stored = review_.program().arrays[key_.array].stored;
    const bool misses_cells = stored.count(0, shape_.size_bytes) < cell_count(shape_) * shape_.element.element_bytes;
    for (const Witness* witness : {&lead_, &other_}) {
      const Use& use = *race_.profile->find(witness->site, key_.array);
      std::optional<IndexCause> cause = find_overlap_cause(use, review_);
      if (!cause) continue;
      const bool is_wrong_stride =
          cause->kind == IndexCause::Kind::stride || cause->kind == IndexCause::Kind::likely_stride;
      // Storing one value twice is harmless, unless a wrong stride has taken those stores away from other cells.
      const bool robs_other_cells = is_wrong_stride && misses_cells && use.access_count <= cell_count(shape_);
      if (key_.hazard == Hazard::same_value && !robs_other_cells) continue;
      if (witness == &other_) draft_.relate(std::exchange(draft_.finding.location, review_.site(other_).location));
      draft_.finding.message = fmt::format("Several threads write the same cells of {}{}:", shape_.name,
                                           misses_cells ? " and miss others" : "");
      cause->text = base::uncapitalized(cause->text);
      cite(*cause, use, review_, draft_);
      draft_.finding.message += fmt::format(" For example, {} and {} both write {}.", who(lead_), who(other_), cell_);
      if (on_one_line()) draft_.finding.picture = overlap_picture(use, shape_);
      return true;
    }
    return false;
  }

  [[nodiscard]] std::string advice() const {
    switch (key_.hazard) {
      case Hazard::narrow_scope:
        return "To the threads of other blocks it is a plain access. Use the atomic without _block, or with "
               "cuda::thread_scope_device.";
      case Hazard::lost_update:
        return "+= and ++ are a load and then a store, and another thread can come between them. Use an atomic such as "
               "atomicAdd, or give each thread a cell of its own and combine the cells afterwards.";
      case Hazard::different_values:
        return key_.scope != Scope::blocks && !on_one_line()
                   ? "Put __syncthreads() between the two lines, or let only one thread write each cell."
                   : "Let only one thread write each cell: check that the index tells all threads apart, or use an "
                     "atomic.";
      case Hazard::same_value:
        return "The result is the same whichever comes last, so this is harmless if it is meant.";
      case Hazard::atomic_and_plain:
        if (key_.scope != Scope::blocks)
          return "An atomic is safe only against other atomics: put __syncthreads() between the two lines.";
        return lead_.kind == EventKind::load ? "Blocks do not wait for each other, so the total is ready only when the "
                                               "kernel has ended: read it in a later kernel."
                                             : "Blocks run in any order and __syncthreads() does not reach across "
                                               "them: set it before the launch, with cudaMemset.";
      default:
        return order_read_and_write();
    }
  }

  [[nodiscard]] std::string order_read_and_write() const {
    if (key_.scope == Scope::blocks) {
      return "Blocks run in any order, and __syncthreads() does not reach across them. Read from one array and write "
             "to another, or split the work into two launches.";
    }
    const char* warning = key_.scope == Scope::lanes ? "Even the threads of one warp need not run in step. "
                                                     : "This run may have been lucky. ";
    return warning + place_the_barrier();
  }

  [[nodiscard]] std::string place_the_barrier() const {
    if (!shape_.array.is_shared())
      return "Read from one array and write to another, or put __syncthreads() between the reads and the writes.";
    if (on_one_line()) {
      return "Put __syncthreads() between one step and the next; if a step overwrites cells that others read in it, "
             "read into a variable, call __syncthreads(), and then write.";
    }
    if (race_.writer_read_first) {
      return fmt::format(
          "A fast thread can overwrite the cell while a slow one has yet to read it: put __syncthreads() after the "
          "reads at {}, before {} runs.",
          line_of(lead_), line_of(other_));
    }
    return fmt::format("Put __syncthreads() after {}, so that every thread has written before any reads.",
                       line_of(other_));
  }

  [[nodiscard]] std::string excuse() const {
    if (key_.verdict == Verdict::lockstep) {
      return "They are in one warp and the memory is volatile, which relies on the warp running in step. Since Volta "
             "that is not promised: put __syncwarp() between the steps.";
    }
    if (key_.verdict == Verdict::different_locks) {
      return "Each holds a lock, but not the same one, so neither waits for the other. Guard the cell with one lock.";
    }
    const std::string reach =
        key_.scope == Scope::blocks && has_block_fence() ? " __threadfence_block() does not reach other blocks." : "";
    if (key_.verdict == Verdict::unfenced_lock) {
      return "They take the same lock, but an atomic does not make other memory visible, so the second can still see "
             "the old data. Call __threadfence() after taking the lock, and again before giving it back." +
             reach;
    }
    return "A flag tells the second thread when to go on, but it can still see the old data, because nothing releases "
           "the data with the flag. Call __threadfence() just before the flag is set; with cuda::atomic, store it "
           "with memory_order_release and load it with memory_order_acquire." +
           reach;
  }

  [[nodiscard]] bool has_block_fence() const {
    return std::ranges::any_of(review_.program().trace.kernels[key_.kernel].sites, [](const trace::Site& site) {
      return site.scope == trace::Scope::block && !site.is_atomic && !site.is_volatile;
    });
  }

  [[nodiscard]] std::string picture() const {
    Sketch sketch(shape_);
    sketch.explain('X', "where such threads collide");
    for (const int64_t offset : race_.offsets) sketch.mark(offset, 'X');
    return sketch.text();
  }

  const RaceKey& key_;
  const Race& race_;
  const Review& review_;
  const ArrayShape& shape_;
  bool later_leads_;
  const Witness &lead_, &other_;
  Draft draft_;
  std::string cell_;
};

}  // namespace

void report_races(const RaceLog& log, Review& review) {
  std::vector<Draft> later;
  for (const auto& [key, race] : log.races()) {
    auto [draft, blames_index] = Explanation(key, race, review).make();
    // Of drafts that merge, the first one speaks.
    if (blames_index) {
      review.add(std::move(draft));
    } else {
      later.push_back(std::move(draft));
    }
  }
  for (Draft& draft : later) review.add(std::move(draft));
}

}  // namespace stridelab::checks
