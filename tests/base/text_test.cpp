#include "base/text.hpp"
#include <gmock/gmock.h>

namespace stridelab::base {
namespace {

using testing::ElementsAre;

TEST(Text, SplitsWithNoEmptyLastPiece) {
  EXPECT_THAT(split("a,,b,", ','), ElementsAre("a", "", "b"));
  EXPECT_THAT(split("", ','), ElementsAre());
  EXPECT_THAT(split_lines("a\r\n\nb"), ElementsAre("a", "", "b"));
}

TEST(Text, ReplacesAndTrims) {
  EXPECT_EQ(replace_all("a.b.", ".", ".."), "a..b..");
  EXPECT_EQ(trim(" \ta b "), "a b");
  EXPECT_EQ(trim("  "), "");
  EXPECT_EQ(capitalized("row") + uncapitalized("The GPU") + capitalized("é") + capitalized(""), "Rowthe GPUé");
}

TEST(Text, FindsWhereUtf8Ends) {
  EXPECT_EQ(valid_utf8_bytes("é行\xF0\x9F\x98\x80"), 9);
  for (const char* bad : {"ab\xE7on", "ab\xC3", "ab\xC0\x80", "ab\xED\xA0\x80", "ab\xF4\x90\x80\x80"})
    EXPECT_EQ(valid_utf8_bytes(bad), 2) << bad;
}

TEST(Text, IsANumberOnlyAsAWholeAndInRange) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  for (const char* bad : {"", "3x", " 3", "-1", "256"}) EXPECT_EQ(parse_number<uint8_t>(bad), std::nullopt) << bad;
}

}  // namespace
}  // namespace stridelab::base
