#include "checks/calls/transfer_faults.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "base/quantities.hpp"
#include "checks/explain/copy_side.hpp"
#include "checks/explain/host_variables.hpp"
#include "model/box.hpp"

namespace stridelab::checks {
namespace {

using trace::Direction;

class RefusedTransfer {
 public:
  RefusedTransfer(trace::CallIndex index, const Review& review, Draft& draft)
      : review_(review),
        program_(review.program()),
        index_(index),
        call_(review.call(index)),
        sides_(sides_of(review, call_)),
        draft_(draft) {}

  std::string find_fault();

 private:
  [[nodiscard]] std::string wrong_direction() const;
  [[nodiscard]] std::string narrow_pitch() const;
  std::string overrun(const CopySide& side);
  std::string stray_pointer(const trace::Endpoint& endpoint);
  std::string too_large(const CopySide& side);
  [[nodiscard]] bool offset_counts_bytes(const CopySide& side) const;
  [[nodiscard]] bool counts_bytes(const CopySide& side, uint64_t trace::Extent::* count) const;
  [[nodiscard]] bool line_has_used(uint64_t address) const;

  const Review& review_;
  const Program& program_;
  trace::CallIndex index_;
  const trace::Call& call_;
  std::vector<CopySide> sides_;
  Draft& draft_;
};

std::string RefusedTransfer::find_fault() {
  if (std::string why = wrong_direction(); !why.empty()) return why;
  if (std::string why = narrow_pitch(); !why.empty()) return why;
  for (const CopySide& side : sides_) {
    if (!side.allocation.on_host() && !side.box.fits(side.shape.size_bytes)) return overrun(side);
  }
  if (call_.destination.allocation == trace::none) return stray_pointer(call_.destination);
  if (call_.kind == trace::CallKind::copy && call_.source.allocation == trace::none) return stray_pointer(call_.source);
  return {};
}

std::string RefusedTransfer::wrong_direction() const {
  if (call_.direction == Direction::invalid) return "Its last argument is no cudaMemcpyKind.";
  const bool is_memset = call_.kind == trace::CallKind::memset;
  const auto should_be_device = [&](const CopySide& side) {
    return is_memset || call_.direction == Direction::device_to_device ||
           call_.direction == (side.is_destination ? Direction::host_to_device : Direction::device_to_host);
  };
  const auto wrong = std::ranges::find_if(
      sides_, [&](const CopySide& side) { return side.allocation.on_host() && should_be_device(side); });
  if (wrong == sides_.end()) return {};
  const std::string& name = wrong->shape.name;
  if (is_pointer_variable(wrong->shape)) {
    return fmt::format(
        "Its {0} is &{1}, the address of the pointer variable itself, which is on the host. Pass {1} "
        "without the &: only cudaMalloc needs that.",
        wrong->role(), name);
  }
  if (is_device_variable(name, program_)) {
    return fmt::format(
        "On the host, the name {} is not that variable's device address: use cudaMemcpyToSymbol, "
        "cudaMemcpyFromSymbol or cudaGetSymbolAddress.",
        name);
  }
  const auto on_device = std::ranges::find_if(sides_, [](const CopySide& side) { return !side.allocation.on_host(); });
  if (on_device == sides_.end()) {
    return fmt::format("Its {} must be device memory, but {} is on the host. Pass the pointer that cudaMalloc gave.",
                       wrong->role(), name);
  }
  if (call_.api != trace::Api::runtime) {
    return fmt::format(
        "Its {} must be device memory, but {} is on the host and {} is on the device. The destination comes first.",
        wrong->role(), name, on_device->shape.name);
  }
  return fmt::format(
      "Its {} must be device memory, but {} is on the host and {} is on the device. The destination comes "
      "first. If the data should go to {}, pass {}; if it should go the other way, swap the two pointers.",
      wrong->role(), name, on_device->shape.name, sides_[0].shape.name,
      wrong->is_destination ? "cudaMemcpyDeviceToHost" : "cudaMemcpyHostToDevice");
}

std::string RefusedTransfer::narrow_pitch() const {
  std::vector<std::string> faults;
  for (const CopySide& side : sides_) {
    const trace::Endpoint& endpoint = side.is_destination ? call_.destination : call_.source;
    const uint64_t width = call_.extent.width_bytes;
    if (call_.dimensions > 1 && endpoint.pitch_bytes < width) {
      trace::Endpoint in_bytes = endpoint;
      in_bytes.pitch_bytes *= side.shape.element.element_bytes;
      const bool in_elements =
          in_bytes.pitch_bytes >= width && Box(call_, in_bytes, side.allocation.address).fits(side.shape.size_bytes);
      faults.push_back(fmt::format(
          "The {}'s pitch is {}, less than the width of {}. {}", side.role(), endpoint.pitch_bytes,
          base::counted(width, "byte"),
          in_elements ? fmt::format("A pitch counts bytes too, so multiply it by {}.", size_of(side.shape))
                      : "The pitch is the distance in bytes from one row to the next, so it cannot be less."));
    }
    if (call_.dimensions == 3 && endpoint.slice_rows < call_.extent.height_rows) {
      faults.push_back(fmt::format(
          "The extent is {} high, but the {}'s ysize gives each slice {}. Height and ysize both count rows.",
          base::counted(call_.extent.height_rows, "row"), side.role(), endpoint.slice_rows));
    }
  }
  return fmt::to_string(fmt::join(faults, " "));
}

std::string RefusedTransfer::overrun(const CopySide& side) {
  draft_.array = side.array;
  draft_.finding.offset_bytes = static_cast<int64_t>(side.shape.size_bytes);
  draft_.finding.picture = side.picture();
  draft_.relate(side.allocation.location);
  const std::string start =
      side.box.offset_bytes == 0 ? "" : fmt::format(" from byte {}", base::grouped(side.box.offset_bytes));
  return fmt::format("It asks for {}{}, which runs {} past the end of {}.", describe_extent(call_), start,
                     base::counted(side.box.offset_bytes + side.box.span_bytes() - side.shape.size_bytes, "byte"),
                     review_.introduce(side.array)) +
         too_large(side);
}

std::string RefusedTransfer::stray_pointer(const trace::Endpoint& endpoint) {
  const char* role = &endpoint == &call_.destination ? "destination" : "source";
  if (endpoint.address == 0)
    return fmt::format("Its {} is a null pointer. Did cudaMalloc set that very variable?", role);
  const ArrayId near = program_.device_array_near(index_, endpoint.address);
  if (near == trace::none) return {};
  const CopySide side(review_, call_, endpoint, near);
  draft_.array = near;
  draft_.finding.offset_bytes = side.box.offset_bytes;
  draft_.relate(side.allocation.location);
  if (side.box.offset_bytes < 0) {
    return fmt::format("Its {} starts {} before {}.", role, base::counted(-side.box.offset_bytes, "byte"),
                       side.shape.name);
  }
  return fmt::format("Its {} starts {} into {}, which has only {}.", role, base::counted(side.box.offset_bytes, "byte"),
                     side.shape.name, base::grouped(side.shape.size_bytes)) +
         too_large(side);
}

// A loop over pieces that has already been there did not skip it: it runs a turn too far.
bool RefusedTransfer::line_has_used(uint64_t address) const {
  return std::ranges::any_of(std::span(program_.trace.calls).first(index_), [&](const trace::Call& earlier) {
    return earlier.location == call_.location &&
           (earlier.destination.address == address || earlier.source.address == address);
  });
}

// Whether the side starts past its array because an offset in bytes was added to a typed pointer.
bool RefusedTransfer::offset_counts_bytes(const CopySide& side) const {
  const uint64_t element_bytes = side.shape.element.element_bytes, size_bytes = side.shape.size_bytes;
  const auto offset_bytes = static_cast<uint64_t>(std::max<int64_t>(side.box.offset_bytes, 0));
  const bool starts_past_end = offset_bytes != 0 && offset_bytes >= size_bytes;
  const bool is_scaled_twice = element_bytes > 1 && offset_bytes % (element_bytes * element_bytes) == 0;
  if (!starts_past_end || !is_scaled_twice) return false;
  Box meant = side.box;
  meant.offset_bytes = static_cast<int64_t>(offset_bytes / element_bytes);
  return meant.fits(size_bytes) && !line_has_used(side.allocation.address + meant.offset_bytes);
}

// Any count fits once it is a quarter as large, so only one that then just fills the array tells.
bool RefusedTransfer::counts_bytes(const CopySide& side, uint64_t trace::Extent::* count) const {
  const uint64_t element_bytes = side.shape.element.element_bytes, given = call_.extent.*count;
  if (element_bytes == 1 || given % element_bytes != 0) return false;
  const auto fits_with = [&](uint64_t other_count) {
    Box box = side.box;
    box.extent.*count = other_count;
    return box.fits(side.shape.size_bytes);
  };
  return fits_with(given / element_bytes) && !fits_with(given / element_bytes + 1);
}

// The likely reason why a side does not fit, with a space in front.
std::string RefusedTransfer::too_large(const CopySide& side) {
  const uint64_t element_bytes = side.shape.element.element_bytes, size = side.shape.size_bytes;
  const std::string factor = size_of(side.shape);
  const trace::Extent& extent = call_.extent;
  if (offset_counts_bytes(side)) {
    return fmt::format(
        " An offset in bytes added to a pointer to {} goes {} times too far: cast the pointer to char* first.",
        side.shape.element.spelling(), element_bytes);
  }
  if (counts_bytes(side, &trace::Extent::height_rows)) {
    return fmt::format(" The height counts rows, not bytes: pass {}, without {}.", extent.height_rows / element_bytes,
                       factor);
  }
  if (counts_bytes(side, &trace::Extent::depth_slices)) {
    return fmt::format(" The depth counts slices, not bytes: pass {}, without {}.", extent.depth_slices / element_bytes,
                       factor);
  }
  draft_.origins.push_back(size_of_array(side.array));
  const std::string allocated_at = describe_line(side.allocation.location, call_.location);
  if (call_.dimensions == 1 && extent.width_bytes == size * element_bytes && element_bytes > 1) {
    return fmt::format(" That is {} times as much: either the allocation at {} lacks * {}, or this size has it twice.",
                       element_bytes, allocated_at, factor);
  }
  if (call_.dimensions == 1 && extent.width_bytes == 2 * size && element_bytes > 1) {
    return fmt::format(" That is twice as much: do this call and the allocation at {} both use {}?", allocated_at,
                       factor);
  }
  if (side.shape.rank == 2 && extent.height_rows == side.shape.cols.extent &&
      extent.width_bytes == side.shape.rows.extent * element_bytes) {
    return " Rows and columns are swapped: the width, in bytes, comes first, and then the number of rows.";
  }
  if (call_.dimensions > 1 && side.shape.rank > 1 &&
      side.box.pitch_bytes != axes_fastest_first(side.shape)[1].stride_bytes) {
    return fmt::format(" The call gives it a pitch of {}, but its rows are {} apart.",
                       base::grouped(side.box.pitch_bytes),
                       base::counted(axes_fastest_first(side.shape)[1].stride_bytes, "byte"));
  }
  return " Either the call asks for too much, or the allocation is too small.";
}

}  // namespace

std::string find_transfer_fault(trace::CallIndex index, const Review& review, Draft& draft) {
  return RefusedTransfer(index, review, draft).find_fault();
}

}  // namespace stridelab::checks
