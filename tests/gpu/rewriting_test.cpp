// The instrumented PTX must be PTX that NVIDIA's own assembler accepts.
#include <gmock/gmock.h>

#include "base/process.hpp"
#include "base/temporary_folder.hpp"
#include "gpu/kernel.hpp"
#include "gpu/sample_kernels.hpp"
#include "ptx/parser.hpp"

namespace stridelab::test {
namespace {

using testing::HasSubstr;

gpu::InstrumentedKernel instrumented(const gpu::Module& module, const ptx::Function& kernel) {
  const device::CallTree calls(module.ptx(), kernel);
  return gpu::instrument({module, calls, device::describe_kernel(module, calls)});
}

testing::AssertionResult assembles(const std::string& ptx) {
  const base::TemporaryFolder folder;
  const base::Finished ptxas = base::run_to_end(
      {.command = {STRIDELAB_PTXAS, "-arch=sm_75", "--warning-as-error", "--suppress-stack-size-warning",
                   "--maxrregcount=" + std::to_string(gpu::max_registers_per_thread), folder.write("kernel.ptx", ptx),
                   "-o", folder.path() / "kernel.cubin"}});
  return ptxas.status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << ptxas.log;
}

class Rewriting : public testing::TestWithParam<bool> {};

TEST_P(Rewriting, AssemblesForEveryKernel) {
  const gpu::Module module(sample_ptx(GetParam()));
  int kernels = 0;
  for (const ptx::Function& function : module.ptx().functions) {
    if (!function.is_kernel) continue;
    ++kernels;
    const gpu::InstrumentedKernel kernel = instrumented(module, function);
    EXPECT_TRUE(assembles(function.name == "matching_lanes" ? kernel.versions.back() : kernel.versions.front()))
        << function.name;
    const bool waits = function.name == "spin_lock" || function.name == "endless";
    EXPECT_THAT(kernel.versions.front(), HasSubstr(waits ? ".target sm_75" : ".target sm_60")) << function.name;
  }
  EXPECT_GE(kernels, 20);
}

INSTANTIATE_TEST_SUITE_P(Both, Rewriting, testing::Bool(),
                         [](const auto& test) { return test.param ? "optimized" : "debug"; });

TEST(Rewrite, AssemblesWithoutPrintf) {
  const std::string silent = gpu::without_printf(gpu::Module(sample_ptx(true)));
  EXPECT_TRUE(ptx::parse(silent).find_function("vprintf")->has_body);
  EXPECT_TRUE(assembles(silent));
}

gpu::InstrumentedKernel instrumented_body(const std::string& body) {
  const std::string text =
      ".version 8.0\n.target sm_75\n.address_size 64\n.file 1 \"/home/a.cu\"\n"
      ".extern .func missing();\n.visible .entry k() {\n.reg .b64 a;\n.reg .b32 r<4>;\n.reg .pred p;\n.loc 1 7 0\n" +
      body + "\nret;\n}\n";
  const gpu::Module module(text);
  return instrumented(module, module.kernel("k"));
}

TEST(Rewrite, HandlesFormsThatOnlyInlineAssemblyHas) {
  const gpu::InstrumentedKernel kernel = instrumented_body(
      "@p ld.global.v2.u32 {r0, _}, [a+-8];\n@!p red.shared.add.u32 [r1+4], 1;\nld.global.u8 a, [a];\n"
      "st.global.u8 [64], r2;\n@p bar.arrive 1, 64;\nprefetch.global.L2 [a];\nld.acquire.gpu.u32 r0, [a];");
  EXPECT_TRUE(assembles(kernel.versions.back()));
  std::vector<int> widths;
  widths.reserve(kernel.shapes.size());
  for (const gpu::SiteShape& shape : kernel.shapes) widths.push_back(shape.width_bytes);
  EXPECT_THAT(widths, testing::ElementsAre(8, 4, 1, 1, 0, 4));
}

TEST(Rewrite, RefusesByNameAndLineWhatItCannotFollow) {
  for (const auto& [body, name] : {std::pair{"ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r0}, [r1];", "ldmatrix"},
                                   std::pair{"call.uni missing, ();", "missing"}}) {
    try {
      instrumented_body(body);
      ADD_FAILURE() << body;
    } catch (const device::Stopped& stopped) {
      EXPECT_THAT(stopped.what(), HasSubstr(name));
      EXPECT_EQ(stopped.stop().location.line, 7);
    }
  }
}

}  // namespace
}  // namespace stridelab::test
