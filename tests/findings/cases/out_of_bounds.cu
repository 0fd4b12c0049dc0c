#include "cases.cuh"

namespace no_guard_1d {
__global__ void add(const float* a, const float* b, float* c, int n) {
  c[X] = a[X] + b[X];  // error out-of-bounds: if (i < n)
}
CASE { INPUT(float, a, 1000); INPUT(float, b, 1000); OUTPUT(float, c, 1000); add<<<4, 256>>>(a, b, c, 1000); FETCH(float, c, 1000); return 0; }
}

namespace no_guard_2d {
__global__ void scale(const double* in, double* out, int rows, int cols) {
  out[Y * cols + X] = 2 * in[Y * cols + X];  // error out-of-bounds: turn the spare ones away: if (row < rows && col < cols)
}
CASE { INPUT(double, in, 13 * 21); OUTPUT(double, out, 13 * 21); scale<<<covering({8, 8}, 21, 13), dim3(8, 8)>>>(in, out, 13, 21); FETCH(double, out, 13 * 21); return 0; }
}

namespace guard_with_or {
__global__ void scale(short* cells, int rows, int cols) {
  if (Y < rows || X < cols) cells[Y * cols + X] = X;  // error out-of-bounds: past the end
}
CASE { ZEROS(short, cells, 10 * 12); scale<<<covering({8, 8}, 12, 10), dim3(8, 8)>>>(cells, 10, 12); FETCH(short, cells, 120); return 0; }
}

namespace less_or_equal {
__global__ void fill(int* out, int n) {
  if (X <= n) out[X] = X;  // error out-of-bounds: compare with <, not <=
}
CASE { OUTPUT(int, out, 100); fill<<<2, 64>>>(out, 100); FETCH(int, out, 100); return 0; }
}

namespace loop_one_too_far {
__global__ void row_sums(const int* in, int* sums, int rows, int cols) {
  if (X >= rows) return;
  int sum = 0;
  for (int col = 0; col <= cols; ++col) sum += in[X * cols + col];  // error out-of-bounds: one too many
  sums[X] = sum;
}
CASE { INPUT(int, in, 9 * 14); OUTPUT(int, sums, 9); row_sums<<<1, 32>>>(in, sums, 9, 14); FETCH(int, sums, 9); return 0; }
}

namespace tall_times_rows {
__global__ void number(int* out, int rows, int cols) {
  if (Y < rows && X < cols) out[Y * rows + X] = X + Y;  // error out-of-bounds: not by the number of rows
}
CASE { OUTPUT(int, out, 20 * 6); number<<<covering({4, 4}, 6, 20), dim3(4, 4)>>>(out, 20, 6); FETCH(int, out, 120); return 0; }
}

namespace wrong_slice_stride {
__global__ void number(float* out, int nx, int ny, int nz) {
  if (X < nx && Y < ny && Z < nz) out[(Z * nx + Y) * nx + X] = Z;  // error out-of-bounds: Multiply the slice by ny
}
CASE { ZEROS(float, out, 9 * 5 * 3); number<<<covering({4, 4, 2}, 9, 5, 3), dim3(4, 4, 2)>>>(out, 9, 5, 3); FETCH(float, out, 135); return 0; }
}

namespace stencil_without_edges {
__global__ void blur(const float* in, float* out, int rows, int cols) {
  if (Y >= rows || X >= cols) return;
  float sum = in[Y * cols + X];
  sum += in[(Y - 1) * cols + X];  // error out-of-bounds: 1 row before the first
  sum += in[(Y + 1) * cols + X];
  out[Y * cols + X] = sum;
}
CASE { INPUT(float, in, 12 * 20); OUTPUT(float, out, 12 * 20); blur<<<covering({8, 8}, 20, 12), dim3(8, 8)>>>(in, out, 12, 20); FETCH(float, out, 240); return 0; }
}

namespace malloc_without_sizeof {
__global__ void fill(float* out, int n) {
  if (X < n) out[X] = X;  // error out-of-bounds: multiply it by sizeof(float)
}
CASE { float* out; cudaMalloc(&out, 200); fill<<<1, 256>>>(out, 200); cudaDeviceSynchronize(); return 0; }
}

namespace pitch_on_typed_pointer {
__global__ void fill(double* cells, size_t pitch) {
  cells[blockIdx.x * pitch + threadIdx.x] = 1;  // error out-of-bounds: the pitch counts bytes
}
CASE { double* cells; size_t pitch; cudaMallocPitch(&cells, &pitch, 11 * sizeof(double), 20); fill<<<20, 11>>>(cells, pitch); cudaDeviceSynchronize(); return 0; }
}

namespace unsigned_minus_one {
__global__ void difference(const int* in, int* out) {
  const unsigned i = threadIdx.x;
  out[i] = in[i] - in[i - 1];  // error out-of-bounds: wrapped around
}
CASE { INPUT(int, in, 64); OUTPUT(int, out, 64); difference<<<1, 64>>>(in, out); FETCH(int, out, 64); return 1; }
}

namespace tile_smaller_than_block {
__global__ void reverse(int* cells) {
  __shared__ int tile[64];
  tile[threadIdx.x] = cells[X];  // error out-of-bounds: as large as the block
  __syncthreads();
  cells[X] = tile[blockDim.x - 1 - threadIdx.x];
}
CASE { INPUT(int, cells, 96); reverse<<<1, 96>>>(cells); FETCH(int, cells, 96); return 0; }
}

namespace dynamic_shared_in_elements {
__global__ void reverse(int* cells) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = cells[X];  // error out-of-bounds: multiply it by sizeof(int)
  __syncthreads();
  cells[X] = tile[blockDim.x - 1 - threadIdx.x];
}
CASE { INPUT(int, cells, 64); reverse<<<1, 64, 64>>>(cells); FETCH(int, cells, 64); return 0; }
}

namespace local_array {
__global__ void pick(int* cells, int at) {
  int window[4];
  for (int i = 0; i < 4; ++i) window[i] = cells[i];
  cells[4] = window[at];  // error out-of-bounds: own local variables
}
CASE { INPUT(int, cells, 5); pick<<<1, 1>>>(cells, 40); FETCH(int, cells, 5); return 0; }
}

namespace constant_table {
__constant__ float weights[5];
__global__ void weigh(float* cells) {
  cells[X] *= weights[X % 6];  // error out-of-bounds: element 5 of weights
}
CASE { INPUT(float, cells, 32); weigh<<<1, 32>>>(cells); FETCH(float, cells, 32); return 0; }
}

namespace histogram_bin_too_large {
__global__ void count(const unsigned char* in, unsigned* bins) {
  atomicAdd(&bins[in[X]], 1);  // error out-of-bounds: past the end
}
CASE { INPUT(unsigned char, in, 128); ZEROS(unsigned, bins, 100); count<<<1, 128>>>(in, bins); FETCH(unsigned, bins, 100); return 0; }
}

namespace null_argument {
void allocate(float* pointer) { cudaMalloc(&pointer, 128); }
__global__ void fill(float* out) {
  out[X] = 1;  // error out-of-bounds: argument out is null
}
CASE { float* out = nullptr; allocate(out); fill<<<1, 32>>>(out); cudaDeviceSynchronize(); return 1; }
}

namespace flat_array_as_table {
__global__ void fill(int** rows) {
  rows[blockIdx.x][threadIdx.x] = 1;  // error out-of-bounds: no such table
}
CASE { INPUT(int, cells, 4 * 8); fill<<<4, 8>>>(reinterpret_cast<int**>(cells)); cudaDeviceSynchronize(); return 1; }
}

namespace tiled_product_without_inner_guard {
__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float left[8][8], right[8][8];
  float sum = 0;
  for (int start = 0; start < n; start += 8) {
    left[threadIdx.y][threadIdx.x] = Y < n ? a[Y * n + start + threadIdx.x] : 0;
    right[threadIdx.y][threadIdx.x] = X < n ? b[(start + threadIdx.y) * n + X] : 0;  // error out-of-bounds: has 20 rows
    __syncthreads();
    for (int k = 0; k < 8; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  if (X < n && Y < n) c[Y * n + X] = sum;
}
CASE { INPUT(float, a, 400); INPUT(float, b, 400); OUTPUT(float, c, 400); multiply<<<dim3(3, 3), dim3(8, 8)>>>(a, b, c, 20); FETCH(float, c, 400); return 0; }
}

namespace clean_ghost_cells {
__global__ void blur(const float* in, float* out, int rows, int cols, int stride) {
  if (Y < rows && X < cols) out[Y * stride + X] = in[Y * stride + X - 1] + in[Y * stride + X + 1] + in[(Y - 1) * stride + X] + in[(Y + 1) * stride + X];
}
CASE { INPUT(float, in, 12 * 19); OUTPUT(float, out, 12 * 19); blur<<<covering({8, 8}, 17, 10), dim3(8, 8)>>>(in + 20, out + 20, 10, 17, 19); FETCH(float, out, 12 * 19); return 0; }
}

namespace clean_carved_dynamic_shared {
__global__ void mix(const int* in, float* out) {
  extern __shared__ double memory[];
  int* numbers = reinterpret_cast<int*>(memory + blockDim.x);
  memory[threadIdx.x] = in[X] / 2.0;
  numbers[threadIdx.x] = in[X];
  __syncthreads();
  out[X] = memory[blockDim.x - 1 - threadIdx.x] + numbers[threadIdx.x ^ 1];
}
CASE { INPUT(int, in, 128); OUTPUT(float, out, 128); mix<<<2, 64, 64 * 12>>>(in, out); mix<<<4, 32, 32 * 12>>>(in, out); FETCH(float, out, 128); return 0; }
}

namespace malloc_with_sizeof_float {
__global__ void fill(double* out, int n) { if (X < n) out[X] = X; }  // error out-of-bounds: its sizeof is of another type
CASE { double* out; cudaMalloc(&out, 100 * sizeof(float)); fill<<<1, 128>>>(out, 100); return 0; }
}
