// Compiles and links, with no cache.
#pragma once

#include "base/process.hpp"
#include "runner/compile/build.hpp"
#include "runner/compile/nvcc_plan.hpp"

namespace stridelab::runner {

struct Compiled {
  bool ok = false;
  fs::path file;  // the object or the executable
  std::string log;
  std::vector<std::string> headers;           // outside the toolkit and the system, as the preprocessor spelled them
  std::vector<std::string> headers_of_first;  // those of a program that only its first source includes
  bool was_killed = false;                    // a signal ended one of the compilers
  bool needs_other_files = false;             // its device code uses something that it does not define
};

// Its methods are safe in several threads.
class Compiler {
 public:
  // Takes all but the sources from `request`, and writes only under `work_folder`. Throws ToolkitError.
  Compiler(const BuildRequest& request, Toolkit toolkit, fs::path work_folder, std::stop_token stop);

  // Several sources must all be CUDA files; they become one unit.
  [[nodiscard]] Compiled compile(const std::vector<fs::path>& sources) const;
  // The result has the log and headers of the units too. If one of them failed, nothing is linked.
  [[nodiscard]] Compiled link(const std::vector<Compiled>& units, const fs::path& executable,
                              const std::string& runtime_search_path) const;

 private:
  [[nodiscard]] base::Finished execute(const std::vector<CommandLine>& commands, const NvccPlan& plan,
                                       const fs::path& folder = {}) const;
  [[nodiscard]] CommandLine with_user_options(CommandLine command, const fs::path& dependency_file) const;
  void compile_cuda(const std::vector<fs::path>& sources, const CommandLine& allowances, const fs::path& folder,
                    Compiled& unit) const;
  [[nodiscard]] base::Finished compile_host_side(const NvccPlan& plan, const fs::path& host_code) const;
  void compile_host(const fs::path& source, const CommandLine& allowances, const fs::path& folder,
                    Compiled& unit) const;
  void add_headers(const fs::path& dependency_file, Compiled& unit) const;

  Toolkit toolkit_;
  fs::path work_folder_;
  std::stop_token stop_;
  uint32_t architecture_;
  bool optimizes_host_loops_;
  CommandLine nvcc_options_;
  NvccPlan plan_;
  CommandLine user_options_;
  CommandLine standard_;  // the user's -std=, if any
  CommandLine openmp_;    // -fopenmp, if the request has openmp_option
};

inline constexpr const char* openmp_option = "-Xcompiler=-fopenmp";

inline bool is_cuda(const fs::path& source) { return source.extension() == ".cu"; }

// The prerequisites in a rule that `g++ -MD` wrote.
std::vector<std::string> parse_dependencies(std::string_view rule);

}  // namespace stridelab::runner
