// Hands host buffers of every kind to CUDA. The argument chooses a scenario.
#include <stridelab_hooks.h>
#include <sys/mman.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

const auto up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
char* device;
short table[7][3];

struct View {
  int count;
  const float* cells;
};

__global__ void take(const void*, View) {}
__global__ void twice(int* cells) { cells[threadIdx.x] *= 2; }

static void kinds(int rows) {
  int on_stack[6][10] = {};
  alignas(64) float aligned[3] = {};
  double variable_length[rows][rows + 1];
  std::array<std::array<int, 2>, 4> nested{};
  struct {
    int id;
    char pixels[20];
  } image{};
  float* from_malloc = static_cast<float*>(std::malloc(44));          // malloc
  if (std::realloc(from_malloc, size_t{1} << 60) != nullptr) return;  // fails, so the block lives on
  int* grown = static_cast<int*>(std::realloc(std::calloc(1, 4), 5000));
  long* from_new = new long[13];
  std::vector<unsigned> vector(17);  // vector
  const unsigned* alias = vector.data();
  std::vector<std::vector<int>> jagged{{1}, {2, 3, 4, 5, 6, 7, 8}};
  for (const void* buffer :
       std::initializer_list<const void*>{on_stack[2], aligned, variable_length, &nested, table, image.pixels,
                                          from_malloc + 1, grown, from_new, alias, jagged[1].data()}) {
    cudaMemcpy(device, buffer, 4, up);
  }
}

static void overrun() {
  struct Guarded {
    std::vector<char> heap = std::vector<char>(40), after = std::vector<char>(40);
  } guarded;
  char before[64] = {}, on_stack[40] = {}, after[64] = {};
  int errors = cudaMemcpy(on_stack, device, 4000, down);
  errors += cudaMemcpy2D(guarded.heap.data(), 512, device, 512, 40, 6, down);
  errors += cudaMemcpy(table, device, 4000, down);
  errors += cudaMemcpy(device, guarded.heap.data(), 48, up);
  void* empty = std::malloc(0);
  errors += cudaMemcpy(empty, device, 4000, down);
  std::printf("errors %d, inside %d %d, outside %d\n", errors, on_stack[39], guarded.heap[39],
              before[0] + before[63] + after[0] + after[63] + guarded.after[0]);
}

static void stride_out() {
  int* rows = static_cast<int*>(std::malloc(1 << 20));
  for (int row = 0; row < 8; ++row) cudaMemcpy(rows + row * (1 << 17), device, 4000, down);
  std::free(rows);
}

template <int size_bytes>
void copy_from_stack() {
  char cells[size_bytes] = {};
  cudaMemcpy(device, cells, size_bytes, up);
}

static void reuse() {
  copy_from_stack<16>();
  copy_from_stack<200>();
  copy_from_stack<16>();
  char* first = static_cast<char*>(std::malloc(1001));
  cudaMemcpy(device, first, 1001, up);
  std::free(first);
  char* second = static_cast<char*>(std::malloc(1008));
  cudaMemcpy(device, second, 1008, up);
}

static void unknown() {
  char* page = static_cast<char*>(mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (int row = 0; row < 3; ++row) cudaMemcpy(page + row * 100, device, 100, down);
}

static void pointers() {
  int direct[5];
  std::vector<float> in_struct(6);
  take<<<1, 1>>>(direct + 1, {6, in_struct.data()});
  int* in_table[1] = {new int[7]};
  cudaMemcpy(device, in_table, sizeof in_table, up);
}

static void snapshots() {
  int whole[2] = {1, 2}, part[3] = {3, 4, 5};
  cudaMemcpy(device, whole, sizeof whole, up);
  cudaMemcpy(device, part, 4, up);
  cudaMemcpy(part, device + 4, 4, down);
  cudaMemcpy(device, part, 4, up);
  part[2] = 6;
  cudaMemcpy(device, part, 4, up);
  int* managed;
  cudaMallocManaged(&managed, 4);
  *managed = 7;
  twice<<<1, 1>>>(managed);
  twice<<<1, 1>>>(managed);
  cudaDeviceSynchronize();
  *managed += 1;
  twice<<<1, 1>>>(managed);
}

static void named() {
  std::vector<int> roomy(100);
  const StridelabArray array{roomy.data(), "grid", "int", 'i', sizeof(int), 2, {3, 4}, 1};
  stridelab_name_array(&array);
  cudaMemcpy(roomy.data(), device, 400, down);
  std::printf("%d %d\n", roomy[11] != 0, roomy[12] != 0);
}

int main(int, char** argv) {
  const std::string scenario = argv[1];
  cudaMalloc(&device, 4096);
  cudaMemset(device, 1, 4096);
  if (scenario == "kinds") kinds(4);
  if (scenario == "overrun") overrun();
  if (scenario == "stride_out") stride_out();
  if (scenario == "reuse") reuse();
  if (scenario == "unknown") unknown();
  if (scenario == "pointers") pointers();
  if (scenario == "snapshots") snapshots();
  if (scenario == "named") named();
}
