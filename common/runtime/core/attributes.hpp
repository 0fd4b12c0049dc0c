// What the device says about itself: the card's own answer, or the CPU device's.
#pragma once

#include "runtime/core/context.hpp"

namespace stridelab::runtime {

// Every CUDA API numbers these alike. A card may be asked for any other number too.
enum class Attribute : uint16_t {
  max_threads_per_block = 1,
  max_block_dim_x = 2,
  max_block_dim_y = 3,
  max_block_dim_z = 4,
  max_grid_dim_x = 5,
  max_grid_dim_y = 6,
  max_grid_dim_z = 7,
  max_shared_memory_per_block = 8,
  total_constant_memory = 9,
  warp_size = 10,
  max_pitch = 11,
  max_registers_per_block = 12,
  clock_rate = 13,
  texture_alignment = 14,
  gpu_overlap = 15,
  multiprocessor_count = 16,
  can_map_host_memory = 19,
  max_texture_1d_width = 21,
  max_texture_2d_width = 22,
  max_texture_2d_height = 23,
  max_texture_3d_width = 24,
  max_texture_3d_height = 25,
  max_texture_3d_depth = 26,
  surface_alignment = 30,
  concurrent_kernels = 31,
  memory_clock_rate = 36,
  global_memory_bus_width = 37,
  l2_cache_size = 38,
  max_threads_per_multiprocessor = 39,
  async_engine_count = 40,
  unified_addressing = 41,
  texture_pitch_alignment = 51,
  compute_capability_major = 75,
  compute_capability_minor = 76,
  stream_priorities_supported = 78,
  global_l1_cache_supported = 79,
  local_l1_cache_supported = 80,
  max_shared_memory_per_multiprocessor = 81,
  max_registers_per_multiprocessor = 82,
  managed_memory = 83,
  single_to_double_precision_perf_ratio = 87,
  concurrent_managed_access = 89,
  cooperative_launch = 95,
  max_shared_memory_per_block_optin = 97,
  host_register_supported = 99,
  max_blocks_per_multiprocessor = 106,
  reserved_shared_memory_per_block = 111,
  memory_pools_supported = 115,
};

int attribute(Context& context, Attribute which);
// 75 for 7.5.
int compute_capability(Context& context);
gpu::Card::Memory memory_use(Context& context);

}  // namespace stridelab::runtime
