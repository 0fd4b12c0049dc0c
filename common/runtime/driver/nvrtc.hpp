// How code is built that the program compiles as it runs.
#pragma once

namespace stridelab::runtime {

// Otherwise it is built with -G.
bool optimizes_at_run_time();

}  // namespace stridelab::runtime
