// Host loops of many kinds, careless ones among them. With an argument, one of them goes wrong.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

__global__ void twice(float* cells) { cells[threadIdx.x] *= 2; }

template <class Cell>
Cell sum_of(const std::vector<Cell>& cells) {
  Cell sum = 0;
  for (const Cell& cell : cells) sum += cell;
  return sum;
}

constexpr int factorial(int number) {
  int product = 1;
  for (int factor = 2; factor <= number; ++factor) product *= factor;
  return product;
}

struct Grid {
  std::array<double, 12> cells{};
  void fill(double step) {
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = std::sin(i * step);
  }
};

int first_negative(const Grid& grid) {
  for (size_t i = 0; i < grid.cells.size(); ++i) {
    if (grid.cells[i] < 0) return i;
  }
  return -1;
}

void print_careful_results(int count) {
  Grid grid;
  grid.fill(0.7);
  std::vector<float> tenths(count, 0.1F);
  std::map<int, std::string> names;
  for (int i = 0; i < count; ++i) names[i % 3] += char('a' + i % 26);
  size_t letters = 0;
  for (const auto& [key, name] : names) letters += key * name.size();
  int of_variable_length[count];
  for (int i = 0; i < count; ++i) of_variable_length[i] = sizeof of_variable_length + i;
  std::printf("%d %d %a %zu %d\n", std::integral_constant<int, factorial(5)>::value, first_negative(grid),
              sum_of(tenths), letters, of_variable_length[count - 1]);
}

void print_careless_results(int count) {
  int doublings = 0;
  for (int number = count; number > 0; number += number) ++doublings;  // until it overflows
  std::vector<float> cells(count);
  unsigned* bits = reinterpret_cast<unsigned*>(cells.data());
  unsigned mixed = 0;
  for (int i = 0; i < count; ++i) {
    bits[i] = 1;
    cells[i] = i;
    mixed += bits[i];
  }
  static bool is_ready = false;  // neither atomic nor volatile
  std::thread other([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    is_ready = true;
  });
  for (;;) {
    if (is_ready) break;
  }
  other.join();
  std::printf("%d %u\n", doublings, mixed);
}

void clear(int* cells, int count) {
  for (int i = 0; i < count; ++i) {
    cells[i] = 0;  // store
  }
}

int main(int argc, char** argv) {
  const std::string mistake = argc > 1 ? argv[1] : "";
  print_careful_results(100 + argc);
  print_careless_results(100 + argc);

  std::vector<float> input(32);
  float* output = static_cast<float*>(std::malloc(32 * sizeof(float)));
  for (size_t i = 0; i < input.size(); ++i) input[i] = output[i] = i;
  float* on_device;
  cudaMalloc(&on_device, 32 * sizeof(float));
  for (int turn = 0; turn < 2; ++turn) {
    float of_this_turn[32] = {};
    cudaMemcpy(on_device, turn == 0 ? of_this_turn : input.data(), sizeof of_this_turn, cudaMemcpyDefault);
  }
  twice<<<1, 32>>>(on_device);
  cudaMemcpy(output, on_device, 32 * sizeof(float), cudaMemcpyDefault);
  if (mistake == "store") clear(nullptr, argc);
  int shares = 0;
  for (int i = mistake == "divide" ? 0 : 1; i < 32; ++i) {
    shares += 1000 / int(output[i]);  // divide
  }
  std::printf("%g %d\n", output[31], shares);
  cudaFree(on_device);
}
