#include "runner/compile/card_facts.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>
#include "base/files.hpp"
#include "base/text.hpp"
#include "ptx/lexer.hpp"
#include "ptx/parser.hpp"
#include "runner/compile/user_line.hpp"
#include "runner/compile/vector_accesses.hpp"

namespace stridelab::runner {
namespace {

using Command = std::vector<std::string>;

// With no more than these, a block of 1,024 threads fits, so no launch depends on the exact number.
constexpr uint32_t harmless_registers = 64;

std::string value_after(const Command& command, std::string_view option) {
  const auto found = std::ranges::find(command, option);
  return found != command.end() && found + 1 != command.end() ? *(found + 1) : "";
}

struct CardAnswer {
  base::Finished outcome;
  std::map<std::string, ptx::Resources> functions;
};

uint64_t number_before(std::string_view line, std::string_view unit) {
  line = line.substr(0, line.find(unit));
  return base::parse_number<uint64_t>(line.substr(line.rfind(' ') + 1)).value_or(0);
}

// cicc does not escape the names of source files, and ptxas cannot read one that holds a quotation mark.
std::string copy_without_file_names(const std::string& file) {
  const std::string text = base::read_file(file);
  std::string copy = file + ".plain";
  std::string plain;
  for (const std::string_view line : base::split_lines(text)) {
    line.starts_with("\t.file") ? plain.append(line.substr(0, line.find('"'))).append("\"source\"")
                                : plain.append(line);
    plain += '\n';
  }
  base::write_atomically(copy, plain);
  return copy;
}

CardAnswer ask_ptxas(const DeviceCompiler& compiler, const std::string& file, const ptx::Module& module) {
  Command command{compiler.ptxas,
                  "-v",
                  fmt::format("-arch=sm_{}", value_after(compiler.cicc, "-arch").substr(sizeof "compute")),
                  "-o",
                  "/dev/null",
                  copy_without_file_names(file)};
  const auto is_elsewhere = [](const ptx::Function& function) {
    return !function.has_body && function.name.starts_with("_Z");
  };
  if (std::ranges::count(compiler.cicc, "--device-c") != 0 || std::ranges::any_of(module.functions, is_elsewhere))
    command.emplace_back("-c");
  if (!compiler.max_registers.empty()) command.push_back("-maxrregcount=" + compiler.max_registers);
  CardAnswer answer{compiler.execute(command)};
  ptx::Resources* current = nullptr;
  for (const std::string_view line : base::split(answer.outcome.log, '\n')) {
    const auto has = [&](std::string_view words) { return line.find(words) != std::string_view::npos; };
    if (has("Function properties for ")) current = &answer.functions[std::string(line.substr(line.rfind(' ') + 1))];
    if (current != nullptr && has(" bytes stack frame"))
      current->frame_bytes = number_before(line, " bytes stack frame");
    if (current != nullptr && has(": Used ")) current->registers = number_before(line, " registers");
  }
  return answer;
}

bool reaches(const ptx::Module& module, const ptx::Function& from, const ptx::Function& target,
             std::set<const ptx::Function*>& seen) {
  return std::ranges::any_of(from.instructions, [&](const ptx::Instruction& instruction) {
    if (instruction.opcode != "call") return false;
    const ptx::Function* callee = module.find_function(ptx::call_operands(instruction).target.name);
    return callee == &target ||
           (callee != nullptr && seen.insert(callee).second && reaches(module, *callee, target, seen));
  });
}

// A release build keeps small arrays in registers, and has stack frames of its own. Making one doubles the time of a
// build, so it is made only where it can change what a card refuses.
bool release_may_differ(const ptx::Module& debug, const CardAnswer& answer) {
  const auto matters = [&](const ptx::Function& function) {
    if (user_line(debug, function.location).line == 0) return false;
    const auto is_array = [](const ptx::Variable& variable) {
      return variable.space == ptx::Space::local && variable.size_bytes >= 2 * harmless_registers;
    };
    const auto found = answer.functions.find(function.name);
    std::set<const ptx::Function*> seen;
    return std::ranges::any_of(function.variables, is_array) || reaches(debug, function, function, seen) ||
           (found != answer.functions.end() && found->second.registers > harmless_registers);
  };
  return answer.outcome.status != 0 || std::ranges::any_of(debug.functions, matters) || may_merge_accesses(debug);
}

// It writes beside the files of the debug build.
Command release_command(const Command& debug) {
  Command command;
  for (size_t i = 0; i < debug.size(); ++i) {
    if (debug[i] == "--debug_mode" || debug[i] == "-O0" || debug[i] == "--gen_module_id_file") continue;
    const bool is_output =
        i > 0 && std::ranges::count(std::array{"-o", "--gen_c_file_name", "--stub_file_name", "--gen_device_file_name"},
                                    debug[i - 1]) != 0;
    command.push_back(debug[i] == "-g" ? "-generate-line-info" : is_output ? debug[i] + ".release" : debug[i]);
  }
  return command;
}

// As a compiler words them, at the line of the kernel or of the instruction.
std::string describe_refusal(const std::string& log, const ptx::Module& module, std::string_view text) {
  std::string errors;
  for (const std::string_view line : base::split(log, '\n')) {
    const size_t label = line.find("error   : ");
    if (label == std::string_view::npos) continue;
    std::string message(line.substr(label + sizeof "error   :"));
    size_t position = 0;
    for (uint64_t left = number_before(line, "; error"); left > 1 && position < text.size(); --left)
      position = text.find('\n', position) + 1;
    trace::SourceLocation at;
    for (const ptx::Function& function : module.functions) {
      const bool is_named = message.find("'" + function.name + "'") != std::string::npos;
      if (is_named || (position > function.text.begin && position < function.text.end))
        at = user_line(module, function.location);
    }
    if (message.find("too much shared data") != std::string::npos) {
      message = fmt::format(
          "this kernel uses too much shared memory, so it builds for no card. Its __shared__ arrays may take 48 KiB "
          "together: make the tiles smaller (ptxas: {})",
          message);
    } else if (message.find("too much global constant data") != std::string::npos) {
      message = fmt::format(
          "a file's __constant__ arrays may take 64 KiB together, so this builds for no card. Make a large one "
          "__device__ instead (ptxas: {})",
          message);
    }
    errors += at.line != 0 ? fmt::format("{}:{}: error: {}\n", at.file, at.line, message)
                           : fmt::format("error: {}\n", message);
  }
  return errors.empty() ? log : errors;
}

}  // namespace

base::Finished compile_device_code(const DeviceCompiler& compiler) {
  base::Finished compiled = compiler.execute(compiler.cicc);
  const std::string file = value_after(compiler.cicc, "-o");
  if (compiled.status != 0 || !file.ends_with(".ptx")) return compiled;
  try {
    const std::string text = base::read_file(file);
    const ptx::Module module = ptx::parse(text);
    if (module.functions.empty() && module.variables.empty()) return compiled;
    ptx::Edits edits(text);
    CardAnswer answer = ask_ptxas(compiler, file, module);
    const std::string refusal = answer.outcome.status != 0 ? describe_refusal(answer.outcome.log, module, text) : "";
    if (module.is_debug && release_may_differ(module, answer) &&
        compiler.execute(release_command(compiler.cicc)).status == 0) {
      const std::string release_text = base::read_file(file + ".release");
      const ptx::Module release = ptx::parse(release_text);
      answer = ask_ptxas(compiler, file + ".release", release);
      if (answer.outcome.status != 0)
        return {answer.outcome.status, compiled.log + describe_refusal(answer.outcome.log, release, release_text)};
      add_alignment_guards(module, release, edits);
    } else if (module.is_debug) {
      for (auto& [name, resources] : answer.functions)
        resources.registers = std::min(resources.registers, harmless_registers);
    }
    if (answer.outcome.status != 0) return {answer.outcome.status, compiled.log + refusal};
    const size_t end = std::min(text.find('\0'), text.size());
    for (const auto& [name, resources] : answer.functions)
      edits.insert(end, ptx::resources_declaration(name, resources));
    base::write_atomically(file, std::move(edits).apply());
  } catch (const ptx::ParseError&) {  // NOLINT(bugprone-empty-catch): the runtime says so, if the code is ever used
  }
  return compiled;
}

std::string max_registers_in(const std::vector<std::string>& nvcc_options) {
  for (size_t i = 0; i < nvcc_options.size(); ++i) {
    const std::string& option = nvcc_options[i];
    const size_t equals = option.rfind('=');
    if (option.find("-maxrregcount") == std::string::npos) continue;
    if (equals != std::string::npos) return option.substr(equals + 1);
    if (i + 1 < nvcc_options.size()) return nvcc_options[i + 1];
  }
  return {};
}

}  // namespace stridelab::runner
