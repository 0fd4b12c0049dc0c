// The words for threads, cells, values and sizes, the same in findings, window and grader.
#pragma once

#include "analysis/layout.hpp"

namespace stridelab::analysis {

// "x=3", "x=3 y=1" or "x=3 y=1 z=0": as many axes as the extent has.
std::string describe_index(const trace::Dim3& extent, uint64_t linear);
// "thread x=3 y=1 of block x=2 y=0"; the block is left out when there is only one.
std::string describe_thread(const trace::Launch& launch, ThreadRef thread);
// "16 x 8"
std::string describe_extent(const trace::Dim3& extent);

// "240 bytes", "6 rows of 40 bytes", "3 slices of 6 rows of 40 bytes"
std::string describe_extent(const trace::Call& call);
// "read", "wrote" or "updated"
std::string_view past_verb(trace::EventKind kind);
// "line 12", or "kernels.cuh:12" when seen from another file.
std::string describe_line(const trace::SourceLocation& location, const trace::SourceLocation& seen_from);

// What an array's axes are called, fastest first: "col", "row", "slice".
std::vector<std::string> axis_nouns(const ArrayShape& shape);
// The cells that lie together in memory with this one: "row 2", "col 3" if it is column-major, or "slice 1, row 2".
std::string describe_run(const ArrayShape& shape, const Position& position);
// "element 7", "row 2, col 3" or "slice 1, row 2, col 3", whatever the region.
std::string describe_position(const ArrayShape& shape, const Position& position);
// "float", or "4-byte element" if the type has no name.
std::string describe_element(const trace::DeclaredType& element);
// "sizeof(float)"
std::string size_of(const ArrayShape& shape);
// "float[6][10]"
std::string describe_type(const ArrayShape& shape);
// "6 rows x 10 cols of float"
std::string describe_shape(const ArrayShape& shape);

// "3.5", "-1", "0x7f00000200", "{x=1, y=2}". Given fewer bytes than an element has, it formats those alone.
std::string format_value(const trace::DeclaredType& element, std::span<const std::byte> bytes);
// For colouring by value; a record gives its first field. Nothing if the bytes are no number.
std::optional<double> numeric_value(const trace::DeclaredType& element, std::span<const std::byte> bytes);

// "1 byte", "1,024 bytes"; from 1 MiB on, "4.0 MiB".
std::string format_bytes(uint64_t size_bytes);
// "1,024"
std::string grouped(uint64_t number);
// "1 row", "1,024 rows"
std::string counted(uint64_t count, std::string_view noun);

}  // namespace stridelab::analysis
