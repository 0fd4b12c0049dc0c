#include "cpu/instructions/device_text.hpp"

#include <cstring>

#include "cpu/execute/address_spaces.hpp"
#include "device/device_text.hpp"

namespace stridelab::cpu {
namespace {

device::ThreadMemory memory_of(Warp& warp, int lane) {
  return [&warp, lane, region = Region{}](uint64_t address, std::span<std::byte> into) mutable {
    if (!region.holds(address, into.size())) region = region_at(warp, address);
    if (region.holds(address, into.size()))
      std::memcpy(into.data(), lane_bytes(warp, region, address, lane), into.size());
  };
}

}  // namespace

void print(const Op& op, Warp& warp, LaneMask lanes) {
  trace::for_each_lane(lanes, [&](int lane) {
    const device::ThreadMemory memory = memory_of(warp, lane);
    const std::string pattern = device::read_text(memory, warp.row<uint64_t>(op.in[0])[lane]);
    const device::Printed printed = device::format_printf(pattern, warp.row<uint64_t>(op.in[1])[lane], memory);
    device::append_device_text(warp.block.result.standard_output, printed.text);
    warp.row<uint32_t>(op.out[0])[lane] = printed.argument_count;
  });
}

void fail_assertion(const Op& op, Warp& warp, LaneMask lanes) {
  BlockState& block = warp.block;
  trace::for_each_lane(lanes, [&](int lane) {
    const auto address = [&](size_t argument) { return warp.row<uint64_t>(op.in[argument])[lane]; };
    const device::Assertion assertion{address(0), address(1), warp.row<uint32_t>(op.in[2])[lane], address(3)};
    const trace::Dim3 thread = block.launch.launch.block.coordinates(warp.index * warp_lanes + lane);
    warp.fail(device::Fault::assertion, op.site,
              device::report_assertion(assertion, memory_of(warp, lane), block.coordinates, thread,
                                       block.result.standard_error));
  });
}

}  // namespace stridelab::cpu
