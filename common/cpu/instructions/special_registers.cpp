// %tid, %ctaid, %clock and their like.
#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/lanewise.hpp"
#include "cpu/instructions/vector_unit.hpp"

namespace stridelab::cpu {
namespace {

// From the warp and op.immediate, Value gives one number for all lanes or a function of the lane.
template <class Value>
struct Special {
  static void run(const Op& op, Warp& warp, LaneMask lanes) {
    const auto value_of = Value{}(warp, op.immediate);
    write_result<uint32_t>(op, warp, lanes, [&](int lane) -> uint32_t {
      if constexpr (std::is_integral_v<decltype(value_of)>)
        return value_of;
      else
        return value_of(lane);
    });
  }
};

template <class Value>
Handler special(Value) {
  return Vectorized<Special<Value>>::handler();
}

Handler special_handler(std::string_view name) {
  if (name == "%tid") {
    return special([](const Warp& warp, uint64_t axis) {
      return [ids = &warp.block.launch.thread_ids[axis][warp.index * warp_lanes]](int lane) { return ids[lane]; };
    });
  }
  if (name == "%ctaid")
    return special([](const Warp& warp, uint64_t axis) { return warp.block.coordinates.along(axis); });
  if (name == "%ntid")
    return special([](const Warp& warp, uint64_t axis) { return warp.block.launch.launch.block.along(axis); });
  if (name == "%nctaid")
    return special([](const Warp& warp, uint64_t axis) { return warp.block.launch.launch.grid.along(axis); });
  if (name == "%laneid") return special([](const Warp&, uint64_t) { return [](int lane) { return lane; }; });
  if (name == "%warpid") return special([](const Warp& warp, uint64_t) { return warp.index; });
  if (name == "%dynamic_smem_size")
    return special([](const Warp& warp, uint64_t) { return warp.block.launch.launch.dynamic_shared_bytes; });
  if (name == "%total_smem_size")
    return special([](const Warp& warp, uint64_t) { return warp.block.launch.shared_bytes; });
  return nullptr;
}

// op.immediate says whether lower lanes, this lane and higher lanes are in the mask, from its lowest bit up.
void lane_mask(const Op& op, Warp& warp, LaneMask lanes) {
  write_result<uint32_t>(op, warp, lanes, [&](int lane) {
    const LaneMask self = lane_bits[lane], lower = self - 1;
    return (op.immediate & 1 ? lower : 0) | (op.immediate & 2 ? self : 0) | (op.immediate & 4 ? ~(lower | self) : 0);
  });
}

// No time is modelled: a clock only moves on at each reading, so that a loop which waits for it ends.
void read_clock(const Op& op, Warp& warp, LaneMask lanes) {
  constexpr uint64_t ticks_for_each_reading = 1000;
  warp.clock += ticks_for_each_reading;
  write_result<uint64_t>(op, warp, lanes, [&](int) { return warp.clock; });
}

}  // namespace

Slot read_special_register(Decoder& decoder, const std::string& name, ptx::Type type) {
  static const std::map<std::string_view, uint64_t> masks{
      {"%lanemask_lt", 1}, {"%lanemask_eq", 2}, {"%lanemask_le", 3}, {"%lanemask_gt", 4}, {"%lanemask_ge", 6}};
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer")
    return decoder.resize(decoder.compute({.run = read_clock, .has_effects = true}, u64), u64, type);
  if (name == "%smid" || name.starts_with("%envreg")) return decoder.constant(type, 0);
  if (name == "%nsmid") return decoder.constant(type, 1);
  if (name == "%nwarpid") return decoder.constant(type, trace::max_block_threads / warp_lanes);
  Op op{.run = special_handler(name.substr(0, name.find('.'))),
        .immediate = name.ends_with(".y")   ? 1U
                     : name.ends_with(".z") ? 2U
                                            : 0U};
  if (name.starts_with("%ntid") || name.starts_with("%nctaid")) op.meaning = Meaning::same_for_launch;
  if (const auto mask = masks.find(name); mask != masks.end()) op = {.run = lane_mask, .immediate = mask->second};
  if (!op.run) throw Unsupported{"the register " + name};
  return decoder.resize(decoder.compute(op, u32), u32, type);
}

}  // namespace stridelab::cpu
