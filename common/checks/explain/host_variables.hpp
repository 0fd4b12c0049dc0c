// Host variables that are mistaken for device memory.
#pragma once

#include "checks/vocabulary.hpp"
#include "model/live/program.hpp"

namespace stridelab::checks {

// What &pointer points at.
bool is_pointer_variable(const ArrayShape& shape);
// The sentence for a call or kernel that was given its address.
std::string advise_dropping_ampersand(const ArrayShape& pointer_variable);
// The host has a stand-in for each __device__ and __constant__ variable, under the same name.
bool is_device_variable(const std::string& name, const Program& program);

}  // namespace stridelab::checks
