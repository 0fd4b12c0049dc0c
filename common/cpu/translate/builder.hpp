// A program under construction, with as many registers as it likes.
#pragma once

#include "cpu/program.hpp"

namespace stridelab::cpu {

inline constexpr ptx::Type pred{ptx::Type::predicate, 1};
inline constexpr ptx::Type u32{ptx::Type::unsigned_integer, 4}, u64{ptx::Type::unsigned_integer, 8};
inline constexpr ptx::Type s32{ptx::Type::signed_integer, 4};
inline constexpr ptx::Type f16{ptx::Type::floating, 2}, f32{ptx::Type::floating, 4}, f64{ptx::Type::floating, 8};

// 0 for a predicate.
constexpr uint8_t lane_bytes_of(ptx::Type type) { return type == pred ? 0 : type.size_bytes == 8 ? 8 : 4; }

struct Builder {
  Program program;
  std::vector<uint8_t> lane_bytes;  // of each register
  uint32_t current_block = 0;

  Builder() { constant(pred, 1); }

  Slot add_register(ptx::Type type) {
    lane_bytes.push_back(lane_bytes_of(type));
    return lane_bytes.size() - 1;
  }

  Slot constant(ptx::Type type, uint64_t bits) {
    const auto [entry, is_new] = constants_.try_emplace({lane_bytes_of(type), bits});
    if (is_new) program.constants.push_back({entry->second = add_register(type), lane_bytes_of(type), bits});
    return entry->second;
  }

  uint32_t add_block() {
    program.blocks.emplace_back();
    return program.blocks.size() - 1;
  }

 private:
  std::map<std::pair<uint8_t, uint64_t>, Slot> constants_;
};

}  // namespace stridelab::cpu
