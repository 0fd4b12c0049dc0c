// CUDA arrays, and the texture and surface objects that kernels read them and other memory through.
#pragma once

#include <map>
#include "runtime/core/emulation/wire.hpp"
#include "trace/records.hpp"

namespace stridelab::runtime {

class Operation;

struct TexelFormat {
  emulated::ChannelKind kind = emulated::ChannelKind::floating;
  uint8_t channels = 1, channel_bytes = 4;

  [[nodiscard]] uint64_t size_bytes() const { return uint64_t{channels} * channel_bytes; }
};

// Its rows are packed, and its handle is its address.
struct CudaArray {
  TexelFormat format;
  uint64_t width = 0, height = 0, depth = 0;  // in elements; 0 for an axis that it lacks
  unsigned flags = 0;                         // as the program gave them
  bool is_layered = false;

  [[nodiscard]] uint64_t row_bytes() const { return width * format.size_bytes(); }
  [[nodiscard]] uint64_t rows() const { return std::max<uint64_t>(height, 1); }
  [[nodiscard]] uint64_t slices() const { return std::max<uint64_t>(depth, 1); }
};

// What an object is made over.
struct ImageMemory {
  enum class Kind : uint8_t { array, linear, pitched };

  Kind kind = Kind::array;
  uint64_t address = 0;
  TexelFormat format;
  uint64_t width = 0, height = 1, pitch_bytes = 0;
};

class Images {
 public:
  using Status = trace::Status;

  Status allocate_array(Operation& call, void** result, const CudaArray& array);
  Status free_array(Operation& call, uint64_t address);
  // Null if there is none.
  [[nodiscard]] const CudaArray* array_at(uint64_t address) const;

  // Of `sampling`, only the fields that say how to sample count.
  Status create_texture(Operation& call, const ImageMemory& memory, emulated::Image sampling, uint64_t& object);
  Status create_surface(Operation& call, const ImageMemory& memory, uint64_t& object);
  bool destroy(uint64_t object) { return object == 0 || objects_.erase(object) != 0; }

  // What a replay of that kernel needs.
  [[nodiscard]] std::vector<trace::Table> tables_for(const trace::Kernel& kernel) const;

 private:
  Status place(Operation& call, ImageMemory memory, emulated::Image& image) const;
  uint64_t add_object(Operation& call, const emulated::Image& image);

  std::map<uint64_t, CudaArray> arrays_;
  std::map<uint64_t, trace::Bytes> objects_;
};

}  // namespace stridelab::runtime
