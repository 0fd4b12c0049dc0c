#include "runner/compile/diagnostics.hpp"

#include <fmt/format.h>

#include <array>
#include <regex>

#include "base/text.hpp"
#include "runner/paths.hpp"

namespace stridelab::runner {
namespace {

struct Removal {
  std::string_view name;
  int cuda_version;
  std::string_view advice;
};

constexpr std::array removals = std::to_array<Removal>({
    {"cudaThreadSynchronize", 13, "call cudaDeviceSynchronize"},
    {"cudaThreadExit", 13, "call cudaDeviceReset"},
    {"cudaThreadSetLimit", 13, "call cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", 13, "call cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", 13, "call cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", 13, "call cudaDeviceGetCacheConfig"},
    {"cudaLaunchCooperativeKernelMultiDevice", 13, "call cudaLaunchCooperativeKernel for each device"},
    {"cudaSetDoubleForDevice", 13, "delete the call"},
    {"cudaSetDoubleForHost", 13, "delete the call"},
    {"clockRate", 13, "call cudaDeviceGetAttribute with cudaDevAttrClockRate"},
    {"memoryClockRate", 13, "call cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate"},
    {"deviceOverlap", 13, "read asyncEngineCount"},
    {"kernelExecTimeoutEnabled", 13, "call cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout"},
    {"computeMode", 13, "call cudaDeviceGetAttribute with cudaDevAttrComputeMode"},
    {"maxTexture1DLinear", 13, "call cudaDeviceGetTexture1DLinearMaxWidth"},
    {"singleToDoublePrecisionPerfRatio", 13,
     "call cudaDeviceGetAttribute with cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {"cooperativeMultiDeviceLaunch", 13, "delete its use"},
    {"__shfl", 13, "call __shfl_sync(0xffffffff, ...)"},
    {"__shfl_up", 13, "call __shfl_up_sync(0xffffffff, ...)"},
    {"__shfl_down", 13, "call __shfl_down_sync(0xffffffff, ...)"},
    {"__shfl_xor", 13, "call __shfl_xor_sync(0xffffffff, ...)"},
    {"__any", 13, "call __any_sync(0xffffffff, ...)"},
    {"__all", 13, "call __all_sync(0xffffffff, ...)"},
    {"__ballot", 13, "call __ballot_sync(0xffffffff, ...)"},
});

struct Refusal {
  const char* pattern;  // of the error's text
  std::string_view subject;
};

// A library's header is missing from a small toolkit; with a whole one, its functions are missing at the link.
constexpr std::array refusals = std::to_array<Refusal>({
    {R"(^cublas\w*\.h: No such|reference to `cublas)", "cuBLAS"},
    {R"(^cufft\w*\.h: No such|reference to `cufft)", "cuFFT"},
    {R"(^curand\w*\.h: No such|reference to `curand)", "cuRAND"},
    {R"(^cusparse\w*\.h: No such|reference to `cusparse)", "cuSPARSE"},
    {R"(^cusolver\w*\.h: No such|reference to `cusolver)", "cuSOLVER"},
    {R"(^cudnn\w*\.h: No such|reference to `cudnn)", "cuDNN"},
    {R"(^cutensor\w*\.h: No such|reference to `cutensor)", "cuTENSOR"},
    {R"(^npp\w*\.h: No such|reference to `npp)", "NPP"},
    {R"(^nvjpeg\.h: No such|reference to `nvjpeg)", "nvJPEG"},
    {R"(^nvrtc\.h: No such|reference to `nvrtc)", "NVRTC"},
    {R"(^nccl\.h: No such|reference to `nccl)", "NCCL"},
    {R"(^nvml\.h: No such|reference to `nvml)", "NVML"},
    {R"(^mpi\.h: No such|reference to `MPI_)", "MPI"},
    {R"(requires separate compilation mode|calling a __global__ function.*from a __(global|device)__)",
     "launching a kernel from a kernel"},
    {R"(^texture is not a template|"cudaBindTexture\w*" is undefined)",
     "texture references, which CUDA 12 removed: use a texture object"},
});

std::optional<CompileError> parse_error(const std::string& line) {
  static const std::regex front_end(R"((.+)\((\d+)\): (?:catastrophic |internal )?[Ee]rror(?: #[\w-]+)?: (.*))");
  static const std::regex gcc(R"((.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*))");
  static const std::regex linker(
      R"((?:.*ld: )?(.+?):(\d+):(?:\(\S+\):)? ((?:undefined reference|multiple definition).*))");
  static const std::regex unlocated(R"(.*?((?:undefined reference|multiple definition).*)|.*?[Ee]rror ?: (.*))");
  constexpr size_t longest_line = 2000;  // std::regex recurses for each letter
  const std::string start = line.substr(0, longest_line);
  if (line.starts_with(' ') || line.starts_with("collect2:")) return std::nullopt;
  std::smatch match;
  for (const std::regex* form : {&front_end, &gcc, &linker}) {
    if (std::regex_match(start, match, *form)) {
      const std::string file = form == &linker ? shortened(match.str(1)) : fs::path(match.str(1)).lexically_normal();
      return CompileError{{file, static_cast<uint32_t>(std::stoul(match[2]))}, match[3]};
    }
  }
  if (std::regex_match(start, match, unlocated)) return CompileError{{}, match.str(1) + match.str(2)};
  return std::nullopt;
}

// In the words of nvcc's front end or of g++, for a function or for a field of cudaDeviceProp.
bool says_is_missing(const std::string& message, std::string_view name) {
  const auto mentions = [&](const std::string& words) { return message.find(words) != std::string::npos; };
  return message.ends_with(fmt::format("identifier \"{}\" is undefined", name)) ||
         message.starts_with(fmt::format("'{}' was not declared", name)) ||
         mentions(fmt::format("\"cudaDeviceProp\" has no member \"{}\"", name)) ||
         mentions(fmt::format("cudaDeviceProp'}} has no member named '{}'", name)) ||
         mentions(fmt::format("cudaDeviceProp' has no member named '{}'", name));
}

// Names the replacement.
std::optional<std::string> removal_behind(const std::string& message) {
  for (const Removal& removal : removals) {
    if (says_is_missing(message, removal.name))
      return fmt::format("CUDA {} removed {}: {} instead", removal.cuda_version, removal.name, removal.advice);
  }
  const auto mentions = [&](std::string_view words) { return message.find(words) != std::string::npos; };
  if (mentions("\"int\" to \"cudaMemLocation\"") || mentions("'int' to 'cudaMemLocation'") ||
      (mentions("no instance of overloaded function") &&
       (mentions("\"cudaMemPrefetchAsync\"") || mentions("\"cudaMemAdvise\"")))) {
    return "CUDA 13 removed the device number from cudaMemPrefetchAsync and cudaMemAdvise: pass "
           "cudaMemLocation{cudaMemLocationTypeDevice, device} or {cudaMemLocationTypeHost} instead, and give "
           "cudaMemPrefetchAsync the flags 0 after it";
  }
  return std::nullopt;
}

void add_advice(std::string& message) {
  message = removal_behind(message).value_or(message);
  if (message == "undefined reference to `main'") message = "the program has no main(): name all its source files";
}

bool refuse(std::string& message) {
  for (const Refusal& refusal : refusals) {
    if (std::regex_search(message, std::regex(refusal.pattern))) {
      message = fmt::format("Stridelab does not support {} ({})", refusal.subject, message);
      return true;
    }
  }
  return false;
}

}  // namespace

Build failed_build(std::string_view log) {
  Build build;
  for (const std::string_view line : base::split(log, '\n')) {
    std::optional<CompileError> error = parse_error(std::string(line));
    if (!error) {
      // These lines name the linker and our work files, and tell the user nothing.
      if (!line.starts_with("collect2:") && line.find("unit.o: in function") == std::string_view::npos) {
        build.log.append(line).append("\n");
      }
      continue;
    }
    add_advice(error->message);
    if (refuse(error->message)) build.status = Build::Status::unsupported;
    const auto& [file, line_number] = error->location;
    build.log += fmt::format("{}: error: {}\n", file.empty() ? "stridelab" : fmt::format("{}:{}", file, line_number),
                             error->message);
    build.errors.push_back(std::move(*error));
  }
  if (build.errors.empty()) {
    build.errors.push_back({{}, build.log.empty() ? "the compiler failed and printed nothing" : build.log});
    if (build.log.empty()) build.log = "stridelab: error: " + build.errors.front().message + '\n';
  }
  return build;
}

std::vector<CompileError> removed_uses(std::string_view log) {
  std::vector<CompileError> uses;
  for (const std::string_view line : base::split(log, '\n')) {
    const std::optional<CompileError> error = parse_error(std::string(line));
    const std::optional<std::string> removal = error ? removal_behind(error->message) : std::nullopt;
    if (removal && std::ranges::count(uses, *removal, &CompileError::message) == 0)
      uses.push_back({error->location, *removal});
  }
  return uses;
}

std::optional<std::string> missing_header(const CompileError& error) {
  const size_t end = error.message.find(": No such file");
  if (end == std::string::npos || error.location.file.empty()) return std::nullopt;
  const size_t begin = error.message.rfind('(', end) + 1;  // a refusal quotes the compiler in brackets
  return error.message.substr(begin, end - begin);
}

}  // namespace stridelab::runner
