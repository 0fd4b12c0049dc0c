// Sums up the blocks that one worker runs, and sets aside the few that must be shown whole.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "digest/array_tracker.hpp"
#include "digest/block_form.hpp"

namespace stridelab::digest {

struct ArrayBounds {
  uint64_t address = 0, size_bytes = 0;  // no bytes: there is no such array
};

// What all workers are told of a launch.
struct LaunchFacts {
  const trace::Launch& launch;
  const trace::Kernel& kernel;
  std::function<ArrayBounds(uint64_t address)> array_at;  // of global and constant memory; any thread may call it
  const std::unordered_set<uint64_t>* known_forms = nullptr;
};

// Its functions throw device::TrialFailed for a launch that no Summary can describe.
class BlockSummer {
 public:
  struct Array {
    uint64_t address = 0;
    ArrayTracker tracker;

    uint32_t storing_block = trace::none;  // the latest that stores to it
    std::optional<uint64_t> origin;        // turns an offset into a place in that block's form
  };

  struct Use {
    SiteUse sums;
    std::vector<uint32_t> first_blocks;  // as many as a sample needs
    uint32_t worst_cost = 0, worst_block = 0;

    // Only for the summer itself.
    uint64_t array_bytes = 0;
    Array* array = nullptr;
    model::Tallier::Place place;
  };

  // This worker could not tell that it is not needed.
  struct Candidate {
    uint64_t task = 0;
    uint64_t sampled_sweeps = 0;            // at least; counted only among a launch's first blocks
    std::vector<trace::EventBatch> pieces;  // first_event counts from the start of the task
  };

  explicit BlockSummer(const LaunchFacts& facts);

  // `first_event` is the number of the span's first event within its task.
  void add(const trace::EventSpan& span, uint64_t task, uint64_t first_event);
  void end_task();

  std::deque<Use> uses;
  std::deque<Array> arrays;
  std::unordered_map<uint64_t, uint32_t> new_forms;  // with the first block of each
  std::map<uint32_t, Candidate> candidates;          // by block

 private:
  struct Piece {
    const trace::EventBatch* batch;
    size_t begin, end;

    [[nodiscard]] std::span<const trace::Event> events() const { return {&batch->events[begin], end - begin}; }
  };

  Use& use_of(const trace::Event& event) {
    Use* use = latest_use_by_site_[event.site];
    return use != nullptr && event.address - use->sums.array_address < use->array_bytes ? *use : find_use(event);
  }
  [[gnu::noinline]] Use& find_use(const trace::Event& event);
  [[nodiscard]] ArrayBounds shared_array_at(uint64_t address) const;
  void note_store(const trace::Event& event);
  void end_block();
  BlockForm add_piece(const Piece& piece, BlockForm form);
  void add_access(const trace::EventBatch& batch, const trace::Event& event, BlockForm& form);
  void enter(const Piece& piece);
  // Of an event of the piece that was entered last.
  const model::Footprint& footprint_of(const trace::Event& event);
  uint64_t count_sampled_sweeps();
  void set_block_aside(uint64_t sampled_sweeps);

  const LaunchFacts& facts_;
  uint64_t form_seed_;
  model::Tallier tallier_;
  model::FootprintCache footprints_;
  const trace::EventBatch* batch_of_footprints_ = nullptr;
  std::vector<Use*> latest_use_by_site_;
  std::map<std::pair<uint32_t, uint64_t>, Use*> use_by_site_and_array_;
  std::unordered_map<uint64_t, uint32_t> array_by_address_;

  // Of the block that has begun.
  uint64_t task_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Array*> stored_arrays_;
  std::deque<trace::EventBatch> batches_;  // that hold those pieces
  bool is_needed_ = false;

  std::vector<trace::EventBatch> spare_batches_;
  uint64_t sampled_sweeps_ = 0, summed_blocks_ = 0, candidate_bytes_ = 0;
};

}  // namespace stridelab::digest
