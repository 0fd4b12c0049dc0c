#include "runtime/attributes.hpp"

#include <algorithm>
#include <bit>
#include <climits>

#include "runtime/cuda_12_properties.hpp"

namespace stridelab::runtime {
namespace {

template <class Properties>
struct Attribute {
  cudaDeviceAttr which;
  int on_cpu;
  int Properties::* field = nullptr;
  size_t Properties::* size_field = nullptr;
};

// The CPU device has the limits of compute capability 7.5, for which programs are compiled. Its clocks and bus are
// nominal, so that programs that divide by them run. What is not listed is 0, and what it lacks says so.
template <class Properties>
constexpr auto attributes = std::to_array<Attribute<Properties>>({
    {cudaDevAttrComputeCapabilityMajor, 7, &Properties::major},
    {cudaDevAttrComputeCapabilityMinor, 5, &Properties::minor},
    {cudaDevAttrMultiProcessorCount, 4, &Properties::multiProcessorCount},
    {cudaDevAttrWarpSize, trace::warp_lanes, &Properties::warpSize},
    {cudaDevAttrMaxThreadsPerBlock, trace::max_block_threads, &Properties::maxThreadsPerBlock},
    {cudaDevAttrMaxThreadsPerMultiProcessor, 1024, &Properties::maxThreadsPerMultiProcessor},
    {cudaDevAttrMaxBlocksPerMultiprocessor, 16, &Properties::maxBlocksPerMultiProcessor},
    {cudaDevAttrMaxBlockDimX, 1024},
    {cudaDevAttrMaxBlockDimY, 1024},
    {cudaDevAttrMaxBlockDimZ, 64},
    {cudaDevAttrMaxGridDimX, INT_MAX},
    {cudaDevAttrMaxGridDimY, 65535},
    {cudaDevAttrMaxGridDimZ, 65535},
    {cudaDevAttrMaxRegistersPerBlock, 65536, &Properties::regsPerBlock},
    {cudaDevAttrMaxRegistersPerMultiprocessor, 65536, &Properties::regsPerMultiprocessor},
    {cudaDevAttrMaxSharedMemoryPerBlock, 48 << 10, nullptr, &Properties::sharedMemPerBlock},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin, 64 << 10, nullptr, &Properties::sharedMemPerBlockOptin},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, 64 << 10, nullptr, &Properties::sharedMemPerMultiprocessor},
    {cudaDevAttrReservedSharedMemoryPerBlock, 0, nullptr, &Properties::reservedSharedMemPerBlock},
    {cudaDevAttrTotalConstantMemory, 64 << 10, nullptr, &Properties::totalConstMem},
    {cudaDevAttrMaxPitch, INT_MAX, nullptr, &Properties::memPitch},
    {cudaDevAttrTextureAlignment, 512, nullptr, &Properties::textureAlignment},
    {cudaDevAttrTexturePitchAlignment, 32, nullptr, &Properties::texturePitchAlignment},
    {cudaDevAttrSurfaceAlignment, 512, nullptr, &Properties::surfaceAlignment},
    {cudaDevAttrL2CacheSize, 4 << 20, &Properties::l2CacheSize},
    {cudaDevAttrMaxPersistingL2CacheSize, 0, &Properties::persistingL2CacheMaxSize},
    {cudaDevAttrGlobalMemoryBusWidth, 64, &Properties::memoryBusWidth},
    {cudaDevAttrAsyncEngineCount, 1, &Properties::asyncEngineCount},
    {cudaDevAttrConcurrentKernels, 1, &Properties::concurrentKernels},
    {cudaDevAttrUnifiedAddressing, 1, &Properties::unifiedAddressing},
    {cudaDevAttrCanMapHostMemory, 1, &Properties::canMapHostMemory},
    {cudaDevAttrHostRegisterSupported, 1, &Properties::hostRegisterSupported},
    {cudaDevAttrManagedMemory, 1, &Properties::managedMemory},
    {cudaDevAttrConcurrentManagedAccess, 1, &Properties::concurrentManagedAccess},
    {cudaDevAttrPageableMemoryAccess, 0, &Properties::pageableMemoryAccess},
    {cudaDevAttrMemoryPoolsSupported, 1, &Properties::memoryPoolsSupported},
    {cudaDevAttrStreamPrioritiesSupported, 1, &Properties::streamPrioritiesSupported},
    {cudaDevAttrGlobalL1CacheSupported, 1, &Properties::globalL1CacheSupported},
    {cudaDevAttrLocalL1CacheSupported, 1, &Properties::localL1CacheSupported},
    {cudaDevAttrComputePreemptionSupported, 0, &Properties::computePreemptionSupported},
    {cudaDevAttrCooperativeLaunch, 0, &Properties::cooperativeLaunch},
    {cudaDevAttrIntegrated, 0, &Properties::integrated},
    {cudaDevAttrEccEnabled, 0, &Properties::ECCEnabled},
    {cudaDevAttrIsMultiGpuBoard, 0, &Properties::isMultiGpuBoard},
    {cudaDevAttrPciBusId, 0, &Properties::pciBusID},
    {cudaDevAttrPciDeviceId, 0, &Properties::pciDeviceID},
    {cudaDevAttrPciDomainId, 0, &Properties::pciDomainID},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 32},
    {cudaDevAttrClockRate, 1'000'000},
    {cudaDevAttrMemoryClockRate, 1'000'000},
    {cudaDevAttrGpuOverlap, 1},
});

// For attributes that are numbered one after another.
void read_several(Context& context, cudaDeviceAttr first, std::span<int> values) {
  int which = first;
  for (int& value : values) value = attribute(context, static_cast<cudaDeviceAttr>(which++));
}

}  // namespace

int attribute(Context& context, cudaDeviceAttr which) {
  if (const gpu::Card* card = context.backend().card) return card->attribute(which).value_or(0);
  const auto& all = attributes<cudaDeviceProp>;
  const auto* listed = std::ranges::find(all, which, &Attribute<cudaDeviceProp>::which);
  return listed != all.end() ? listed->on_cpu : 0;
}

gpu::Card::Memory memory_use(Context& context) {
  if (const gpu::Card* card = context.backend().card) return card->memory();
  const uint64_t total_bytes = context.backend().memory_limit_bytes;
  return {total_bytes - std::min(total_bytes, context.blocks.device_bytes_in_use()), total_bytes};
}

template <class Properties>
Properties properties(Context& context) {
  Properties result{};
  context.backend().info.name.copy(result.name, sizeof result.name - 1);
  if (const gpu::Card* card = context.backend().card) result.uuid = std::bit_cast<cudaUUID_t>(card->uuid());
  result.totalGlobalMem = memory_use(context).total_bytes;
  for (const auto& listed : attributes<Properties>) {
    if (listed.field != nullptr) result.*listed.field = attribute(context, listed.which);
    if (listed.size_field != nullptr) result.*listed.size_field = attribute(context, listed.which);
  }
  read_several(context, cudaDevAttrMaxBlockDimX, result.maxThreadsDim);
  read_several(context, cudaDevAttrMaxGridDimX, result.maxGridSize);
  read_several(context, cudaDevAttrMaxTexture1DWidth, {&result.maxTexture1D, 1});
  read_several(context, cudaDevAttrMaxTexture2DWidth, result.maxTexture2D);
  read_several(context, cudaDevAttrMaxTexture3DWidth, result.maxTexture3D);
  if constexpr (requires { result.clockRate; }) {
    result.clockRate = attribute(context, cudaDevAttrClockRate);
    result.memoryClockRate = attribute(context, cudaDevAttrMemoryClockRate);
    result.deviceOverlap = attribute(context, cudaDevAttrGpuOverlap);
    result.computeMode = attribute(context, cudaDevAttrComputeMode);
    result.kernelExecTimeoutEnabled = attribute(context, cudaDevAttrKernelExecTimeout);
    result.singleToDoublePrecisionPerfRatio = attribute(context, cudaDevAttrSingleToDoublePrecisionPerfRatio);
  }
  return result;
}

template cudaDeviceProp properties(Context&);
template Cuda12Properties properties(Context&);

uint64_t max_dynamic_shared_bytes(Context& context, const Function& function) {
  const uint64_t usual_bytes = attribute(context, cudaDevAttrMaxSharedMemoryPerBlock);
  return function.max_dynamic_shared_bytes.value_or(usual_bytes -
                                                    std::min(usual_bytes, function.kernel->static_shared_bytes));
}

}  // namespace stridelab::runtime
