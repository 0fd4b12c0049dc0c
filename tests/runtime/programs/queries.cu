// Prints what the device says of itself, through the struct and one attribute at a time.
// With the argument "refusals", makes calls that must fail under their own names instead.
#include <cuda.h>
#include <curand.h>

#include <cstdio>
#include <cstring>

__global__ void nothing() {}

static void show(long from_struct, cudaDeviceAttr which) {
  int alone = -1;
  cudaDeviceGetAttribute(&alone, which, 0);
  std::printf("%ld=%d ", from_struct, alone);
}

static void refusals() {
  cudaChannelFormatDesc channels;
  cudaGetChannelDesc(&channels, nullptr);
  cudaGetLastError();
  CUdeviceptr address;
  cuMemAllocManaged(&address, 0, CU_MEM_ATTACH_GLOBAL);
  CUmodule module;
  cuModuleLoadData(&module, ".version 7.0\n.target sm_75\n.address_size 64\n.visible .global .align 4 .u32 counter;\n");
  std::printf("%d %d ", cuGetErrorName(CUDA_SUCCESS, nullptr), cuGetErrorString(CUDA_SUCCESS, nullptr));
  std::printf("%d ", cuModuleGetGlobal(&address, nullptr, module, nullptr));
  std::printf("%d ", cuModuleLoad(&module, nullptr));
  std::printf("%d ", curandCreateGenerator(nullptr, CURAND_RNG_PSEUDO_DEFAULT));

  CUstream stream;
  CUgraph graph;
  CUgraphExec fill;
  cuMemAlloc(&address, 4);
  cuStreamCreate(&stream, 0);
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  cuMemsetD8Async(address, 0, 4, stream);
  cuStreamEndCapture(stream, &graph);
  cuGraphInstantiateWithFlags(&fill, graph, 0);
  cuGraphLaunch(fill, stream);
  cuMemFree(address);
  cuGraphLaunch(fill, stream);  // its array is gone
  std::printf("last %d\n", cudaGetLastError());
}

int main(int count, char** arguments) {
  if (count > 1 && std::strcmp(arguments[1], "refusals") == 0) {
    refusals();
    return 0;
  }
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  show(properties.warpSize, cudaDevAttrWarpSize);
  show(properties.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ);
  show(properties.minor, cudaDevAttrComputeCapabilityMinor);
  show(properties.surfaceAlignment, cudaDevAttrSurfaceAlignment);
  show(properties.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  show(properties.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  show(properties.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);

  int by_threads, by_shared;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&by_threads, nothing, 200, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&by_shared, nothing, 32, 20000);
  size_t before, after, total;
  void* block;
  cudaMemGetInfo(&before, &total);
  cudaMalloc(&block, 4096);
  cudaMemGetInfo(&after, &total);
  std::printf("blocks %d %d, took %zu of %zu\n", by_threads, by_shared, before - after, total);
}
