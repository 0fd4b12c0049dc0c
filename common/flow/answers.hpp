// What can be learnt by replaying part of a run. Every answer has `gaps`: whole sentences that say what could not be
// followed, and why. Show them with the answer, which may be empty or partial if there are any.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/results.hpp"

namespace stridelab::flow {

using Gaps = std::vector<std::string>;

struct Cell {
  uint32_t array = trace::none;  // index into Results::arrays
  int64_t offset_bytes = 0;      // where its element starts, from the array's start; may lie outside the array
  uint32_t block = 0;            // whose copy of a shared array; 0 for any other

  auto operator<=>(const Cell&) const = default;
};

// What one thread did in one event.
struct Access {
  trace::Moment moment;  // just after the event
  model::ThreadRef thread;

  auto operator<=>(const Access&) const = default;
};

struct Variable {
  std::string name;                // "row", "threadIdx.x", "p.mass"
  std::string type;                // "int", "float*"
  std::string value;               // "2", "0.5", "d_in + 20"; empty if it is not available
  std::string why_not;             // then a few words: "not set yet", "optimised away"
  std::optional<int64_t> integer;  // the value, if it is one of these
  std::optional<double> real;
};

// The variables that a thread can see, with what they hold.
struct ThreadState {
  trace::SourceLocation line;       // where the thread stands
  bool has_ended = false;           // then the variables are as it left them
  std::vector<Variable> variables;  // parameters, then locals as declared; a device function's follow its caller's
  std::vector<Variable> built_in;   // threadIdx.x and the like
  Gaps gaps;

  // The innermost of that name, or null.
  [[nodiscard]] const Variable* find(std::string_view name) const;
};

// One assignment or test as the thread ran it: "idx = row * cols + col = 2 * 10 + 3 = 23".
struct Formula {
  std::string name;     // of the variable; "index" for a subscript; empty for a condition
  std::string symbols;  // "row * cols + col"
  std::string numbers;  // "2 * 10 + 3"
  std::string value;    // "23"; "true" or "false" for a condition
  trace::SourceLocation line;
};

// How the address of an access came about.
struct IndexStory {
  trace::SourceLocation line;
  std::string pointer;            // what was indexed, as the kernel calls it: "in", "tile"
  std::vector<Formula> formulas;  // the subscripts, then the variables that they use, then those that these use
  std::optional<Cell> cell;       // nothing if the address is near no array
  Access access;
  trace::EventKind kind = trace::EventKind::load;
  std::string value;  // that was read or written, as recorded; empty if the access faulted
  Gaps gaps;
};

struct Source {
  Cell cell;
  // Its first read that counts. To follow the source further back, ask for the origin of `cell` before this.
  Access read;
};

// Where the value in a cell came from.
struct Origin {
  enum class Kind : uint8_t { nothing, kernel, copy, memset, host, library };

  Kind kind = Kind::nothing;
  trace::CallIndex call = trace::none;  // that wrote it last
  trace::SourceLocation line;           // of the store, or of the call
  std::optional<Access> store;          // of a kernel
  uint64_t store_count = 0;             // of the stores and atomics that it is made of; above 1 for a sum of atomics
  // Of a kernel: the cells of global and constant arrays that the value was computed from, as they were before the
  // launch. Of a copy: the one cell that was copied, whose read has only a call. In order of array and offset.
  std::vector<Source> sources;
  std::vector<Source> through;   // the shared cells, and the global ones written in this launch, that it passed through
  std::vector<Source> deciders;  // cells that gave only an index or a condition, such as the bin of a histogram
  Gaps gaps;
};

// What became of the value in a cell, in the first launch or copy that read it.
struct Reach {
  trace::CallIndex call = trace::none;  // none if nothing read it before it was replaced or the run ended
  uint64_t read_count = 0;              // by threads
  std::optional<Access> first_read;
  // In order of array and offset.
  std::vector<Cell> results;  // global cells that hold something computed from it when the call ends
  std::vector<Cell> through;  // other cells that did so for a time: shared ones, and those written again
  std::vector<Cell> decided;  // global cells for which it gave only an index or a condition
  // If it was read and reaches nothing: the last line that used it.
  trace::SourceLocation last_use;
  Gaps gaps;
};

// One time that a block's threads went through a line.
struct Turn {
  // The lanes that ran it, for each warp of the block. Of `if (t < half) a[t] += b;` on one line, those that stored.
  std::vector<trace::LaneMask> warps;
  uint32_t thread_count = 0;
  std::string label;  // the counters of the loops around it, where all its threads agree: "stride = 8"; may be empty
};

struct LineRuns {
  trace::SourceLocation line;
  std::vector<trace::LaneMask> warps;  // the lanes that ever ran it; all 0 for a line with code that nobody reached
  uint32_t thread_count = 0;
  uint64_t turn_count = 0;
  std::vector<Turn> turns;  // the first `max_turns`, in order: one for each turn of its loops and call of its function

  static constexpr size_t max_turns = 256;
};

struct BlockLines {
  std::vector<LineRuns> lines;  // every user's line that has code, in order of file and line
  Gaps gaps;
};

enum class Missing : uint8_t { store, load };

// Why a launch did not write a cell. For Missing::load, take "read" for "write" throughout.
struct Absence {
  enum class Kind : uint8_t {
    written,      // it did write it
    no_stores,    // it stores to no cell of that array
    turned_away,  // `condition` kept `thread` from the store
    no_thread,    // the thread that would be next lies outside the grid; `thread` is the last before it
    elsewhere,    // `thread` is the nearest, and nothing turned it away: it stored to `nearest`
    unknown,      // see the gaps
  };

  Kind kind = Kind::unknown;
  trace::CallIndex call = trace::none;
  Missing missing = Missing::store;
  model::ThreadRef thread;
  trace::SourceLocation store_line;
  std::optional<Cell> nearest;          // the nearest cell that was written
  std::optional<Access> nearest_store;  // and its store
  std::vector<Formula> condition;       // the test as it came out, then the variables that it uses
  ThreadState state;                    // of `thread` at the condition, or at its store
  Gaps gaps;
};

}  // namespace stridelab::flow
