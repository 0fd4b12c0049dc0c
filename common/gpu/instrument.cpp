#include "gpu/instrument.hpp"

#include "device/result_uses.hpp"
#include "gpu/function_rewriter.hpp"
#include "gpu/wire.hpp"
#include "ptx/lexer.hpp"
#include "ptx/parser.hpp"
#include "recorder_ptx.h"

namespace stridelab::gpu {
namespace {

static_assert(wire::shared_slot_bytes == device::shared_slot_bytes);

// The first word after a directive of the module's heading. That leaves out `debug`: the copy is optimised.
std::string_view word_after(std::string_view text, std::string_view directive) {
  ptx::Lexer lexer(text);
  lexer.skip_past(directive);
  return lexer.take().text;
}

// Only the functions in use, since the driver compiles all that it is given.
std::string recorder_text(const PtxWriter& user) {
  const std::string_view text = reinterpret_cast<const char*>(recorder_ptx);
  static const ptx::Module recorder = ptx::parse(text);
  std::string chosen;
  for (const ptx::Variable& variable : recorder.variables) chosen.append(variable.text.in(text)).append("\n");
  for (const ptx::Function& function : recorder.functions) {
    if (user.used().contains(function.has_body ? function.name : "stridelab_" + function.name))
      chosen.append(function.text.in(text)).append("\n");
  }
  return chosen;
}

}  // namespace

InstrumentedKernel instrument(const KernelSource& source) {
  const std::vector<device::CallContext>& contexts = source.calls.contexts();
  InstrumentedKernel kernel;
  PtxWriter out;
  for (uint32_t context = 1; context < contexts.size(); ++context) out.instruction("{}", heading_of(source, context));
  for (uint32_t context = 0; context < contexts.size(); ++context) {
    rewrite_function(source, context, out, kernel);
    kernel.is_recursive |= contexts[context].is_reentered;
    for (const ptx::Variable& variable : contexts[context].function->variables)
      kernel.local_bytes += variable.space == ptx::Space::local ? variable.size_bytes + variable.alignment_bytes : 0;
  }
  const auto add_version = [&](std::string_view target) {
    kernel.versions.push_back(fmt::format(".version {}\n.target {}\n.address_size 64\n{}{}",
                                          word_after(source.module.text(), ".version"), target, recorder_text(out),
                                          out.text()));
  };
  if (!device::may_wait_in_a_loop(source.calls)) add_version("sm_60");
  add_version(word_after(source.module.text(), ".target"));
  return kernel;
}

std::string without_printf(const device::LoadedModule& module) {
  std::string changed = module.text();
  if (const ptx::Function* print = module.ptx().find_function("vprintf")) {
    changed.replace(print->text.begin, print->text.end - print->text.begin,
                    ".func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments) {\n"
                    "st.param.b32 [count], 0;\nret;\n}");
  }
  return changed;
}

}  // namespace stridelab::gpu
