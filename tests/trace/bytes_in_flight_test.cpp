#include "trace/ordering/bytes_in_flight.hpp"

#include <gtest/gtest.h>

#include <random>

namespace stridelab::trace {
namespace {

constexpr uint64_t cell_bytes = 512, page_cells = PagedBytes::page_bytes / cell_bytes, cell_count = 12 * page_cells;
constexpr uint64_t first_address = 1 << 20;

struct Work {
  ByteUse use = ByteUse::read;
  std::vector<bool> cells = std::vector<bool>(cell_count);
};

// Stretches of all lengths, which may overlap and often start or end with a page.
PagedBytes choose_cells(std::mt19937& random, Work& work) {
  const auto some_cell = [&] { return random() % 2 == 0 ? random() % 12 * page_cells : random() % cell_count; };
  PagedBytes bytes;
  for (uint32_t left = 1 + random() % 3; left != 0; --left) {
    const uint64_t begin = some_cell(), end = random() % 2 == 0 ? std::max(begin + 1, some_cell()) : begin + 1;
    std::fill_n(work.cells.begin() + static_cast<ptrdiff_t>(begin), end - begin, true);
    bytes.add(first_address + begin * cell_bytes, first_address + end * cell_bytes);
  }
  return bytes;
}

TEST(BytesInFlight, FindsTheConflictsThatAPlainListOfWorkDoes) {
  uint32_t conflicting = 0, calls = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    CallOrder order;
    BytesInFlight in_flight(order);
    std::vector<Work> all;
    const auto is_in_conflict = [&](ByteUse use, uint64_t cell) {
      return std::ranges::any_of(all,
                                 [&](const Work& work) { return work.cells[cell] && uses_conflict(work.use, use); });
    };
    // Each call has a stream of its own, so nothing puts any two in order.
    for (CallIndex index = 0; index < 6; ++index, ++calls) {
      Call call{.kind = CallKind::launch};
      call.stream = index + 1;
      call.is_queued = true;
      order.add(index, call);
      Work work{static_cast<ByteUse>(random() % 3)};
      std::optional<uint64_t> lowest, expected;
      in_flight.add(index, work.use, choose_cells(random, work), [&](const BytesInFlight::Conflict& conflict) {
        const uint64_t cell = (conflict.address - first_address) / cell_bytes;
        EXPECT_TRUE(work.cells.at(cell) && all.at(conflict.call).cells[cell]);
        lowest = std::min(lowest.value_or(cell), cell);
      });
      for (uint64_t cell = 0; cell < cell_count && !expected; ++cell) {
        if (work.cells[cell] && is_in_conflict(work.use, cell)) expected = cell;
      }
      ASSERT_EQ(lowest, expected);
      conflicting += expected ? 1 : 0;
      all.push_back(work);
      for (uint64_t cell = 0; cell < cell_count; ++cell) {
        ASSERT_EQ(in_flight.find(none, ByteUse::read, first_address + cell * cell_bytes).has_value(),
                  is_in_conflict(ByteUse::read, cell));
      }
    }
  }
  EXPECT_GT(conflicting, calls / 10);
  EXPECT_LT(conflicting, calls * 9 / 10);
}

}  // namespace
}  // namespace stridelab::trace
