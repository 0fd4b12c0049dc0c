#include "trace/stream.hpp"

#include <algorithm>

#include "trace/document.hpp"
#include "trace/script.hpp"

namespace stridelab::trace {

STRIDELAB_FIELDS(DeviceInfo, backend, name, reason);
STRIDELAB_FIELDS(CheckedValues, name, offset_bytes, type, column_major, got, expected, relative_tolerance, calls_before,
                 location);
STRIDELAB_FIELDS(Allocation, id, kind, address, size_bytes, pitch_bytes, width_bytes, height_rows, depth_slices, name,
                 type, named_by_program, column_major, location, first_call, checked, is_cuda_array);
STRIDELAB_FIELDS(Site, location, callers, scalar, scalar_bytes, is_volatile, orders_memory, acquires, releases, scope,
                 operation, is_atomic, result, warp_call, is_emulated);
STRIDELAB_FIELDS(GarbledFormat, location, conversion);
STRIDELAB_FIELDS(SharedVariable, name, address, size_bytes, type);
STRIDELAB_FIELDS(KernelParameter, name, offset_bytes, size_bytes, type, pointee);
STRIDELAB_FIELDS(Kernel, id, name, location, optimized, parameters, shared_variables, sites, helper_lines, module,
                 symbol, garbled_formats);
STRIDELAB_FIELDS(PlacedSymbol, symbol, address);
STRIDELAB_FIELDS(Module, id, ptx, first_function_address, variables);
STRIDELAB_FIELDS(View, allocation, address, name, type, strides_bytes, is_read, is_written, column_major,
                 may_be_on_host, data);
STRIDELAB_FIELDS(GivenArgument, text, kind, origin, type, bits, array);
STRIDELAB_FIELDS(NamedRange, id, name);
STRIDELAB_FIELDS(Table, address, bytes);
STRIDELAB_FIELDS(Endpoint, address, pitch_bytes, slice_rows, allocation);
STRIDELAB_FIELDS(Extent, width_bytes, height_rows, depth_slices);
STRIDELAB_FIELDS(Launch, kernel, grid, block, dynamic_shared_bytes, arguments, tables, is_cooperative, part, given);
// Call::data follows raw.
STRIDELAB_FIELDS(Call, kind, function, location, callers, status, error, error_inherited, stream, stream_kind,
                 host_thread, after, waited_for, views, destination, source, extent, dimensions, direction,
                 memset_value, launch, reason, stream_name, is_queued, runs_host_code, is_staged, multiplies_matrices,
                 overtaken, ranges, api);
STRIDELAB_FIELDS(LaunchTiming, median_seconds, repeats, device_copy_bytes_per_second, bytes_moved);
STRIDELAB_FIELDS(LaunchEnd, call, status, error, message, location, event_count, events_lost, timing);
STRIDELAB_FIELDS(Crash, signal_number, address, location, callers);
STRIDELAB_FIELDS(Stop, cause, message, location, remedy);
STRIDELAB_FIELDS(Unchecked, what, location, only_values, is_exception);
STRIDELAB_FIELDS(KernelNames::Shared, symbol, name, type);
STRIDELAB_FIELDS(KernelNames, symbol, name, parameters, shared_variables);
STRIDELAB_FIELDS(ScriptMoment, api, lines, action, target, operand, arrays, arguments, kernel, new_sources);
template <>
struct Fields<Exit> {
  static void each(auto&& /*visit*/) {}
};

namespace {

static_assert(std::endian::native == std::endian::little, "numbers and events are stored as they lie in memory");

template <class T>
void write_raw(const T& value, const ByteSink& sink) {
  sink(std::as_bytes(std::span(&value, 1)));
}

void read_exactly(std::span<std::byte> into, const ByteSource& source) {
  if (source(into) != into.size()) throw FormatError("the input ends inside a record");
}

template <class T>
void read_raw(T& value, const ByteSource& source) {
  read_exactly(std::as_writable_bytes(std::span(&value, 1)), source);
}

void write_array(const auto& items, const ByteSink& sink) {
  write_raw(uint64_t{items.size()}, sink);
  if (!items.empty()) sink(std::as_bytes(std::span(items)));
}

void write_batch(CallIndex call, uint64_t first_event, const EventSpan& contents, const ByteSink& sink) {
  write_raw(call, sink);
  write_raw(first_event, sink);
  write_array(contents.events, sink);
  write_array(contents.patterns, sink);
  write_array(contents.values, sink);
}

void write_batch(const EventBatch& batch, const ByteSink& sink) {
  write_batch(batch.call, batch.first_event, span_of(batch), sink);
}

// Memory grows only as bytes really arrive, so a bad length cannot ask for much.
template <class T, class Allocator>
void read_array(std::vector<T, Allocator>& items, const ByteSource& source) {
  constexpr uint64_t first_step = (uint64_t{16} << 20) / sizeof(T);
  uint64_t count = 0;
  read_raw(count, source);
  while (items.size() < count) {
    const size_t have = items.size();
    items.resize(std::min(count, std::max<uint64_t>(first_step, have * 4)));
    read_exactly(std::as_writable_bytes(std::span(items).subspan(have)), source);
  }
}

// The library's parser recurses without limit. This walks the heads of the items, and allows neither deep nesting nor
// the tags and indefinite lengths that write_document never makes.
void limit_nesting(std::span<const uint8_t> cbor) {
  enum Major : uint8_t { bytes = 2, text, array, map, tag };
  constexpr size_t deepest = 32;
  std::vector<uint64_t> items_left{1};
  for (size_t at = 0; at < cbor.size() && !items_left.empty();) {
    const unsigned major = cbor[at] >> 5, detail = cbor[at] & 31;
    require(detail < 28 && major != tag && items_left.size() < deepest, "a record is nested too deeply");
    const size_t head_end = std::min(cbor.size(), at + 1 + (detail < 24 ? 0 : 1U << (detail - 24)));
    uint64_t argument = detail < 24 ? detail : 0;
    while (++at < head_end) argument = argument << 8 | cbor[at];
    const bool has_content = major >= bytes && major <= map;
    require(!has_content || argument <= cbor.size() - at, "a record holds less than it says");
    --items_left.back();
    if (major == bytes || major == text) at += argument;
    if (major == array || major == map) items_left.push_back(major == map ? 2 * argument : argument);
    while (!items_left.empty() && items_left.back() == 0) items_left.pop_back();
  }
}

void validate(const EventBatch& batch) {
  for (const Event& event : batch.events) {
    require(event.kind <= EventKind::outside_mask && event.space <= Space::local, "an event is of no known kind");
    if (!event.is_access()) continue;
    require(std::has_single_bit(event.width_bytes) && event.width_bytes <= 16, "an access has an impossible width");
    require(event.lanes != 0, "an access has no lanes");
    require(event.pattern < batch.patterns.size(), "an access refers to a missing pattern");
    require(event.values_offset + event.values_bytes() <= batch.values.size(), "an access refers to missing values");
  }
}

void validate(const Allocation& allocation) {
  require(allocation.kind <= MemoryKind::host_unknown, "an allocation is of no known kind");
}

void validate(const Call& call) {
  require(call.kind <= CallKind::early_access && call.stream_kind <= StreamKind::non_blocking &&
              call.direction <= Direction::invalid && call.api <= Api::cupy,
          "a call is of no known kind");
  require(call.dimensions <= 3, "a call has more than three dimensions");
}

void validate(const Stop& stop) { require(stop.cause <= Stop::Cause::cancelled, "a stop has no known cause"); }

void validate(const Digest& digest) { require(digest.head.slot < Digest::slot_count, "a digest has no slot"); }

void validate(const auto& /*record with nothing to check*/) {}

template <class T>
T read_body(const ByteSource& source) {
  T body;
  if constexpr (std::is_same_v<T, EventBatch>) {
    read_raw(body.call, source);
    read_raw(body.first_event, source);
    read_array(body.events, source);
    read_array(body.patterns, source);
    read_array(body.values, source);
  } else if constexpr (std::is_same_v<T, Digest>) {
    uint64_t block_count = 0;
    read_raw(body.head, source);
    read_array(body.summary, source);
    for (read_raw(block_count, source); block_count != 0; --block_count)
      body.blocks.push_back(read_body<EventBatch>(source));
  } else if constexpr (std::is_same_v<T, Detail>) {
    body.batch = read_body<EventBatch>(source);
    read_raw(body.parcel, source);
  } else if constexpr (std::is_same_v<T, Headway>) {
    read_raw(body, source);
  } else {
    body = read_struct<T>(source);
    if constexpr (std::is_same_v<T, Call>) read_array(body.data, source);
  }
  validate(body);
  return body;
}

// A record's tag is the position of its type in Record, so new types go at the end.
template <class T, size_t Index = 0>
constexpr uint8_t tag_of() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<Index, Record>>) {
    return Index;
  } else {
    return tag_of<T, Index + 1>();
  }
}

template <size_t Index = 0>
Record read_tagged(uint8_t tag, const ByteSource& source) {
  if constexpr (Index == std::variant_size_v<Record>) {
    throw FormatError("a record is of no known kind");
  } else {
    if (tag == Index) return read_body<std::variant_alternative_t<Index, Record>>(source);
    return read_tagged<Index + 1>(tag, source);
  }
}

}  // namespace

void write_document(const Document& document, const ByteSink& sink) { write_array(Document::to_cbor(document), sink); }

Document read_document(const ByteSource& source) {
  std::vector<uint8_t> bytes;
  read_array(bytes, source);
  limit_nesting(bytes);
  return Document::from_cbor(bytes);
}

template <class T>
void write_part(const T& part, const ByteSink& sink) {
  write_raw(tag_of<T>(), sink);
  if constexpr (std::is_same_v<T, EventBatch>) {
    write_batch(part, sink);
  } else if constexpr (std::is_same_v<T, Digest>) {
    write_raw(part.head, sink);
    write_array(part.summary, sink);
    write_raw(uint64_t{part.blocks.size()}, sink);
    for (const EventBatch& batch : part.blocks) write_batch(batch, sink);
  } else if constexpr (std::is_same_v<T, Detail>) {
    write_batch(part.batch, sink);
    write_raw(part.parcel, sink);
  } else if constexpr (std::is_same_v<T, Headway>) {
    write_raw(part, sink);
  } else {
    write_document(to_document(part), sink);
    if constexpr (std::is_same_v<T, Call>) write_array(part.data, sink);
  }
}

template void write_part(const DeviceInfo&, const ByteSink&);
template void write_part(const Allocation&, const ByteSink&);
template void write_part(const Kernel&, const ByteSink&);
template void write_part(const Call&, const ByteSink&);
template void write_part(const EventBatch&, const ByteSink&);
template void write_part(const LaunchEnd&, const ByteSink&);
template void write_part(const Crash&, const ByteSink&);
template void write_part(const Stop&, const ByteSink&);
template void write_part(const Exit&, const ByteSink&);
template void write_part(const Module&, const ByteSink&);
template void write_part(const Unchecked&, const ByteSink&);
template void write_part(const SourceFile&, const ByteSink&);

ScriptMoment parse_script_moment(std::string_view text) {
  ScriptMoment moment;
  try {
    from_document(Document::parse(text), moment);
  } catch (const Document::exception& error) {
    throw FormatError(error.what());
  }
  return moment;
}

void write_record(const Record& record, const ByteSink& sink) {
  std::visit([&](const auto& part) { write_part(part, sink); }, record);
}

void write_parcel(uint64_t parcel, const EventSpan& contents, const ByteSink& sink) {
  write_raw(tag_of<Detail>(), sink);
  write_batch(none, 0, contents, sink);
  write_raw(parcel, sink);
}

std::optional<Record> read_record(const ByteSource& source) {
  std::byte tag{};
  if (source(std::span(&tag, 1)) == 0) return std::nullopt;
  return read_tagged(static_cast<uint8_t>(tag), source);
}

}  // namespace stridelab::trace
