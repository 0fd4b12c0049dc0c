#include "device/device_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "base/rounding.hpp"

namespace stridelab::device {
namespace {

constexpr size_t max_text_bytes = 64 << 20;
constexpr size_t max_piece_bytes = 1 << 16;  // of one string or one formatted value

template <class T>
T read(const ThreadMemory& memory, uint64_t address) {
  T value{};
  memory(address, std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

class Formatter {
 public:
  Formatter(const ThreadMemory& memory, uint64_t arguments) : memory_(memory), next_argument_(arguments) {}

  std::string format(std::string_view pattern) {
    std::string text;
    while (!pattern.empty()) {
      const size_t literal_length = std::min(pattern.find('%'), pattern.size());
      text += pattern.substr(0, literal_length);
      pattern.remove_prefix(literal_length);
      const std::string_view conversion =
          pattern.substr(0, std::min(pattern.find_first_not_of("-+ #0123456789.*hlzjt", 1), pattern.size()) + 1);
      if (!conversion.empty()) text += convert(conversion);
      pattern.remove_prefix(conversion.size());
    }
    return text;
  }

  [[nodiscard]] uint32_t argument_count() const { return argument_count_; }

 private:
  template <class T>
  T take() {
    next_argument_ = base::round_up(next_argument_, sizeof(T)) + sizeof(T);
    ++argument_count_;
    return read<T>(memory_, next_argument_ - sizeof(T));
  }

  template <class T>
  static std::string printed(const std::string& conversion, T value) {
    static thread_local std::vector<char> buffer(max_piece_bytes);
    const int length = std::snprintf(buffer.data(), buffer.size(), conversion.c_str(), value);
    return {buffer.data(), std::min<size_t>(std::max(length, 0), buffer.size() - 1)};
  }

  // The host's printf gets one conversion at a time, rebuilt so that it cannot disagree with its argument.
  std::string convert(std::string_view conversion) {
    const char kind = conversion.back();
    if (kind == '%') return "%";
    if (std::string_view("diuoxXcfFeEgGaAsp").find(kind) == std::string_view::npos) return std::string(conversion);
    std::string head;
    for (const char letter : conversion.substr(0, conversion.size() - 1)) {
      if (letter == '*')
        head += std::to_string(take<int32_t>());
      else if (letter < 'a')
        head += letter;
    }
    if (kind == 's') return printed(head + kind, read_text(memory_, take<uint64_t>()).c_str());
    if (kind == 'p') return printed(head + kind, take<void*>());
    if (std::string_view("fFeEgGaA").find(kind) != std::string_view::npos) return printed(head + kind, take<double>());
    if (kind != 'c' && conversion.find_first_of("lzjt") != std::string_view::npos)
      return printed(head + "ll" + kind, take<long long>());
    const auto shorts = kind == 'c' ? 0 : std::min<ptrdiff_t>(std::ranges::count(conversion, 'h'), 2);
    return printed(head.append(shorts, 'h') + kind, take<int32_t>());
  }

  const ThreadMemory& memory_;
  uint64_t next_argument_;
  uint32_t argument_count_ = 0;
};

}  // namespace

std::string read_text(const ThreadMemory& memory, uint64_t address) {
  if (address == 0) return "(null)";
  std::string text;
  while (const char letter = text.size() < max_piece_bytes ? read<char>(memory, address++) : '\0') text += letter;
  return text;
}

Printed format_printf(std::string_view pattern, uint64_t arguments, const ThreadMemory& memory) {
  Formatter formatter(memory, arguments);
  return {formatter.format(pattern), formatter.argument_count()};
}

std::string report_assertion(const Assertion& assertion, const ThreadMemory& memory, trace::Dim3 block,
                             trace::Dim3 thread, std::string& standard_error) {
  std::string report = fmt::format("block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.", block.x, block.y,
                                   block.z, thread.x, thread.y, thread.z, read_text(memory, assertion.expression));
  append_device_text(standard_error, fmt::format("{}:{}: {}: {}\n", read_text(memory, assertion.file), assertion.line,
                                                 read_text(memory, assertion.function), report));
  return report;
}

void append_device_text(std::string& text, std::string_view more) {
  if (text.size() > max_text_bytes) return;
  if (text.size() + more.size() <= max_text_bytes) {
    text += more;
  } else {
    text += more.substr(0, max_text_bytes - text.size());
    text += fmt::format("\n[stridelab: a launch's output is cut after {} MiB]\n", max_text_bytes >> 20);
  }
}

}  // namespace stridelab::device
