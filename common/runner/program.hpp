// A running program and the pipes that come from it.
#pragma once

#include <functional>
#include <span>

#include "base/descriptor.hpp"
#include "base/process.hpp"
#include "runner/parcel_receiver.hpp"
#include "runner/run.hpp"

namespace stridelab::runner {

class Program {
 public:
  // `on_wait` is called at least 20 times a second while read_records() or finish() waits.
  Program(const Executable& executable, const RunOptions& options, std::function<void()> on_wait);

  [[nodiscard]] base::Process& process() { return process_; }
  // A trace::ByteSource.
  size_t read_records(std::span<std::byte> destination);
  // Puts into the record what came ahead of it. Throws trace::FormatError.
  void unpack_parcel(trace::Detail& detail);
  // To a digest that awaits it.
  void answer(trace::Digest::Answer answer);
  // Waits for the end of the program and returns its exit code.
  int finish();
  // The start of what it printed.
  [[nodiscard]] std::string output() const { return output_text_ + error_text_; }

 private:
  [[nodiscard]] std::map<int, int> inherited_descriptors() const;
  size_t read_some(std::span<std::byte> destination);
  void wait_for_pipes(int milliseconds);
  void collect(base::Descriptor& pipe, std::string& text);

  Streams streams_;
  std::function<void()> on_wait_;
  std::function<void(std::string_view)> on_output_;
  base::Descriptor input_;
  base::Pipe records_, answers_, output_, errors_;
  ParcelReceiver parcels_;
  base::Process process_;
  std::vector<std::byte> buffer_;
  std::span<std::byte> unread_;  // of buffer_
  std::string output_text_, error_text_;
};

}  // namespace stridelab::runner
