#include "runner/compile/host_loops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <set>

#include "base/cpp_tokens.hpp"
#include "base/text.hpp"
#include "runner/compile/plain_loops.hpp"
#include "trace/basics.hpp"

namespace stridelab::runner {
namespace {

using base::Tokens;

// A careless program must compute what it would without the optimiser.
constexpr std::string_view library_options =
    "O2,inline,wrapv,no-strict-aliasing,no-finite-loops,no-delete-null-pointer-checks,fp-contract=off";
// Nor may the compiler work out a sine itself, since it rounds otherwise than the math library.
constexpr std::string_view further_loop_options = "rounding-math";

// What loops over arrays use of the standard library. All of it would take the compiler half as long again.
bool is_header_for_arrays(std::string_view file) {
  static const std::set<std::string_view> headers{"array",
                                                  "cmath",
                                                  "move.h",
                                                  "predefined_ops.h",
                                                  "random.h",
                                                  "random.tcc",
                                                  "span",
                                                  "std_abs.h",
                                                  "stl_algo.h",
                                                  "stl_algobase.h",
                                                  "stl_construct.h",
                                                  "stl_iterator.h",
                                                  "stl_numeric.h",
                                                  "stl_uninitialized.h",
                                                  "stl_vector.h",
                                                  "uniform_int_dist.h"};
  return file.find("/include/c++/") != std::string_view::npos && headers.contains(file.substr(file.rfind('/') + 1));
}

// The runtime watches the host's accesses to such memory, and the optimiser would move some and drop others.
bool may_share_memory_with_device(std::string_view code) {
  constexpr std::array signs{"Managed",   "__nv_managed_data__", "MallocHost", "AllocHost",
                             "HostAlloc", "HostRegister",        "universal_", "pinned_"};
  return std::ranges::any_of(signs, [&](const char* sign) { return code.find(sign) != std::string_view::npos; });
}

bool is_line_marker(std::string_view line) {
  return line.size() > 2 && line.starts_with("# ") && std::isdigit(static_cast<unsigned char>(line[2])) != 0;
}

Tokens tokens_without_line_markers(std::string_view code) {
  const std::vector<std::string_view> lines = base::split_lines(code);
  Tokens tokens = base::tokenize(code).code;
  std::erase_if(tokens, [&](const base::Token& token) { return is_line_marker(lines[token.line - 1]); });
  return tokens;
}

// The inner lambda takes the captured addresses into registers, where the loop's stores cannot change them.
std::string with_loops_lifted(std::string_view code) {
  const std::string optimize = fmt::format("optimize(\"{},{}\")", library_options, further_loop_options);
  std::string lifted;
  size_t done_bytes = 0;
  for (const auto [begin_bytes, end_bytes] : plain_loops_in(tokens_without_line_markers(code))) {
    lifted += code.substr(done_bytes, begin_bytes - done_bytes);
    lifted += fmt::format(
        "[&](int {0}) __attribute__((noipa, flatten, {1})) {{ [&]() __attribute__(({1})) {{ {2} }}(); }}(0);",
        trace::lifted_loop_mark, optimize, code.substr(begin_bytes, end_bytes - begin_bytes));
    done_bytes = end_bytes;
  }
  return lifted.append(code.substr(done_bytes));
}

enum class Origin : uint8_t { user, standard_library, other };

// Nothing unless the line says that another file begins.
std::optional<Origin> origin_after(std::string_view line) {
  const size_t open = line.find('"'), close = line.rfind('"');
  if (!is_line_marker(line) || open == close) return std::nullopt;
  const std::string_view file = line.substr(open + 1, close - open - 1);
  if (trace::is_user_file(file)) return Origin::user;
  return is_header_for_arrays(file) ? Origin::standard_library : Origin::other;
}

struct Stretch {
  Origin origin;
  std::string_view code;
};

std::vector<Stretch> stretches_of(std::string_view code) {
  std::vector<Stretch> stretches{{Origin::other, code}};
  for (const std::string_view line : base::split(code, '\n')) {
    Stretch& last = stretches.back();
    const Origin origin = origin_after(line).value_or(last.origin);
    if (origin == last.origin) continue;
    last.code = last.code.substr(0, line.data() - last.code.data());
    stretches.push_back({origin, code.substr(line.data() - code.data())});
  }
  return stretches;
}

std::string optimized(const Stretch& stretch) {
  if (stretch.origin == Origin::standard_library) {
    return fmt::format("#pragma GCC push_options\n#pragma GCC optimize(\"{}\")\n{}#pragma GCC pop_options\n",
                       library_options, stretch.code);
  }
  return stretch.origin == Origin::user ? with_loops_lifted(stretch.code) : std::string(stretch.code);
}

}  // namespace

std::optional<std::string> with_optimized_loops(std::string_view host_code) {
  std::string result;
  for (const Stretch& stretch : stretches_of(host_code)) {
    if (stretch.origin == Origin::user && may_share_memory_with_device(stretch.code)) return std::nullopt;
    result += optimized(stretch);
  }
  return result;
}

}  // namespace stridelab::runner
