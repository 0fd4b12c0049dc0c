// The text that printf and assert make in a kernel.
#pragma once

#include <functional>
#include <span>

#include "trace/basics.hpp"

namespace stridelab::device {

// Reads memory as one thread sees it. It leaves alone what it cannot read.
using ThreadMemory = std::function<void(uint64_t address, std::span<std::byte> into)>;

std::string read_text(const ThreadMemory& memory, uint64_t address);

struct Printed {
  std::string text;
  uint32_t argument_count = 0;  // what a kernel's printf returns
};
// `arguments` is the address of the values, each aligned to its size.
Printed format_printf(std::string_view pattern, uint64_t arguments, const ThreadMemory& memory);

// What __assertfail is given; all but the line are addresses of text.
struct Assertion {
  uint64_t expression, file, line, function;
};

// Adds a GPU's line about it to `standard_error`, and returns its end: "block: [0,0,0], thread: [3,0,0] Assertion `i <
// n` failed."
std::string report_assertion(const Assertion& assertion, const ThreadMemory& memory, trace::Dim3 block,
                             trace::Dim3 thread, std::string& standard_error);

// A launch keeps a bounded amount of text, as a GPU does, and says where it was cut.
void append_device_text(std::string& text, std::string_view more);

}  // namespace stridelab::device
