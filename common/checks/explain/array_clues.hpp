// What a run's declarations, calls and accesses say about each array, before anything is made of it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checks/vocabulary.hpp"
#include "model/box.hpp"

namespace stridelab::checks {

// Everything that bears on one array.
struct ArrayClues {
  const Array* array = nullptr;
  const trace::Allocation* allocation = nullptr;  // null for shared memory
  std::span<const Use> uses;
  trace::DeclaredType declared, pointee;
  std::string parameter_name;
  ArrayId partner = trace::none;         // the other side of its first copy of a whole array
  std::optional<Box> covering;           // its first 2D or 3D copy or memset that spans all of it
  const trace::View* operand = nullptr;  // the first that a library takes from it
};

// All are by array, and the clues refer to `uses`. Each shape gets its place, its size and its declared name.
std::vector<ArrayClues> gather_clues(const Program& program, const std::vector<std::vector<Use>>& uses,
                                     std::vector<ArrayShape>& shapes);

}  // namespace stridelab::checks
