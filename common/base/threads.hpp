// How many threads are worth starting, and how to start one inside somebody else's program.
#pragma once

#include <functional>
#include <thread>

namespace stridelab::base {

// A job on a shared machine may be given only some of its cores.
unsigned available_cores();

// The program's signals are for its own threads, so this one takes none but those of its own faults.
std::thread start_without_signals(std::function<void()> body);

}  // namespace stridelab::base
