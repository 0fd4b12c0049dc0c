// Real compiler output: its debug information, and what becomes of it when it is damaged.
#include <gmock/gmock.h>

#include <random>

#include "base/files.hpp"
#include "cpu/machine.hpp"

namespace stridelab::test {
namespace {

using testing::ElementsAre;

std::string sample() { return base::read_file(STRIDELAB_SOURCE_DIR "/tests/ptx/sample.ptx"); }

TEST(Sample, HasTheNamesAndTypesOfItsSource) {
  Machine machine;
  machine.run(sample(), {}, {4});
  const trace::KernelParameter& points = machine.kernel().parameters.at(0);
  EXPECT_EQ(points.name, "points");
  EXPECT_EQ(points.pointee.element_name, "Point");
  EXPECT_THAT(points.pointee.extents, ElementsAre(0, 4));
  EXPECT_EQ(points.pointee.fields.at(1).name, "tag");
  EXPECT_EQ(points.pointee.fields.at(1).offset_bytes, 4U);
  const trace::SharedVariable& tile = machine.kernel().shared_variables.at(0);
  EXPECT_EQ(tile.name, "tile");
  EXPECT_EQ(tile.type.element_name, "double");
  EXPECT_THAT(tile.type.extents, ElementsAre(2, 3));
  EXPECT_EQ(machine.read<float>()[6], 2.0F);
  EXPECT_EQ(machine.read()[7], 3U);
  EXPECT_EQ(machine.read()[9], 4U);
}

std::string mutated(std::string text, std::mt19937& random) {
  static const std::vector<std::string> splinters{"{",
                                                  "}",
                                                  ";",
                                                  ",",
                                                  "[",
                                                  "(",
                                                  "\"",
                                                  "/*",
                                                  "-",
                                                  "!",
                                                  "|",
                                                  "_",
                                                  "%r1",
                                                  "%rd2",
                                                  "%p1",
                                                  ".b64",
                                                  ".v4",
                                                  ".pred",
                                                  ".shared",
                                                  "0",
                                                  "255",
                                                  "4294967295",
                                                  "99999999999999999999",
                                                  "\\",
                                                  "@"};
  for (uint32_t edits = 1 + random() % 3; edits > 0; --edits) {
    const size_t at = random() % text.size();
    const size_t line = text.rfind('\n', at) + 1, line_length = text.find('\n', line) - line;
    const size_t word = text.find_last_of(" \t.[", at) + 1, word_length = text.find_first_of(" \t.,;]\n", word) - word;
    switch (random() % 5) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text.insert(at, splinters[random() % splinters.size()]);
        break;
      case 2:
        text.replace(word, word_length, splinters[random() % splinters.size()]);
        break;
      case 3:
        text.erase(line, line_length);
        break;
      default:
        text.insert(text.rfind('\n', random() % text.size()) + 1, text.substr(line, line_length) + "\n");
    }
  }
  return text;
}

// Under the sanitizers this finds bad reads in the parser, the translator and the interpreter.
// STRIDELAB_FUZZ_ROUNDS makes it go on for longer.
TEST(Sample, WhenDamagedIsRunOrRefusedButNeverCrashes) {
  const char* wanted = std::getenv("STRIDELAB_FUZZ_ROUNDS");
  const int rounds = wanted ? std::stoi(wanted) : 1500;
  const std::string original = sample();
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    try {
      Machine(4096, {.limits = {.max_seconds = 0.02}, .max_memory_bytes = 1 << 20})
          .run(mutated(original, random), {}, {4});
    } catch (const device::Stopped&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, rounds / 10);
  EXPECT_LT(refused, rounds);
}

}  // namespace
}  // namespace stridelab::test
