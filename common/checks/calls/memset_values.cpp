// A memset whose value was meant for each element, although it goes into each byte.
#include <fmt/format.h>

#include "checks/calls/watch_list.hpp"
#include "checks/checks.hpp"
#include "checks/digested_launch.hpp"
#include "checks/explain/review.hpp"
#include "model/box.hpp"
#include "wording/describe.hpp"

namespace stridelab::checks {
namespace {

bool fits_a_byte(int64_t value) { return value >= INT8_MIN && value <= UINT8_MAX; }

// 0, -1 and 0x3f3f3f3f are the same whether bytes or ints are set.
bool repeats_its_byte(int64_t value) {
  return static_cast<uint32_t>(value) == static_cast<uint8_t>(value) * 0x01010101U;
}

// Bytes that people choose to make a huge number or a pattern that stands out.
bool is_marker_byte(int64_t value) {
  const bool equal_digits = value % 0x11 == 0;
  return value >= 0x7e || (value > 0 && (equal_digits || value == 0x3f || value == 0x5a)) || value == INT8_MIN;
}

class MemsetValues : public RequestCheck {
 public:
  using RequestCheck::RequestCheck;

  void on_call(trace::CallIndex index, const trace::Call& call) override {
    watches_.on_call(call);
    const ArrayId id = program_.array_of(call.destination.allocation);
    if (call.kind != trace::CallKind::memset || !moves_bytes(call) || id == trace::none ||
        repeats_its_byte(call.memset_value))
      return;
    const Array& array = program_.arrays[id];
    // Of a value, only its lowest byte and whether it has more decide the verdict.
    const uint32_t variant = static_cast<uint8_t>(call.memset_value) * 2 + (fits_a_byte(call.memset_value) ? 0 : 1);
    ByteSet& bytes = watches_.watch(index, id, variant).bytes;
    Box(call, call.destination, array.address)
        .for_each_row(array.size_bytes, [&](uint64_t begin, uint64_t end, uint64_t) { bytes.add(begin, end); });
  }

  void on_requests(const Requests& requests) override { watches_.on_requests(requests); }

  [[nodiscard]] bool accepts(const DigestedLaunch& launch) const override { return !watches_.may_be_read_by(launch); }
  void on_digest(const DigestedLaunch& launch) override { watches_.on_digest(launch); }

  [[nodiscard]] uint64_t state_bytes() const override { return watches_.state_bytes(); }

  void report(Review& review) override {
    for (const WatchList::Watch* each : watches_.watches()) {
      const WatchList::Watch& watch = *each;
      const trace::Call& call = review.call(watch.call);
      const ArrayShape& shape = review.shape(watch.array);
      const int64_t value = call.memset_value;
      const bool may_be_read_unseen = program_.arrays[watch.array].host_sees && watch.bytes.any(0, shape.size_bytes);
      if ((!watch.reader && !may_be_read_unseen) || (shape.element.element_bytes == 1 && fits_a_byte(value))) continue;

      Draft draft = review.draft(FindingKind::memset_value, Severity::warning, watch.call, watch.array);
      if (fits_a_byte(value) && is_marker_byte(value)) draft.doubt = Doubt::else_silent;
      const trace::Bytes cell(shape.element.element_bytes, static_cast<std::byte>(value));
      draft.finding.message = fmt::format(
          "{} made each {} of {} {}, not {}. It sets every byte to the value's lowest byte, here {:#04x}, so it suits "
          "only 0 and, for integers, -1. Fill the array with a kernel, or copy it from the host.",
          call.function, shape.element.spelling(), shape.name, format_value(shape.element, cell), value,
          static_cast<uint8_t>(value));
      draft.finding.offset_bytes = static_cast<int64_t>(call.destination.address - shape.address);
      if (watch.reader) draft.relate(*watch.reader);
      review.add(std::move(draft));
    }
  }

 private:
  WatchList watches_{program_};
};

}  // namespace

std::unique_ptr<Check> check_memset_values(const Program& program) { return std::make_unique<MemsetValues>(program); }

}  // namespace stridelab::checks
