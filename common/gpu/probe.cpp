#include <fmt/format.h>

#include <array>

#include "gpu/driver.hpp"
#include "gpu/probe.hpp"

namespace stridelab::gpu {
namespace {

constexpr int min_compute_capability = 75;  // the target that programs are compiled for

Probe unusable(Probe found, Probe::State state, std::string problem, std::string remedy) {
  found.state = state;
  found.problem = std::move(problem);
  found.remedy = std::move(remedy);
  return found;
}

CUresult describe_card(Probe& found) {
  const Driver& api = driver();
  CUdevice card = 0;
  if (const CUresult result = api.cuInit(0)) return result;
  if (const CUresult result = api.cuDeviceGet(&card, 0)) return result;
  std::array<char, 256> name{};
  int major = 0, minor = 0;
  api.cuDeviceGetName(name.data(), name.size() - 1, card);
  api.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, card);
  api.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, card);
  found.card = name.data();
  found.compute_capability = major * 10 + minor;
  return api.cuDeviceTotalMem(&found.memory_bytes, card);
}

}  // namespace

std::string cuda_name(int version) { return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10); }

Probe probe(int toolkit_version) {
  using enum Probe::State;
  if (toolkit_version == 0) toolkit_version = CUDA_VERSION;
  Probe found;
  const Driver& api = driver();
  if (!api.is_installed) {
    return unusable(found, no_driver, "no NVIDIA driver is installed",
                    "Everything but --time works on the CPU. If this machine has an NVIDIA card, install its driver.");
  }
  if (api.cuDriverGetVersion) api.cuDriverGetVersion(&found.driver_version);
  const CUresult result = api.is_complete ? describe_card(found) : CUDA_SUCCESS;
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_INVALID_DEVICE || result == CUDA_ERROR_STUB_LIBRARY) {
    return unusable(found, no_card, "the NVIDIA driver finds no card",
                    "Look at nvidia-smi and CUDA_VISIBLE_DEVICES. On a cluster, ask the scheduler for a GPU.");
  }
  // A driver compiles no PTX from a later toolkit, even one of the same major version.
  if (!api.is_complete || found.driver_version < toolkit_version) {
    const std::string has = cuda_name(found.driver_version), needs = cuda_name(toolkit_version);
    return unusable(
        found, driver_too_old,
        fmt::format("the NVIDIA driver is too old: it supports {}, and the toolkit is {}", has, needs),
        fmt::format("Install a driver for {} or later, or build with a toolkit no newer than {}.", needs, has));
  }
  if (result != CUDA_SUCCESS) {
    return unusable(found, driver_failed, fmt::format("the NVIDIA driver does not start ({})", error_name(result)),
                    "Look at nvidia-smi. After a driver update, restart the machine.");
  }
  if (found.compute_capability < min_compute_capability) {
    return unusable(found, card_too_old,
                    fmt::format("the {} is too old: it has compute capability {}.{}, and 7.5 is needed", found.card,
                                found.compute_capability / 10, found.compute_capability % 10),
                    "Everything but --time works on the CPU.");
  }
  found.state = usable;
  return found;
}

}  // namespace stridelab::gpu
