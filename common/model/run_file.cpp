#include "model/run_file.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/files.hpp"
#include "model/expectation.hpp"
#include "model/validation.hpp"
#include "trace/document.hpp"

namespace stridelab::model {
namespace {

// An Expectation with its bulk as bytes, which a document holds far more cheaply than a list.
struct StoredExpectation {
  std::optional<Expectation> expectation;
  std::vector<trace::Bytes> states;  // of each array
  trace::Bytes reference;            // the body of another saved run
};

}  // namespace
}  // namespace stridelab::model

namespace stridelab::trace {

STRIDELAB_FIELDS(Moment, call, event);
// The rest of these two follows as records.
STRIDELAB_FIELDS(LaunchDetail, call, dropped_events);
STRIDELAB_FIELDS(Trace, program, arguments, sources, launches, dropped_data_bytes, exit_code, output);

STRIDELAB_FIELDS(model::ArrayRef, allocation, kernel, shared_variable);
STRIDELAB_FIELDS(model::Axis, extent, stride_bytes);
STRIDELAB_FIELDS(model::ArrayShape, array, name, element, address, size_bytes, rank, slices, rows, cols, guessed,
                 evidence);
STRIDELAB_FIELDS(model::ThreadRef, block, thread);
STRIDELAB_FIELDS(model::Finding, kind, severity, location, related, message, picture, moment, thread, array,
                 offset_bytes, occurrences);
STRIDELAB_FIELDS(model::Counters, load_requests, load_sectors, store_requests, store_sectors, load_bank_conflicts,
                 store_bank_conflicts, load_bytes, store_bytes, shared_load_requests, shared_store_requests,
                 atomic_requests);
STRIDELAB_FIELDS(model::LaunchSummary, call, total, by_site);
STRIDELAB_FIELDS(model::Results, arrays, findings, launches, complete, omissions, covers_waits);
STRIDELAB_FIELDS(model::Run, trace, results);
STRIDELAB_FIELDS(model::Tolerance, relative, absolute);
STRIDELAB_FIELDS(model::CellPlace, array, offset_bytes);
STRIDELAB_FIELDS(model::CellSources, cell, own, expected);
STRIDELAB_FIELDS(model::ComparedArray, shape, reference_shape, calls_before, reference_calls_before, got, expected,
                 tolerance, source, pattern, sources, right_program);
STRIDELAB_FIELDS(model::ShapePair, own, reference);
STRIDELAB_FIELDS(model::Expectation, arrays, twins, omissions, left_run_incomplete);
STRIDELAB_FIELDS(model::StoredExpectation, expectation, states, reference);

}  // namespace stridelab::trace

namespace stridelab::model {
namespace {

using Cause = RunFileError::Cause;

constexpr std::string_view magic = "STRIDELAB-TRACE\n";
constexpr uint32_t file_version = 2;

// Every version keeps these fields where they are.
struct Header {
  std::array<char, magic.size()> signature{};
  uint32_t version = file_version;
  uint32_t header_checksum = 0;  // of this struct with 0 here; it tells damage from a newer or a cut file
  uint64_t body_bytes = 0;
  uint64_t body_checksum = 0;
};
static_assert(sizeof(Header) == 40);

uint32_t checksum_of(Header header) {
  header.header_checksum = 0;
  return XXH32(&header, sizeof header, 0);
}

void write_body(const Run& run, const trace::ByteSink& sink);

StoredExpectation stored_expectation(const Run& run) {
  StoredExpectation stored;
  if (!run.expectation) return stored;
  stored.expectation = *run.expectation;
  for (const ComparedArray& array : run.expectation->arrays) {
    const auto states = std::as_bytes(std::span(array.states));
    stored.states.emplace_back(states.begin(), states.end());
  }
  if (run.expectation->reference) {
    write_body(*run.expectation->reference, [&](std::span<const std::byte> bytes) {
      stored.reference.insert(stored.reference.end(), bytes.begin(), bytes.end());
    });
  }
  return stored;
}

void write_body(const Run& run, const trace::ByteSink& sink) {
  const trace::Trace& trace = run.trace;
  trace::write_document(trace::to_document(run), sink);
  trace::write_document(trace::to_document(stored_expectation(run)), sink);
  trace::write_part(trace.device, sink);
  for (const trace::Allocation& allocation : trace.allocations) trace::write_part(allocation, sink);
  for (const trace::Module& module : trace.modules) trace::write_part(module, sink);
  for (const trace::Kernel& kernel : trace.kernels) trace::write_part(kernel, sink);
  for (const trace::Call& call : trace.calls) trace::write_part(call, sink);
  for (const trace::LaunchDetail& launch : trace.launches) {
    for (const trace::EventBatch& batch : launch.batches) trace::write_part(batch, sink);
    trace::write_part(launch.end, sink);
  }
  if (trace.crash) trace::write_part(*trace.crash, sink);
  if (trace.stop) trace::write_part(*trace.stop, sink);
  for (const trace::Unchecked& unchecked : trace.unchecked) trace::write_part(unchecked, sink);
  if (trace.reached_exit) trace::write_part(trace::Exit{}, sink);
}

// Puts each record of a file in its place.
struct Shelver {
  trace::Trace& trace;
  size_t launch = 0;

  trace::LaunchDetail& open_launch() {
    if (launch == trace.launches.size()) throw trace::FormatError("events are of no launch");
    return trace.launches[launch];
  }
  void operator()(trace::DeviceInfo&& device) { trace.device = std::move(device); }
  void operator()(trace::Allocation&& allocation) { trace.allocations.push_back(std::move(allocation)); }
  void operator()(trace::Kernel&& kernel) { trace.kernels.push_back(std::move(kernel)); }
  void operator()(trace::Call&& call) { trace.calls.push_back(std::move(call)); }
  void operator()(trace::EventBatch&& batch) { open_launch().batches.push_back(std::move(batch)); }
  void operator()(trace::LaunchEnd&& end) {
    open_launch().end = std::move(end);
    ++launch;
  }
  void operator()(trace::Crash&& crash) { trace.crash = std::move(crash); }
  void operator()(trace::Stop&& stop) { trace.stop = std::move(stop); }
  void operator()(trace::Module&& module) { trace.modules.push_back(std::move(module)); }
  void operator()(trace::SourceFile&& /*source*/) {}  // a saved run has them in its head
  void operator()(trace::Unchecked&& unchecked) { trace.unchecked.push_back(std::move(unchecked)); }
  void operator()(trace::Exit /*exit*/) { trace.reached_exit = true; }
  void operator()(auto&& /*record of a running program*/) { throw trace::FormatError("a record is of no known kind"); }
};

// Version 1 knew an error by its name alone.
void add_statuses(trace::Trace& trace) {
  for (trace::Call& call : trace.calls) call.status = trace::status_of_cudart_error(call.error);
  for (trace::LaunchDetail& launch : trace.launches)
    launch.end.status = trace::status_of_cudart_error(launch.end.error);
}

Run read_body(const trace::ByteSource& source, uint32_t version, bool is_reference = false);

std::shared_ptr<Expectation> restored_expectation(StoredExpectation stored, uint32_t version) {
  auto expectation = std::make_shared<Expectation>(std::move(*stored.expectation));
  trace::require(stored.states.size() == expectation->arrays.size(), "a comparison has no verdicts");
  for (size_t i = 0; i < stored.states.size(); ++i) {
    for (const std::byte state : stored.states[i])
      expectation->arrays[i].states.push_back(static_cast<CellState>(state));
  }
  if (stored.reference.empty()) return expectation;
  std::span<const std::byte> unread = stored.reference;
  const auto source = [&](std::span<std::byte> into) {
    const size_t count = std::min(into.size(), unread.size());
    std::ranges::copy(unread.first(count), into.begin());
    unread = unread.subspan(count);
    return count;
  };
  expectation->reference = std::make_shared<Run>(read_body(source, version, true));
  return expectation;
}

Run read_body(const trace::ByteSource& source, uint32_t version, bool is_reference) {
  auto run = trace::read_struct<Run>(source);
  if (auto stored = version >= 2 ? trace::read_struct<StoredExpectation>(source) : StoredExpectation{};
      stored.expectation) {
    trace::require(!is_reference, "a reference run has a reference of its own");
    run.expectation = restored_expectation(std::move(stored), version);
  }
  Shelver shelver{run.trace};
  while (auto record = trace::read_record(source)) std::visit(shelver, std::move(*record));
  if (version == 1) add_statuses(run.trace);
  validate(run);
  return run;
}

void append_compressed(const Run& run, std::string& file) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  std::string buffer(ZSTD_CStreamOutSize(), '\0');
  const auto compress = [&](std::span<const std::byte> bytes, ZSTD_EndDirective directive) {
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    for (size_t pending = 1; directive == ZSTD_e_end ? pending != 0 : input.pos < input.size;) {
      ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
      pending = ZSTD_compressStream2(context.get(), &output, &input, directive);
      if (ZSTD_isError(pending) != 0) throw std::runtime_error(ZSTD_getErrorName(pending));
      file.append(buffer.data(), output.pos);
    }
  };
  write_body(run, [&](std::span<const std::byte> bytes) { compress(bytes, ZSTD_e_continue); });
  compress({}, ZSTD_e_end);
}

Run read_compressed(std::string_view body, uint32_t version) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer input{body.data(), body.size(), 0};
  bool ended = false;
  return read_body(
      [&](std::span<std::byte> into) {
        ZSTD_outBuffer output{into.data(), into.size(), 0};
        while (!ended && output.pos < output.size) {
          const size_t pending = ZSTD_decompressStream(context.get(), &output, &input);
          if (ZSTD_isError(pending) != 0) throw trace::FormatError(ZSTD_getErrorName(pending));
          ended = pending == 0;
          if (!ended && input.pos == input.size && output.pos < output.size) throw trace::FormatError("it ends early");
        }
        return output.pos;
      },
      version);
}

[[noreturn]] void refuse(Cause cause, const std::filesystem::path& path, const std::string& what) {
  throw RunFileError(cause, fmt::format("{} {}.", path.string(), what));
}

// Looks at the start alone, so that a huge file of another kind is refused at once.
Header read_header(const std::filesystem::path& path) {
  const std::string start = base::read_file(path, sizeof(Header));
  if (start.empty() || !magic.starts_with(std::string_view(start).substr(0, magic.size()))) {
    refuse(Cause::not_a_trace, path, "is not a Stridelab trace; make one with --trace FILE");
  }
  if (start.size() < sizeof(Header)) refuse(Cause::truncated, path, "is truncated inside its header; copy it again");
  Header header;
  std::memcpy(static_cast<void*>(&header), start.data(), sizeof header);
  if (header.header_checksum != checksum_of(header)) refuse(Cause::damaged, path, "is damaged: its header is altered");
  if (header.version > file_version) {
    refuse(Cause::newer, path,
           fmt::format("is from a newer Stridelab (trace version {}, and this one reads up to {}); update to open it",
                       header.version, file_version));
  }
  return header;
}

}  // namespace

void save_run(const Run& run, const std::filesystem::path& path) {
  std::string file(sizeof(Header), '\0');
  append_compressed(run, file);
  Header header{.body_bytes = file.size() - sizeof(Header)};
  std::ranges::copy(magic, header.signature.begin());
  header.body_checksum = XXH3_64bits(file.data() + sizeof(Header), header.body_bytes);
  header.header_checksum = checksum_of(header);
  std::memcpy(file.data(), &header, sizeof header);
  base::write_atomically(path, file);
}

Run load_run(const std::filesystem::path& path) {
  try {
    const Header header = read_header(path);
    const std::string file = base::read_file(path);
    const std::string_view body = std::string_view(file).substr(std::min(sizeof(Header), file.size()));
    if (body.size() < header.body_bytes) {
      refuse(Cause::truncated, path,
             fmt::format("is truncated: it has {} of its {} bytes; copy or record it again", file.size(),
                         sizeof(Header) + header.body_bytes));
    }
    if (XXH3_64bits(body.data(), body.size()) != header.body_checksum) {
      refuse(Cause::damaged, path, "is damaged: its checksum does not match; copy or record it again");
    }
    return read_compressed(body, header.version);
  } catch (const std::system_error& error) {
    throw RunFileError(Cause::inaccessible, error.what());
  } catch (const trace::FormatError& error) {
    refuse(Cause::damaged, path, fmt::format("is damaged: {}", error.what()));
  }
}

}  // namespace stridelab::model
