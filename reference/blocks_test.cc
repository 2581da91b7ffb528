#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

#include "reference/formats.h"

namespace lanefuzz::reference {
namespace {

struct WorkedBlock {
  std::string_view format;
  std::map<int, uint8_t> bytes;  // the others are 0
  std::map<int, double> elements;
};

// The upper bytes of f16 numbers.
constexpr uint8_t kTwo = 0x40, kOneHalf = 0x38, kMinusOne = 0xBC;

// Worked out by hand. Of a block of 256, each picks an element whose bits lie in later runs.
// clang-format off
const WorkedBlock kWorkedBlocks[] = {
    {"q4_0", {{1, kTwo}, {5, 0xA1}}, {{3, 2 * (1 - 8)}, {19, 2 * (10 - 8)}, {0, 2 * -8}}},
    {"q4_1", {{1, kTwo}, {3, kMinusOne}, {7, 0xA1}}, {{3, 2 * 1 - 1}, {19, 2 * 10 - 1}, {0, -1}}},
    {"q5_0", {{1, kTwo}, {4, 0x08}, {9, 0xA1}}, {{3, 2 * (1 - 16)}, {19, 2 * (26 - 16)}}},
    {"q5_1", {{1, kTwo}, {3, kMinusOne}, {4, 0x08}, {11, 0xA1}}, {{3, 2 * 17 - 1}, {19, 2 * 10 - 1}}},
    {"q8_0", {{1, kOneHalf}, {7, 0x80}, {33, 0x7F}}, {{5, -64}, {31, 63.5}, {0, 0}}},
    {"q8_1", {{1, kOneHalf}, {3, kTwo}, {9, 0x80}}, {{5, -64}, {0, 0}}},
    {"q2_k", {{13, 0x35}, {69, 0x20}, {81, kTwo}, {83, kOneHalf}},
     {{213, 2 * 5 * 2 - 0.5 * 3}, {212, -0.5 * 3}, {0, 0}}},
    {"q3_k", {{21, 0x40}, {85, 0x20}, {101, 0x70}, {105, 0xC0}, {109, kTwo}},
     {{213, 2 * (55 - 32) * 2}, {212, 2 * (55 - 32) * -4}, {0, 2 * -32 * -4}}},
    {"q4_k", {{1, kTwo}, {3, kOneHalf}, {5, 0x83}, {9, 0x44}, {13, 0x21}, {23, 0x60}, {87, 0xB0}},
     {{167, 2 * 33 * 11 - 0.5 * 18}, {39, 2 * 3 * 6 - 0.5 * 4}, {160, -0.5 * 18}}},
    {"q5_k", {{1, kTwo}, {3, kOneHalf}, {5, 0x83}, {9, 0x44}, {13, 0x21}, {23, 0x20}, {55, 0x60},
              {119, 0xB0}},
     {{167, 2 * 33 * 27 - 0.5 * 18}, {39, 2 * 3 * 6 - 0.5 * 4}}},
    {"q6_k", {{85, 0x90}, {181, 0x20}, {205, 0xFD}, {209, kTwo}},
     {{213, 2 * -3 * (41 - 32)}, {212, 2 * -3 * -32}, {0, 0}}},
    {"q8_k", {{3, 0x3F}, {259, 0x81}}, {{255, -63.5}, {0, 0}}},
    {"iq4_nl", {{1, kTwo}, {5, 0xA1}}, {{3, 2 * -104}, {19, 2 * 25}, {0, 2 * -127}}},
    {"mxfp4", {{0, 128}, {4, 0xD7}}, {{3, 2 * 6}, {19, 2 * -3}, {0, 0}}},
    {"qc4", {{0, 0xA1}}, {{0, 1 - 8}, {1, 10 - 8}}},
    {"qb4", {{0, 0x0F}}, {{0, 15 - 8}, {1, -8}}},
};
// clang-format on

TEST(Decoders, GiveTheValuesOfTheDefinitions) {
  for (const Format* format : BuiltInFormats()) {
    if (format->decode == nullptr) continue;
    SCOPED_TRACE(format->name);
    const WorkedBlock* worked =
        std::ranges::find(kWorkedBlocks, format->name, &WorkedBlock::format);
    ASSERT_NE(worked, std::end(kWorkedBlocks));
    std::vector<uint8_t> bytes(format->bytes);
    for (const auto& [at, byte] : worked->bytes) bytes.at(at) = byte;
    std::vector<double> values(format->block), magnitudes(format->block);
    format->decode(bytes.data(), values.data(), magnitudes.data());
    for (const auto& [i, value] : worked->elements) EXPECT_EQ(values.at(i), value) << i;
  }
}

TEST(Decoders, CountACodeAndItsOffsetApart) {
  const uint8_t block[18] = {0, kTwo, 8};
  double values[32], magnitudes[32];
  (*std::ranges::find(BuiltInFormats(), "q4_0", &Format::name))->decode(block, values, magnitudes);
  EXPECT_EQ(values[0], 0);
  EXPECT_EQ(magnitudes[0], 2 * 8 + 2 * 8);
}

}  // namespace
}  // namespace lanefuzz::reference
