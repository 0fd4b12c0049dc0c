// Each kind of advice on a kernel or its launch, with the edit that it asks for.
#include "cases.cuh"

__global__ void scale(const float* in, float* out, int n) { if (X < n) out[X] = 2 * in[X]; }
__global__ void scale_2d(const float* in, float* out, int rows, int cols) { if (Y < rows && X < cols) out[Y * cols + X] = 2 * in[Y * cols + X]; }

#define RUN_2D(kernel) INPUT(float, in, 13 * 21); ZEROS(float, out, 13 * 21); kernel<<<covering({8, 8}, 21, 13), dim3(8, 8)>>>(in, out, 13, 21); FETCH(float, out, 13 * 21); return 0
#define PITCHED(name, cols, rows) float* name; size_t pitch; cudaMallocPitch(&name, &pitch, (cols) * sizeof(float), rows)
#define ROW(base, row) ((float*)((char*)(base) + (row) * pitch))

namespace spare_threads {
__global__ void copy(const float* in, float* out, int rows, int cols) {
  NOW(if (Y < rows && X < cols)) out[Y * cols + X] = in[Y * cols + X];  // error out-of-bounds: rows. The thread's global x takes 24 values
}
CASE { RUN_2D(copy); }
}

namespace spare_threads_read_ahead {
__global__ void widths(const int* edges, int* total, int n) {
  NOW(if (X < n)) atomicAdd(total, edges[X + 2]);  // error out-of-bounds: if (i < n), here i < 50
}
CASE { INPUT(int, edges, 52); ZEROS(int, total, 1); widths<<<2, 32>>>(edges, total, 50); FETCH(int, total, 1); return 0; }
}

namespace spare_threads_take_pairs {
__global__ void odd(const int* in, int* total) {
  NOW(if (X < 45)) atomicAdd(total, in[2 * X + 1]);  // error out-of-bounds: element 2 * i + 1. The launch has more threads than there are cells, so turn the spare ones away: if (i < 45)
}
CASE { INPUT(int, in, 91); ZEROS(int, total, 1); odd<<<2, 32>>>(in, total); FETCH(int, total, 1); return 0; }
}

namespace spare_threads_as_many_as_bytes {
__global__ void fill(float* out, int n) { NOW(if (X < n)) out[X] = 1; }  // error out-of-bounds: if (i < n)
CASE { OUTPUT(float, out, 16); fill<<<1, 64>>>(out, 16); FETCH(float, out, 16); return 0; }
}

namespace two_accesses_need_two_guards {
__global__ void differences(const int* in, int* out, int n) {
  NOW(if (X < n)) out[X] = NOW(X + 1 >= n ? 0 :) in[X + 1];  // error out-of-bounds: needs more than that
}
CASE { INPUT(int, in, 50); OUTPUT(int, out, 50); differences<<<2, 32>>>(in, out, 50); FETCH(int, out, 50); return 0; }
}

namespace less_or_equal {
__global__ void fill(int* out, int n) { if (X WAS(<=) NOW(<) n) out[X] = X; }  // error out-of-bounds: the test must be i < n, so compare with <
CASE { OUTPUT(int, out, 100); fill<<<2, 64>>>(out, 100); FETCH(int, out, 100); return 0; }
}

namespace loose_guard {
__global__ void fill(int* out, int n) { if (X < WAS(120) NOW(n)) out[X] = X; }  // error out-of-bounds: Guard the access with i < n
CASE { OUTPUT(int, out, 100); fill<<<2, 64>>>(out, 100); FETCH(int, out, 100); return 0; }
}

namespace loop_fetches_ahead {
__global__ void walk(const float* in, float* out, int rows, int cols) {
  if (X >= rows) return;
  float sum = 0;
  for (int col = 0; col < cols; ++col) {
    NOW(if (col < cols - 2)) sum += in[X * cols + col + 2];  // error out-of-bounds: Leave this access out of the loop's last 2 turns
  }
  out[X] = sum;
}
CASE { INPUT(float, in, 9 * 14); OUTPUT(float, out, 9); walk<<<1, 32>>>(in, out, 9, 14); FETCH(float, out, 9); return 0; }
}

namespace last_tile_untested {
__global__ void sum(const float* in, float* out, int n) {
  float total = 0;
  for (int start = 0; start < n; start += 32) {
    NOW(if (start + threadIdx.x < n)) total += in[start + threadIdx.x];  // error out-of-bounds: guard the access with i < n
  }
  out[X] = total;
}
CASE { INPUT(float, in, 150); OUTPUT(float, out, 32); sum<<<1, 32>>>(in, out, 150); FETCH(float, out, 32); return 0; }
}

namespace neighbours_on_both_axes {
__global__ void blur(const float* in, float* out, int rows, int cols) {
  if (Y >= rows || X >= cols) return;
  float sum = 0;
  for (int row = Y - 1; row <= Y + 1; ++row) for (int col = X - 1; col <= X + 1; ++col) {
    NOW(if (row >= 0 && row < rows && col >= 0 && col < cols)) sum += in[row * cols + col];  // error out-of-bounds: Test the neighbour's own row and col
  }
  out[Y * cols + X] = sum;
}
CASE { RUN_2D(blur); }
}

namespace step_into_the_next_row {
__global__ void blur(const float* in, float* out, int rows, int cols) {
  if (Y >= rows || X >= cols) return;
  float sum = 0;
  for (int step = -2; step <= 2; ++step) {
    const int i = Y * cols + X + step;
    if (WAS(i >= 0 && i < rows * cols) NOW(X + step >= 0 && X + step <= 20)) sum += in[i];  // warning row-wrap: it must be from 0 to 20
  }
  out[Y * cols + X] = sum;
}
CASE { RUN_2D(blur); }
}

namespace small_tile {
__global__ void reverse(int* cells) {
  __shared__ int tile[WAS(64) NOW(96)];
  tile[threadIdx.x] = cells[X];  // error out-of-bounds: as large as the block
  __syncthreads();
  cells[X] = tile[95 - threadIdx.x];
}
CASE { INPUT(int, cells, 96); reverse<<<1, 96>>>(cells); FETCH(int, cells, 96); return 0; }
}

namespace dynamic_tile_in_elements {
__global__ void keep(int* cells) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = cells[X];  // error out-of-bounds: multiply it by sizeof(int)
}
CASE { INPUT(int, cells, 64); keep<<<1, 64, 64 NOW(* sizeof(int))>>>(cells); return 0; }
}

namespace allocation_in_elements {
__global__ void fill(float* out, int n) { if (X < n) out[X] = X; }  // error out-of-bounds: multiply it by sizeof(float)
CASE { float* out; cudaMalloc(&out, 200 NOW(* sizeof(float))); fill<<<1, 256>>>(out, 200); return 0; }
}

namespace allocation_of_other_type {
__global__ void fill(double* out, int n) { if (X < n) out[X] = X; }  // error out-of-bounds: use sizeof(double)
CASE { double* out; cudaMalloc(&out, 100 * sizeof(WAS(float) NOW(double))); fill<<<1, 128>>>(out, 100); return 0; }
}

namespace pitch_on_typed_pointer {
__global__ void fill(float* cells, size_t pitch) { WAS((cells + blockIdx.x * pitch)) NOW(ROW(cells, blockIdx.x))[threadIdx.x] = 1; }  // error out-of-bounds: (float*)((char*)base + row * pitch)
CASE { PITCHED(cells, 11, 20); fill<<<20, 11>>>(cells, pitch); return 0; }
}

namespace pitch_ignored {
__global__ void fill(float* cells, size_t pitch) { WAS((cells + blockIdx.x * 11)) NOW(ROW(cells, blockIdx.x))[threadIdx.x] = 1; }  // error padding-access: Find a row with
CASE { PITCHED(cells, 11, 20); fill<<<20, 11>>>(cells, pitch); return 0; }
}

namespace pitch_in_elements {
__global__ void fill(float* cells, size_t pitch) { ROW(cells, blockIdx.x)[threadIdx.x] = 1; }  // error padding-access: a pitch in elements was added to a char pointer
CASE { PITCHED(cells, 11, 20); fill<<<20, 11>>>(cells, pitch WAS(/ sizeof(float))); return 0; }
}

namespace slice_without_padding {
__global__ void fill(char* base, size_t pitch) { ROW(base + blockIdx.x * WAS(24) NOW(pitch) * 4, threadIdx.y)[threadIdx.x] = 1; }  // error padding-access: it is pitch * height
CASE { cudaPitchedPtr volume; cudaMalloc3D(&volume, make_cudaExtent(24, 4, 3)); fill<<<3, dim3(6, 4)>>>((char*)volume.ptr, volume.pitch); return 0; }
}

namespace stride_in_bytes {
__global__ void fill(float (*out)[10], int stride) { (&out[0][0])[blockIdx.x * (stride NOW(/ sizeof(float))) + threadIdx.x] = 1; }  // error out-of-bounds: Divide it by sizeof(float)
CASE { OUTPUT(float, out, 60); fill<<<6, 10>>>((float (*)[10])out, 40); return 0; }
}

namespace times_rows {
__global__ void copy(const float* in, float* out, int rows, int cols) {
  if (Y < rows && X < cols) out[Y * cols + X] = in[Y * WAS(rows) NOW(cols) + X];  // warning wrong-stride: by the length of a row, cols
}
CASE { RUN_2D(copy); }
}

namespace block_without_its_size {
__global__ void fill(int* out) { out[blockIdx.x NOW(* blockDim.x) + threadIdx.x] = X; }  // error race: blockIdx * blockDim + threadIdx
CASE { ZEROS(int, out, 128); fill<<<4, 32>>>(out); return 0; }
}

namespace local_index {
__global__ void copy(const int* in, int* out, int n) { const int i = WAS(threadIdx.x) NOW(X); if (i < n) out[i] = in[i]; }
CASE { INPUT(int, in, 200); OUTPUT(int, out, 200); copy<<<4, 64>>>(in, out, 200); FETCH(int, out, 200); return 0; }  // warning uninitialized: use blockIdx.x * blockDim.x + threadIdx.x
}

namespace both_axes_rounded_down {
CASE {
  INPUT(float, in, 18 * 27); ZEROS(float, out, 18 * 27);
  scale_2d<<<dim3((27 NOW(+ 8 - 1)) / 8, (18 NOW(+ 8 - 1)) / 8), dim3(8, 8)>>>(in, out, 18, 27);  // warning grid-too-small: round up with (18 + 8 - 1) / 8
  return 0;
}
}

namespace grid_turned_with_oblong_blocks {
CASE {
  INPUT(float, in, 20 * 70); ZEROS(float, out, 20 * 70);
  scale_2d<<<WAS(dim3(2, 9)) NOW(dim3(5, 3)), dim3(16, 8)>>>(in, out, 20, 70);  // warning grid-too-small: makes the grid 5 x 3
  return 0;
}
}

__global__ void flip(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[8][9];
  if (Y < rows && X < cols) tile[threadIdx.y][threadIdx.x] = in[Y * cols + X];
  __syncthreads();
  const int row = blockIdx.x * 8 + threadIdx.y, col = blockIdx.y * 8 + threadIdx.x;
  if (row < cols && col < rows) out[row * rows + col] = tile[threadIdx.x][threadIdx.y];
}

namespace transposed_output_with_turned_grid {
CASE {
  INPUT(float, in, 40 * 12); OUTPUT(float, out, 40 * 12);
  flip<<<WAS(dim3(5, 2)) NOW(dim3(2, 5)), dim3(8, 8)>>>(in, out, 40, 12);  // warning uninitialized: makes the grid 2 x 5
  FETCH(float, out, 480);
  return 0;
}
}

namespace transposed_output_with_one_block_in_y {
CASE {
  INPUT(float, in, 40 * 24); OUTPUT(float, out, 40 * 24);
  flip<<<dim3(3, WAS(1) NOW(5)), dim3(8, 8)>>>(in, out, 40, 24);  // warning uninitialized: Launch 5 blocks along y
  FETCH(float, out, 960);
  return 0;
}
}

namespace one_block_and_no_block_index {
__global__ void fill(int* out, int n) { const int i = NOW(blockIdx.x * blockDim.x +) threadIdx.x; if (i < n) out[i] = 1; }
CASE { OUTPUT(int, out, 300); fill<<<WAS(1) NOW(5), 64>>>(out, 300); FETCH(int, out, 300); return 0; }  // warning uninitialized: Launch 5 blocks along x, with blockIdx.x * blockDim.x + threadIdx.x as the index
}

namespace launch_without_y {
CASE { INPUT(float, in, 240); OUTPUT(float, out, 240); scale_2d<<<WAS(10) NOW(dim3(1, 10)), 32>>>(in, out, 10, 24); FETCH(float, out, 240); return 0; }  // warning uninitialized: as dim3(x, y)
}

namespace unsigned_below_zero {
__global__ void difference(const int* in, int* out) {
  const WAS(unsigned) NOW(int) i = threadIdx.x - 1;
  NOW(if (i >= 0)) out[X] = in[i];  // error out-of-bounds: Keep the index in an int and test it first
}
CASE { INPUT(int, in, 64); ZEROS(int, out, 64); difference<<<1, 64>>>(in, out); return 0; }
}

namespace misaligned_offset {
__global__ void fill(char* bytes) { reinterpret_cast<double*>(bytes + WAS(4) NOW(8))[X] = 1; }  // error misaligned: 8
CASE { ZEROS(char, bytes, 512); fill<<<1, 32>>>(bytes); return 0; }
}

namespace total_not_cleared {
__global__ void sum(const int* in, int* total) { atomicAdd(total, in[X]); }  // warning uninitialized: set it first, with cudaMemset
CASE { INPUT(int, in, 128); OUTPUT(int, total, 1); NOW(cudaMemset(total, 0, 4);) sum<<<2, 64>>>(in, total); FETCH(int, total, 1); return 0; }
}

namespace ragged_tile_not_set {
__global__ void sum(const int* in, int* out, int n) {
  __shared__ int tile[64];
  if (X < n) tile[threadIdx.x] = in[X];
  NOW(else tile[threadIdx.x] = 0;)
  __syncthreads();
  out[X] = tile[63 - threadIdx.x];  // warning uninitialized: Set every cell that is read
}
CASE { INPUT(int, in, 50); OUTPUT(int, out, 64); sum<<<1, 64>>>(in, out, 50); FETCH(int, out, 64); return 0; }
}

namespace threads_down_a_column {
__global__ void fill(float* out, int n) { out[WAS(X * n + Y) NOW(Y * n + X)] = 1; }  // note uncoalesced: let threadIdx.x count columns
CASE { OUTPUT(float, out, 64 * 64); fill<<<dim3(2, 8), dim3(32, 8)>>>(out, 64); return 0; }
}

namespace one_field_of_many {
struct Body { float mass WAS(, x, y, z, vx, vy); };
__global__ void masses(const Body* bodies, float* out) { out[X] = bodies[X].mass; }  // note uncoalesced: each field in an array of its own
CASE { ZEROS(Body, bodies, 64); OUTPUT(float, out, 64); masses<<<1, 64>>>(bodies, out); return 0; }
}

namespace column_of_a_wide_tile {
__global__ void turn(float* out) {
  __shared__ float tile[32][WAS(32) NOW(33)];
  tile[Y][X] = X;
  __syncthreads();
  out[Y * 32 + X] = tile[X][Y];  // note bank-conflict: one more element, [33]
}
CASE { OUTPUT(float, out, 1024); turn<<<1, dim3(32, 32)>>>(out); return 0; }
}

namespace column_of_a_narrow_tile {
__global__ void turn(float* out) {
  __shared__ float tile[16][WAS(16) NOW(18)];
  tile[Y][X] = X;
  __syncthreads();
  out[Y * 16 + X] = tile[X][Y];  // note bank-conflict: 2 more elements, [18]
}
CASE { OUTPUT(float, out, 256); turn<<<1, dim3(16, 16)>>>(out); return 0; }
}
