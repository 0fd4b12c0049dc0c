#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "flow/engine/loops.hpp"
#include "flow/questions/formulas.hpp"

namespace stridelab::flow {
namespace {

// A line's operations, as reached through one chain of calls.
struct Passage {
  trace::SourceLocation line;
  std::vector<uint32_t> operations;
};

std::vector<Passage> find_passages(const Code& code) {
  std::map<std::vector<trace::SourceLocation>, size_t> known;
  std::vector<Passage> passages;
  size_t current = 0;
  const Operation* before = nullptr;
  for (const Operation& operation : code.operations()) {
    if (operation.instruction->opcode.empty()) continue;
    if (!before || before->context != operation.context ||
        before->instruction->location != operation.instruction->location) {
      trace::Site site = code.site(operation);
      site.callers.push_back(site.location);
      current = known.try_emplace(std::move(site.callers), passages.size()).first->second;
      if (current == passages.size()) passages.push_back({site.location});
    }
    passages[current].operations.push_back(&operation - code.operations().data());
    before = &operation;
  }
  return passages;
}

enum class LineWork : uint8_t { nothing, computing, loading, storing };

LineWork work_of(const Operation& operation) {
  const bool is_access =
      operation.width_bytes != 0 && !operation.instruction->has("param") && operation.instruction->opcode != "call";
  if (is_access) return operation.action == Action::load ? LineWork::loading : LineWork::storing;
  return operation.action == Action::nothing ? LineWork::nothing : LineWork::computing;
}

// For each operation, the passage that a lane has run once it has run that operation, or `none`.
// A line counts where it does its work: at its stores, or else at its loads, or else where it starts. The jumps that
// close an `if` or a loop carry the line before them, and so say nothing.
std::vector<uint32_t> find_counted_passages(const Code& code, const std::vector<Passage>& passages,
                                            const LoopCounter& loops) {
  std::vector<uint32_t> counted(code.operations().size(), none);
  for (uint32_t passage = 0; passage < passages.size(); ++passage) {
    const auto weight = [&](uint32_t index) {
      const Operation& operation = code.operations()[index];
      return std::pair(work_of(operation), loops.around(operation.block).size());
    };
    const std::vector<uint32_t>& operations = passages[passage].operations;
    const uint32_t heaviest = std::ranges::max(operations, {}, weight);
    const auto is_beside = [&](uint32_t index) {
      return loops.around(code.operations()[index].block) == loops.around(code.operations()[heaviest].block);
    };
    const uint32_t first = *std::ranges::find_if(operations, is_beside);
    const bool accesses = weight(heaviest).first >= LineWork::loading;
    for (const uint32_t index : operations) {
      const bool runs = accesses ? weight(index) == weight(heaviest) && is_beside(index) : index == first;
      if (runs) counted[index] = passage;
    }
  }
  return counted;
}

// The counter of each loop in each of its turns, where all threads have the same.
using Labels = std::map<std::pair<uint32_t, Turns>, std::string>;

uint32_t busiest_thread(const Tape& tape) {
  std::vector<uint64_t> branches(tape.launch->block.warp_count() * size_t{trace::warp_lanes});
  for (const Step& step : tape.steps) {
    if (tape.operation(step).action == Action::branch)
      trace::for_each_lane(step.lanes, [&](int lane) { ++branches[step.warp * trace::warp_lanes + lane]; });
  }
  return std::ranges::max_element(branches) - branches.begin();
}

Labels find_labels(Inquiry& inquiry, trace::CallIndex call, uint32_t block, uint32_t thread) {
  Gaps said_already;
  const Tape tape = inquiry.replay(call, block, thread, said_already);
  LoopCounter loops(tape);
  Labels labels;
  ThreadWalk walk(tape, inquiry.replayer.variables(*tape.code));
  const FormulaWriter writer(inquiry, call, walk);
  for (; walk.step(); walk.advance()) {
    Step step = *walk.step();
    step.lanes = LaneMask{1} << walk.lane();
    loops.follow(step);
    const Operation& test = tape.operation(step);
    if (test.action != Action::branch || loops.around(test.block).empty()) continue;
    const uint32_t loop = loops.around(test.block).back();
    const Turns turns = loops.turns(step);
    if (loops.loops()[loop].head != test.block || std::ranges::max(turns) >= LineRuns::max_turns) continue;
    for (const Value* counter : writer.compared_variables(walk.value_in(test.in[0]))) {
      if (counter->is_uniform && loops.loops()[loop].holds(counter->operation->block))
        labels[{loop, turns}] =
            counter->name->text + " = " + read_variable(inquiry, call, *counter->name, counter->bits).value;
    }
  }
  return labels;
}

std::string label_of(const Labels& labels, const std::vector<uint32_t>& loops, const Turns& turns) {
  std::vector<std::string> parts;
  Turns outer;
  for (size_t depth = 0; depth < loops.size(); ++depth) {
    outer.push_back(turns[depth]);
    if (const auto found = labels.find({loops[depth], outer}); found != labels.end()) parts.push_back(found->second);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

uint32_t count_lanes(const std::vector<LaneMask>& warps) {
  uint32_t count = 0;
  for (const LaneMask lanes : warps) count += std::popcount(lanes);
  return count;
}

struct Visit {
  std::vector<LaneMask> ran;
  uint32_t block = 0;  // a basic block, which tells the loops
};
using Visits = std::map<std::pair<Turns, uint32_t>, Visit>;  // by turn and passage

}  // namespace

BlockLines find_lines(Inquiry& inquiry, trace::CallIndex launch, uint32_t block) {
  BlockLines answer;
  const Tape tape = inquiry.replay(launch, block, none, answer.gaps);
  if (!tape.code) return answer;
  LoopCounter loops(tape);
  const std::vector<Passage> passages = find_passages(*tape.code);
  const std::vector<uint32_t> counted = find_counted_passages(*tape.code, passages, loops);
  const std::vector<LaneMask> nobody(tape.launch->block.warp_count());

  std::vector<Visits> by_passage(passages.size());
  for (const Step& step : tape.steps) {
    loops.follow(step);
    const uint32_t passage = counted[step.operation];
    if (passage == none) continue;
    Visit& visit = by_passage[passage][{loops.turns(step), passage}];
    if (visit.ran.empty()) visit = {nobody, tape.operation(step).block};
    visit.ran[step.warp] |= step.lanes;
  }
  std::map<trace::SourceLocation, Visits> by_line;
  for (size_t passage = 0; passage < passages.size(); ++passage) {
    if (passages[passage].line.line != 0) by_line[passages[passage].line].merge(by_passage[passage]);
  }

  const Labels labels = loops.loops().empty() ? Labels() : find_labels(inquiry, launch, block, busiest_thread(tape));
  for (const auto& [line, visits] : by_line) {
    LineRuns& runs = answer.lines.emplace_back(LineRuns{.line = line, .warps = nobody});
    for (const auto& [key, visit] : visits) {
      for (size_t warp = 0; warp < nobody.size(); ++warp) runs.warps[warp] |= visit.ran[warp];
      if (runs.turn_count++ >= LineRuns::max_turns) continue;
      runs.turns.push_back({visit.ran, count_lanes(visit.ran), label_of(labels, loops.around(visit.block), key.first)});
    }
    runs.thread_count = count_lanes(runs.warps);
  }
  return answer;
}

}  // namespace stridelab::flow
