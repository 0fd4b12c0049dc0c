// Chooses how the code that calls CUDA is inspected: as a Python script, or as a C++ program.
#pragma once

#include <memory>

#include "host/frames.hpp"
#include "runtime/core/face.hpp"

namespace stridelab::runtime {

// Call it before the core's lock is taken. `frames` stand in for a C++ program's stack.
std::unique_ptr<Caller> make_caller(std::string_view function, std::vector<host::Frame> frames = {});

// The user's lines that this thread is in, innermost first. It needs no lock. `frames` are as above.
std::vector<trace::SourceLocation> calling_lines(std::vector<host::Frame> frames = {});

// Ends the run at the user's line that is calling, from outside any operation.
[[noreturn]] void stop_at_calling_line(std::string message);

}  // namespace stridelab::runtime
