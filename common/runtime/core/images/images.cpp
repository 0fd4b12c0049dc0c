#include "runtime/core/images/images.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>
#include "runtime/core/attributes.hpp"
#include "runtime/core/memory/allocation.hpp"

namespace stridelab::runtime {
namespace {

using emulated::ChannelKind;

trace::DeclaredType type_of(const CudaArray& array) {
  const TexelFormat& format = array.format;
  const bool is_float = format.kind == ChannelKind::floating, is_signed = format.kind == ChannelKind::signed_integer;
  const trace::ScalarKind scalar = is_float    ? trace::ScalarKind::floating
                                   : is_signed ? trace::ScalarKind::signed_integer
                                               : trace::ScalarKind::unsigned_integer;
  const std::string name =
      is_float ? (format.channel_bytes == 2 ? "half" : "float")
               : std::string(is_signed ? "" : "u") + std::array{"char", "short", "int"}[format.channel_bytes / 2];
  trace::DeclaredType type{name, scalar, static_cast<uint32_t>(format.size_bytes())};
  for (uint32_t channel = 0; format.channels > 1 && channel < format.channels; ++channel)
    type.fields.push_back(
        {std::string(1, "xyzw"[channel]), scalar, channel * format.channel_bytes, format.channel_bytes});
  if (format.channels > 1) {
    type.element_name += std::to_string(format.channels);
    type.scalar = trace::ScalarKind::record;
  }
  for (const uint64_t extent : {array.depth, array.height, array.width}) {
    if (extent != 0) type.extents.push_back(extent);
  }
  return type;
}

bool fits_limits(Context& context, const CudaArray& array) {
  using enum Attribute;
  const auto within = [&](uint64_t size, Attribute limit) {
    return std::cmp_less_equal(size, attribute(context, limit));
  };
  constexpr uint64_t max_layers = 2048;
  if (array.width == 0) return false;
  if (array.is_layered && (array.depth == 0 || array.depth > max_layers)) return false;
  const bool has_depth_without_height = !array.is_layered && array.depth != 0 && array.height == 0;
  if (has_depth_without_height) return false;
  if (array.depth == 0 || array.is_layered)
    return within(array.width, max_texture_2d_width) && within(array.height, max_texture_2d_height);
  return within(array.width, max_texture_3d_width) && within(array.height, max_texture_3d_height) &&
         within(array.depth, max_texture_3d_depth);
}

Status check_memory(Operation& call, const ImageMemory& memory) {
  const Block* block = call.context.blocks.live_cuda_block_at(memory.address);
  if (block == nullptr) return call.fail(Status::invalid_value, "Its devPtr is not device memory.");
  call.record.destination = {.address = memory.address, .allocation = block->record.id};
  const uint64_t alignment_bytes = attribute(call.context, Attribute::texture_alignment);
  if (memory.address % alignment_bytes != 0) {
    return call.fail(Status::invalid_value, fmt::format("A texture must start at a multiple of {} bytes, as an "
                                                        "allocation does, and its devPtr lies {} bytes past one.",
                                                        alignment_bytes, memory.address % alignment_bytes));
  }
  if (memory.kind == ImageMemory::Kind::linear) return Status::success;
  const uint64_t pitch_unit_bytes = attribute(call.context, Attribute::texture_pitch_alignment);
  if (memory.pitch_bytes % pitch_unit_bytes != 0) {
    return call.fail(
        Status::invalid_value,
        fmt::format("A texture's pitch must be a multiple of {} bytes, and its pitchInBytes is {}. Allocate the "
                    "array with cudaMallocPitch, and use the pitch that it gives.",
                    pitch_unit_bytes, memory.pitch_bytes));
  }
  return Status::success;
}

}  // namespace

Status Images::allocate_array(Operation& call, void** result, const CudaArray& array) {
  if (!fits_limits(call.context, array)) {
    return call.fail(Status::invalid_value,
                     fmt::format("No CUDA array can be {} wide, {} high and {} deep. All three count elements.",
                                 array.width, array.height, array.depth));
  }
  const Status status = allocate_described(
      call, result,
      {.size_bytes = array.row_bytes() * array.rows() * array.slices(), .type = type_of(array), .is_cuda_array = true});
  if (!failed(status)) arrays_[host::address_of(*result)] = array;
  return status;
}

Status Images::free_array(Operation& call, uint64_t address) {
  if (address == 0) return call.require(Needs::device);
  if (arrays_.erase(address) == 0)
    return call.fail(Status::invalid_handle, "That is no CUDA array, or one that was freed already.");
  return free_memory(call, address, Freeing::device_memory);
}

const CudaArray* Images::array_at(uint64_t address) const {
  const auto found = arrays_.find(address);
  return found != arrays_.end() ? &found->second : nullptr;
}

Status Images::place(Operation& call, ImageMemory memory, emulated::Image& image) const {
  uint64_t slices = 1;
  if (memory.kind != ImageMemory::Kind::array) {
    if (const Status status = check_memory(call, memory); failed(status)) return status;
  } else if (const CudaArray* array = array_at(memory.address)) {
    memory = {memory.kind, memory.address, array->format, array->width, array->rows(), array->row_bytes()};
    slices = array->slices();
  } else {
    return call.fail(Status::invalid_handle, "Its resource is no CUDA array.");
  }
  image.address = memory.address;
  image.pitch_bytes = memory.pitch_bytes;
  std::ranges::transform(std::array{memory.width, memory.height, slices}, image.size,
                         [](uint64_t size) { return static_cast<int32_t>(std::min<uint64_t>(size, INT32_MAX)); });
  image.channels = memory.format.channels;
  image.channel_bytes = memory.format.channel_bytes;
  image.kind = memory.format.kind;
  image.is_linear_memory = memory.kind == ImageMemory::Kind::linear;
  return Status::success;
}

uint64_t Images::add_object(Operation& call, const emulated::Image& image) {
  if (call.context.backend().times_kernels) refuse("timing a program with textures or surfaces");
  const auto bytes = std::as_bytes(std::span(&image, 1));
  const uint64_t address = call.context.device().allocate_hidden(bytes.size());
  if (address == 0) throw std::bad_alloc();
  call.context.device().write(address, bytes);
  objects_[address].assign(bytes.begin(), bytes.end());
  return address;
}

Status Images::create_texture(Operation& call, const ImageMemory& memory, emulated::Image sampling, uint64_t& object) {
  if (const Status status = place(call, memory, sampling); failed(status)) return status;
  const bool is_float = sampling.kind == ChannelKind::floating;
  if (sampling.gives_fractions && (is_float || sampling.channel_bytes == 4))
    return call.fail(Status::invalid_normalization,
                     "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits.");
  if (sampling.is_linear_memory) {
    sampling.interpolates = sampling.has_unit_coordinates = false;
    std::ranges::fill(sampling.border, 0);
  }
  if (sampling.interpolates && !is_float && !sampling.gives_fractions)
    return call.fail(Status::invalid_filter,
                     "cudaFilterModeLinear needs a texture that gives floats. For small integers, set its readMode to "
                     "cudaReadModeNormalizedFloat.");
  object = add_object(call, sampling);
  return Status::success;
}

Status Images::create_surface(Operation& call, const ImageMemory& memory, uint64_t& object) {
  const CudaArray* array = memory.kind == ImageMemory::Kind::array ? array_at(memory.address) : nullptr;
  if (array == nullptr) return call.fail(Status::invalid_value, "A surface needs a CUDA array.");
  emulated::Image image{};
  place(call, memory, image);
  object = add_object(call, image);
  return Status::success;
}

std::vector<trace::Table> Images::tables_for(const trace::Kernel& kernel) const {
  // Each launch carries them. With more, a replay says that it has a gap.
  constexpr size_t max_tables = 64;
  std::vector<trace::Table> tables;
  if (objects_.empty() || std::ranges::none_of(kernel.sites, &trace::Site::is_emulated)) return tables;
  for (auto object = objects_.rbegin(); object != objects_.rend() && tables.size() < max_tables; ++object)
    tables.push_back({object->first, object->second});
  return tables;
}

}  // namespace stridelab::runtime
