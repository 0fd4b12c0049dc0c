// The commands by which nvcc would compile one CUDA file.
//
// nvcc runs its steps through a shell, one after another. So it is asked only for a dry run on names of our own, and
// the steps are run here: from argument lists, with the user's names, host and device side by side.
#pragma once

#include "base/lists.hpp"
#include "base/process.hpp"
#include "runner/compile/toolkit.hpp"

namespace stridelab::runner {

using CommandLine = std::vector<std::string>;
using base::operator+;

struct NvccPlan {
  CommandLine preprocess_host, translate_host;    // g++ -E, cudafe++
  CommandLine preprocess_device, compile_device;  // g++ -E, cicc
  std::filesystem::path ptxas;
  CommandLine embed;         // fatbinary
  CommandLine compile_host;  // g++ -c, after all the others
  base::Environment environment;
  std::filesystem::path toolkit_folder;
  CommandLine include_options;  // of the toolkit's headers

  // With the placeholders filled in. All files are written to `work_folder`; the last is its unit.o.
  [[nodiscard]] NvccPlan for_source(const std::string& source, const std::filesystem::path& work_folder) const;
};

// Throws ToolkitError if nvcc refuses the options or its steps are not those above.
NvccPlan ask_nvcc(const Toolkit& toolkit, uint32_t architecture, const CommandLine& options,
                  const std::filesystem::path& scratch_folder);

NvccPlan parse_dry_run(std::string_view output, const Toolkit& toolkit);

}  // namespace stridelab::runner
