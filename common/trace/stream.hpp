// Records as bytes, on their way from a running program or to and from a file.
#pragma once

#include <functional>
#include <stdexcept>

#include "trace/records.hpp"

namespace stridelab::trace {

class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* fault) {
  if (!holds) throw FormatError(fault);
}

using ByteSink = std::function<void(std::span<const std::byte>)>;
// Fills the span and returns its size; returns less only at the end of the input.
using ByteSource = std::function<size_t(std::span<std::byte>)>;

// The sink gets several small spans for each record, and large arrays as they lie: buffer the small ones.
void write_record(const Record& record, const ByteSink& sink);
// The same for any one alternative of Record, without copying it into the variant.
template <class T>
void write_part(const T& part, const ByteSink& sink);

// A Detail that holds a parcel's contents.
void write_parcel(uint64_t parcel, const EventSpan& contents, const ByteSink& sink);

// Nothing at the end of the input. Throws FormatError for a cut or malformed record; every pattern and value that a
// returned batch refers to exists.
std::optional<Record> read_record(const ByteSource& source);

}  // namespace stridelab::trace
