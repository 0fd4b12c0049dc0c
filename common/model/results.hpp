// What the analyses conclude from a trace.
#pragma once

#include <memory>

#include "model/finding_kind.hpp"
#include "trace/trace.hpp"

namespace stridelab::model {

// An array in a picture: an allocation, or one block's copy of a shared variable.
struct ArrayRef {
  trace::AllocationId allocation = trace::none;
  uint32_t kernel = trace::none;  // for shared memory
  uint32_t shared_variable = 0;

  [[nodiscard]] bool is_shared() const { return kernel != trace::none; }
  auto operator<=>(const ArrayRef&) const = default;
};

struct Axis {
  uint64_t extent = 1;
  uint64_t stride_bytes = 0;
};

// The cell [slice][row][col] starts at the sum of index times stride. Padding and column-major order are strides.
struct ArrayShape {
  ArrayRef array;
  std::string name;
  trace::DeclaredType element;  // element_bytes is never 0; extents is unused
  uint64_t address = 0;
  uint64_t size_bytes = 0;
  uint8_t rank = 1;  // 1: cols alone; 2: rows and cols
  Axis slices, rows, cols;
  bool guessed = false;
  std::string evidence;  // "from cudaMallocPitch", "guessed from the access pattern"
};

struct ThreadRef {
  uint32_t block = 0;   // linear in the grid
  uint32_t thread = 0;  // linear in the block

  auto operator<=>(const ThreadRef&) const = default;
};

enum class Severity : uint8_t { error, warning, note };

struct Finding {
  FindingKind kind = FindingKind::other;
  Severity severity = Severity::error;
  trace::SourceLocation location;
  std::vector<trace::SourceLocation> related;
  std::string message;   // what happened, the likely cause and the fix
  std::string picture;   // a few lines of text that draw the array; may be empty
  trace::Moment moment;  // of the first occurrence
  std::optional<ThreadRef> thread;
  std::optional<ArrayRef> array;
  int64_t offset_bytes = 0;  // of the first faulty byte from the array's start; may lie outside it
  uint64_t occurrences = 1;
};

// Whether it can be why a program failed, rather than a remark or a consequence.
inline bool names_a_cause(const Finding& finding) {
  return finding.severity != Severity::note && !is_symptom(finding.kind);
}

// Nsight Compute's counters. Bank conflicts are a model.
struct Counters {
  uint64_t load_requests = 0, load_sectors = 0, store_requests = 0, store_sectors = 0;
  uint64_t load_bank_conflicts = 0, store_bank_conflicts = 0;
  uint64_t load_bytes = 0, store_bytes = 0;  // distinct global bytes that each request used, summed
  uint64_t shared_load_requests = 0, shared_store_requests = 0, atomic_requests = 0;
};

struct LaunchSummary {
  trace::CallIndex call = trace::none;
  Counters total;
  std::vector<Counters> by_site;  // as Kernel::sites
};

struct Results {
  std::vector<ArrayShape> arrays;
  std::vector<Finding> findings;        // most severe first, then in order of time
  std::vector<LaunchSummary> launches;  // as Trace::launches
  bool complete = true;                 // the program ended by itself and every check saw every event
  std::vector<std::string> omissions;   // a sentence for each thing that was dropped or left unchecked
  bool covers_waits = false;            // missing waits were looked for, as they were not in a file of version 1
};

struct Expectation;

// Everything that a window, a report or a grader needs.
struct Run {
  trace::Trace trace;
  Results results;
  std::shared_ptr<const Expectation> expectation;  // what its arrays were compared with; may be null
};

}  // namespace stridelab::model
