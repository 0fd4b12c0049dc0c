// Seeded kernels full of what the passes rewrite, against a plain evaluation of each thread.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "cpu/machine.hpp"

namespace stridelab::test {
namespace {

constexpr uint32_t threads = 48, blocks = 2, variables = 6, argument_count = 3;

constexpr uint32_t table_cell = 600;  // well behind the results

uint32_t table_value(uint32_t cell) { return cell * 7; }

struct Thread {
  std::array<uint32_t, variables + argument_count> r{};  // the last are never written: %t, the block's size and 5
  uint64_t hash = 0;
};
using Effect = std::function<void(Thread&)>;

// Writes PTX and, beside it, what each piece does.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Effect statements(int depth) {
    std::vector<Effect> effects(2 + random_() % 5);
    for (Effect& effect : effects) effect = depth < 3 && random_() % 4 == 0 ? compound(depth) : simple();
    return [effects](Thread& thread) {
      for (const Effect& effect : effects) effect(thread);
    };
  }

  std::string text;

 private:
  uint32_t any() { return random_() % (variables + argument_count); }
  std::string fresh(const char* type) {
    text += fmt::format(".reg .{} %x{};\n", type, ++names_);
    return fmt::format("%x{}", names_);
  }

  // Each has another statement between its steps, which may change their inputs.
  Effect simple(bool may_nest = true) {
    const uint32_t to = random_() % variables, a = any(), b = any(), c = any(), form = random_() % 6;
    if (may_nest && random_() % 4 == 0) return load(to, a);
    if (form == 0 || !may_nest) {
      text += fmt::format("mov.b32 %r{}, %r{};\n", to, a);
      return [=](Thread& t) { t.r[to] = t.r[a]; };
    }
    const std::string first = fresh(form <= 2 ? "b32" : "b64"), second = fresh("b64");
    const bool is_signed = random_() % 2 == 0;
    const uint32_t shift = random_() % 6;
    const char sign = is_signed ? 's' : 'u';
    text += form == 1   ? fmt::format("mul.lo.s32 {}, %r{}, %r{};\n", first, a, b)
            : form == 2 ? fmt::format("sub.s32 {}, %r{}, %r{};\n", first, a, b)
            : form == 3
                ? fmt::format("mul.wide.{}32 {}, %r{}, {};\n", sign, first, a, 1 << shift)
                : fmt::format("cvt.{0}64.{0}32 {1}, %r{2};\nshl.b64 {3}, {1}, {4};\n", sign, first, a, second, shift);
    const Effect between = random_() % 2 == 0 ? simple(false) : [](Thread&) {};
    text += form == 1 ? fmt::format("add.s32 %r{}, %r{}, {};\n", to, c, first)
            : form == 2
                ? fmt::format("mov.b32 %r{}, {};\n", to, first)
                : fmt::format("mul.lo.u64 %hash, %hash, 31; add.s64 %hash, %hash, {};\n", form == 3 ? first : second);
    return [=](Thread& t) {
      const uint32_t narrow = form == 1 ? t.r[a] * t.r[b] : t.r[a] - t.r[b];
      const uint64_t wide = (is_signed ? static_cast<uint64_t>(static_cast<int32_t>(t.r[a])) : t.r[a]) << shift;
      between(t);
      if (form <= 2) t.r[to] = narrow + (form == 1 ? t.r[c] : 0);
      if (form > 2) t.hash = t.hash * 31 + wide;
    };
  }

  // From the table, with an index that a whole warp shares, that counts up, or that is scattered. It may be negative.
  Effect load(uint32_t to, uint32_t source) {
    const std::string index = fresh("b32"), wide = fresh("b64"), offset = fresh("b64"), address = fresh("b64");
    const uint32_t mask = std::array{0, 63, 63, 5}[random_() % 4], less = random_() % 2 == 0 ? 0 : random_() % 40;
    text += fmt::format(
        "and.b32 {0}, %r{1}, {2}; sub.s32 {0}, {0}, {3}; cvt.s64.s32 {4}, {0}; shl.b64 {5}, {4}, 2;\n"
        "add.s64 {6}, %table, {5}; ld.u32 %r{7}, [{6}];\n",
        index, source, mask, less, wide, offset, address, to);
    return [=](Thread& t) { t.r[to] = table_value(table_cell + (t.r[source] & mask) - less); };
  }

  // A loop of up to three turns, or an if, on which the lanes of a warp differ.
  Effect compound(int depth) {
    const uint32_t source = any(), mask = random_() % 2 == 0 ? 3 : 1, label = ++names_;
    const std::string left = fresh("b32"), goes_on = fresh("pred"), ends = fresh("pred");
    text +=
        fmt::format("and.b32 {0}, %r{1}, {2};\nHEAD{3}: setp.gt.u32 {4}, {0}, 0; not.pred {5}, {4}; @{5} bra END{3};\n",
                    left, source, mask, label, goes_on, ends);
    const Effect body = statements(depth + 1);
    if (mask != 1) text += fmt::format("sub.u32 {0}, {0}, 1; bra HEAD{1};\n", left, label);
    text += fmt::format("END{}:\n", label);
    return [=](Thread& t) {
      for (uint32_t turns = t.r[source] & mask; turns != 0; --turns) body(t);
    };
  }

  std::mt19937 random_;
  uint32_t names_ = 0;
};

TEST(Passes, ChangeNoThreadsResult) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    Generator generator(seed);
    const Effect effect = generator.statements(0);
    std::string start, finish;
    for (uint32_t i = 0; i < variables; ++i) {
      start += fmt::format("mad.lo.u32 %r{}, %r6, {}, {};\n", i, 2654435761U * (i + 1), i);
      finish += fmt::format("cvt.u64.u32 %wide, %r{}; mad.lo.u64 %hash, %hash, 31, %wide;\n", i);
    }
    const std::string module = fmt::format(R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry run(.param .u64 cells) {{
.reg .b32 %r<9>, %block, %thread; .reg .b64 %hash, %wide, %cells, %table;
ld.param.u64 %cells, [cells]; mov.u32 %block, %ctaid.x; mov.u32 %r7, %ntid.x; mov.u32 %thread, %tid.x;
mad.lo.u32 %r6, %block, %r7, %thread; mov.u32 %r8, 5; mov.u64 %hash, 0; add.u64 %table, %cells, {};
{}{}{}mad.wide.u32 %wide, %r6, 8, %cells; st.global.u64 [%wide], %hash;
ret;
}})",
                                           4 * table_cell, start, generator.text, finish);
    Machine machine;
    std::vector<uint32_t> table(2 * table_cell - 200);
    for (uint32_t cell = 0; cell < table.size(); ++cell) table[cell] = table_value(cell);
    machine.write(table);
    machine.run(module, {blocks}, {threads});
    const std::vector<uint64_t> got = machine.read<uint64_t>();
    for (uint32_t number = 0; number < blocks * threads; ++number) {
      Thread thread{{0, 0, 0, 0, 0, 0, number, threads, 5}};
      for (uint32_t i = 0; i < variables; ++i) thread.r[i] = number * 2654435761U * (i + 1) + i;
      effect(thread);
      for (uint32_t i = 0; i < variables; ++i) thread.hash = thread.hash * 31 + thread.r[i];
      ASSERT_EQ(got[number], thread.hash) << "thread " << number << " of\n" << module;
    }
  }
}

// The lanes' indices differ as they did the turn before, but now some have wrapped round.
TEST(Passes, HideNoAccessWhoseIndexWrapsRound) {
  Machine machine;
  const device::LaunchResult result = machine.run(R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry run(.param .u64 cells) {
.reg .pred %more; .reg .b32 %first, %index, %lane, %value; .reg .b64 %cells, %middle, %offset, %address;
ld.param.u64 %cells, [cells]; add.u64 %middle, %cells, 2048; mov.u32 %first, 33; mov.u32 %lane, %tid.x;
LOOP: sub.u32 %index, %first, %lane; mul.wide.u32 %offset, %index, 4; add.u64 %address, %middle, %offset;
ld.u32 %value, [%address]; sub.u32 %first, %first, 1; setp.ge.u32 %more, %first, 30; @%more bra LOOP;
ret;
})",
                                                  {1}, {32});
  EXPECT_EQ(result.fault, device::Fault::illegal_address);
}

}  // namespace
}  // namespace stridelab::test
