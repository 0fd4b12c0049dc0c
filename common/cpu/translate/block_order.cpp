#include <algorithm>
#include <ranges>

#include "cpu/translate/passes.hpp"

namespace stridelab::cpu {
namespace {

constexpr uint32_t unvisited = UINT32_MAX;

std::vector<uint32_t> count_reachable_predecessors(const std::vector<BasicBlock>& blocks) {
  std::vector<uint32_t> predecessors(blocks.size());
  predecessors[0] = 1;
  for (std::vector<uint32_t> pending{0}; !pending.empty();) {
    const BasicBlock& block = blocks[pending.back()];
    pending.pop_back();
    for (const uint32_t target : block.ending.targets) {
      if (predecessors[target]++ == 0) pending.push_back(target);
    }
  }
  return predecessors;
}

// Bourdoncle's weak topological order: sort the strongly connected components, then each loop's inside likewise.
class Orderer {
 public:
  explicit Orderer(std::vector<BasicBlock>& blocks)
      : blocks_(blocks), number_(blocks.size(), unvisited), lowest_(blocks.size()) {}

  std::vector<uint32_t> order() && {
    place({0});
    return std::move(order_);
  }

 private:
  using Component = std::vector<uint32_t>;  // the block through which it was entered comes first

  // Blocks that are placed, or that lie outside the loop being sorted, count as finished.
  static constexpr uint32_t finished = unvisited - 1;

  void place(const std::vector<uint32_t>& entries) {
    std::vector<Component> components;
    for (const uint32_t entry : entries) search(entry, components);
    for (const Component& component : components | std::views::reverse) {
      const uint32_t head = component.front();
      order_.push_back(head);
      if (component.size() > 1 || std::ranges::count(blocks_[head].ending.targets, head) > 0) place_loop(component);
    }
  }

  void place_loop(const Component& loop) {
    const uint32_t head = loop.front();
    const auto way_back = static_cast<uint32_t>(blocks_.size());
    Ending jump{Ending::jump, {head}};
    for (const uint32_t member : loop) {
      Ending& ending = blocks_[member].ending;
      std::ranges::replace(ending.targets, head, way_back);
      if (member != head) number_[member] = unvisited;
      if (jump.instruction) continue;
      jump.context = ending.context;
      jump.instruction = ending.instruction;
    }
    blocks_.push_back({{}, std::move(jump)});
    number_.push_back(finished);
    lowest_.push_back(0);
    place(std::vector(blocks_[head].ending.targets));
    order_.push_back(way_back);
  }

  // Tarjan's algorithm, without recursion. Components come out last first.
  void search(uint32_t entry, std::vector<Component>& components) {
    std::vector<uint32_t> open;
    std::vector<std::pair<uint32_t, size_t>> path;  // a block and its next target
    const auto visit = [&](uint32_t block) {
      number_[block] = lowest_[block] = open.size();
      open.push_back(block);
      path.emplace_back(block, 0);
    };
    if (number_[entry] == unvisited) visit(entry);
    while (!path.empty()) {
      const auto [block, next] = path.back();
      if (const std::vector<uint32_t>& targets = blocks_[block].ending.targets; next < targets.size()) {
        ++path.back().second;
        lowest_[block] = std::min(lowest_[block], number_[targets[next]]);
        if (number_[targets[next]] == unvisited) visit(targets[next]);
        continue;
      }
      path.pop_back();
      if (lowest_[block] < number_[block]) {
        lowest_[path.back().first] = std::min(lowest_[path.back().first], lowest_[block]);
        continue;
      }
      components.emplace_back(open.begin() + number_[block], open.end());
      open.resize(number_[block]);
      for (const uint32_t member : components.back()) number_[member] = finished;
    }
  }

  std::vector<BasicBlock>& blocks_;
  std::vector<uint32_t> number_, lowest_;
  std::vector<uint32_t> order_;
};

}  // namespace

void join_blocks(std::vector<BasicBlock>& blocks) {
  constexpr int max_hops = 16;  // an empty endless loop has no last block
  for (BasicBlock& block : blocks) {
    for (uint32_t& target : block.ending.targets) {
      for (int hops = 0; hops < max_hops && blocks[target].ops.empty() && blocks[target].ending.kind == Ending::jump;
           ++hops) {
        target = blocks[target].ending.targets[0];
      }
    }
  }
  std::vector<uint32_t> predecessors = count_reachable_predecessors(blocks);
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    BasicBlock& block = blocks[index];
    while (predecessors[index] != 0 && block.ending.kind == Ending::jump &&
           predecessors[block.ending.targets[0]] == 1) {
      predecessors[block.ending.targets[0]] = 0;
      BasicBlock next = std::move(blocks[block.ending.targets[0]]);
      block.ops.insert(block.ops.end(), next.ops.begin(), next.ops.end());
      if (!next.ending.instruction)
        std::tie(next.ending.context, next.ending.instruction) =
            std::tie(block.ending.context, block.ending.instruction);
      block.ending = std::move(next.ending);
    }
  }
}

void order_blocks(std::vector<BasicBlock>& blocks) {
  const std::vector<uint32_t> order = Orderer(blocks).order();
  std::vector<uint32_t> position(blocks.size());
  for (uint32_t i = 0; i < order.size(); ++i) position[order[i]] = i;
  std::vector<BasicBlock> ordered;
  ordered.reserve(order.size());
  for (const uint32_t block : order) {
    for (uint32_t& target : ordered.emplace_back(std::move(blocks[block])).ending.targets) target = position[target];
  }
  blocks = std::move(ordered);
}

}  // namespace stridelab::cpu
