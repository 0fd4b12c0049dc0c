// Prefetching and advice change only where pages live, which no program can see. So only their arguments are checked.
#include <algorithm>

#include "runtime/cudart/api.hpp"
#include "runtime/cudart/registration.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

// A cudaMemLocation, or in CUDA 12's plain calls a device's number. Either arrives in the same register.
struct Location {
  int type_or_device;
  int id;
};

namespace {

Status check_range(Operation& call, const void* pointer, size_t size_bytes) {
  const uint64_t address = host::address_of(pointer);
  const Block* block = call.context.blocks.live_cuda_block_at(address);
  call.record.destination = {.address = address, .allocation = block != nullptr ? block->record.id : trace::none};
  call.record.extent = {size_bytes};
  const bool fits = block != nullptr && block->is(trace::MemoryKind::managed) && size_bytes != 0 &&
                    size_bytes <= block->range().bytes_from(address);
  return fits ? Status::success : Status::invalid_value;
}

cudaError_t accept_hint(std::string_view function, const void* pointer, size_t size_bytes, Location location) {
  return api(function, Needs::device, [&](Operation& call) {
    int device = location.type_or_device == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    if (is_cuda_12() && !function.ends_with("_v2")) device = location.type_or_device;
    return device == cudaCpuDeviceId || device == 0 ? check_range(call, pointer, size_bytes) : Status::invalid_device;
  });
}

}  // namespace

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size_bytes, unsigned /*flags*/) {
  return on_stream(__func__, stream, [&](Operation& call) {
    return check_range(call, pointer, std::max<size_t>(size_bytes, 1));  // 0 stands for all of it
  });
}

// CUDA 12 and 13 declare the plain names differently, so these get their symbols by a label.
extern "C" {
cudaError_t prefetch(const void* pointer, size_t size_bytes, Location location) asm("cudaMemPrefetchAsync");
cudaError_t prefetch_v2(const void* pointer, size_t size_bytes, Location location) asm("cudaMemPrefetchAsync_v2");
cudaError_t advise(const void* pointer, size_t size_bytes, int advice, Location location) asm("cudaMemAdvise");
cudaError_t advise_v2(const void* pointer, size_t size_bytes, int advice, Location location) asm("cudaMemAdvise_v2");

// They use no stream, so these are also the entry points for per-thread streams.
[[gnu::alias("cudaMemPrefetchAsync")]] decltype(prefetch) cudaMemPrefetchAsync_ptsz;
[[gnu::alias("cudaMemPrefetchAsync_v2")]] decltype(prefetch) cudaMemPrefetchAsync_v2_ptsz;

cudaError_t prefetch(const void* pointer, size_t size_bytes, Location location) {
  return accept_hint("cudaMemPrefetchAsync", pointer, size_bytes, location);
}

cudaError_t prefetch_v2(const void* pointer, size_t size_bytes, Location location) {
  return accept_hint("cudaMemPrefetchAsync_v2", pointer, size_bytes, location);
}

cudaError_t advise(const void* pointer, size_t size_bytes, int /*advice*/, Location location) {
  return accept_hint("cudaMemAdvise", pointer, size_bytes, location);
}

cudaError_t advise_v2(const void* pointer, size_t size_bytes, int /*advice*/, Location location) {
  return accept_hint("cudaMemAdvise_v2", pointer, size_bytes, location);
}
}
