// Reads an array beside its twin in another run.
#pragma once

#include "compare/compare.hpp"
#include "compare/history.hpp"

namespace stridelab::compare {

// A run keeps no more of an array's values than this.
inline constexpr uint64_t max_compared_bytes = replay::max_image_bytes;

// Refers to all that it is given. It is quickest when asked in order of time.
class TwinReader {
 public:
  TwinReader(const History& own, const History& reference, const model::ShapePair& shapes, const Options& options);

  model::ComparedArray at(trace::CallIndex calls_before, trace::CallIndex reference_calls_before);
  // As the kernels left them.
  model::ComparedArray at_end();
  // If both programs use the array for as many results, the first that differs, and otherwise the last.
  model::ComparedArray first_wrong_result();
  // If both write it in as many launches, the first after which it differs, short of those that left `result`.
  std::optional<model::ComparedArray> first_difference(const model::ComparedArray& result);

 private:
  const History &own_, &reference_;
  const model::ShapePair& shapes_;
  const Options& options_;
  ArrayId array_, twin_;
  CellReader own_cells_, reference_cells_;
};

}  // namespace stridelab::compare
