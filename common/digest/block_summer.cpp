#include "digest/block_summer.hpp"

#include <algorithm>

#include "device/trial.hpp"
#include "model/live/profile.hpp"

namespace stridelab::digest {
namespace {

using trace::EventKind;
using trace::Space;

// A block is held until its end, and those that are set aside until the launch's.
constexpr size_t max_batches_of_a_block = 512;
constexpr uint64_t max_candidate_bytes = uint64_t{384} << 20;
// With more forms than this, the data seems to decide where each block goes, and a digest would save nothing.
constexpr uint64_t forms_always_allowed = 64, blocks_for_each_further_form = 8;

}  // namespace

BlockSummer::BlockSummer(const LaunchFacts& facts)
    : facts_(facts),
      form_seed_(base::hash_pair(facts.launch.kernel, facts.launch.block.count())),
      latest_use_by_site_(facts.kernel.sites.size()) {
  tallier_.start(facts.launch);
}

void BlockSummer::add(const trace::EventSpan& span, uint64_t task, uint64_t first_event) {
  if (!pieces_.empty() && pieces_.back().events().back().block != span.events.front().block) end_block();
  for (; pieces_.empty() ? !batches_.empty() : &batches_.front() != pieces_.front().batch; batches_.pop_front())
    spare_batches_.push_back(std::move(batches_.front()));
  if (batches_.size() == max_batches_of_a_block) throw device::TrialFailed{};
  if (spare_batches_.empty()) spare_batches_.emplace_back();
  trace::EventBatch& batch = batches_.emplace_back(std::move(spare_batches_.back()));
  spare_batches_.pop_back();
  trace::EventSpan{span.events, span.patterns}.copy_to(batch);
  batch.first_event = first_event;
  batch_of_footprints_ = nullptr;
  task_ = task;

  // How a load is tracked depends on whether its block stores to that array, even later.
  const size_t count = batch.events.size();
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    for (const uint32_t block = batch.events[begin].block; end < count && batch.events[end].block == block; ++end) {
      if (const trace::Event& event = batch.events[end]; event.kind == EventKind::store && event.space != Space::shared)
        note_store(event);
    }
    pieces_.push_back({&batch, begin, end});
    if (end < count) end_block();
  }
}

void BlockSummer::end_task() {
  if (!pieces_.empty()) end_block();
}

ArrayBounds BlockSummer::shared_array_at(uint64_t address) const {
  for (const trace::SharedVariable& variable : facts_.kernel.shared_variables) {
    const uint64_t size_bytes = variable.size_bytes != 0 ? variable.size_bytes : facts_.launch.dynamic_shared_bytes;
    if (address - variable.address < size_bytes) return {variable.address, size_bytes};
  }
  return {};
}

BlockSummer::Use& BlockSummer::find_use(const trace::Event& event) {
  if (event.space == Space::local) throw device::TrialFailed{};
  const ArrayBounds bounds =
      event.space == Space::shared ? shared_array_at(event.address) : facts_.array_at(event.address);
  if (bounds.size_bytes == 0) throw device::TrialFailed{};
  Use*& use = use_by_site_and_array_[{event.site, bounds.address}];
  if (use == nullptr) {
    const auto [array, is_new] = array_by_address_.try_emplace(bounds.address, arrays.size());
    if (is_new) arrays.push_back({bounds.address});
    use = &uses.emplace_back(Use{.sums = {bounds.address, event.site, event.kind, event.space},
                                 .array_bytes = bounds.size_bytes,
                                 .array = &arrays[array->second]});
  }
  return *(latest_use_by_site_[event.site] = use);
}

void BlockSummer::note_store(const trace::Event& event) {
  Array& array = *use_of(event).array;
  if (std::exchange(array.storing_block, event.block) != event.block) stored_arrays_.push_back(&array);
}

void BlockSummer::enter(const Piece& piece) {
  if (std::exchange(batch_of_footprints_, piece.batch) != piece.batch) footprints_.start(*piece.batch);
}

const model::Footprint& BlockSummer::footprint_of(const trace::Event& event) {
  footprints_.trim();
  return footprints_.get(event.pattern, event.lanes, event.width_bytes);
}

void BlockSummer::add_access(const trace::EventBatch& batch, const trace::Event& event, BlockForm& form) {
  Use& use = use_of(event);
  const model::Footprint& footprint = footprint_of(event);
  const uint64_t offset = event.address - use.sums.array_address;
  const bool is_inside = std::cmp_less_equal(-footprint.bounds.begin, offset) &&
                         std::cmp_less_equal(footprint.bounds.end, use.array_bytes - offset);
  if (event.faulted || !is_inside) throw device::TrialFailed{};

  if (use.place.block != event.block && use.first_blocks.size() < model::sampling::first_blocks_of_a_use) {
    use.first_blocks.push_back(event.block);
    is_needed_ = true;
  }
  const uint32_t cost = tallier_.add(use.sums.tally, use.place, batch, event, footprint, static_cast<int64_t>(offset));
  if (cost > use.worst_cost) {
    use.worst_cost = cost;
    use.worst_block = event.block;
    is_needed_ = true;
  }
  if (event.space == Space::shared) return form.add_placed(event, footprint, event.address);

  Array& array = *use.array;
  if (event.kind == EventKind::atomic) {
    form.add_unplaced(event);
    array.tracker.add_atomic(footprint, offset);
  } else if (array.storing_block != event.block) {
    form.add_unplaced(event);
    array.tracker.add_load(footprint, offset);
  } else {
    if (!array.origin)
      array.origin = base::hash_pair(std::ranges::find(stored_arrays_, &array) - stored_arrays_.begin(), 0) - offset;
    form.add_placed(event, footprint, *array.origin + offset);
    for (const model::ByteRange& range : footprint.ranges())
      array.tracker.add_to_block(offset + range.begin, offset + range.end, event.writes());
  }
}

[[gnu::flatten]] BlockForm BlockSummer::add_piece(const Piece& piece, BlockForm form) {
  enter(piece);
  for (const trace::Event& event : piece.events()) {
    if (event.is_access()) {
      add_access(*piece.batch, event, form);
    } else if (event.kind == EventKind::fence || event.kind == EventKind::outside_mask) {
      throw device::TrialFailed{};
    } else {
      form.add_meeting(event);
    }
  }
  return form;
}

void BlockSummer::end_block() {
  const uint32_t block = pieces_.front().events().front().block;
  is_needed_ = model::sampling::is_telling(block, facts_.launch.grid);
  BlockForm form(form_seed_);
  for (const Piece& piece : pieces_) form = add_piece(piece, form);
  for (Array* array : stored_arrays_) {
    array->tracker.end_block();
    array->origin.reset();
  }
  stored_arrays_.clear();

  if (!facts_.known_forms->contains(form.hash()) && new_forms.try_emplace(form.hash(), block).second) is_needed_ = true;
  if (new_forms.size() > forms_always_allowed + ++summed_blocks_ / blocks_for_each_further_form)
    throw device::TrialFailed{};
  if (sampled_sweeps_ < model::sampling::small_launch_sweeps) {
    set_block_aside(count_sampled_sweeps());
  } else if (is_needed_) {
    set_block_aside(0);
  }
  pieces_.clear();
}

uint64_t BlockSummer::count_sampled_sweeps() {
  uint64_t sweeps = 0;
  std::unordered_map<const Use*, std::array<uint32_t, trace::max_block_threads / trace::warp_lanes>> turns;
  for (const Piece& piece : pieces_) {
    enter(piece);
    for (const trace::Event& event : piece.events()) {
      if (event.is_access() && ++turns[&use_of(event)][event.warp] <= model::sampling::turns)
        sweeps += footprint_of(event).runs().size();
    }
  }
  return sweeps;
}

void BlockSummer::set_block_aside(uint64_t sampled_sweeps) {
  sampled_sweeps_ += sampled_sweeps;
  Candidate& candidate = candidates[pieces_.front().events().front().block] = {task_, sampled_sweeps};
  for (const Piece& piece : pieces_)
    candidate_bytes_ +=
        candidate.pieces.emplace_back(part_of(*piece.batch, piece.begin, piece.end, false)).size_bytes();
  if (candidate_bytes_ > max_candidate_bytes) throw device::TrialFailed{};
}

}  // namespace stridelab::digest
