#include "model/live/byte_set.hpp"
#include <gtest/gtest.h>
#include <algorithm>
#include <random>

namespace stridelab::model {
namespace {

TEST(ByteSet, AgreesWithAPlainArray) {
  constexpr uint64_t size = 140000;
  std::mt19937 random(2);
  ByteSet set;
  std::vector<char> plain(size);
  const auto range = [&] {
    const uint64_t begin = random() % 4 == 0 ? random() % 4 * 32768 : random() % size;
    return std::pair(begin, std::min(size, begin + random() % (random() % 4 == 0 ? 80000 : 100)));
  };
  const auto count = [&](uint64_t begin, uint64_t end) -> uint64_t {
    return std::count(plain.data() + begin, plain.data() + end, 1);
  };
  for (int round = 0; round < 3000; ++round) {
    const auto [begin, end] = range();
    const bool adds = random() % 2 == 0;
    if (adds) {
      ASSERT_EQ(set.add(begin, end), count(begin, end) != end - begin);
    } else {
      set.remove(begin, end);
    }
    std::fill(plain.data() + begin, plain.data() + end, adds ? 1 : 0);
    const auto [first, stop] = range();
    const uint64_t expected = count(first, stop);
    ASSERT_EQ(set.count(first, stop), expected);
    ASSERT_EQ(set.any(first, stop), expected != 0);
    ASSERT_EQ(set.all(first, stop), expected == stop - first);
  }
}

TEST(ByteSet, CombinesWithAnotherAsItsStretchesWould) {
  constexpr uint64_t size = 140000;
  std::mt19937 random(3);
  const auto some_set = [&] {
    ByteSet set;
    for (uint32_t left = random() % 4; left != 0; --left) {
      const uint64_t begin = random() % 2 == 0 ? random() % 4 * 32768 : random() % size;
      set.add(begin, std::min(size, begin + random() % (random() % 2 == 0 ? 80000 : 100)));
    }
    return set;
  };
  for (int round = 0; round < 300; ++round) {
    std::vector<uint64_t> words;
    const ByteSet one = some_set(), sent = some_set();
    sent.append_to(words);
    std::span<const uint64_t> unread = words;
    const ByteSet other = ByteSet::take_from(unread);
    const uint64_t own = one.count(0, size), given = sent.count(0, size);
    uint64_t common = 0;
    sent.for_each_stretch(0, size, true, [&](uint64_t begin, uint64_t end) { common += one.count(begin, end); });
    ByteSet sum = one, difference = one;
    sum.add(other);
    difference.remove(other);
    ByteSet taker = one;
    taker.add(ByteSet(other));
    ASSERT_TRUE(taker.all(sum) && sum.all(taker));
    ASSERT_EQ(one.any(other), common != 0);
    ASSERT_EQ(one.all(other), common == given);
    ASSERT_EQ(sum.count(0, size), own + given - common);
    ASSERT_EQ(difference.count(0, size), own - common);
    ASSERT_TRUE(sum.all(one) && sum.all(sent) && one.all(difference) && !difference.any(sent) && unread.empty());
  }
}

}  // namespace
}  // namespace stridelab::model
