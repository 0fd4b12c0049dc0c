// A program made up from the seed in argv[1]. Its kernels follow a plan that is right, except for an occasional slip
// that may lie in a single block. It prints a checksum of every array.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "../robustness/dice.hpp"

constexpr int array_count = 4, step_count = 8, tile_cells = 256, margin_cells = 64, no_block = -1, every_block = -2;

enum Action {
  rest,
  load,
  load_wide,
  store,
  store_byte,
  count,
  load_tile,
  store_tile,
  count_in_tile,
  barrier,
  warp_barrier,
  leave
};
enum Index { own, mirrored, shifted, by_block, by_column, scattered, by_data };

struct Step {
  Action action = rest;
  Index index = own;
  int array = 0, shift = 0, turns = 1;
  int every = 1;  // only each such thread takes part
  int from_block = 0;
  int slip_block = no_block, slip_cells = 0;  // there the index is off by that much, or a barrier is missed
  bool slip_stays_in_block = false;           // then only the first warp is off, and among its own block's cells
};

struct Plan {
  Step steps[step_count];
  unsigned* arrays[array_count];
  int cells, threads;
};

// The template gives each step instructions of its own.
template <int number>
__device__ __forceinline__ bool take_step(const Plan& plan, unsigned* tile, unsigned& value) {
  const Step step = plan.steps[number];
  const int size = blockDim.x * blockDim.y, thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int block = blockIdx.y * gridDim.x + blockIdx.x, mine = block * size + thread;
  const bool slips = step.slip_block == block || step.slip_block == every_block;
  if (step.action == barrier && !(slips && thread >= step.slip_cells)) __syncthreads();
  if (step.action == warp_barrier) __syncwarp(__activemask());
  if (step.action == leave) return mine < plan.threads;
  if (step.action == rest || step.action >= barrier || thread % step.every != 0 || block < step.from_block) return true;
  for (int turn = 0; turn < step.turns; ++turn) {
    const bool in_tile = step.action >= load_tile;
    const int first = in_tile ? 0 : block * size, cells = in_tile ? size : plan.cells;
    int at = first + thread;
    if (step.index == mirrored) at = first + size - 1 - thread;
    if (step.index == shifted) at = (first + thread + step.shift + turn) % cells;
    if (step.index == by_block) at = (block + turn) % cells;
    if (step.index == by_column) at = (thread * step.shift + block) % cells;
    if (step.index == scattered) at = ((mine + turn) * 2654435761u >> 7) % cells;
    if (step.index == by_data) at = value % cells;
    if (slips && !step.slip_stays_in_block) at += step.slip_cells;
    if (slips && step.slip_stays_in_block && thread < 32) at = first + (at + size + step.slip_cells % size) % size;
    unsigned* array = plan.arrays[step.array];
    if (step.action == load) value = value * 31 + array[at];
    if (step.action == load_wide) value += reinterpret_cast<unsigned long long*>(array)[at / 2] >> 13;
    if (step.action == store) array[at] = step.shift % 2 ? value : 7;
    if (step.action == store_byte) reinterpret_cast<char*>(array + at)[step.shift % 4] = value;
    if (step.action == count) atomicAdd(&array[at], value);
    if (step.action == load_tile) value = value * 17 + tile[at];
    if (step.action == store_tile) tile[at] = value;
    if (step.action == count_in_tile) atomicAdd(&tile[at], 1);
  }
  return true;
}

template <int... numbers>
__global__ void follow(Plan plan) {
  __shared__ unsigned tile[tile_cells];
  unsigned value = threadIdx.x + blockIdx.x;
  (void)(take_step<numbers>(plan, tile, value) && ...);
}

bool is_tidy = false;  // the host makes no mistake of its own

struct Launch {
  Plan plan;
  dim3 grid, block;
};

// Each array is read, written or counted in, and the tile is used between barriers.
Launch plan_launch(Dice& dice, unsigned* const* arrays, int cells) {
  Launch launch;
  Plan& plan = launch.plan;
  launch.block = dice.among({dim3(32), dim3(64), dim3(100), dim3(16, 16), dim3(8, 5), dim3(256)});
  const int size = launch.block.x * launch.block.y, rows = dice.among({1, 1, 5}), blocks = cells / size / rows * rows;
  launch.grid = dim3(blocks / rows, rows);
  plan.cells = cells;
  plan.threads = blocks * size - dice.among({0, 3, 40});
  Action roles[array_count];
  for (int i = 0; i < array_count; ++i) {
    plan.arrays[i] = arrays[i];
    roles[i] = dice.among({load, load, store, store, count});
  }
  Action tile_role = rest;
  bool tile_is_filled = false;
  for (Step& step : plan.steps) {
    const Index anywhere = dice.among({own, mirrored, shifted, shifted, by_block, by_column, scattered, by_data});
    step = {.array = int(dice.below(array_count)),
            .shift = int(dice.below(34)),
            .turns = dice.among({1, 1, 1, 1, 1, 3, 40})};
    if (dice.one_in(3)) {
      const Action wanted = tile_is_filled ? dice.among({load_tile, load_tile, store_tile, count_in_tile}) : store_tile;
      step.action = tile_role == rest || tile_role == wanted ? wanted : barrier;
      step.index = wanted == store_tile ? own : dice.among({mirrored, shifted, by_column, anywhere});
      tile_role = step.action == barrier ? rest : wanted;
      tile_is_filled = true;
    } else if (dice.one_in(10)) {
      step.action = dice.among({warp_barrier, leave, rest});
    } else {
      const Action role = roles[step.array];
      step.action = role == load    ? dice.among({load, load, load_wide})
                    : role == store ? dice.among({store, store, store_byte, load})
                                    : count;
      step.index = role == store ? own : anywhere;
      step.every = dice.among({1, 1, 1, 1, 2, 7});
      step.from_block = dice.one_in(6) ? dice.below(blocks) : 0;
    }
  }
  if (dice.one_in(3)) {
    Step& step = plan.steps[dice.below(step_count)];
    step.slip_block = dice.among({int(dice.below(blocks)), int(dice.below(blocks)), blocks - 1, every_block});
    step.slip_cells = dice.among({1, -1, 0, 32, size, -size, 20 * size, margin_cells});
    if (dice.one_in(4)) step.array = dice.below(array_count);
  }
  return launch;
}

// The usual kernel with a tile, and one slip in one block, which is all that there is to find.
void hide_one_slip(Dice& dice, Launch& launch) {
  const Step steps[step_count] = {{load, dice.among({own, shifted, scattered}), 0, 5},
                                  {store_tile},
                                  {barrier},
                                  {load_tile, mirrored},
                                  {load, own, 1},
                                  {store, own, 1, 1},
                                  {count, by_column, 2, 3},
                                  {store, mirrored, 3, 1}};
  std::copy_n(steps, step_count, launch.plan.steps);
  const int size = launch.block.x * launch.block.y;
  Step& step = launch.plan.steps[dice.among({1, 2, 4, 4, 5, 6, 7})];
  step.slip_block = dice.below(launch.grid.x * launch.grid.y - 1);
  step.slip_cells = dice.among({1, 33, size});
  step.slip_stays_in_block = dice.one_in(2);
  if (step.action == count) step.array = dice.among({0, 1});
}

void fill(Dice& dice, unsigned* array, int cells) {
  std::vector<unsigned> host(cells);
  for (unsigned& cell : host) cell = dice.below(1000);
  const size_t bytes = cells * sizeof(unsigned),
               way = dice.below(is_tidy ? 16 : 22);  // the last few leave it unwritten
  if (way < 12) cudaMemcpy(array, host.data(), bytes, cudaMemcpyHostToDevice);
  if (way >= 12 && way < 16) cudaMemset(array, 0, bytes);
  if (way == 16) cudaMemset(array, 1, bytes);
  if (way == 17) cudaMemcpy(array, host.data(), cells, cudaMemcpyHostToDevice);
  if (way == 18) cudaMemcpy(array, host.data(), bytes - 400, cudaMemcpyHostToDevice);
}

unsigned* allocate(Dice& dice, int cells) {
  unsigned* array = nullptr;
  const size_t bytes = (cells + dice.among({0, 0, margin_cells})) * sizeof(unsigned);
  if (dice.one_in(5)) {
    cudaMallocManaged(&array, bytes);
  } else if (size_t pitch_bytes = 0; !is_tidy && dice.one_in(10)) {
    cudaMallocPitch(&array, &pitch_bytes, cells * sizeof(unsigned) - dice.among({0, 4}), 2);
  } else {
    cudaMalloc(&array, bytes);
  }
  fill(dice, array, cells);
  return array;
}

int main(int, char** argv) {
  Dice dice(std::strtoull(argv[1], nullptr, 10));
  is_tidy = dice.one_in(2);
  const int cells = dice.among({3000, 6400, 6400, 13000});
  unsigned* arrays[array_count];
  for (unsigned*& array : arrays) array = allocate(dice, cells);
  cudaStream_t streams[2] = {};
  if (!is_tidy && dice.one_in(6)) cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking);

  Launch launches[2] = {plan_launch(dice, arrays, cells), plan_launch(dice, arrays, cells)};
  for (Launch& launch : launches) {
    if (is_tidy) hide_one_slip(dice, launch);
  }
  for (int turn = dice.below(4); turn < 5; ++turn) {
    const size_t which = dice.below(2);
    Launch launch = launches[which];
    if (dice.one_in(6)) launch.plan.steps[dice.below(step_count)].shift += 1;
    follow<0, 1, 2, 3, 4, 5, 6, 7><<<launch.grid, launch.block, 0, streams[which]>>>(launch.plan);
    if (dice.one_in(5)) fill(dice, arrays[dice.below(array_count)], cells);
    if (unsigned*& array = arrays[dice.below(array_count)]; dice.one_in(25)) {
      cudaFree(array);
      array = allocate(dice, cells);
    }
  }
  cudaDeviceSynchronize();
  for (unsigned* array : arrays) {
    std::vector<unsigned> host(cells);
    cudaMemcpy(host.data(), array, cells * sizeof(unsigned), cudaMemcpyDeviceToHost);
    unsigned checksum = 0;
    for (const unsigned cell : host) checksum = checksum * 31 + cell;
    std::printf("%u\n", checksum);
    cudaFree(array);
  }
}
