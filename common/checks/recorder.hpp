// Turns the records of a running program into a Run, checking each as it comes.
#pragma once

#include <memory>
#include <span>

#include "model/results.hpp"
#include "model/shape_override.hpp"

namespace stridelab::checks {

struct ListedCheck;

// Counters and checks see every event. All but the last option only choose what is kept for pictures.
struct RecorderOptions {
  uint64_t max_detail_bytes = uint64_t{512} << 20;    // of events and copied data together; 0 keeps none
  std::optional<uint32_t> keep_launch;                // 1 is the first launch of the run; unset: all
  uint64_t first_block = 0, last_block = UINT64_MAX;  // linear indices of the blocks to keep, both included
  std::vector<model::ShapeOverride> shapes;           // one that fits no array becomes a `shape` note
  // For all else that is kept: calls, allocations, counters and what the checks remember. With the detail, and with
  // the list of calls twice in memory while it grows, that stays within 2 GiB.
  uint64_t max_record_bytes = uint64_t{704} << 20;
};

// What only the process that started the program knows.
struct Ending {
  std::string program;
  std::vector<std::string> arguments;
  std::vector<trace::SourceFile> sources;
  int exit_code = 0;
  std::string output;
  std::optional<trace::Stop> stop;    // if that process ended the program: a time limit, or cancelled
  std::vector<model::Finding> notes;  // from the build
};

class Recorder {
 public:
  explicit Recorder(RecorderOptions options = {});
  Recorder(RecorderOptions options, std::span<const ListedCheck> checks);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  // Throws trace::FormatError if the record refers to something that has not come; finish() still works after that.
  void add(trace::Record&& record);
  // To the latest trace::Digest. After a refusal, the launch's batches must follow.
  [[nodiscard]] trace::Digest::Answer answer() const;
  // Whether max_record_bytes is spent. Further records are then ignored and the run has its Stop, so end the program.
  [[nodiscard]] bool is_full() const;

  // Call once. The records may have stopped anywhere, even inside a launch.
  model::Run finish(Ending ending);

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace stridelab::checks
