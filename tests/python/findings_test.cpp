// Scripts that are right, and the same with one mistake.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/findings.hpp"
#include "support/python.hpp"
#include "support/twins.hpp"
#include "wording/python_terms.hpp"

namespace stridelab::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

fs::path script(const std::string& name) { return source_folder() / "tests/python/scripts" / (name + ".py"); }

class Cases : public PythonTest, public testing::WithParamInterface<Twins> {};

TEST_P(Cases, AreFoundAtTheirLineAndTheirTwinsAreClean) {
  const Twins& each = GetParam();
  const fs::path wrong = fixture("python") / (each.name + ".bug.py"),
                 right = fixture("python") / (each.name + ".ok.py");
  const Outcome alone = run_with_report({"run", wrong});
  EXPECT_THAT(cited_lines(alone), testing::Contains(testing::AnyOf(each.faulty_line, each.symptom_line))) << alone;
  const Outcome twin = run_with_report({"run", right});
  EXPECT_THAT(twin.serious_findings(), IsEmpty()) << twin;
  EXPECT_EQ(twin.out, "PASS\n");
  EXPECT_EQ(twin.status, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Cases, testing::ValuesIn(read_twins("python")),
                         [](const auto& each) { return each.param.name; });

class RightScripts : public PythonTest, public testing::WithParamInterface<std::string> {};

TEST_P(RightScripts, RunToTheirEndWithNoAlarm) {
  const Outcome outcome = run_with_report({"run", script(GetParam())});
  EXPECT_EQ(outcome.out, "done\n") << outcome;
  EXPECT_THAT(outcome.serious_findings(), IsEmpty());
  EXPECT_EQ(outcome.status, 0);
}

INSTANTIATE_TEST_SUITE_P(All, RightScripts,
                         testing::Values("pycuda_features", "numba_features", "cupy_kernels", "cupy_operations"),
                         [](const auto& each) { return each.param; });

// The advice leads back to the script as it was, which is clean.
struct Slip {
  std::string name, script, right, wrong, kind, at, advice;
};

void PrintTo(const Slip& slip, std::ostream* stream) { *stream << slip.name; }

std::vector<Slip> slips() {
  return {
      {"DoubleForFloat", "pycuda_features", "np.float32(2), *sizes", "np.float64(2), *sizes", "argument-type",
       "drv.Out(out)", "Pass it as np.float32"},
      {"WideIntegerMovesTheRest", "pycuda_features", "np.float32(3), np.int32(6)", "np.float32(3), np.int64(6)",
       "argument-type", "drv.InOut(both)", "Pass it as np.int32"},
      {"ArgumentLeftOut", "pycuda_features", "np.float32(3), np.int32(6),", "np.float32(3),", "argument-count",
       "drv.InOut(both)", "out, in, factor, rows, cols"},
      {"HostArrayPassedAsItIs", "pycuda_features", "drv.In(a), np.float32(2)", "a, np.float32(2)", "argument-type",
       "drv.Out(out)", "Wrap it in In"},
      {"DoublesUploaded", "pycuda_features", "a = np.arange(60, dtype=np.float32)", "a = np.arange(60.0)",
       "argument-type", "drv.Out(out)", "dtype=np.float32"},
      {"DoublesFetched", "pycuda_features", "fetched = np.empty((6, 10), np.float32)", "fetched = np.empty((3, 10))",
       "argument-type", "memcpy_dtoh(fetched", "Make fetched with dtype=np.float32"},
      {"WrongFormat", "pycuda_features", "\"PPfii\"", "\"PPdii\"", "argument-type", "prepared_call", "np.float32"},
      {"StreamsNotJoined", "pycuda_features", "second.wait_for_event(event)", "", "missing-wait", "memcpy_dtoh_async",
       "second.wait_for_event(event)"},
      {"PinnedReadTooSoon", "pycuda_features", "second.synchronize()", "", "missing-wait", "pinned == 11",
       "second.synchronize()"},
      {"NoBarrier", "numba_features", "    cuda.syncthreads()\n", "", "race", "tile[tx, ty]", "cuda.syncthreads()"},
      {"NoGuard", "numba_features", "if i < values.size:", "if True:", "out-of-bounds", "cuda.atomic.add",
       "values.size"},
      {"ManagedReadTooSoon", "numba_features", "stream.synchronize()", "", "missing-wait", "array_equal(managed",
       "stream.synchronize()"},
      {"PythonFloat", "cupy_kernels", "np.float32(0.5)", "0.5", "argument-type", "plus((1, 3)", "Pass np.float32(0.5)"},
      {"TooFewArguments", "cupy_kernels", "np.float32(2), 6, 10", "6, 10", "argument-count", "times((2, 2)",
       "passes 4 arguments"},
      {"Transpose", "cupy_kernels", "cp.ascontiguousarray(d_a.T)", "d_a.T", "array-order", "plus((1, 3)",
       "cp.ascontiguousarray(d_turned)"},
      {"Backwards", "cupy_kernels", "(d_out, d_a, np", "(d_out, d_a[::-1], np", "array-order", "times((2, 2)",
       "cp.ascontiguousarray(d_a[::-1])"},
      {"InAFormattedString", "cupy_kernels", "if (row < rows && col < cols)", "if (col < cols)", "out-of-bounds",
       "{operator} factor", "row < rows"},
      {"InAnOperation", "cupy_kernels", "if (i + 1 < n) y", "y", "out-of-bounds", "y += x[i + 1]", "past the end"},
      {"LibraryOnAnotherStream", "cupy_kernels", "second.wait_event(done)", "", "missing-wait", "d_squares.sum()",
       "second.wait_event(event)"},
  };
}

class Slips : public PythonTest, public testing::WithParamInterface<Slip> {};

TEST_P(Slips, AreFoundAndExplainedInPython) {
  const Slip& slip = GetParam();
  const std::string right = base::read_text(script(slip.script)),
                    wrong = base::replace_all(right, slip.right, slip.wrong);
  ASSERT_NE(wrong, right);
  const Outcome outcome = run_with_report({"run", program_file(wrong, "slip.py")});
  const auto finding = find_kind(outcome, slip.kind);
  ASSERT_TRUE(finding) << outcome;
  EXPECT_THAT(finding->at("message").get<std::string>(), HasSubstr(slip.advice));
  const std::vector<std::string_view> lines = base::split_lines(wrong);
  std::vector<int> cited = finding->at("related_lines");
  cited.push_back(finding->at("line"));
  EXPECT_TRUE(std::ranges::any_of(cited, [&](int line) {
    return lines.at(line - 1).find(slip.at) != std::string_view::npos;
  })) << outcome;
}

INSTANTIATE_TEST_SUITE_P(All, Slips, testing::ValuesIn(slips()), [](const auto& each) { return each.param.name; });

TEST(PythonTerms, ReplaceWholeNamesOnce) {
  using enum trace::Api;
  using wording::in_terms_of;
  EXPECT_EQ(in_terms_of(pycuda, "Use cudaMemset2D and give it the pitch."), "Use memset_d2d8 and give it the pitch.");
  EXPECT_EQ(in_terms_of(cupy, "cudaMalloc, cudaMallocHost, my_cudaMalloc"),
            "cupy.empty, cupyx.empty_pinned, my_cudaMalloc");
  EXPECT_EQ(in_terms_of(cupy, "Fetch it with cudaMemcpy and cudaMemcpyDeviceToHost."), "Fetch it with get().");
  EXPECT_EQ(in_terms_of(numba, "threadIdx.x && cuda.blockIdx.x, __threadfence_block()"),
            "cuda.threadIdx.x and cuda.blockIdx.x, cuda.threadfence_block()");
  EXPECT_EQ(in_terms_of(numba, "pitch / sizeof(float)"), "pitch // itemsize");
  const std::string fetch = "the destination comes first, as in cudaMemcpy(host, d_a, bytes, cudaMemcpyDeviceToHost).";
  EXPECT_EQ(in_terms_of(pycuda, fetch), "the destination comes first, as in memcpy_dtoh(host, d_a).");
  EXPECT_EQ(in_terms_of(numba, fetch), "call d_a.copy_to_host().");
  EXPECT_EQ(in_terms_of(trace::Api::driver, fetch), fetch);
}

using Comparing = PythonTest;

TEST_F(Comparing, WithAScriptThatWorksMarksTheWrongCells) {
  const Outcome outcome =
      run_with_report({"run", fixture("python/numba_blend.bug.py"), "--against", fixture("python/numba_blend.ok.py")});
  const auto finding = find_kind(outcome, "wrong-value");
  ASSERT_TRUE(finding) << outcome;
  EXPECT_THAT(finding->at("message").get<std::string>(), HasSubstr("72 of"));
}

TEST_F(Comparing, ASelectedCellIsExplainedWithTheScriptsNames) {
  const Outcome outcome = run_with_report({"run", fixture("python/numba_blend.ok.py"), "--select", "cell:d_out:2:3"});
  const nlohmann::json explanation = outcome.report().at("explanation");
  EXPECT_EQ(explanation.at("line"), 9);
  EXPECT_EQ(
      explanation.at("sources"),
      nlohmann::json::parse(R"([{"array": "d_first", "index": [2, 3]}, {"array": "d_second", "index": [2, 3]}])"));
}

}  // namespace
}  // namespace stridelab::test
