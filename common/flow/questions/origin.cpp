#include <algorithm>
#include <map>
#include <ranges>

#include "flow/engine/slices.hpp"
#include "flow/questions/questions.hpp"
#include "model/box.hpp"

namespace stridelab::flow {
namespace {

struct Store {
  RecordedEvent event;
  int lane = 0;
};

std::optional<Store> last_store(const trace::LaunchDetail& launch, const MarkedMemory& cell, uint32_t block,
                                trace::Moment moment) {
  for (const trace::EventBatch& batch : launch.batches | std::views::reverse) {
    for (const trace::Event& event : batch.events | std::views::reverse) {
      if (!event.writes() || event.faulted || event.space == trace::Space::local) continue;
      const RecordedEvent recorded{&batch, &event};
      if ((event.space == trace::Space::shared && event.block != block) || recorded.moment() > moment) continue;
      const LaneMask lanes = cell.touched_by(recorded);
      if (lanes == 0) continue;
      const bool is_atomic = event.kind == trace::EventKind::atomic;
      return Store{recorded, is_atomic ? trace::warp_lanes - 1 - std::countl_zero(lanes) : std::countr_zero(lanes)};
    }
  }
  return std::nullopt;
}

// Follows one stored value back through its block, and through the other blocks whose stores it was made of.
class StoreFollower {
 public:
  StoreFollower(Inquiry& inquiry, const trace::LaunchDetail& launch, const MarkedMemory& cell, Origin& origin)
      : inquiry_(inquiry),
        launch_(launch),
        origin_(origin),
        patience_(inquiry.replayer),
        values_{Following::values, cell},
        decisions_{Following::decisions, cell} {}

  void follow(const Store& store) {
    std::map<uint32_t, std::vector<RecordedEvent>> writes;
    const uint32_t own_block = store.event->block;
    if (!follow_block(own_block, store.event.moment())) return;
    for_each_access(launch_, [&](const RecordedEvent& event) {
      if (event->writes() && event->space != trace::Space::shared) writes[event->block].push_back(event);
    });
    for (const auto& [block, events] : writes | std::views::reverse) {
      // Blocks are recorded by index, and one with a higher index may have handed its result over.
      const auto feeds = [&](const RecordedEvent& event) {
        return (block < own_block || (hands_over_ && event->kind == trace::EventKind::store)) &&
               decisions_.marked.touched_by(event) != 0;
      };
      if (block == own_block || std::ranges::none_of(events, feeds)) continue;
      if (!patience_.allows_another_block(origin_.gaps)) break;
      follow_block(block, {launch_.call});
    }
    sort_out(store);
  }

 private:
  bool follow_block(uint32_t block, trace::Moment from) {
    const Tape tape = inquiry_.replay(launch_.call, block, none, origin_.gaps);
    if (!tape.code) return false;
    hands_over_ = tape.code->program().blocks_communicate;
    for (Slice* slice : {&values_, &decisions_}) {
      slice_backward(tape, from, *slice);
      slice->marked.shared = {};
    }
    return true;
  }

  // With the first read of each.
  [[nodiscard]] std::vector<Source> cells_read(const Slice& slice, bool before_launch) const {
    std::vector<Source> found;
    for (const Touch& touch : slice.loads) {
      if ((!touch.is_shared() && slice.marked.global.any(touch.address, touch.size_bytes)) != before_launch) continue;
      const Access read = access_of(touch.event, touch.lane);
      inquiry_.for_each_cell(touch, [&](const Cell& cell) { found.push_back({cell, read}); });
    }
    std::ranges::sort(found, {}, [](const Source& source) { return std::pair(source.cell, source.read); });
    found.erase(std::ranges::unique(found, {}, &Source::cell).begin(), found.end());
    return found;
  }

  void sort_out(const Store& store) {
    origin_.sources = cells_read(values_, true);
    origin_.through = cells_read(values_, false);
    std::ranges::set_difference(cells_read(decisions_, true), origin_.sources, std::back_inserter(origin_.deciders), {},
                                &Source::cell, &Source::cell);
    const uint64_t address = store.event.address(store.lane);
    origin_.store_count = std::ranges::count_if(values_.stores, [&](const Touch& touch) {
      return touch.address == address && (!touch.is_shared() || touch.event->block == store.event->block);
    });
  }

  Inquiry& inquiry_;
  const trace::LaunchDetail& launch_;
  Origin& origin_;
  Patience patience_;
  Slice values_, decisions_;
  bool hands_over_ = false;
};

// Whether the call wrote the cell; then `origin` says how.
bool find_transfer(const Inquiry& inquiry, const Cell& cell, trace::CallIndex index, Origin& origin) {
  const trace::Call& call = inquiry.trace.calls[index];
  const model::ArrayShape& array = *inquiry.shape(cell);
  const bool is_snapshot = call.kind == trace::CallKind::snapshot;
  for (const trace::View& operand : model::operands_of(call)) {
    if (!operand.is_written || operand.allocation != array.array.allocation ||
        !model::Box(operand, array.address).covers(cell.offset_bytes))
      continue;
    origin = {.kind = Origin::Kind::library, .call = index, .line = call.location};
    return true;
  }
  if (array.array.is_shared() || call.destination.allocation != array.array.allocation) return false;
  if (!is_snapshot && !model::moves_bytes(call)) return false;
  const model::Box box(call, call.destination, array.address);
  if (box.covered_bytes(cell.offset_bytes, array.element.element_bytes) == 0) return false;
  origin.kind = is_snapshot                          ? Origin::Kind::host
                : call.kind == trace::CallKind::copy ? Origin::Kind::copy
                                                     : Origin::Kind::memset;
  origin.call = index;
  origin.line = call.location;
  if (origin.kind != Origin::Kind::copy) return true;
  const uint64_t address = array.address + std::max(cell.offset_bytes, box.offset_bytes);
  if (const std::optional<Cell> source = inquiry.copied_cell(call, call.destination, address, call.source))
    origin.sources.push_back({*source, {.moment = {index, 0}}});
  return true;
}

// What the call, a copy or a snapshot, left in the cell. Empty if that was not kept.
std::span<const std::byte> bytes_left(const Inquiry& inquiry, const trace::Call& call, const Cell& cell) {
  const model::ArrayShape& array = *inquiry.shape(cell);
  const uint64_t offset_bytes = array.address + cell.offset_bytes - call.destination.address;
  const uint64_t size_bytes = array.element.element_bytes;
  if (call.dimensions != 1 || offset_bytes > call.data.size() || size_bytes > call.data.size() - offset_bytes)
    return {};
  return std::span(call.data).subspan(offset_bytes, size_bytes);
}

// Goes back through the calls to the one that wrote a cell. A snapshot holds a whole buffer, though the host may have
// changed only other cells of it. So it is the answer only until an earlier write turns out to have left the same
// value.
class OriginSearch {
 public:
  OriginSearch(Inquiry& inquiry, const Cell& cell, trace::Moment moment)
      : inquiry_(inquiry), cell_(cell), moment_(moment), marked_(inquiry.marks_of(cell)) {}

  Origin run() && {
    for (trace::CallIndex index = moment_.call + 1; index-- > 0;) {
      const trace::LaunchDetail* launch = inquiry_.replayer.detail(index);
      if (launch ? ends_at_launch(*launch) : ends_at_transfer(index)) break;
    }
    return std::move(origin_);
  }

 private:
  // Whether a later snapshot shows that the host replaced these bytes, or may have.
  [[nodiscard]] bool host_replaced(std::span<const std::byte> written) const {
    if (origin_.kind != Origin::Kind::host) return false;
    return written.empty() ||
           !std::ranges::equal(bytes_left(inquiry_, inquiry_.trace.calls[origin_.call], cell_), written);
  }

  bool ends_at_transfer(trace::CallIndex index) {
    Origin earlier{.gaps = origin_.gaps};
    if (trace::Moment{index} > moment_ || !find_transfer(inquiry_, cell_, index, earlier)) return false;
    if (host_replaced(bytes_left(inquiry_, inquiry_.trace.calls[index], cell_))) return true;
    origin_ = std::move(earlier);
    return origin_.kind != Origin::Kind::host;
  }

  bool ends_at_launch(const trace::LaunchDetail& launch) {
    if (!inquiry_.may_touch(launch.call, cell_)) return false;
    if (!missing_detail(launch).empty())
      add_gap(origin_.gaps, "Some accesses of " + inquiry_.trace.calls[launch.call].function +
                                " were not kept, and one of them may have written this cell.");
    const std::optional<Store> store = last_store(launch, marked_, cell_.block, moment_);
    // Shared memory keeps nothing from an earlier launch.
    if (!store) return inquiry_.shape(cell_)->array.is_shared();
    if (host_replaced(store->event.batch->value(*store->event.event, store->lane))) return true;
    origin_ = {.kind = Origin::Kind::kernel,
               .call = launch.call,
               .line = inquiry_.site(store->event).location,
               .store = access_of(store->event, store->lane),
               .store_count = 1,
               .gaps = origin_.gaps};
    StoreFollower(inquiry_, launch, marked_, origin_).follow(*store);
    return true;
  }

  Inquiry& inquiry_;
  const Cell& cell_;
  trace::Moment moment_;
  MarkedMemory marked_;
  Origin origin_;
};

}  // namespace

Origin find_origin(Inquiry& inquiry, const Cell& cell, trace::Moment moment) {
  if (!inquiry.shape(cell) || inquiry.trace.calls.empty()) return {};
  const trace::Moment end_of_run{static_cast<trace::CallIndex>(inquiry.trace.calls.size() - 1)};
  return OriginSearch(inquiry, cell, std::min(moment, end_of_run)).run();
}

}  // namespace stridelab::flow
