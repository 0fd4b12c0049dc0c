#include "runner/compile/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <future>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "runner/compile/allowances.hpp"
#include "runner/compile/build_record.hpp"
#include "runner/compile/card_facts.hpp"
#include "runner/compile/host_loops.hpp"
#include "runner/paths.hpp"

namespace stridelab::runner {
namespace {

// A compiler would take these first letters for an option, or for a file of options.
std::string as_argument(const fs::path& file) {
  return file.native().starts_with('-') || file.native().starts_with('@') ? "." / file : file;
}

// True if the PTX calls a function of the user's that it does not hold. Those of the driver have C names.
bool calls_another_file(std::string_view ptx) {
  return std::ranges::any_of(base::split(ptx, '\n'), [](std::string_view line) {
    return line.starts_with(".extern .func") && line.find(" _Z") != std::string_view::npos;
  });
}

// cicc puts the stub's own path between quotes in line markers, without escaping it.
void mend_line_markers(const fs::path& stub_file) {
  base::write_atomically(
      stub_file, base::replace_all(base::read_file(stub_file), stub_file.string(), stub_file.filename().string()));
}

// Relocatable device code registers itself through a function that NVIDIA's device linker would write.
constexpr std::string_view linker_registration = R"(
extern "C" void __cudaRegisterLinkedBinary{}(void (*add_symbols)(void**), void* binary, void*, void (*)(void*)) {{
  void** handle = __cudaRegisterFatBinary(binary);
  add_symbols(handle);
  __cudaRegisterFatBinaryEnd(handle);
}}
)";

// The host and the device side often give the same warning; it is kept once.
void add_outcome(const base::Finished& finished, Compiled& result) {
  if (result.log.find(finished.log) == std::string::npos) result.log += finished.log;
  result.ok = finished.status == 0;
  result.was_killed |= finished.status == 128 + SIGKILL || finished.status == 128 + SIGXFSZ;
}

void add_header(const std::string& header, Compiled& result) {
  if (std::ranges::count(result.headers, header) == 0) result.headers.push_back(header);
}

}  // namespace

Compiler::Compiler(const BuildRequest& request, Toolkit toolkit, fs::path work_folder, std::stop_token stop)
    : toolkit_(std::move(toolkit)),
      work_folder_(std::move(work_folder)),
      stop_(std::move(stop)),
      architecture_(request.architecture),
      // One file cannot tell whether another has pinned or managed memory.
      optimizes_host_loops_(request.optimizes_host_loops && request.sources.size() == 1),
      nvcc_options_(CommandLine{request.optimized ? "-lineinfo" : "-G"} + request.nvcc_options),
      plan_(ask_nvcc(toolkit_, architecture_, nvcc_options_, work_folder_)) {
  for (const fs::path& folder : request.include_folders) user_options_.push_back("-I" + as_argument(folder));
  user_options_.push_back("-I" + include_folder().string());
  for (const std::string& definition : request.definitions) user_options_.push_back("-D" + definition);
  for (const std::string& option : request.nvcc_options) {
    if (option.starts_with("-std=")) standard_ = {option};
    if (option.starts_with("-O") || option.find("=-O") != std::string::npos) optimizes_host_loops_ = false;
    if (option == openmp_option) openmp_ = {"-fopenmp"};
  }
}

// Runs the commands until one fails.
base::Finished Compiler::execute(const std::vector<CommandLine>& commands, const NvccPlan& plan,
                                 const fs::path& folder) const {
  base::Finished all;
  for (const CommandLine& command : commands) {
    const base::Finished step =
        base::run_to_end({.command = command, .folder = folder, .environment = plan.environment}, stop_);
    all = {step.status, all.log + step.log};
    if (all.status != 0) break;
  }
  return all;
}

// The user's folders come before the toolkit's, as nvcc has them.
CommandLine Compiler::with_user_options(CommandLine command, const fs::path& dependency_file) const {
  command.insert(command.begin() + 1, user_options_.begin(), user_options_.end());
  return command + CommandLine{"-MMD", "-MT", "unit", "-MF", dependency_file};
}

void Compiler::add_headers(const fs::path& dependency_file, Compiled& unit) const {
  if (!fs::exists(dependency_file)) return;
  const fs::path toolkit_folder = plan_.toolkit_folder.lexically_normal();
  for (const std::string& file : parse_dependencies(base::read_file(dependency_file))) {
    const fs::path path = fs::path(file).lexically_normal();
    if (!is_inside(path, toolkit_folder) && !is_inside(path, dependency_file.parent_path())) add_header(file, unit);
  }
}

void Compiler::compile_cuda(const std::vector<fs::path>& sources, const CommandLine& allowances, const fs::path& folder,
                            Compiled& unit) const {
  // Only in relocatable code does `extern __device__` declare a variable without defining it.
  const bool relocatable = sources.size() > 1;
  NvccPlan plan =
      (relocatable ? ask_nvcc(toolkit_, architecture_, nvcc_options_ + CommandLine{"-rdc=true"}, folder) : plan_)
          .for_source(as_argument(sources.back()), folder);
  CommandLine others = allowances;
  for (size_t i = 0; i + 1 < sources.size(); ++i) others = others + CommandLine{"-include", as_argument(sources[i])};
  // The device side would wait for the host side to name the module. Naming it here lets both start at once.
  const std::string module_name = "_" + folder.filename().string();
  base::write_atomically(folder / "unit.module_id", module_name);
  std::erase(plan.translate_host, "--gen_module_id_file");
  std::erase(plan.compile_device, "--gen_module_id_file");

  auto device_side = std::async(std::launch::async, [&] {
    const auto run = [&](const CommandLine& command) { return execute({command}, plan); };
    base::Finished all = run(with_user_options(plan.preprocess_device + others, folder / "device.d"));
    if (all.status != 0) return all;
    const base::Finished compiled =
        compile_device_code({plan.compile_device, plan.ptxas, max_registers_in(nvcc_options_), run});
    return base::Finished{compiled.status, all.log + compiled.log};
  });
  add_outcome(execute({with_user_options(plan.preprocess_host + others, folder / "host.d"), plan.translate_host}, plan),
              unit);
  if (const base::Finished device = device_side.get(); unit.ok) add_outcome(device, unit);
  if (!unit.ok) return;
  // Warning 20044 says that an `extern __device__` variable is being given a private definition.
  unit.needs_other_files =
      calls_another_file(base::read_file(folder / "unit.ptx")) || unit.log.find("#20044-D") != std::string::npos;
  mend_line_markers(folder / "unit.cudafe1.stub.c");
  const fs::path host_code = folder / "unit.cudafe1.cpp";
  if (relocatable) {
    base::write_atomically(host_code, base::read_file(host_code) + fmt::format(linker_registration, module_name));
  }
  add_outcome(execute({plan.embed}, plan, folder), unit);
  if (unit.ok) add_outcome(compile_host_side(plan, host_code), unit);
}

// If g++ has anything to say of the optimised loops, the code is built as it stands. Its messages are then about what
// the user wrote, and the optimiser does not get to choose a value for a variable that a loop has left unset.
base::Finished Compiler::compile_host_side(const NvccPlan& plan, const fs::path& host_code) const {
  const CommandLine command = plan.compile_host + CommandLine{"-pipe"};
  if (!optimizes_host_loops_) return execute({command}, plan);
  const std::string plain = base::read_file(host_code);
  if (const std::optional<std::string> optimized = with_optimized_loops(plain)) {
    base::write_atomically(host_code, *optimized);
    base::Finished quick = execute({command + CommandLine{"-Wuninitialized", "-Wmaybe-uninitialized"}}, plan);
    if (quick.status == 0 && quick.log.empty()) return quick;
    base::write_atomically(host_code, plain);
  }
  return execute({command}, plan);
}

void Compiler::compile_host(const fs::path& source, const CommandLine& allowances, const fs::path& folder,
                            Compiled& unit) const {
  const CommandLine language =
      source.extension() == ".c" ? CommandLine{"-x", "c"} : CommandLine{"-x", "c++"} + standard_;
  const CommandLine command = CommandLine{toolkit_.host_compiler, "-g", "-pipe", "-c", "-o", unit.file} +
                              plan_.include_options + allowances + openmp_ + language +
                              CommandLine{as_argument(source)};
  add_outcome(execute({with_user_options(command, folder / "host.d")}, plan_.for_source(source, folder)), unit);
}

Compiled Compiler::compile(const std::vector<fs::path>& sources) const {
  const fs::path folder = work_folder_ / fmt::format("{}_{}", digest(sources.back().string()), sources.size());
  fs::create_directory(folder);
  Compiled unit;
  const base::Finished outcome = compile_with_allowances(folder, [&](const CommandLine& allowances) {
    unit = {.file = folder / "unit.o"};
    is_cuda(sources.back()) ? compile_cuda(sources, allowances, folder, unit)
                            : compile_host(sources.back(), allowances, folder, unit);
    return base::Finished{unit.ok ? 0 : 1, unit.log};
  });
  unit.log = outcome.log;
  add_headers(folder / "host.d", unit);
  add_headers(folder / "device.d", unit);
  return unit;
}

Compiled Compiler::link(const std::vector<Compiled>& units, const fs::path& executable,
                        const std::string& runtime_search_path) const {
  Compiled program{.ok = true, .file = executable};
  CommandLine command{toolkit_.host_compiler, "-o", executable};
  for (const Compiled& unit : units) {
    add_outcome({unit.ok && program.ok ? 0 : 1, unit.log}, program);
    for (const std::string& header : unit.headers) add_header(header, program);
    program.was_killed |= unit.was_killed;
    command.push_back(unit.file);
  }
  // The runtime's own libraries are found when the program starts, so the linker need not look for them.
  const CommandLine runtime{"-L" + library_folder().string(),
                            "-Wl,--no-as-needed",
                            "-lstridelab_runtime",
                            "-pthread",
                            "-Wl,--allow-shlib-undefined",
                            "-Xlinker",
                            "-rpath",
                            "-Xlinker",
                            runtime_search_path};
  if (program.ok) add_outcome(execute({command + runtime + openmp_}, plan_.for_source("link", work_folder_)), program);
  return program;
}

std::vector<std::string> parse_dependencies(std::string_view rule) {
  std::vector<std::string> files(1);
  for (size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n' || pair == "\\\n") {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
}

}  // namespace stridelab::runner
