#include <algorithm>

#include "base/rounding.hpp"
#include "cpu/translate/passes.hpp"

namespace stridelab::cpu {
namespace {

constexpr uint32_t row_alignment_bytes = 64;
constexpr uint32_t widest_row_bytes = 8 * warp_lanes;
constexpr uint32_t unassigned = UINT32_MAX;

struct Usage {
  uint32_t writes = 0;
  const BasicBlock* home = nullptr;  // of its first use
  const Op* last_use = nullptr;
  bool outlives_block = false;
  bool is_read_first = false;
  bool is_constant = false;

  [[nodiscard]] bool is_temporary() const { return writes == 1 && !outlives_block && !is_read_first; }
  [[nodiscard]] bool may_be_unset() const { return !is_constant && (writes != 1 || is_read_first); }
};

std::vector<Usage> find_usage(const Builder& builder) {
  std::vector<Usage> usage(builder.lane_bytes.size());
  for (const Constant& constant : builder.program.constants) usage[constant.slot].is_constant = true;
  for (const Op& op : builder.program.prologue) {
    for (const Slot slot : op.in) usage[slot].home = builder.program.blocks.data();
    usage[op.out[0]] = {.home = builder.program.blocks.data(), .is_constant = true};
  }
  for (const BasicBlock& block : builder.program.blocks) {
    for_each_op(block, [&](const Op& op) {
      // Other lanes run while these wait at the ending.
      const bool waits = &op == &block.ending.op && block.ending.kind != Ending::branch;
      const auto note = [&](Usage& use) {
        if (!use.home) use.home = &block;
        use.outlives_block |= waits || use.home != &block;
        use.last_use = &op;
      };
      for (const Slot slot : op.in) {
        usage[slot].is_read_first |= !usage[slot].home;
        note(usage[slot]);
      }
      for (const Slot slot : op.out) {
        ++usage[slot].writes;
        note(usage[slot]);
      }
    });
  }
  usage[always].outlives_block = true;
  return usage;
}

class Assigner {
 public:
  explicit Assigner(Builder& builder)
      : builder_(builder),
        program_(builder.program),
        usage_(find_usage(builder)),
        offsets_(usage_.size(), unassigned) {}

  void assign() {
    // Unused operands name slot 0 and may be read as a row of any width.
    offsets_[always] = 0;
    end_bytes_ = widest_row_bytes;
    for (BasicBlock& block : program_.blocks) {
      for (Op& op : block.ops) share_rows(op);
    }
    place_rest(false);
    const uint32_t cleared_begin_bytes = end_bytes_;
    place_rest(true);
    program_.register_bytes = end_bytes_;
    program_.cleared_register_bytes = end_bytes_ - cleared_begin_bytes;

    const auto use_offsets = [&](Op& op) {
      for (Slot& slot : op.in) slot = offsets_[slot];
      for (Slot& slot : op.out) slot = offsets_[slot];
    };
    std::ranges::for_each(program_.prologue, use_offsets);
    for (BasicBlock& block : program_.blocks) for_each_op(block, use_offsets);
    std::erase_if(program_.constants,
                  [&](Constant& constant) { return (constant.slot = offsets_[constant.slot]) == unassigned; });
  }

 private:
  [[nodiscard]] bool shares_row(Slot slot) const {
    return usage_[slot].is_temporary() && builder_.lane_bytes[slot] != 0;
  }
  std::vector<uint32_t>& free_rows(Slot slot) { return free_rows_[builder_.lane_bytes[slot] / 8]; }

  void place(Slot slot) {
    offsets_[slot] = end_bytes_;
    end_bytes_ += builder_.lane_bytes[slot] == 0 ? sizeof(LaneMask) : builder_.lane_bytes[slot] * warp_lanes;
  }

  void share_rows(Op& op) {
    for (const Slot slot : op.out) {
      if (!shares_row(slot)) continue;
      if (free_rows(slot).empty()) {
        place(slot);
      } else {
        offsets_[slot] = free_rows(slot).back();
        free_rows(slot).pop_back();
      }
    }
    op.owns_whole_row = shares_row(op.out[0]);
    const auto release = [&](Slot slot) {
      if (!shares_row(slot) || usage_[slot].last_use != &op) return;
      free_rows(slot).push_back(offsets_[slot]);
      usage_[slot].last_use = nullptr;
    };
    std::ranges::for_each(op.in, release);
    std::ranges::for_each(op.out, release);
  }

  void place_rest(bool may_be_unset) {
    for (const bool predicates : {false, true}) {
      for (Slot slot = 0; slot < usage_.size(); ++slot) {
        const bool is_due =
            usage_[slot].may_be_unset() == may_be_unset && (builder_.lane_bytes[slot] == 0) == predicates;
        if (is_due && usage_[slot].home && offsets_[slot] == unassigned) place(slot);
      }
    }
    end_bytes_ = base::round_up(end_bytes_, row_alignment_bytes);
  }

  Builder& builder_;
  Program& program_;
  std::vector<Usage> usage_;
  std::vector<uint32_t> offsets_;
  std::array<std::vector<uint32_t>, 2> free_rows_;  // of 32 and of 64 bits
  uint32_t end_bytes_ = 0;
};

}  // namespace

void assign_registers(Builder& builder) { Assigner(builder).assign(); }

}  // namespace stridelab::cpu
