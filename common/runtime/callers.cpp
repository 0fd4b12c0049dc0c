#include "runtime/callers.hpp"

#include "runtime/core/process/process.hpp"
#include "runtime/native/native_caller.hpp"
#include "runtime/python/script_caller.hpp"

namespace stridelab::runtime {

std::unique_ptr<Caller> make_caller(std::string_view function, std::vector<host::Frame> frames) {
  if (is_script()) return std::make_unique<ScriptCaller>(function);
  return std::make_unique<NativeCaller>(std::move(frames));
}

std::vector<trace::SourceLocation> calling_lines(std::vector<host::Frame> frames) {
  if (is_script()) return ScriptCaller({}).lines();
  if (frames.empty()) host::capture_frames(frames);
  host::DebugInfo debug_info;  // another thread may be using the program's
  return host::CallStack(debug_info, frames).lines();
}

void stop_at_calling_line(std::string message) {
  const std::vector<trace::SourceLocation> lines = calling_lines();
  stop_run({trace::Stop::Cause::unsupported, std::move(message), lines.empty() ? trace::SourceLocation{} : lines[0]});
}

}  // namespace stridelab::runtime
