// A recorded kernel as the CPU device translates it, with what each operation does to the flow of data.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "cpu/translate/listing.hpp"

namespace stridelab::flow {

using cpu::Slot;
using trace::LaneMask;
using trace::none;

enum class Action : uint8_t {
  nothing,  // stands for an instruction that needs no work, such as a jump
  compute,  // `out` from `in`
  select,   // in[0] where in[2] holds, else in[1]
  load,
  store,
  atomic,
  branch,   // ends its block, by in[0]
  barrier,  // runs when the lanes go on
  shuffle,  // gives in[1] of another lane
  vote,     // depends on in[1] and in[2] of all lanes
  save,
  restore,
  print,
  stop,  // a trap or a failed assertion
};

struct Operation {
  cpu::Op runnable;
  std::array<Slot, 4> out{};  // by number, as `in`
  std::array<Slot, 5> in{};
  Action action = Action::nothing;
  uint8_t width_bytes = 0;  // of an access
  bool is_copy = false;
  uint32_t block = 0;
  uint32_t context = 0, index = 0;  // of its instruction
  const ptx::Instruction* instruction = nullptr;

  [[nodiscard]] uint32_t element_bytes() const { return runnable.mode.type.size_bytes; }
  [[nodiscard]] uint32_t element_count() const { return width_bytes / element_bytes(); }
};

class Code {
 public:
  // Every operation of the program becomes `step`, with its index in operations() as its immediate.
  // Throws device::Stopped.
  Code(const device::LoadedModule& module, const trace::Kernel& kernel, cpu::Handler step);

  [[nodiscard]] const device::LoadedModule& module() const { return module_; }
  [[nodiscard]] const device::CallTree& calls() const { return calls_; }
  [[nodiscard]] const device::KernelDescription& description() const { return description_; }
  [[nodiscard]] const cpu::Listing& listing() const { return listing_; }
  [[nodiscard]] const cpu::Program& program() const { return listing_.runnable; }
  [[nodiscard]] const std::vector<Operation>& operations() const { return operations_; }
  [[nodiscard]] const std::map<uint64_t, trace::Bytes>& tables() const { return tables_; }
  [[nodiscard]] size_t slot_count() const { return listing_.lane_bytes.size(); }
  [[nodiscard]] bool has_block_votes() const { return has_block_votes_; }

  // The blocks whose branches decide directly whether this one runs.
  [[nodiscard]] const std::vector<uint32_t>& deciders(uint32_t block) const { return deciders_[block]; }
  // Whether the context's function is in a user's file.
  [[nodiscard]] bool is_users(uint32_t context) const;
  // Where the operation comes from.
  [[nodiscard]] trace::Site site(const Operation& operation) const;
  // The innermost line in a user's file.
  [[nodiscard]] trace::SourceLocation line(const Operation& operation) const { return site(operation).location; }

 private:
  void add_block(uint32_t block, cpu::Handler step);
  void add(Operation operation, const cpu::Op& numbered, const cpu::Op& runnable);

  const device::LoadedModule& module_;
  device::CallTree calls_;
  device::KernelDescription description_;
  cpu::Listing listing_;
  std::map<uint64_t, trace::Bytes> tables_;
  std::vector<std::vector<uint32_t>> deciders_;
  std::vector<Operation> operations_;
  bool has_block_votes_ = false;
};

}  // namespace stridelab::flow
