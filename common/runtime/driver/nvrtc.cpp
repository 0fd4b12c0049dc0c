// NVRTC is NVIDIA's own library, loaded at its first use. It is only made to write PTX with debug information, and the
// source that it is given goes into the run.
#include "runtime/driver/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/environment.hpp"
#include "runtime/callers.hpp"
#include "runtime/core/backend.hpp"
#include "runtime/core/process/process.hpp"
#include "trace/environment.hpp"

using namespace stridelab;
using namespace stridelab::runtime;

namespace {

void* nvrtc_library() {
  static void* const library = [] {
    for (const std::string& name :
         {base::environment_variable("STRIDELAB_NVRTC", "libnvrtc.so.13"), std::string("libnvrtc.so.12")}) {
      if (void* loaded = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return loaded;
    }
    stop_at_calling_line("NVRTC is not installed: set STRIDELAB_NVRTC to the path of libnvrtc.so");
  }();
  return library;
}

template <class Result = int, class... Arguments>
Result call_nvrtc(const char* function, Arguments... arguments) {
  void* real = dlsym(nvrtc_library(), function);
  if (real == nullptr) stop_at_calling_line(fmt::format("this NVRTC has no {}", function));
  return reinterpret_cast<Result (*)(Arguments...)>(real)(arguments...);
}

void send_source(const char* name, const char* text) {
  if (text != nullptr) send(trace::SourceFile{name != nullptr && *name != '\0' ? name : "default_program", text});
}

}  // namespace

bool stridelab::runtime::optimizes_at_run_time() {
  return base::environment_variable(trace::environment::optimized) == "1";
}

// Their results are enumerations, and a program is a pointer, so NVRTC's header is not needed.
extern "C" {

int nvrtcCreateProgram(void** program, const char* source, const char* name, int header_count,
                       const char* const* headers, const char* const* header_names) {
  const int result = call_nvrtc(__func__, program, source, name, header_count, headers, header_names);
  if (result != 0) return result;
  send_source(name, source);
  for (int i = 0; i < header_count; ++i) send_source(header_names[i], headers[i]);
  return result;
}

int nvrtcCompileProgram(void* program, int option_count, const char* const* options) {
  const std::string architecture = fmt::format("-arch=compute_{}", requested_architecture());
  std::vector<const char*> chosen{architecture.c_str(), optimizes_at_run_time() ? "-lineinfo" : "-G"};
  for (int i = 0; i < option_count; ++i) {
    const std::string_view option = options[i];
    if (option == "-arch" || option == "--gpu-architecture") {
      ++i;
    } else if (!option.starts_with("-arch=") && !option.starts_with("--gpu-architecture=") && option != chosen[1]) {
      chosen.push_back(options[i]);
    }
  }
  return call_nvrtc(__func__, program, static_cast<int>(chosen.size()), chosen.data());
}

int nvrtcGetPTXSize(void* program, size_t* size_bytes) { return call_nvrtc(__func__, program, size_bytes); }

int nvrtcGetPTX(void* program, char* text) { return call_nvrtc(__func__, program, text); }

// A module is loaded from either, and only PTX can be run here.
int nvrtcGetCUBINSize(void* program, size_t* size_bytes) { return nvrtcGetPTXSize(program, size_bytes); }

int nvrtcGetCUBIN(void* program, char* image) { return nvrtcGetPTX(program, image); }

int nvrtcGetProgramLogSize(void* program, size_t* size_bytes) { return call_nvrtc(__func__, program, size_bytes); }

int nvrtcGetProgramLog(void* program, char* text) { return call_nvrtc(__func__, program, text); }

int nvrtcAddNameExpression(void* program, const char* expression) { return call_nvrtc(__func__, program, expression); }

int nvrtcGetLoweredName(void* program, const char* expression, const char** name) {
  return call_nvrtc(__func__, program, expression, name);
}

int nvrtcDestroyProgram(void** program) { return call_nvrtc(__func__, program); }

int nvrtcVersion(int* major, int* minor) { return call_nvrtc(__func__, major, minor); }

int nvrtcGetNumSupportedArchs(int* count) { return call_nvrtc(__func__, count); }

int nvrtcGetSupportedArchs(int* architectures) { return call_nvrtc(__func__, architectures); }

const char* nvrtcGetErrorString(int result) { return call_nvrtc<const char*>(__func__, result); }

}  // extern "C"
