#include "cpu/execute/address_spaces.hpp"

#include "device/address_map.hpp"

namespace stridelab::cpu {
namespace {

// Only what strays outside the frames is recorded.
Region local_region(const Warp& warp, uint64_t address) {
  if (warp.local.empty()) return {.space = trace::Space::local};
  constexpr uint64_t begin = local_window + local_origin;
  const uint64_t end = begin + warp.local_stride_bytes - 2 * local_margin_bytes;
  if (address >= begin && address < end) return {begin, end - begin, nullptr, trace::Space::local, false};
  return {address < begin ? begin - local_margin_bytes : end, local_margin_bytes, nullptr, trace::Space::local};
}

}  // namespace

Region region_at(const Warp& warp, uint64_t address) {
  BlockState& block = warp.block;
  if (address - shared_window < window_bytes) {
    block.has_reached_shared = true;
    const uint64_t origin = address - device::shared_offset(address);
    const bool is_in_a_slot = address - shared_window >= device::shared_slot_bytes;
    return {origin - device::reserved_shared_bytes, is_in_a_slot ? block.shared.size() : 0, block.shared.data(),
            trace::Space::shared};
  }
  if (address - local_window < window_bytes) return local_region(warp, address);
  if (address - argument_window < window_bytes) {
    const trace::Bytes& arguments = block.launch.launch.arguments;
    // Nothing is stored to the constant space.
    return {argument_window, arguments.size(), const_cast<std::byte*>(arguments.data()), trace::Space::constant, false};
  }
  Region region = block.launch.memory.region_at(address);
  if (block.claimant) region.owners = block.claimant->owners().of(region);
  return region;
}

}  // namespace stridelab::cpu
