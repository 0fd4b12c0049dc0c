// The memory that one side of a copy, or a memset, refers to.
#pragma once

#include "runtime/core/operation.hpp"

namespace stridelab::runtime {

class Region {
 public:
  // Finds the block, and puts it in the endpoint.
  Region(Operation& call, trace::Endpoint& endpoint, const trace::Extent& extent, bool is_destination);

  [[nodiscard]] Block* block() const { return block_; }
  [[nodiscard]] uint64_t address() const { return endpoint_.address; }
  [[nodiscard]] bool is_freed() const { return is_freed_; }
  // Allocated or registered through CUDA, and not freed since.
  [[nodiscard]] bool is_known_to_cuda() const { return cuda_bytes_ != 0; }
  [[nodiscard]] bool is_on_device() const { return is_known_to_cuda() && !host_can_touch_; }
  [[nodiscard]] bool is_managed() const { return block_ != nullptr && block_->is(trace::MemoryKind::managed); }

  // CUDA knows no bounds of ordinary host memory, so it accepts any but a null pointer.
  [[nodiscard]] bool is_accepted() const;
  [[nodiscard]] bool is_whole_block() const;
  // The rows and slices of a 2D or 3D call: in the block's elements if each row holds whole ones, and else in bytes.
  [[nodiscard]] std::optional<trace::View> view(const trace::Extent& extent, int dimensions) const;
  // The first byte at which a host buffer of unknown size would fault.
  [[nodiscard]] std::optional<uint64_t> unmapped_address() const;

  [[nodiscard]] uint64_t row_offset_bytes(uint64_t slice, uint64_t row) const {
    return (slice * endpoint_.slice_rows + row) * endpoint_.pitch_bytes;
  }
  [[nodiscard]] bool is_contiguous() const { return span_bytes_ == size_bytes_; }
  [[nodiscard]] uint64_t usable_bytes() const { return usable_bytes_; }

  // Copies all of it in one step. False, and nothing is done, unless that is between the host and the device, in one
  // run of bytes, and within both buffers.
  [[nodiscard]] bool copy_at_once_to(const Region& destination) const;
  // Beyond the end of a host buffer, reading gives zeros and writing does nothing.
  void read(uint64_t offset_bytes, std::span<std::byte> into) const;
  void write(uint64_t offset_bytes, std::span<const std::byte> from) const;
  void fill(uint64_t offset_bytes, std::byte value, uint64_t size_bytes) const;

 private:
  [[nodiscard]] size_t inside_bytes(uint64_t offset_bytes, size_t size_bytes) const;

  device::Device& device_;
  trace::Endpoint endpoint_;
  uint64_t span_bytes_, size_bytes_;
  bool is_destination_;
  Block* block_ = nullptr;
  uint64_t cuda_bytes_ = 0;             // from the address to the end of what CUDA knows
  uint64_t usable_bytes_ = UINT64_MAX;  // to the end of the buffer, if that is known
  bool host_can_touch_ = true;
  bool is_freed_ = false;
};

}  // namespace stridelab::runtime
