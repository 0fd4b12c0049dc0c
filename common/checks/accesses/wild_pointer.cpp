#include "checks/accesses/wild_pointer.hpp"

#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "base/bytes.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "checks/explain/host_variables.hpp"
#include "model/box.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

// How far an index may plausibly carry an access from the pointer that it started with.
constexpr uint64_t index_reach_bytes = uint64_t{1} << 28;
// A small index: so many bytes past a null pointer that no argument gave, or so many elements below zero.
constexpr uint64_t small_index_reach = uint64_t{1} << 20;
// As far as a signed 32-bit offset goes. An access that near an array is taken for an index that has left it.
constexpr int64_t farthest_stray_bytes = int64_t{1} << 31;

class WildPointer {
 public:
  WildPointer(const Witness& witness, uint64_t address, const Review& review)
      : witness_(witness),
        address_(address),
        review_(review),
        program_(review.program()),
        launch_(review.call(witness.moment.call)),
        arguments_(review.arguments(witness.moment.call)),
        thread_(describe_thread(launch_.launch, witness.thread)) {
    witness_.array = trace::none;
    witness_.offset_bytes = 0;
  }

  // The host buffer that holds the address, or trace::none.
  [[nodiscard]] ArrayId host_buffer(uint64_t address) const {
    const auto array = program_.addresses().nearest(witness_.moment.call, trace::Space::global, address);
    return array && array->on_host ? program_.array_of(array->ref) : trace::none;
  }

  // The pointer argument that the address most likely started from.
  [[nodiscard]] const Argument* origin() const {
    const Argument* best = nullptr;
    for (const Argument& argument : arguments_) {
      if (argument.scalar == trace::ScalarKind::pointer && address_ - argument.value < index_reach_bytes &&
          (best == nullptr || argument.value > best->value)) {
        best = &argument;
      }
    }
    return best;
  }

  [[nodiscard]] bool is_on_device(uint64_t address) const {
    const ArrayId id = program_.device_array_near(witness_.moment.call, address);
    return id != trace::none && address - program_.arrays[id].address <= program_.arrays[id].size_bytes;
  }

  [[nodiscard]] Draft passed_from_host(const Argument& argument) const {
    const ArrayId buffer = host_buffer(argument.value);
    Draft draft = start(FindingKind::host_pointer, buffer);
    draft.relate(std::exchange(draft.finding.location, launch_.location));
    draft.origins = {{.kind = FindingKind::host_pointer, .line = launch_.location}};
    draft.finding.message = fmt::format(
        "{} was given {} as {}, and a kernel cannot reach host memory. The GPU ended the kernel when {} followed that "
        "pointer at {}. {}",
        launch_.function,
        buffer == trace::none ? "a pointer that is not from cudaMalloc" : "the host array " + review_.name(buffer),
        argument.name.empty() ? "an argument" : "its argument " + argument.name, thread_,
        describe_line(review_.site(witness_).location, launch_.location), remedy(buffer));
    return draft;
  }

  [[nodiscard]] Draft found_in_memory(ArrayId buffer) const {
    Draft draft = start(FindingKind::host_pointer, buffer);
    std::string source = "The pointer was stored in device memory";
    if (const trace::Call* copy = copy_that_brought(program_.arrays[buffer])) {
      source = fmt::format("The pointer came with the copy to {} at {}",
                           review_.name(program_.array_of(copy->destination.allocation)),
                           describe_line(copy->location, draft.finding.location));
      draft.relate(copy->location);
    }
    draft.finding.message = fmt::format(
        "{} followed a pointer to the host array {}, which a kernel cannot reach. {}: cudaMemcpy copies a pointer, not "
        "what it points to. Give that data device memory of its own and store the device addresses, or use one flat "
        "array.",
        base::capitalized(thread_), review_.name(buffer), source);
    draft.relate(launch_.location);
    return draft;
  }

  [[nodiscard]] Draft lost(const Argument* origin) const {
    Draft draft = start(FindingKind::out_of_bounds, trace::none);
    draft.relate(launch_.location);
    const bool is_null = origin != nullptr ? origin->value == 0 : address_ < small_index_reach;
    draft.finding.message =
        is_null ? fmt::format("{} {} through a null pointer.", base::capitalized(thread_), past_verb(witness_.kind))
                : fmt::format("{} {} address {:#x}, which is in no array.", base::capitalized(thread_),
                              past_verb(witness_.kind), address_);
    draft.finding.message += " " + why_lost(origin, is_null);
    return draft;
  }

 private:
  [[nodiscard]] Draft start(FindingKind kind, ArrayId buffer) const {
    Draft draft = review_.draft(kind, Severity::error, witness_);
    draft.origins.push_back({.kind = kind, .call = witness_.moment.call});
    draft.array = buffer;
    if (buffer != trace::none)
      draft.finding.offset_bytes = static_cast<int64_t>(address_ - program_.arrays[buffer].address);
    return draft;
  }

  [[nodiscard]] auto earlier_calls() const {
    return std::span(program_.trace.calls).first(witness_.moment.call) | std::views::reverse;
  }

  [[nodiscard]] std::string remedy(ArrayId buffer) const {
    constexpr const char* in_general =
        "Allocate with cudaMalloc, copy the values there with cudaMemcpy, and pass the device pointer.";
    if (buffer == trace::none) return in_general;
    const std::string& name = review_.name(buffer);
    if (is_pointer_variable(review_.shape(buffer))) return advise_dropping_ampersand(review_.shape(buffer));
    if (is_device_variable(name, program_)) {
      return fmt::format(
          "On the host, the name {} is not that variable's device address: use the name inside the kernel, or get "
          "the address with cudaGetSymbolAddress.",
          name);
    }
    for (const trace::Call& call : earlier_calls()) {
      if (moves_bytes(call) && program_.array_of(call.source.allocation) == buffer &&
          call.destination.allocation != trace::none) {
        return fmt::format("Pass the device copy that {} made instead.",
                           describe_line(call.location, launch_.location));
      }
    }
    return in_general;
  }

  [[nodiscard]] const trace::Call* copy_that_brought(const Array& buffer) const {
    for (const trace::Call& call : earlier_calls()) {
      if (call.kind != trace::CallKind::copy || call.destination.allocation == trace::none) continue;
      for (size_t offset = 0; offset < call.data.size(); offset += sizeof(uint64_t)) {
        if (base::load<uint64_t>(call.data, offset) - buffer.address < buffer.size_bytes) return &call;
      }
    }
    return nullptr;
  }

  [[nodiscard]] std::string why_lost(const Argument* origin, bool is_null) const {
    if (is_null && origin != nullptr && !origin->name.empty()) {
      return fmt::format("The kernel's argument {} is null: it was never set to the pointer that cudaMalloc gave.",
                         origin->name);
    }
    for (const Argument& argument : arguments_) {
      if (argument.scalar != trace::ScalarKind::pointer || !is_on_device(argument.value)) continue;
      const ArrayId id = program_.device_array_near(witness_.moment.call, argument.value);
      const uint64_t elements = (address_ - argument.value) / review_.shape(id).element.element_bytes;
      if (elements <= UINT32_MAX && UINT32_MAX - elements < small_index_reach) {
        return fmt::format(
            "That is element {} of {}: an unsigned index, such as one made from threadIdx, went {} below zero "
            "and wrapped around. Keep the index in an int and test it first.",
            base::grouped(elements), review_.name(id), uint64_t{UINT32_MAX} - elements + 1);
      }
      if (argument.pointee != nullptr && argument.pointee->scalar == trace::ScalarKind::pointer) {
        return fmt::format(
            "The kernel takes {} as a table of pointers, so each entry of {} must be a device address. A flat "
            "2D array is no such table: pass it as a plain pointer and index it with row * cols + col.",
            argument.name, review_.name(id));
      }
    }
    return is_null ? "Some pointer that the kernel is given, or a member of a struct, was never set to what cudaMalloc "
                     "gave."
                   : "Either the pointer was never set, or the index is far too large.";
  }

  Witness witness_;
  uint64_t address_;
  const Review& review_;
  const Program& program_;
  const trace::Call& launch_;
  std::vector<Argument> arguments_;
  std::string thread_;
};

}  // namespace

std::optional<Draft> explain_wild_pointer(const Witness& witness, uint64_t address, const Review& review) {
  const WildPointer pointer(witness, address, review);
  const Argument* origin = pointer.origin();
  const ArrayId buffer = pointer.host_buffer(address);
  const bool origin_is_foreign = origin != nullptr && origin->value != 0 && !pointer.is_on_device(origin->value);
  if (origin_is_foreign) {
    const ArrayId passed = pointer.host_buffer(origin->value);
    const bool reaches_other_buffer = buffer != trace::none && buffer != passed;
    const bool may_be_device_index = passed == trace::none && witness.array != trace::none;
    if (!reaches_other_buffer && !may_be_device_index) return pointer.passed_from_host(*origin);
  }
  if (buffer != trace::none) return pointer.found_in_memory(buffer);
  const bool is_near = witness.array != trace::none && std::abs(witness.offset_bytes) < farthest_stray_bytes;
  if (is_near) return std::nullopt;
  return pointer.lost(origin);
}

}  // namespace stridelab::checks
