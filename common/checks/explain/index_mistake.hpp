// Names the mistake in an index formula, by comparing it with the shape of the array. index_cause has the sentences.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "checks/explain/overruns.hpp"

namespace stridelab::checks {
namespace mistake {

// The size of an allocation, or the width of a pitched one.
struct AllocationSize {
  enum class Way : uint8_t { counts_elements, counts_floats, counts_elements_or_no_guard };
  Way way;
  uint64_t used_elements = 0, allocated_bytes = 0;
  bool is_of_each_row = false;
};

struct MisusedPitch {
  enum class Way : uint8_t { on_typed_pointer, width_instead, slice_without_padding, in_elements, one_flat_index };
  Way way;
  Level level;
};

struct StrideInBytes {
  enum class Way : uint8_t {
    counts_bytes,
    counts_bytes_or_takes_several_cells,  // a thread that takes four floats steps by four as well
    counts_bytes_or_vector_parts,         // a row that is as short as a vector may be taken whole, through a cast
  };
  Way way;
  Level level;
};

struct EqualStrides {
  Level one, other;
  bool are_halves_of_one = false;  // blockIdx and threadIdx, with no blockDim
};

struct SwappedIndices {};

// A step of `level` is not the size of what lies inside it.
struct WrongStride {
  enum class Way : uint8_t {
    wrong_bytes,       // it misses a pitch, or is no whole number of steps of `inner`
    count_for_length,  // as in row * rows + col
    other_length,
  };
  Way way;
  Level level, inner;
  bool is_of_rows = false;  // or else of slices
  uint64_t right_bytes = 0;
};

struct Overruns {
  std::vector<Overrun> along_axes;
};

struct LocalIndex {
  int axis = 0;  // whose blockIdx is ignored
};

// Whole lines, each begun a little way into one line and so ended in the next.
struct StraddledLines {
  uint64_t shift_elements = 0;
};

// A step of `level` ends before `inner` has gone through all its values.
struct ShortStep {
  Level level, inner;
  bool is_of_rows = false;  // or else of slices
};

}  // namespace mistake

using IndexMistake = std::variant<mistake::AllocationSize, mistake::MisusedPitch, mistake::StrideInBytes,
                                  mistake::EqualStrides, mistake::SwappedIndices, mistake::WrongStride,
                                  mistake::Overruns, mistake::LocalIndex, mistake::StraddledLines, mistake::ShortStep>;

std::optional<IndexMistake> find_index_mistake(const IndexFacts& facts);
// The same for stores that collide, which has more suspects.
std::optional<IndexMistake> find_overlap_mistake(const IndexFacts& facts);

}  // namespace stridelab::checks
