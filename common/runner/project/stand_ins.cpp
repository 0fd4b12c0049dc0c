#include "runner/project/stand_ins.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <fstream>
#include <regex>
#include "base/descriptor.hpp"
#include "base/environment.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "runner/compile/allowances.hpp"
#include "runner/compile/card_facts.hpp"
#include "runner/paths.hpp"
#include "runner/project/settings.hpp"

namespace stridelab::runner {
namespace {

[[noreturn]] void become(const fs::path& tool, CommandLine command) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  setenv(project::real_tool_variable, "1", 1);
  execv(tool.c_str(), words.data());
  base::throw_errno("cannot start " + tool.string());
}

base::Finished run_real(const CommandLine& command) {
  return base::run_to_end({.command = command, .environment = {{project::real_tool_variable, "1"}}});
}

int pass_on(const base::Finished& finished) {
  base::write_all(STDERR_FILENO, finished.log);
  return finished.status;
}

bool has_any(const CommandLine& command, std::initializer_list<std::string_view> options) {
  return std::ranges::find_first_of(command, options) != command.end();
}

int stand_in_for_nvcc(const fs::path& nvcc, const CommandLine& own) {
  if (own.size() == 1 || has_any(own, {"--version", "-V", "--help", "-h", "-ptx", "--ptx", "-cubin", "--cubin",
                                       "-fatbin", "--fatbin", "--list-gpu-arch", "--list-gpu-code"})) {
    unsetenv(project::stand_in_variable);
    become(nvcc, own);
  }
  CommandLine command =
      nvcc_arguments(own, base::parse_number<uint32_t>(base::environment_variable(project::architecture_variable)),
                     !base::environment_variable(project::optimized_variable).empty());
  command.front() = nvcc;
  command.push_back("-I" + include_folder().string());
  setenv(project::registers_variable, max_registers_in(own).c_str(), 1);
  // Their output is the result.
  if (has_any(own, {"-E", "--preprocess", "-M", "-MM", "--generate-dependencies", "--run", "-run", "--dryrun"}))
    become(nvcc, command);
  const base::TemporaryFolder folder;
  return pass_on(compile_with_allowances(
      folder.path(), [&](const CommandLine& allowances) { return run_real(command + allowances); }));
}

int stand_in_for_cicc(const fs::path& cicc, CommandLine command) {
  command.front() = cicc;
  return pass_on(
      compile_device_code({command, "ptxas", base::environment_variable(project::registers_variable), run_real}));
}

// The runtime needs a C++ library as new as the one that this program has.
fs::path folder_of_cpp_library() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&std::terminate), &library);
  return fs::canonical(library.dli_fname).parent_path();
}

// "cudart" for -lcudart and for /path/libcudart.so.13. Empty for any other argument.
std::string library_named_by(std::string_view argument) {
  if (argument.starts_with("-l")) return std::string(argument.substr(2));
  const std::string file = fs::path(argument).filename();
  return file.starts_with("lib") && !argument.starts_with('-') ? file.substr(3, file.find('.') - 3) : "";
}

[[noreturn]] void stand_in_for_linker(const fs::path& linker, CommandLine command) {
  const auto first = std::ranges::find_if(command, is_replaced_library);
  if (first == command.end()) become(linker, command);
  command.insert(
      first, {"--push-state", "--no-as-needed", "-Bdynamic", "-L" + library_folder().string(), "-lstridelab_runtime",
              "--pop-state", "--allow-shlib-undefined", "-rpath", library_folder(), "-rpath", folder_of_cpp_library()});
  std::erase_if(command, [](const std::string& word) {
    return is_replaced_library(word) || word == "-s" || word == "--strip-all";
  });
  if (const auto output = std::ranges::find(command, "-o"); output != command.end() && output + 1 != command.end())
    std::ofstream(base::environment_variable(project::linked_variable), std::ios::app)
        << fs::absolute(*(output + 1)).string() << '\n';
  become(linker, command);
}

}  // namespace

bool is_replaced_library(std::string_view argument) {
  return std::ranges::count(replaced_libraries, base::replace_all(library_named_by(argument), "_static", "")) != 0;
}

CommandLine nvcc_arguments(const CommandLine& own, std::optional<uint32_t> architecture, bool optimized) {
  static const std::regex target(
      "(-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code|-dopt|--dopt|--compress-mode|-Xfatbin)(=.*)"
      "?");
  static const std::regex debugging(
      "-G|--device-debug|-lineinfo|--generate-line-info|-dlto|--dlink-time-opt|-g|--debug");
  static const std::regex generation(R"((?:sm|compute)_(\d{2,3}))");
  CommandLine kept;
  uint32_t oldest = UINT32_MAX;  // the project builds for each, and that one needs least
  for (size_t i = 0; i < own.size(); ++i) {
    if (std::smatch option; own[i].starts_with('-') && std::regex_match(own[i], option, target)) {
      const std::string& value = option[2].matched || i + 1 == own.size() ? own[i] : own[++i];
      if (std::smatch number; std::regex_search(value, number, generation))
        oldest = std::min<uint32_t>(oldest, std::stoul(number[1]));
    } else if (!own[i].starts_with('-') || !std::regex_match(own[i], debugging)) {
      kept.push_back(own[i]);
    }
  }
  const uint32_t chosen = architecture.value_or(trace::architecture_at_most(oldest == UINT32_MAX ? 0 : oldest).number);
  kept.insert(kept.end(), {fmt::format("-arch=compute_{}", chosen), fmt::format("-code=compute_{}", chosen),
                           "--no-compress", "-g", optimized ? "-lineinfo" : "-G"});
  return kept;
}

int stand_in_for(const fs::path& tool, CommandLine command) {
  const std::string name = tool.filename();
  if (name == "nvcc") return stand_in_for_nvcc(tool, command);
  if (name == "cicc") return stand_in_for_cicc(tool, command);
  if (!name.starts_with("cc1")) stand_in_for_linker(tool, command);
  // Findings in the project's C and C++ files need their lines too.
  if (!has_any(command, {"-E"})) command.emplace_back("-g");
  become(tool, command);
}

}  // namespace stridelab::runner
