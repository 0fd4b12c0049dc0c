// The driver's memsets, which repeat a value of one, two or four bytes.
#include <algorithm>
#include <span>

#include "runtime/core/memory/region.hpp"
#include "runtime/core/memory/routine.hpp"
#include "runtime/cudart/copy_rules.hpp"
#include "runtime/driver/api.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

struct Filling {
  CUdeviceptr address;
  uint32_t value, element_bytes;
  size_t width, height_rows = 1;  // the width counts elements
  std::optional<size_t> pitch_bytes;

  [[nodiscard]] std::span<const std::byte> pattern() const {
    return std::as_bytes(std::span(&value, 1)).first(element_bytes);
  }
  [[nodiscard]] trace::Extent extent() const { return {trace::saturated_product(width, element_bytes), height_rows}; }
};

// The record of a memset holds one byte, so any other value is written as a library's routine would.
Status write_pattern(Operation& call, const Filling& asked, Handle stream) {
  return Routine::submit(call, stream, [asked](Routine& routine) {
    trace::Bytes bytes(asked.extent().size_bytes());
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = asked.pattern()[i % asked.element_bytes];
    const bool has_rows = asked.height_rows > 1;
    routine.write({.name = "destination",
                   .address = pointer_to(asked.address),
                   .element = {.element_bytes = asked.element_bytes},
                   .form = has_rows ? RoutineOperand::Form::by_rows : RoutineOperand::Form::vector,
                   .run_length = has_rows ? asked.width : 1,
                   .run_count = has_rows ? asked.height_rows : asked.width,
                   .step = has_rows ? asked.pitch_bytes.value_or(0) / asked.element_bytes : 1},
                  std::move(bytes));
  });
}

CUresult set_elements(const char* function, const Filling& asked, OptionalStream stream) {
  return driver_api(function, Needs::device, [&](Operation& call) {
    const trace::Extent extent = asked.extent();
    trace::Endpoint destination{asked.address, asked.pitch_bytes.value_or(0)};
    const bool uses_pitch = extent.height_rows > 1;
    const bool rows_overlap = uses_pitch && extent.width_bytes > destination.pitch_bytes;
    const bool is_aligned =
        asked.address % asked.element_bytes == 0 && (!uses_pitch || destination.pitch_bytes % asked.element_bytes == 0);
    Status shape_error = rows_overlap ? Status::invalid_value : Status::success;
    if (!is_aligned) {
      shape_error =
          call.fail(Status::invalid_value, "Its address and its pitch must be multiples of the value's size.");
    }
    const bool is_one_byte = std::ranges::count(asked.pattern(), asked.pattern()[0]) == std::ssize(asked.pattern());
    if (!is_one_byte && !failed(shape_error) && !extent.is_empty()) {
      const Region region(call, destination, extent, true);
      if (region.is_known_to_cuda() && region.is_accepted())
        return write_pattern(call, asked, options_for(stream).stream);
    }
    call.record.destination = destination;
    call.record.extent = extent;
    call.record.dimensions = asked.pitch_bytes ? 2 : 1;
    call.record.memset_value = static_cast<uint8_t>(asked.value);
    return fill(call, options_for(stream, shape_error));
  });
}

}  // namespace

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, size_t count) {
  return set_elements(__func__, {address, value, sizeof value, count}, {});
}

CUresult cuMemsetD2D8(CUdeviceptr address, size_t pitch_bytes, unsigned char value, size_t width, size_t height_rows) {
  return set_elements(__func__, {address, value, sizeof value, width, height_rows, pitch_bytes}, {});
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t count, CUstream stream) {
  return set_elements(__func__, {address, value, sizeof value, count}, stream);
}

CUresult cuMemsetD2D8Async(CUdeviceptr address, size_t pitch_bytes, unsigned char value, size_t width,
                           size_t height_rows, CUstream stream) {
  return set_elements(__func__, {address, value, sizeof value, width, height_rows, pitch_bytes}, stream);
}

CUresult cuMemsetD16(CUdeviceptr address, unsigned short value, size_t count) {
  return set_elements(__func__, {address, value, sizeof value, count}, {});
}

CUresult cuMemsetD2D16(CUdeviceptr address, size_t pitch_bytes, unsigned short value, size_t width,
                       size_t height_rows) {
  return set_elements(__func__, {address, value, sizeof value, width, height_rows, pitch_bytes}, {});
}

CUresult cuMemsetD16Async(CUdeviceptr address, unsigned short value, size_t count, CUstream stream) {
  return set_elements(__func__, {address, value, sizeof value, count}, stream);
}

CUresult cuMemsetD2D16Async(CUdeviceptr address, size_t pitch_bytes, unsigned short value, size_t width,
                            size_t height_rows, CUstream stream) {
  return set_elements(__func__, {address, value, sizeof value, width, height_rows, pitch_bytes}, stream);
}

CUresult cuMemsetD32(CUdeviceptr address, unsigned value, size_t count) {
  return set_elements(__func__, {address, value, sizeof value, count}, {});
}

CUresult cuMemsetD2D32(CUdeviceptr address, size_t pitch_bytes, unsigned value, size_t width, size_t height_rows) {
  return set_elements(__func__, {address, value, sizeof value, width, height_rows, pitch_bytes}, {});
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t count, CUstream stream) {
  return set_elements(__func__, {address, value, sizeof value, count}, stream);
}

CUresult cuMemsetD2D32Async(CUdeviceptr address, size_t pitch_bytes, unsigned value, size_t width, size_t height_rows,
                            CUstream stream) {
  return set_elements(__func__, {address, value, sizeof value, width, height_rows, pitch_bytes}, stream);
}
