// CUDA arrays, and texture and surface objects.
#include <algorithm>
#include <array>
#include "runtime/cudart/api.hpp"

using namespace stridelab;
using namespace stridelab::runtime;
using host::address_of;

namespace {

Status read_format(Operation& call, const cudaChannelFormatDesc* given, TexelFormat& format) {
  if (given == nullptr) return Status::invalid_value;
  if (given->f > cudaChannelFormatKindNone) refuse("a packed or compressed channel format");
  const std::array bits{given->x, given->y, given->z, given->w};
  const auto channels = std::ranges::find(bits, 0) - bits.begin();
  const bool is_float = given->f == cudaChannelFormatKindFloat;
  const bool has_valid_count = channels == 1 || channels == 2 || channels == 4;
  const bool are_alike = std::ranges::count(bits, given->x) == channels && std::ranges::count(bits, 0) == 4 - channels;
  const bool has_valid_size = given->x == 16 || given->x == 32 || (given->x == 8 && !is_float);
  if (given->f == cudaChannelFormatKindNone || !has_valid_count || !are_alike || !has_valid_size) {
    return call.fail(
        Status::invalid_channels,
        "An element must have 1, 2 or 4 channels of one size: 8, 16 or 32 bits. For three values, use four.");
  }
  format = {static_cast<emulated::ChannelKind>(given->f), static_cast<uint8_t>(channels),
            static_cast<uint8_t>(given->x / 8)};
  return Status::success;
}

cudaChannelFormatDesc channels_of(const TexelFormat& format) {
  const auto bits = [&](int channel) { return channel < format.channels ? 8 * format.channel_bytes : 0; };
  return {bits(0), bits(1), bits(2), bits(3), static_cast<cudaChannelFormatKind>(format.kind)};
}

cudaError_t allocate_array(const char* function, cudaArray_t* result, const cudaChannelFormatDesc* channels,
                           cudaExtent extent, unsigned flags) {
  return api(function, Needs::nothing, [&](Operation& call) {
    if ((flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather)) != 0)
      refuse("a cubemap or a sparse CUDA array");
    CudaArray array{.width = extent.width,
                    .height = extent.height,
                    .depth = extent.depth,
                    .flags = flags,
                    .is_layered = (flags & cudaArrayLayered) != 0};
    const Status status = read_format(call, channels, array.format);
    return failed(status) ? status : call.context.images.allocate_array(call, reinterpret_cast<void**>(result), array);
  });
}

Status read_resource(Operation& call, const cudaResourceDesc* given, ImageMemory& memory) {
  if (given == nullptr) return Status::invalid_value;
  if (given->resType == cudaResourceTypeArray) {
    memory.address = address_of(given->res.array.array);
    return Status::success;
  }
  if (given->resType == cudaResourceTypeLinear) {
    const auto& linear = given->res.linear;
    const Status status = read_format(call, &linear.desc, memory.format);
    memory = {ImageMemory::Kind::linear,
              address_of(linear.devPtr),
              memory.format,
              linear.sizeInBytes / memory.format.size_bytes(),
              1,
              linear.sizeInBytes};
    return status;
  }
  if (given->resType != cudaResourceTypePitch2D) return Status::invalid_value;
  const auto& pitched = given->res.pitch2D;
  memory = {ImageMemory::Kind::pitched, address_of(pitched.devPtr), {}, pitched.width, pitched.height,
            pitched.pitchInBytes};
  return read_format(call, &pitched.desc, memory.format);
}

cudaError_t destroy_object(const char* function, uint64_t object) {
  return api(function, Needs::device, [&](Operation& call) {
    return call.context.images.destroy(object) ? Status::success : Status::invalid_value;
  });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, size_t width, size_t height,
                            unsigned flags) {
  return allocate_array(__func__, array, channels, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, cudaExtent extent,
                              unsigned flags) {
  return allocate_array(__func__, array, channels, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api(__func__, Needs::nothing,
             [&](Operation& call) { return call.context.images.free_array(call, address_of(array)); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* channels, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
  return api(__func__, Needs::device, [&](Operation& call) {
    const CudaArray* array = call.context.images.array_at(address_of(handle));
    if (array == nullptr) return Status::invalid_handle;
    answer(channels, channels_of(array->format));
    answer(extent, cudaExtent{array->width, array->height, array->depth});
    answer(flags, array->flags);
    return Status::success;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* channels, cudaArray_const_t handle) {
  return api(__func__, Needs::device, [&](Operation& call) {
    const CudaArray* array = call.context.images.array_at(address_of(handle));
    return array != nullptr ? answer(channels, channels_of(array->format)) : Status::invalid_handle;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* result, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* wanted, const cudaResourceViewDesc* view) {
  return api(__func__, Needs::device, [&](Operation& call) {
    if (result == nullptr || wanted == nullptr) return Status::invalid_value;
    if (view != nullptr || wanted->sRGB != 0) refuse("a texture with a resource view or sRGB colours");
    ImageMemory memory;
    if (const Status status = read_resource(call, resource, memory); failed(status)) return status;
    emulated::Image sampling{.interpolates = wanted->filterMode == cudaFilterModeLinear,
                             .has_unit_coordinates = wanted->normalizedCoords != 0,
                             .gives_fractions = wanted->readMode == cudaReadModeNormalizedFloat};
    std::ranges::copy(wanted->borderColor, sampling.border);
    std::ranges::transform(wanted->addressMode, sampling.edges,
                           [](cudaTextureAddressMode mode) { return static_cast<emulated::Edge>(mode); });
    uint64_t object = 0;
    const Status status = call.context.images.create_texture(call, memory, sampling, object);
    return failed(status) ? status : answer(result, object);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* result, const cudaResourceDesc* resource) {
  return api(__func__, Needs::device, [&](Operation& call) {
    ImageMemory memory;
    uint64_t object = 0;
    Status status = read_resource(call, resource, memory);
    if (!failed(status)) status = call.context.images.create_surface(call, memory, object);
    return failed(status) ? status : answer(result, object);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) { return destroy_object(__func__, object); }

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) { return destroy_object(__func__, object); }
