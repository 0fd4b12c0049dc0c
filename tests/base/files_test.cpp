#include <gmock/gmock.h>

#include <thread>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"

namespace stridelab::base {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, TextLosesItsMarkAndCarriageReturnsButBytesDoNot) {
  const TemporaryFolder folder;
  const std::string saved = "\xEF\xBB\xBFone\r\ntwo\rthree\r\n";
  const fs::path file = folder.write("new folder/é.txt", saved);
  EXPECT_EQ(read_file(file), saved);
  EXPECT_EQ(read_text(file), "one\ntwo\rthree\n");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { read_file(folder.path() / "gone"); },
              ThrowsMessage<std::system_error>(HasSubstr("gone: No such file")));
  EXPECT_THAT([&] { read_file(folder.path()); }, ThrowsMessage<std::system_error>(HasSubstr("Is a directory")));
  EXPECT_THAT([&] { write_atomically(folder.write("plain", "") / "inside", ""); },
              ThrowsMessage<std::system_error>(HasSubstr("plain")));
}

TEST(Files, AReaderNeverSeesHalfAWrite) {
  const TemporaryFolder folder;
  const std::string first(200'000, 'a'), second(100'000, 'b');
  const fs::path file = folder.write("file", first);
  const std::jthread writer([&](const std::stop_token& stop) {
    for (bool odd = false; !stop.stop_requested(); odd = !odd) write_atomically(file, odd ? first : second);
  });
  for (int i = 0; i < 500; ++i) {
    const std::string content = read_file(file);
    ASSERT_TRUE(content == first || content == second) << content.size();
  }
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  const TemporaryFolder folder;
  fs::create_symlink(folder.write("real", "old"), folder.path() / "link");
  write_atomically(folder.path() / "link", "new");
  EXPECT_EQ(read_file(folder.path() / "real"), "new");
}

TEST(Files, AreWrittenWholeAndAFailureLeavesNothingBehind) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "new folder/é.txt";
  write_atomically(file, "old");
  write_atomically(file, std::string("new\0text", 8));
  EXPECT_EQ(read_file(file), std::string("new\0text", 8));
  EXPECT_EQ(read_file(file, 2), "ne");
  EXPECT_THROW(write_atomically(file.parent_path(), "over a folder"), std::system_error);
  EXPECT_THROW(read_file(file.parent_path()), std::system_error);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace stridelab::base
