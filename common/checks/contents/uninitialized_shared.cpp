// Reads of shared memory that no thread of the block has written.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "checks/checks.hpp"
#include "checks/contents/unwritten.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "checks/explain/sketch.hpp"

namespace stridelab::checks {
namespace {

using trace::LaneMask;

// Keeps its findings apart from those that a wrong index makes in global memory.
constexpr uint8_t in_shared_memory = UINT8_MAX;

// Spare threads at a ragged edge often compute with an unfilled part of a tile and then store nothing. So a read counts
// only once its thread writes to global memory, or another thread that has read what it stored does.
class UninitializedShared : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_launch_start(const ProfilePointer& profile) override {
    call_ = profile->call;
    block_ = trace::none;
  }

  void on_requests(const Requests& requests) override {
    if (program_.launch(requests.batch.call).part > 1) return;  // the parts before have filled shared memory
    for (const Request& request : requests.all) {
      const trace::Event& event = *request.event;
      if (event.block != block_) enter_block(event.block);
      if (event.kind == trace::EventKind::barrier_arrive) arrived_threads_ += std::popcount(event.lanes);
      if (event.kind == trace::EventKind::barrier_release) {
        some_returned_ = some_returned_ || arrived_threads_ < program_.launch(call_).block.count();
        arrived_threads_ = 0;
      }
      if (request.reach != Reach::inside) continue;
      if (request.is_shared()) {
        access(requests, request);
        continue;
      }
      const LaneMask tainted = tainted_[event.warp] & request.footprint->lanes;
      if (tainted != 0 && event.writes()) {
        confirm(event.thread(std::countr_zero(tainted)));
      } else {
        trace::for_each_lane(tainted,
                             [&](int lane) { note_fetch(event.thread(lane), requests.batch.value(event, lane)); });
      }
    }
  }

  // What becomes of an unwritten cell depends on values too, so no block may read one at all.
  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override {
    UninitializedShared fresh(program_);
    launch.show_new_forms(fresh);
    return !fresh.has_seen_unwritten_read_;
  }

  [[nodiscard]] uint64_t sightings() const override { return found_.size(); }

  void report(Review& review) override {
    for (const auto& [key, read] : found_) {
      const ArrayShape& shape = review.shape(read.witness.array);
      Draft draft = review.draft(FindingKind::uninitialized, Severity::warning, read.witness);
      draft.depth = Depth::contents;
      draft.origins.push_back({.kind = FindingKind::uninitialized, .kernel = key.first, .variant = in_shared_memory});
      draft.finding.message =
          fmt::format("{}, which no thread of its block had written, and the value went into the result. {}",
                      base::capitalized(review.describe(read.witness)), advice(read));
      Sketch sketch(shape);
      sketch.explain('X', "this read");
      sketch.explain('o', "written");
      sketch.explain('.', "not written");
      sketch.paint('o', [&](int64_t offset) { return read.written.contains(offset); });
      sketch.mark(read.witness.offset_bytes, 'X');
      draft.finding.picture = sketch.text();
      review.add(std::move(draft));
    }
  }

 private:
  struct Read {
    Witness witness;
    ByteSet written;
    bool some_returned = false;
  };
  struct Variable {
    ByteSet written;
    ByteSet clean;  // written by a thread that had read nothing undefined
    bool is_in_block = false;
  };

  static std::string advice(const Read& read) {
    if (read.some_returned) {
      return "Some threads returned before the barrier, so their cells were never filled. Let every thread go on, and "
             "store 0 where there is nothing to load.";
    }
    return "Shared memory starts with whatever was left in it. Set every cell that is read, halo and ragged edge "
           "included, and call __syncthreads() before reading.";
  }

  void enter_block(uint32_t block) {
    block_ = block;
    arrived_threads_ = 0;
    some_returned_ = false;
    if (in_block_.empty()) return;
    for (const ArrayId id : in_block_) variables_[id] = {};
    in_block_.clear();
    tainted_ = {};
    reads_.clear();
    fetched_.clear();
  }

  void access(const Requests& requests, const Request& request) {
    const trace::Event& event = *request.event;
    Variable& variable = state_of(variables_, request.array);
    if (!std::exchange(variable.is_in_block, true)) in_block_.push_back(request.array);
    if (!only_writes(event, program_.kernel(call_))) {
      bool all_clean = true;
      request.for_each_range(
          [&](uint64_t begin, uint64_t end) { all_clean = all_clean && variable.clean.all(begin, end); });
      if (!all_clean) taint_readers(requests, request, variable);
    }
    if (!event.writes()) return;
    request.for_each_range([&](uint64_t begin, uint64_t end) {
      variable.written.add(begin, end);
      variable.clean.add(begin, end);
    });
    trace::for_each_lane(tainted_[event.warp] & request.footprint->lanes, [&](int lane) {
      if (was_fetched(event.thread(lane), requests.batch.value(event, lane))) return;
      const int64_t offset = requests.lane_offset(request, lane);
      variable.clean.remove(offset, offset + event.width_bytes);
      passed_on_ = read_by_thread_[event.thread(lane)];
    });
  }

  // A spare thread that has computed with undefined cells may still bring a good value for the next tile.
  void note_fetch(uint32_t thread, std::span<const std::byte> value) {
    constexpr size_t most_fetches = 8;  // more than a thread brings for one tile
    std::vector<trace::Bytes>& values = fetched_[thread];
    if (values.size() == most_fetches) values.erase(values.begin());
    values.emplace_back(value.begin(), value.end());
  }

  [[nodiscard]] bool was_fetched(uint32_t thread, std::span<const std::byte> value) const {
    const auto values = fetched_.find(thread);
    return values != fetched_.end() && std::ranges::any_of(values->second, [&](const trace::Bytes& fetched) {
             return std::ranges::equal(fetched, value);
           });
  }

  void taint_readers(const Requests& requests, const Request& request, const Variable& variable) {
    const trace::Event& event = *request.event;
    trace::for_each_lane(request.footprint->lanes & ~tainted_[event.warp], [&](int lane) {
      const int64_t offset = requests.lane_offset(request, lane);
      if (variable.clean.any(offset, offset + event.width_bytes) ||
          is_in_written_record(request.array, variable, offset))
        return;
      const bool is_second_hand = variable.written.contains(offset);
      tainted_[event.warp] |= LaneMask{1} << lane;
      has_seen_unwritten_read_ = true;
      read_by_thread_[event.thread(lane)] = is_second_hand ? passed_on_ : reads_.size();
      if (!is_second_hand) reads_.push_back(requests.witness(request, lane));
    });
  }

  // Copying a whole struct reads its padding and its unused fields too.
  [[nodiscard]] bool is_in_written_record(ArrayId id, const Variable& variable, uint64_t offset) const {
    const ArrayRef& ref = program_.arrays[id].ref;
    const trace::DeclaredType& type = program_.trace.kernels[ref.kernel].shared_variables[ref.shared_variable].type;
    if (type.scalar != trace::ScalarKind::record || type.element_bytes == 0) return false;
    const uint64_t start = offset - offset % type.element_bytes;
    return variable.clean.any(start, start + type.element_bytes);
  }

  void confirm(uint32_t thread) {
    const Witness& witness = reads_[read_by_thread_[thread]];
    const std::pair key(program_.launch(call_).kernel, witness.site);
    if (!found_.contains(key)) found_[key] = {witness, variables_[witness.array].written, some_returned_};
  }

  trace::CallIndex call_ = trace::none;
  uint32_t block_ = trace::none;
  uint32_t arrived_threads_ = 0;
  bool some_returned_ = false, has_seen_unwritten_read_ = false;
  std::vector<Variable> variables_;  // by array
  std::vector<ArrayId> in_block_;
  std::array<LaneMask, 32> tainted_{};  // by warp
  std::vector<Witness> reads_;          // the first undefined read of each thread
  std::array<size_t, trace::max_block_threads> read_by_thread_{};
  std::map<uint32_t, std::vector<trace::Bytes>> fetched_;  // from global memory, by each thread since it was tainted
  size_t passed_on_ = 0;                                   // the read behind the latest tainted store
  std::map<std::pair<uint32_t, uint32_t>, Read> found_;    // by kernel and site
};

}  // namespace

std::unique_ptr<Check> check_uninitialized_shared(const Program& program) {
  return std::make_unique<UninitializedShared>(program);
}

}  // namespace stridelab::checks
