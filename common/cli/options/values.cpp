#include "cli/options/values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "base/text.hpp"
#include "trace/architectures.hpp"

namespace stridelab::cli {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw std::invalid_argument(fmt::format("'{}' is not {}", text, expected));
}

// Nothing unless it is empty, "B", or a prefix in either case with nothing, "B" or "iB" after it.
std::optional<double> bytes_of_unit(std::string_view unit) {
  if (unit.empty() || unit == "B") return 1;
  constexpr std::string_view prefixes = "KMGT";
  const size_t prefix = prefixes.find(base::capitalized(unit).front());
  const std::string_view rest = unit.substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "B" || rest == "iB")) return std::nullopt;
  return std::ldexp(1.0, 10 * static_cast<int>(prefix + 1));
}

}  // namespace

uint64_t parse_count(std::string_view text, uint64_t least, uint64_t most) {
  if (const auto count = base::parse_number<uint64_t>(text); count && *count >= least && *count <= most) return *count;
  refuse(text, most == UINT64_MAX ? fmt::format("a whole number of at least {}", least)
                                  : fmt::format("a whole number from {} to {}", least, most));
}

double parse_seconds(std::string_view text) {
  if (const auto seconds = base::parse_number<double>(text); seconds && *seconds > 0 && *seconds <= 1e9)
    return *seconds;
  refuse(text, "a number of seconds above 0 and at most 1e9");
}

uint64_t parse_bytes(std::string_view text) {
  const size_t unit_start = std::min(text.find_first_of("KMGTkmgtB"), text.size());
  const std::optional<double> number = base::parse_number<double>(text.substr(0, unit_start));
  const std::optional<double> unit_bytes = bytes_of_unit(text.substr(unit_start));
  if (number && unit_bytes) {
    const double bytes = *number * *unit_bytes;
    if (bytes >= 0 && bytes < 0x1p63) return static_cast<uint64_t>(bytes);
  }
  refuse(text, "a size such as 4096, 512M or 2G");
}

std::pair<uint64_t, uint64_t> parse_range(std::string_view text) {
  const size_t dash = text.find('-');
  const uint64_t first = parse_count(text.substr(0, dash));
  return {first, dash == std::string_view::npos ? first : parse_count(text.substr(dash + 1), first)};
}

uint32_t parse_architecture(std::string_view text) {
  const std::optional<uint32_t> number = base::parse_number<uint32_t>(text.substr(text.rfind('_') + 1));
  std::string known;
  for (const trace::Architecture& architecture : trace::architectures) {
    if (number == architecture.number) return *number;
    known += fmt::format("{}sm_{}", known.empty() ? "" : ", ", architecture.number);
  }
  throw std::invalid_argument(fmt::format("'{}' is none of {}", text, known));
}

}  // namespace stridelab::cli
