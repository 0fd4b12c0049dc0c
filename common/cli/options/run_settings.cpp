#include "cli/options/run_settings.hpp"

#include "cli/options/options.hpp"
#include "cli/options/values.hpp"

namespace stridelab::cli {
namespace {

using Text = const std::string&;

std::vector<Option> in_group(const std::string& group, std::vector<Option> options) {
  for (Option& option : options) option.group = group;
  return options;
}

runner::Digests parse_digests(Text text) {
  if (text == "large") return runner::Digests::large;
  if (text == "all") return runner::Digests::all;
  if (text == "none") return runner::Digests::none;
  throw std::invalid_argument("'" + text + "' is not large, all or none");
}

std::vector<Option> execution_limits(runner::RunOptions& run) {
  runner::ExecutionLimits& limits = run.limits;
  return in_group("Limits of execution",
                  {
                      {"--max-kernel-seconds", "S", "For one launch (without it: 20 s without progress)",
                       [&](Text text) { limits.kernel_seconds = parse_seconds(text); }},
                      {"--max-host-seconds", "S", "Processor time in host code between two CUDA calls (20)",
                       [&](Text text) { limits.host_seconds = parse_seconds(text); }},
                      {"--max-run-seconds", "S", "For the whole program (600)",
                       [&](Text text) { limits.total_seconds = parse_seconds(text); }},
                      {"--max-records", "SIZE",
                       "Memory for the calls and arrays of a run, which an endless loop of calls fills (704M)",
                       [&](Text text) { run.recording.max_record_bytes = parse_bytes(text); }},
                      {"--max-threads", "N", "In one launch on the CPU (2147483648)",
                       [&](Text text) { limits.threads = parse_count(text, 1); }},
                      {"--max-memory", "SIZE", "Device memory on the CPU, beyond which cudaMalloc fails (8G)",
                       [&](Text text) { limits.memory_bytes = parse_bytes(text); }},
                  });
}

std::vector<Option> recording_limits(runner::RunOptions& run) {
  return in_group(
      "Limits of recording (the program still runs to its end)",
      {
          {"--max-detail", "SIZE", "Memory for the accesses and data kept for pictures (512M)",
           [&](Text text) { run.recording.max_detail_bytes = parse_bytes(text); }},
          {"--keep-launch", "N", "Keep the accesses of this launch only; the first is 1",
           [&](Text text) { run.recording.keep_launch = parse_count(text, 1, UINT32_MAX); }},
          {"--keep-blocks", "FIRST[-LAST]", "Keep the accesses of these blocks only; the first is 0",
           [&](Text text) { std::tie(run.recording.first_block, run.recording.last_block) = parse_range(text); }},
          {"--gpu-buffer", "SIZE", "Memory on the card for one launch's accesses (1G)",
           [&](Text text) { run.limits.gpu_buffer_bytes = parse_bytes(text); }},
      });
}

}  // namespace

std::vector<Option> RunSettings::options() {
  const std::vector<Option> general{
      backend_option(run_.backend),
      {"--optimized", "", "Build as a release build does; the default, -G, keeps every access of the source",
       &optimized_},
      {"--time", "", "Time each kernel on the GPU, optimised and with no recording", &run_.time_kernels},
      {"--workers", "N", "Threads of the CPU back end (one for each core)",
       [this](Text text) { run_.workers = parse_count(text, 1, 1024); }},
      {"--digests", "WHICH", "Check large (the default), all or none of the launches through digests, which is quicker",
       [this](Text text) { run_.digests = parse_digests(text); }},
      shape_option(run_.recording.shapes),
  };
  return general + execution_limits(run_) + recording_limits(run_);
}

runner::RunOptions RunSettings::run_options() const {
  runner::RunOptions options = run_;
  if (options.time_kernels) {
    if (options.backend == trace::Backend::cpu) {
      throw Failure(ExitStatus::unsupported,
                    "--time needs a GPU: the time of the CPU back end says nothing about a card's");
    }
    options.backend = trace::Backend::gpu;
  }
  return options;
}

}  // namespace stridelab::cli
