// Turns CUDA sources into an executable that uses Stridelab's runtime.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <vector>

#include "base/process.hpp"
#include "trace/architectures.hpp"
#include "trace/basics.hpp"

namespace stridelab::runner {

namespace fs = std::filesystem;

struct BuildRequest {
  std::vector<fs::path> sources;  // C, C++ and CUDA, or Python; findings name each as it is spelled here
  std::vector<fs::path> include_folders;
  std::vector<std::string> definitions;   // "NAME" or "NAME=VALUE"
  std::vector<std::string> nvcc_options;  // "-std=c++20"; only letters, digits and _-+=.,
  bool optimized = false;                 // false: device code is built with -G
  uint32_t architecture = trace::architectures.front().number;
  bool advises_options = false;       // a failed build says which option it lacks, for a user who may give options
  bool optimizes_host_loops = false;  // see with_optimized_loops(); it takes the compiler a little longer
  fs::path python;                    // the interpreter of a script; empty: that of find_python()
};

// One of the user's files, as it was when it was compiled.
struct Source {
  std::string name;           // to show; also a path to the file from the current folder
  std::string compiled_path;  // absolute, as the executable's debug information has it
  std::string text;
  bool belongs_to_first = false;  // it is the first source, or a header that no other source includes
};

struct CompileError {
  trace::SourceLocation location;  // empty for an error with no line, such as most of the linker's
  std::string message;
};

struct Executable {
  fs::path file;
  std::vector<Source> sources;              // those asked for, in order, then the user's headers
  std::vector<CompileError> removed_calls;  // that it was built in spite of
  fs::path interpreter;                     // if the file is a script
  base::Environment environment;            // for code that is compiled as it runs
};

struct Build {
  enum class Status : uint8_t {
    built,
    failed,
    unsupported,
    cancelled,
    unable,  // through no fault of the program: a full disk, no compiler, or a compiler that was killed
  };

  Status status = Status::failed;
  Executable executable;             // when built
  std::vector<CompileError> errors;  // at least one unless built or cancelled
  std::string log;                   // all that the compilers printed, warnings too, ready for a terminal
  std::vector<fs::path> watched;     // a change to one of these files calls for a new build; set on failure too
  bool from_cache = false;

  [[nodiscard]] bool ok() const { return status == Status::built; }
};

// A lone source may also be a program that `stridelab build` made, which is taken as it is. Of Python scripts, the last
// is the one to run.
// Uses the build cache. Safe in several threads and processes at once. An unreadable source is a failed build.
Build build(const BuildRequest& request, const std::stop_token& stop = {});

// The executable of folder/lesson.cu: the one that stridelab_add_lesson() made if the sources are still the same,
// otherwise one from build().
Build build_lesson(const fs::path& folder, bool optimized, const std::stop_token& stop = {});

// The folder that belongs to an executable made by stridelab_add_lesson(); nothing for any other path.
std::optional<fs::path> lesson_folder_of(const fs::path& executable);

}  // namespace stridelab::runner
