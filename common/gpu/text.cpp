#include "gpu/text.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "device/device_text.hpp"

namespace stridelab::gpu {
namespace {

template <class Part>
Part take(std::span<const std::byte>& bytes) {
  const auto part = base::load<Part>(bytes);
  bytes = bytes.subspan(std::min(sizeof part, bytes.size()));
  return part;
}

// A string's excerpt leaves out its final 0, which `into` is taken to hold already.
void read_excerpts(std::span<const std::byte> excerpts, uint64_t address, std::span<std::byte> into) {
  while (!excerpts.empty()) {
    const auto excerpt = take<wire::Excerpt>(excerpts);
    const size_t size_bytes = std::min(excerpt.size_bytes, excerpts.size()), offset = address - excerpt.address;
    if (offset < size_bytes) std::copy_n(&excerpts[offset], std::min(into.size(), size_bytes - offset), into.begin());
    excerpts = excerpts.subspan(padded(size_bytes));
  }
}

}  // namespace

void decode_text(const Log& log, const trace::Launch& launch, device::LaunchResult& result) {
  for (size_t index = 0; index < log.size(); ++index) {
    const wire::Header header = log[index].header;
    if (header.kind != wire::RecordKind::print && header.kind != wire::RecordKind::assertion) continue;
    std::span<const std::byte> body = log[index].body;
    const auto [first, second, third, fourth] = take<wire::TextArguments>(body).values;
    const device::ThreadMemory memory = [&](uint64_t address, std::span<std::byte> into) {
      read_excerpts(body, address, into);
    };

    if (header.kind == wire::RecordKind::print) {
      device::append_device_text(result.standard_output,
                                 device::format_printf(device::read_text(memory, first), second, memory).text);
      continue;
    }
    const trace::Dim3 thread =
        launch.block.coordinates(header.warp * trace::warp_lanes + std::countr_zero(header.lanes));
    const std::string message = device::report_assertion(
        {first, second, third, fourth}, memory, launch.grid.coordinates(header.block), thread, result.standard_error);
    if (result.message.empty() && result.fault == device::Fault::assertion) result.message = message;
  }
}

}  // namespace stridelab::gpu
