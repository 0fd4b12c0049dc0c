// What the checks report to: it knows the finished run, starts drafts of findings, and collects them.
#pragma once

#include <span>

#include "checks/vocabulary.hpp"
#include "flow/questions/inquiry.hpp"
#include "model/live/arguments.hpp"
#include "model/live/requests.hpp"

namespace stridelab::checks {

// How near a finding is to a root cause. One is dropped as an echo when a nearer one has spoilt its array: in the same
// kernel or, for `contents`, at any earlier time.
enum class Depth : uint8_t { root, placement, overlap, index, contents, speed };

// Some things are as often meant as not. They become warnings when the program fails and nothing else explains it.
enum class Doubt : uint8_t { none, else_note, else_silent };

// What a mistake is traced back to, such as one kind of finding on one line, or in one array of one kernel. What is
// left unset does not tell two of them apart.
struct Origin {
  FindingKind kind = FindingKind::other;
  trace::SourceLocation line;
  std::string function;  // of a call
  uint32_t kernel = trace::none;
  ArrayId array = trace::none;
  trace::CallIndex call = trace::none;
  uint8_t variant = 0;  // for a check that tells several mistakes of one kind apart

  auto operator<=>(const Origin&) const = default;
};

// An allocation that is too small shows in copies and in kernels alike.
inline Origin size_of_array(ArrayId array) { return {.array = array}; }

// What a guard must keep out.
struct GuardNeed {
  enum class Of : uint8_t { threads, neighbours, other };
  Of of = Of::other;
  int axis = 0;       // of threads
  int64_t bound = 0;  // the first of them to turn away

  [[nodiscard]] bool covers(const GuardNeed& other) const {
    return of == other.of && axis == other.axis && bound <= other.bound;
  }
};

// One guard often mends several accesses. Where it does not, a merged finding gives the others' advice too.
struct GuardAdvice {
  std::vector<GuardNeed> needs;
  std::string text;
};

struct Draft {
  Finding finding;
  Depth depth = Depth::root;
  Doubt doubt = Doubt::none;
  std::vector<Origin> origins;  // drafts that share one are merged into the first
  std::vector<ArrayId> spoils;  // besides the finding's own array
  GuardAdvice guard;
  bool spoils_everything = false;
  bool is_inside_library = false;  // the access is no line of the user's
  bool is_emulated = false;        // as trace::Site
  ArrayId array = trace::none;

  void relate(const trace::SourceLocation& location) { finding.related.push_back(location); }
};

class Review {
 public:
  Review(const Program& program, std::span<const ProfilePointer> studied_launches, Results& results)
      : program_(program), studied_launches_(studied_launches), results_(results), inquiry_(program.trace, results) {}

  [[nodiscard]] const Program& program() const { return program_; }
  // One of each launch that touched other cells than those before it, so a kernel in a long loop is studied once.
  [[nodiscard]] std::span<const ProfilePointer> studied_launches() const { return studied_launches_; }
  // By its exit status, or by its own word.
  [[nodiscard]] bool program_failed() const;
  // For replaying blocks.
  [[nodiscard]] flow::Inquiry& inquiry() { return inquiry_; }
  [[nodiscard]] flow::Cell cell(ArrayId array, int64_t offset_bytes) const;  // of a global array
  [[nodiscard]] const ArrayShape& shape(ArrayId array) const;
  [[nodiscard]] const std::string& name(ArrayId array) const { return shape(array).name; }
  [[nodiscard]] const trace::Allocation& allocation(ArrayId array) const;
  [[nodiscard]] const trace::Call& call(trace::CallIndex index) const { return program_.trace.calls[index]; }
  [[nodiscard]] const trace::Site& site(const Witness& witness) const;
  [[nodiscard]] std::vector<Argument> arguments(trace::CallIndex launch) const;

  // "thread x=1 y=0 of block x=2 y=0 wrote row 6, col 1 of d_a"
  [[nodiscard]] std::string describe(const Witness& witness) const;
  // "row 6, col 1 of d_a", or the name alone of a single variable.
  [[nodiscard]] std::string describe_cell(ArrayId array, int64_t offset_bytes) const;
  // "d_a (6 rows x 10 cols of float)"
  [[nodiscard]] std::string introduce(ArrayId array) const;

  // Each is placed at its line and merges with others of its kind there.
  [[nodiscard]] Draft draft(FindingKind kind, Severity severity, const Witness& witness) const;
  [[nodiscard]] Draft draft(FindingKind kind, Severity severity, trace::CallIndex call, ArrayId array) const;

  void add(Draft draft);
  // States that something could not be checked.
  void omit(std::string sentence);
  // The same for a named limit of one check, which leaves the run complete. It is said once.
  void mention(const std::string& sentence);
  // One finding for each cause. Call once, last.
  std::vector<Finding> conclude();

 private:
  const Program& program_;
  std::span<const ProfilePointer> studied_launches_;
  Results& results_;
  flow::Inquiry inquiry_;
  std::vector<Draft> drafts_;
};

}  // namespace stridelab::checks
