// What an access or a call did, in words and in arithmetic.
#pragma once

#include "model/layout.hpp"
#include "replay/cursor.hpp"

namespace stridelab::replay {

// One part of an offset: "row 2 x pitch 512".
struct AddressTerm {
  std::string index_name;  // "slice", "row", "col" or "index"
  int64_t index = 0;
  std::string stride_name;  // "slice pitch", "pitch", "row size" or "element size"
  uint64_t stride_bytes = 0;
};

// Slowest axis first. The terms and `rest_bytes` add up to the offset.
struct AddressSplit {
  std::vector<AddressTerm> terms;
  uint32_t rest_bytes = 0;
  std::string field;  // of a struct, in which the rest lies
};

AddressSplit split_address(const model::ArrayShape& shape, int64_t offset_bytes);

// "d_a row 2, col 3", "the padding of d_a, after row 0" or "8 bytes past the end of d_a".
std::string describe_place(const model::ArrayShape& shape, int64_t offset_bytes);

// "thread x=3 of block x=2 wrote 23 to d_a row 2, col 3". `happened` chooses the tense.
std::string describe_access(const Recording& recording, const LaunchIndex& launch, const Access& access, bool happened);

// Where an access landed if it left its row or its array; otherwise empty.
std::string describe_landing(const Recording& recording, const LaunchIndex& launch, const Access& access);

// "fill<<<6, 10>>>" or "cudaMemcpy2D".
std::string call_title(const trace::Call& call);
// In a script, one expression makes several calls, which all bear its name: d_a.get() copies and then waits.
bool continues_expression(const trace::Call& previous, const trace::Call& call);
// A sentence on what the call did.
std::string describe_call(const Recording& recording, trace::CallIndex index);
// A few words on where the cursor stands.
std::string describe_moment(const Cursor& cursor);
// "warp 1 of block x=2"; empty when nothing is selected.
std::string describe_selection(const Cursor& cursor);

}  // namespace stridelab::replay
