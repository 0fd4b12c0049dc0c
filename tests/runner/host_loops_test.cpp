#include "runner/compile/host_loops.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "report/report.hpp"
#include "runner/run.hpp"
#include "support/editing.hpp"
#include "support/stridelab.hpp"

namespace stridelab::runner {
namespace {

using testing::HasSubstr;
using testing::Not;

size_t lifted_loops_in(const std::string& statements, const std::string& file = "main.cu") {
  const std::string code =
      with_optimized_loops("# 1 \"" + file + "\"\nvoid f() { \n# 2\n" + statements + "\n} \n").value_or("");
  size_t count = 0;
  for (size_t at = 0; (at = code.find(trace::lifted_loop_mark, at)) != std::string::npos; ++at) ++count;
  return count;
}

Build built_from(const fs::path& source, bool optimizes_host_loops) {
  Build built = build({.sources = {source}, .optimizes_host_loops = optimizes_host_loops});
  if (!built.ok()) throw std::runtime_error(built.log);
  return built;
}

bool has_lifted_loops(const Build& built) {
  return base::read_file(built.executable.file).find(trace::lifted_loop_mark) != std::string::npos;
}

TEST(HostLoops, OnlyThoseThatJustComputeAreLifted) {
  for (const char* loop :
       {"for (int i = 0; i < n; ++i) { (a[i]) = ((float)(i % (7))); }",
        "static float a[800]; for (i = 0; i < n; i++) { printf(f, b[i], a[i]); }",
        "for (i = 0; i < n; i++) { puts(\"ERROR\"); }", "for (float x : v) { \n# 3\nsum += sqrtf(x); }",
        "for (i = 0; i < v.size(); i++) { for (j = 0; j < n; j++) { s += static_cast< int>(j); } }",
        "for (i = 0; i < n; i++) { for (j = 0; j < n; j++) { a[j] = i; } upload(a); }"}) {
    EXPECT_EQ(lifted_loops_in(loop), 1) << loop;
    EXPECT_EQ(lifted_loops_in(loop, "/usr/include/other.h"), 0) << loop;
  }
  for (const char* loop :
       {"for (i = 0; i < n; i++) { cudaFree(p); }", "for (i = 0; i < n; i++) { run< float> (i); }",
        "for (i = 0; i < n; i++) { (*step)(i); }", "for (i = 0; i < n; i++) { steps[i](); }",
        "for (i = 0; i < n; i++) { if (a[i]) { return; } }", "for (i = 0; i < n; i++) { rows[i] = new float[n]; }",
        "for (i = 0; i < n; i++) { puts(__func__); }", "for (; !ready; ) { }",
        "float x = 1, a[8]; for (i = 0; i <= 8; i++) { a[i] = x; }", "for (spins = 0; !ready; spins++) { }",
        "for (i = 0; i < n; i++) { s += powf(a[i], 2); }", "for (i = 0; i < n; i++) { Buffer b; b = a; }",
        "for (i = 0; i < n; i++) { float row[4]; b = row; }",
        "cudaMallocManaged(&a, n); for (i = 0; i < n; i++) { s += a[i]; }",
        "for (i = 0; i < n; i++) { while (!ready) { } }", "#pragma omp parallel for\nfor (i = 0; i < n; i++) { }",
        "puts(\"for (i = 0; i < n; i++) { }\");", "puts(R\"(\nfor (i = 0; i < n; i++) { }\n)\");",
        "for (i = 0; i < n"}) {
    EXPECT_EQ(lifted_loops_in(loop), 0) << loop;
  }
}

TEST(HostLoops, ChangeNeitherWhatAProgramPrintsNorWhatIsSaidOfIt) {
  const fs::path source = test::source_folder() / "tests/runner/host_loops.cu";
  const std::string text = base::read_text(source);
  const Build plain = built_from(source, false), quick = built_from(source, true);
  ASSERT_TRUE(has_lifted_loops(quick));
  ASSERT_FALSE(has_lifted_loops(plain));
  for (const std::string mistake : {"none", "store", "divide"}) {
    SCOPED_TRACE(mistake);
    const RunOptions options{.arguments = {mistake}, .backend = trace::Backend::cpu};
    const model::Run expected = run(plain.executable, options), got = run(quick.executable, options);
    EXPECT_EQ(got.trace.output, expected.trace.output);
    EXPECT_EQ(report::json_report(got), report::json_report(expected));
    for (const char* name : {"input", "output", "of_this_turn"})
      EXPECT_THAT(got.trace.allocations, testing::Contains(testing::Field(&trace::Allocation::name, name)));
    if (mistake == "none") continue;
    const uint32_t line = test::line_in(text, "// " + mistake);
    EXPECT_EQ(std::ranges::count(got.results.findings, line, [](const auto& found) { return found.location.line; }), 1);
    EXPECT_EQ(got.trace.crash.value().callers, expected.trace.crash.value().callers);
  }
}

TEST(HostLoops, StayAsTheyAreWhereTheHostCanComeTooEarly) {
  for (const char* memory : {"__managed__ int cells[4]; void allocate() {}",
                             "int* cells; void allocate() { cudaMallocManaged(&cells, 16); }",
                             "int* cells; void allocate() { cudaMallocHost(&cells, 16); }"}) {
    const std::string source = memory + std::string(R"(
__global__ void fill(int* into) { into[threadIdx.x] = 1; }
int main() {
  allocate();
  fill<<<1, 4>>>(cells);
  for (int i = 0; i < 4; ++i) {
    int unused = cells[i];
  }
})");
    const model::Run got =
        run(built_from(test::program_file(source), true).executable, {.backend = trace::Backend::cpu});
    ASSERT_FALSE(got.results.findings.empty()) << memory;
    EXPECT_EQ(got.results.findings[0].kind, model::FindingKind::missing_wait);
    EXPECT_EQ(got.results.findings[0].location.line, test::line_in(source, "int unused"));
  }
}

TEST(HostLoops, StayAsTheyAreIfTheCompilerObjects) {
  for (const char* statements : {"for (int i = 0; i < n; ++i) { int unset; if (i == 5) unset = n; sum += unset; }",
                                 "int (*grid)[n] = nullptr; for (int i = 0; i < n; ++i) sum += sizeof grid[i];"}) {
    const Build built = built_from(
        test::program_file(std::string("int main(int n, char**) { int sum = 0; ") + statements + " return sum; }"),
        true);
    EXPECT_FALSE(has_lifted_loops(built)) << statements;
    EXPECT_THAT(built.log, Not(HasSubstr("lambda")));
  }
}

}  // namespace
}  // namespace stridelab::runner
