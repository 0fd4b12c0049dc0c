// Where stridelab_add_lesson() puts what it builds, in Stridelab's tree or an instructor's.
#pragma once

#include <filesystem>

namespace stridelab::runner {

struct PrebuiltLesson {
  std::filesystem::path executable, record;

  PrebuiltLesson(const std::filesystem::path& tree, const std::string& name, bool optimized) {
    const std::string file_name = optimized ? name + ".optimized" : name;
    executable = tree / "bin/lessons" / file_name;
    record = tree / "lib/stridelab/lessons" / (file_name + ".record");
  }
};

}  // namespace stridelab::runner
