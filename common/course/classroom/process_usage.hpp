// What a process and all that descend from it take of the machine.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace stridelab::course {

struct ProcessUsage {
  uint64_t memory_bytes = 0, threads = 0;
  std::vector<pid_t> processes;  // the root first
};

ProcessUsage usage_of_tree(pid_t root);

}  // namespace stridelab::course
