#pragma once

#include <cstdint>
#include <string>

namespace stridelab::gpu {

// Whether kernels can run on a card here, and if not, why.
struct Probe {
  enum class State : uint8_t { usable, no_driver, no_card, driver_too_old, card_too_old, driver_failed };
  State state = State::no_driver;
  std::string problem;         // "no NVIDIA driver is installed"; empty when usable
  std::string remedy;          // what to do about it
  int driver_version = 0;      // the newest CUDA that the driver supports, as 13000 for 13.0
  std::string card;            // "NVIDIA H100 80GB HBM3"
  int compute_capability = 0;  // 90 for 9.0
  uint64_t memory_bytes = 0;
};

// Looks at the first card that CUDA_VISIBLE_DEVICES leaves. With no driver this costs one failed dlopen.
Probe probe(int toolkit_version = 0);

// "CUDA 13.0" for 13000.
std::string cuda_name(int version);

}  // namespace stridelab::gpu
