#include "runtime/core/attributes.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include "trace/architectures.hpp"

namespace stridelab::runtime {
namespace {

struct CpuAttribute {
  Attribute which;
  int value;
};

// What the CPU device has for every architecture. Its clocks and bus are nominal,
// so that programs that divide by them run. What is not listed is 0, so what it lacks says so.
constexpr auto cpu_attributes = std::to_array<CpuAttribute>({
    {Attribute::multiprocessor_count, 16},  // as a small card, so that a cooperative grid of fixed size fits
    {Attribute::warp_size, trace::warp_lanes},
    {Attribute::max_threads_per_block, trace::max_block_threads},
    {Attribute::max_block_dim_x, 1024},
    {Attribute::max_block_dim_y, 1024},
    {Attribute::max_block_dim_z, 64},
    {Attribute::max_grid_dim_x, INT_MAX},
    {Attribute::max_grid_dim_y, 65535},
    {Attribute::max_grid_dim_z, 65535},
    {Attribute::max_registers_per_block, 65536},
    {Attribute::max_registers_per_multiprocessor, 65536},
    {Attribute::max_shared_memory_per_block, 48 << 10},
    {Attribute::total_constant_memory, 64 << 10},
    {Attribute::max_pitch, INT_MAX},
    {Attribute::texture_alignment, 512},
    {Attribute::texture_pitch_alignment, 32},
    {Attribute::surface_alignment, 512},
    {Attribute::l2_cache_size, 4 << 20},
    {Attribute::global_memory_bus_width, 64},
    {Attribute::async_engine_count, 1},
    {Attribute::concurrent_kernels, 1},
    {Attribute::unified_addressing, 1},
    {Attribute::can_map_host_memory, 1},
    {Attribute::host_register_supported, 1},
    {Attribute::managed_memory, 1},
    {Attribute::concurrent_managed_access, 1},
    {Attribute::memory_pools_supported, 1},
    {Attribute::stream_priorities_supported, 1},
    {Attribute::global_l1_cache_supported, 1},
    {Attribute::local_l1_cache_supported, 1},
    {Attribute::single_to_double_precision_perf_ratio, 32},
    {Attribute::clock_rate, 1'000'000},
    {Attribute::memory_clock_rate, 1'000'000},
    {Attribute::gpu_overlap, 1},
    {Attribute::cooperative_launch, 1},
    {Attribute::max_texture_1d_width, 131072},
    {Attribute::max_texture_2d_width, 131072},
    {Attribute::max_texture_2d_height, 65536},
    {Attribute::max_texture_3d_width, 16384},
    {Attribute::max_texture_3d_height, 16384},
    {Attribute::max_texture_3d_depth, 16384},
});

std::optional<int> attribute_of_architecture(uint32_t number, Attribute which) {
  const trace::Architecture& limits = trace::architecture_at_most(number);
  switch (which) {
    case Attribute::compute_capability_major:
      return number / 10;
    case Attribute::compute_capability_minor:
      return number % 10;
    case Attribute::max_threads_per_multiprocessor:
      return limits.resident_threads;
    case Attribute::max_blocks_per_multiprocessor:
      return limits.resident_blocks;
    case Attribute::max_shared_memory_per_multiprocessor:
      return limits.shared_bytes;
    case Attribute::max_shared_memory_per_block_optin:
      return limits.shared_bytes - limits.reserved_shared_bytes;
    case Attribute::reserved_shared_memory_per_block:
      return limits.reserved_shared_bytes;
    default:
      return std::nullopt;
  }
}

}  // namespace

int attribute(Context& context, Attribute which) {
  if (const gpu::Card* card = context.backend().card) return card->attribute(static_cast<int>(which)).value_or(0);
  if (const auto value = attribute_of_architecture(context.architecture, which)) return *value;
  const auto* listed = std::ranges::find(cpu_attributes, which, &CpuAttribute::which);
  return listed != cpu_attributes.end() ? listed->value : 0;
}

int compute_capability(Context& context) {
  return attribute(context, Attribute::compute_capability_major) * 10 +
         attribute(context, Attribute::compute_capability_minor);
}

gpu::Card::Memory memory_use(Context& context) {
  if (const gpu::Card* card = context.backend().card) return card->memory();
  const uint64_t total_bytes = context.backend().memory_limit_bytes;
  return {total_bytes - std::min(total_bytes, context.blocks.device_bytes_in_use()), total_bytes};
}

}  // namespace stridelab::runtime
