// The driver's linker, which joins units of PTX.
#include <fmt/format.h>

#include "ptx/lexer.hpp"
#include "ptx/link.hpp"
#include "runtime/driver/modules.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

// What a linker has been given. Its result is PTX again.
struct CUlinkState_st {
  std::vector<std::string> units;
  std::string linked;
};

namespace {

// The device runtime is the only library that is linked, and a kernel that calls it is refused by name.
Status add_to_link(CUlinkState state, CUjitInputType type, const std::string& content) {
  if (state == nullptr) return Status::invalid_handle;
  if (type != CU_JIT_INPUT_LIBRARY) state->units.emplace_back(plain_ptx_of(content.c_str()));
  return Status::success;
}

}  // namespace

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  clear_logs(count, options, values);
  return driver_api(__func__, Needs::nothing, [&](Operation&) {
    return state != nullptr ? answer(state, new CUlinkState_st) : Status::invalid_value;
  });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size_bytes, const char* /*name*/,
                       unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return driver_api(__func__, Needs::nothing, [&](Operation&) {
    if (data == nullptr) return Status::invalid_value;
    return add_to_link(state, type, {static_cast<const char*>(data), size_bytes});
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned /*count*/,
                       CUjit_option* /*options*/, void** /*values*/) {
  return with_file(__func__, path,
                   [&](Operation&, const std::string& content) { return add_to_link(state, type, content); });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size_bytes) {
  return driver_api(__func__, Needs::nothing, [&](Operation& call) {
    if (state == nullptr) return Status::invalid_handle;
    const std::vector<std::string_view> units(state->units.begin(), state->units.end());
    try {
      state->linked = units.size() == 1 ? state->units.front() : ptx::link(units);
    } catch (const ptx::ParseError& error) {
      return call.fail(Status::invalid_ptx, fmt::format("Its PTX cannot be read: {}.", error.what()));
    }
    answer(size_bytes, state->linked.size() + 1);
    return answer(image, state->linked.data());
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  delete state;
  return CUDA_SUCCESS;
}
