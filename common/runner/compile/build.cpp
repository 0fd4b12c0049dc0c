#include "runner/compile/build.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <ranges>
#include <set>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "runner/compile/allowances.hpp"
#include "runner/compile/build_cache.hpp"
#include "runner/compile/built_program.hpp"
#include "runner/compile/compiler.hpp"
#include "runner/compile/diagnostics.hpp"
#include "runner/compile/missing_options.hpp"
#include "runner/compile/python.hpp"
#include "runner/compile/sources.hpp"
#include "runner/paths.hpp"
#include "trace/environment.hpp"

namespace stridelab::runner {
namespace {

// All that decides the executable, except the headers: which those are is known only after a build.
std::string cache_key(const BuildRequest& request, const Toolkit& toolkit) {
  std::string key;
  const auto add = [&](std::string_view kind, const std::string& value) {
    key += fmt::format("{} {} {}\n", kind, value.size(), value);
  };
  const auto add_path = [&](std::string_view kind, const fs::path& path) {
    add(kind, path);
    add(kind, fs::absolute(path));
  };
  add("stridelab", STRIDELAB_VERSION + installation_folder().string());
  for (const char* header : {"stridelab.h", "stridelab_hooks.h", "stridelab_removed.h"})
    add(header, base::read_file(include_folder() / header));
  add("toolkit", toolkit.identity());
  add("optimized", request.optimized ? "yes" : "no");
  add("host loops", request.optimizes_host_loops ? "optimized" : "plain");
  add("architecture", std::to_string(request.architecture));
  for (const fs::path& source : request.sources) {
    add("text", read_source(source));
    add_path("source", source);
  }
  for (const fs::path& folder : request.include_folders) add_path("include", folder);
  for (const std::string& definition : request.definitions) add("define", definition);
  for (const std::string& option : request.nvcc_options) add("option", option);
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    if (const char* value = std::getenv(variable)) add(variable, value);
  }
  return digest(key);
}

Build with_watched_files(Build build, const BuildRequest& request, const std::vector<std::string>& headers) {
  const auto watch = [&](const fs::path& file) {
    if (!file.empty() && std::ranges::count(build.watched, fs::absolute(file)) == 0)
      build.watched.push_back(fs::absolute(file));
  };
  std::ranges::for_each(request.sources, watch);
  std::ranges::for_each(headers, watch);
  for (const CompileError& error : build.errors) {
    watch(error.location.file);
    // Creating the missing header is what mends this error.
    if (const auto header = missing_header(error)) watch(fs::path(error.location.file).parent_path() / *header);
  }
  return build;
}

Build refused(const BuildRequest& request, const std::string& message, Build::Status status = Build::Status::failed,
              const std::vector<std::string>& headers = {}) {
  return with_watched_files({.status = status, .errors = {{{}, message}}, .log = "stridelab: " + message + '\n'},
                            request, headers);
}

// A compiler that runs out of room says so in many ways, or not at all, and then removes what it had written.
void require_room(const fs::path& folder) {
  constexpr off_t work_bytes = 16 << 20;  // more than the largest file of an ordinary build
  const auto probe = base::Descriptor::open(folder / "room", O_WRONLY | O_CREAT);
  if (const int error = posix_fallocate(probe.number(), 0, work_bytes)) {
    throw std::system_error(error, std::generic_category(), "cannot build in " + folder.parent_path().string());
  }
}

std::vector<std::string> headers_of_first(const std::vector<Compiled>& units) {
  std::vector<std::string> headers = units.front().headers;
  for (const Compiled& other : units | std::views::drop(1)) {
    std::erase_if(headers, [&](const std::string& header) {
      return std::ranges::any_of(other.headers, [&](const std::string& shared) {
        std::error_code ignored;
        return fs::equivalent(header, shared, ignored);
      });
    });
  }
  return headers;
}

bool changed_since(fs::file_time_type start, const std::vector<std::string>& files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(file, error);
    return error || (written >= start && written <= fs::file_time_type::clock::now());
  });
}

// A program that includes OpenMP's header is meant to be built with it.
BuildRequest with_implied_options(BuildRequest request) {
  const auto uses_openmp = [](const fs::path& source) {
    return read_source(source).find("<omp.h>") != std::string::npos;
  };
  if (std::ranges::any_of(request.sources, uses_openmp)) request.nvcc_options.emplace_back(openmp_option);
  return request;
}

// One try at a build, which fails to count if a file is saved meanwhile: the result might hold either text.
class Attempt {
 public:
  Attempt(const BuildRequest& request, const Toolkit& toolkit, const BuildCache& cache, const std::stop_token& stop)
      : request_(request),
        toolkit_(toolkit),
        cache_(cache),
        stop_(stop),
        work_(cache.folder()),
        compiler_(request, toolkit, work_.path(), stop) {}

  std::optional<Build> run(const std::string& key) const {
    const std::vector<Compiled> units = compile_units();
    const bool entangled = std::ranges::any_of(units, &Compiled::needs_other_files) &&
                           std::ranges::count_if(request_.sources, is_cuda) > 1;
    Compiled program =
        compiler_.link(entangled ? with_cuda_files_as_one(units) : units, work_.path() / "program", library_folder());
    program.headers_of_first = headers_of_first(units);
    if (stop_.stop_requested())
      return with_watched_files({.status = Build::Status::cancelled}, request_, program.headers);
    if (!program.ok) return failure(program);
    std::optional<Build> built = store(request_, key, program);
    if (built) built->from_cache = false;
    cache_.trim();
    return built;
  }

 private:
  [[nodiscard]] Build failure(const Compiled& program) const {
    require_room(work_.path());
    if (program.was_killed) {
      return refused(request_, "the compiler was killed, perhaps for want of memory", Build::Status::unable,
                     program.headers);
    }
    try {
      std::ranges::for_each(program.headers, refuse_utf16);
    } catch (const BadSource& error) {
      return refused(request_, error.what(), Build::Status::failed, program.headers);
    }
    Build failed = with_watched_files(failed_build(program.log), request_, program.headers);
    if (request_.advises_options)
      advise_options(request_, failed, [this](const BuildRequest& other) { return compiles(other); });
    return failed;
  }

  [[nodiscard]] bool compiles(const BuildRequest& other) const {
    const base::TemporaryFolder work(work_.path());
    const Compiler compiler(other, toolkit_, work.path(), stop_);
    return std::ranges::all_of(other.sources, [&](const fs::path& source) { return compiler.compile({source}).ok; });
  }

  [[nodiscard]] std::optional<Build> store(const BuildRequest& request, const std::string& key,
                                           const Compiled& compiled) const {
    if (changed_since(start_, compiled.headers) || !key.starts_with(cache_key(request, toolkit_))) return std::nullopt;
    const BuildRecord record = BuildRecord::of(request, compiled);
    return record.confirm(cache_.store(key, record, compiled.file));
  }

  // One file of several. The others seldom change with it, so each has its own place in the cache.
  [[nodiscard]] Compiled compile_part(const fs::path& source) const {
    BuildRequest part = request_;
    part.sources = {source};
    const std::string key = cache_key(part, toolkit_) + "-object";
    if (const std::optional<Build> cached = cache_.find(key)) {
      Compiled unit{.ok = true,
                    .file = cached->executable.file,
                    .log = removal_notes(cached->executable.removed_calls) + cached->log};
      for (const Source& input : cached->executable.sources) unit.headers.push_back(input.name);
      return unit;
    }
    Compiled unit = compiler_.compile({source});
    if (unit.ok && !unit.needs_other_files) (void)store(part, key, unit);
    return unit;
  }

  [[nodiscard]] std::vector<Compiled> compile_units() const {
    const std::vector<fs::path>& sources = request_.sources;
    if (sources.size() == 1) return {compiler_.compile(sources)};
    std::vector<Compiled> units(sources.size());
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t i = next++; i < sources.size(); i = next++) units[i] = compile_part(sources[i]);
    };
    std::vector<std::future<void>> workers(std::clamp<size_t>(std::thread::hardware_concurrency(), 1, sources.size()));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) worker.get();
    return units;
  }

  // The runtime links no device code, so files whose device code reaches into one another become one module.
  [[nodiscard]] std::vector<Compiled> with_cuda_files_as_one(const std::vector<Compiled>& separate) const {
    std::vector<Compiled> units;
    std::vector<fs::path> cuda_files;
    for (size_t i = 0; i < separate.size(); ++i) {
      is_cuda(request_.sources[i]) ? cuda_files.push_back(request_.sources[i]) : units.push_back(separate[i]);
    }
    Compiled& joined = units.emplace_back(compiler_.compile(cuda_files));
    if (!joined.ok) {
      joined.log +=
          "note: device code reaches across files, so the .cu files were compiled as one; their static names must "
          "differ\n";
    }
    return units;
  }

  const BuildRequest& request_;
  const Toolkit& toolkit_;
  const BuildCache& cache_;
  std::stop_token stop_;
  fs::file_time_type start_ = fs::file_time_type::clock::now();
  base::TemporaryFolder work_;
  Compiler compiler_;
};

void check_request(const BuildRequest& request) {
  if (request.sources.empty()) throw BadSource("there is no source file to compile");
  if (std::ranges::count(request.definitions, "") + std::ranges::count(request.include_folders, "") != 0) {
    throw BadSource("-D and -I each need a value");
  }
  if (std::set(request.sources.begin(), request.sources.end()).size() < request.sources.size())
    throw BadSource("a source file is named twice");
}

Build build_or_find(const BuildRequest& request, const std::stop_token& stop) {
  constexpr int most_attempts = 5;  // a save during an attempt spoils it, and a tool may go on saving for ever
  try {
    check_request(request);
    if (request.sources.size() == 1 && is_executable_program(request.sources.front()))
      return built_program(request.sources.front());
    if (std::ranges::any_of(request.sources, is_script)) {
      if (!std::ranges::all_of(request.sources, is_script))
        throw BadSource("a Python script runs alone, with no other sources");
      std::ranges::for_each(request.sources, read_source);
      return with_watched_files(script_program(request), request, {});
    }
    const Toolkit toolkit = find_toolkit();
    const BuildCache cache(cache_folder() / "builds");
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      const BuildRequest whole = with_implied_options(request);
      const std::string key = cache_key(whole, toolkit);
      if (std::optional<Build> cached = cache.find(key)) return *cached;
      if (std::optional<Build> built = Attempt(whole, toolkit, cache, stop).run(key)) return *built;
    }
    throw BadSource("the source files kept changing while they were being compiled");
  } catch (const BadSource& error) {
    return refused(request, error.what());
  } catch (const ToolkitError& error) {
    // nvcc takes our own options, so if it refuses a dry run, it is over the user's.
    return refused(request, error.what(), request.nvcc_options.empty() ? Build::Status::unable : Build::Status::failed);
  } catch (const std::system_error& error) {
    return refused(request, error.what(), Build::Status::unable);
  }
}

}  // namespace

Build build(const BuildRequest& request, const std::stop_token& stop) {
  Build made = build_or_find(request, stop);
  made.executable.environment[trace::environment::architecture] = std::to_string(request.architecture);
  made.executable.environment[trace::environment::optimized] = request.optimized ? "1" : "0";
  return made;
}

}  // namespace stridelab::runner
