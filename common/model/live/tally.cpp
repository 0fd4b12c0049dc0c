#include "model/live/tally.hpp"

namespace stridelab::model {

void Tally::add(const Tally& more) {
  for (const auto sum : {&Tally::request_count, &Tally::access_count, &Tally::sectors, &Tally::fewest_sectors,
                         &Tally::used_bytes, &Tally::bank_conflicts}) {
    this->*sum += more.*sum;
  }
  bytes = {std::min(bytes.begin, more.bytes.begin), std::max(bytes.end, more.bytes.end)};
  for (const auto box : {&Tally::threads, &Tally::blocks, &Tally::global_threads}) {
    for (size_t axis = 0; axis < threads.size(); ++axis)
      (this->*box)[axis].include((more.*box)[axis].first, (more.*box)[axis].last);
  }
}

void Tallier::start(const trace::Launch& launch) {
  if (block_ != launch.block) boxes_ = {};
  grid_ = launch.grid;
  block_ = launch.block;
  current_block_ = trace::none;
}

const IndexBox& Tallier::thread_box(uint32_t warp, trace::LaneMask lanes) {
  LaneBox& known = boxes_[warp][lanes == ~trace::LaneMask{0} ? 0 : 1];
  if (known.lanes == lanes) return known.box;
  known = {lanes};
  trace::Dim3 index = block_.coordinates(uint64_t{warp} * trace::warp_lanes);
  for (; lanes != 0; lanes >>= 1) {
    if ((lanes & 1) != 0) {
      known.box[0].include(index.x, index.x);
      known.box[1].include(index.y, index.y);
      known.box[2].include(index.z, index.z);
    }
    if (++index.x < block_.x) continue;
    index.x = 0;
    if (++index.y < block_.y) continue;
    index.y = 0;
    ++index.z;
  }
  return known.box;
}

void Tallier::include_threads(Tally& tally, Place& place, const trace::Event& event, trace::LaneMask lanes) {
  if (current_block_ != event.block) {
    current_block_ = event.block;
    const trace::Dim3 index = grid_.coordinates(event.block);
    block_index_ = {index.x, index.y, index.z};
    block_origin_ = {index.x * block_.x, index.y * block_.y, index.z * block_.z};
  }
  if (place.block != event.block) {
    place = {event.block};
    for (size_t axis = 0; axis < tally.blocks.size(); ++axis)
      tally.blocks[axis].include(block_index_[axis], block_index_[axis]);
  }
  if (lanes == ~trace::LaneMask{0}) place.whole_warps |= 1U << event.warp;
  const IndexBox& box = thread_box(event.warp, lanes);
  for (size_t axis = 0; axis < box.size(); ++axis) {
    tally.threads[axis].include(box[axis].first, box[axis].last);
    tally.global_threads[axis].include(block_origin_[axis] + box[axis].first, block_origin_[axis] + box[axis].last);
  }
}

}  // namespace stridelab::model
