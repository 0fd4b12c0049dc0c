#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "cpu/instructions/instructions.hpp"
#include "cpu/instructions/requests.hpp"
#include "cpu/instructions/transfers.hpp"
#include "cpu/translate/passes.hpp"

namespace stridelab::cpu {
namespace {

class Fuser {
 public:
  explicit Fuser(Builder& builder) : builder_(builder), counts_(builder), writes_(builder.lane_bytes.size()) {
    for (const Constant& constant : builder.program.constants) constants_[constant.slot] = constant.bits;
    for (const Op& op : builder.program.prologue) launch_constants_.insert(op.out[0]);
  }

  void fuse(BasicBlock& block) {
    block_start_ = ++time_;
    for (Op& op : block.ops) {
      if (op.meaning == Meaning::sum && !fuse_sum(op, op.in[0], op.in[1])) fuse_sum(op, op.in[1], op.in[0]);
      if (op.run == load_handler(4) || op.run == load_handler(8)) fuse_load(op);
      ++time_;
      for (const Slot slot : op.out) {
        if (slot != always) writes_[slot] = {time_, &op};
      }
    }
    Op& test = block.ending.op;
    if (const Op* negation = source(test.in[0], Meaning::negation); negation && block.ending.kind == Ending::branch) {
      test.in[0] = negation->in[0];
      test.immediate ^= all_lanes;
    }
  }

 private:
  struct LastWrite {
    uint64_t time = 0;
    const Op* op = nullptr;
  };

  // The operation of this block that gave a register its value, if it has that meaning and its inputs are unchanged.
  [[nodiscard]] const Op* source(Slot slot, Meaning meaning) const {
    const LastWrite& write = writes_[slot];
    if (write.time <= block_start_ || write.op->meaning != meaning) return nullptr;
    return std::ranges::all_of(write.op->in, [&](Slot in) { return writes_[in].time < write.time; }) ? write.op
                                                                                                     : nullptr;
  }

  [[nodiscard]] std::optional<uint64_t> constant(Slot slot) const {
    const auto found = constants_.find(slot);
    return found != constants_.end() ? std::optional(found->second) : std::nullopt;
  }

  void fuse_load(Op& load) {
    const Op* indexing = source(load.in[0], Meaning::indexing);
    const bool is_plain = load.run == load_handler(load.mode.type.size_bytes) && load.out[1] == always &&
                          !(load.mode.variant & short_address);
    if (indexing == nullptr || !is_plain || !launch_constants_.contains(indexing->in[0])) return;
    if (addresses_ == always) {
      // As a constant it has a row of its own, which is never cleared.
      addresses_ = builder_.add_register(u64);
      builder_.program.constants.push_back({addresses_, sizeof(uint64_t)});
      writes_.emplace_back();
    }
    load.run = indexed_load_handler(load.mode.type.size_bytes);
    load.in = {addresses_, indexing->in[0], indexing->in[1]};
    load.mode.variant = indexing->mode.variant << 1;
    load.is_signed = indexing->is_signed;
  }

  bool fuse_sum(Op& sum, Slot base, Slot term) {
    const auto become_indexing = [&](const Op& index, uint64_t shift) {
      sum = {.run = indexing_handler(index.is_signed),
             .out = sum.out,
             .in = {base, index.in[0]},
             .mode = {.variant = static_cast<uint8_t>(shift)},
             .meaning = Meaning::indexing,
             .is_signed = index.is_signed};
      return true;
    };
    if (builder_.lane_bytes[term] == 4) {
      const Op* product = counts_.reads[term] == 1 ? source(term, Meaning::product) : nullptr;
      if (product != nullptr) {
        sum = {.run = multiply_add_handler(u32),
               .out = sum.out,
               .in = {product->in[0], product->in[1], base},
               .meaning = Meaning::arithmetic};
      }
      return product != nullptr;
    }
    if (const Op* index = source(term, Meaning::widening)) return become_indexing(*index, 0);
    if (const Op* product = source(term, Meaning::wide_product)) {
      const uint64_t factor = constant(product->in[1]).value_or(0);
      return std::has_single_bit(factor) && factor <= INT32_MAX && become_indexing(*product, std::countr_zero(factor));
    }
    const Op* shift = source(term, Meaning::left_shift);
    const Op* index = shift != nullptr ? source(shift->in[0], Meaning::widening) : nullptr;
    const uint64_t count = index != nullptr ? constant(shift->in[1]).value_or(UINT64_MAX) : UINT64_MAX;
    return count < 64 && become_indexing(*index, count);
  }

  Builder& builder_;
  RegisterCounts counts_;
  std::unordered_map<Slot, uint64_t> constants_;
  std::unordered_set<Slot> launch_constants_;
  Slot addresses_ = always;  // that all indexed loads share
  std::vector<LastWrite> writes_;
  uint64_t time_ = 0, block_start_ = 0;
};

}  // namespace

void fuse_operations(Builder& builder) {
  Fuser fuser(builder);
  for (BasicBlock& block : builder.program.blocks) fuser.fuse(block);
  drop_unread_results(builder);
}

}  // namespace stridelab::cpu
