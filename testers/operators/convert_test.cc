#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "testers/check/problem.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

using Numbers = std::vector<double>;

constexpr double kOpen = -999;

// The one value that each stored element may take, or kOpen.
Numbers OnlyValues(const std::string& fields, lf_ties ties = LF_TIES_EITHER) {
  Problem problem;
  problem.Prepare(ParseCase("convert " + fields));
  Numbers values;
  for (const reference::Allowed& a : problem.Expect(0, {.ties = ties}).allowed)
    values.push_back(a.low == a.high ? a.low : kOpen);
  return values;
}

// `count` times `rest`, but for some.
Numbers Mostly(double rest, size_t count, const std::map<size_t, double>& some) {
  Numbers values(count, rest);
  for (const auto& [i, value] : some) values.at(i) = value;
  return values;
}

Numbers BytesOf(std::string_view format, const Numbers& x, lf_ties ties = LF_TIES_AWAY) {
  return OnlyValues(
      fmt::format("output_type={} shape={} input_data={}", format, x.size(), fmt::join(x, ",")),
      ties);
}

TEST(Convert, RoundsFloatsToNearestEven) {
  EXPECT_EQ(OnlyValues("output_type=f16 shape=4 input_data=2049,2051,65520,1e-8"),
            Numbers({2048, 2052, HUGE_VAL, 0}));
  EXPECT_EQ(OnlyValues("input_type=f16 output_type=bf16 shape=2 input_data=257,259"),
            Numbers({256, 260}));
}

TEST(Convert, SaturatesAndTakesTiesAsTheContractSays) {
  const std::string fields =
      "output_type=qs8 output_scale=0.5 output_zero_point=1 shape=4 input_data=0.25,1,1e30,-inf";
  EXPECT_EQ(OnlyValues(fields, LF_TIES_EVEN), Numbers({1, 3, 127, -128}));
  EXPECT_EQ(OnlyValues(fields, LF_TIES_AWAY), Numbers({2, 3, 127, -128}));
  EXPECT_EQ(OnlyValues(fields), Numbers({kOpen, 3, 127, -128}));
}

TEST(Convert, FitsARowToItsRangeAndZero) {
  EXPECT_EQ(OnlyValues("output_type=qd8 shape=2x2 input_data=-2,508,5,255"),
            Numbers({-128, 127, -123, 127, kOpen, kOpen, -127, -128}));
}

TEST(Convert, GivesTheBytesOfEachDefinition) {
  const Numbers peaked = Mostly(0, 32, {{0, -16}, {1, 1}, {17, 16}});
  EXPECT_EQ(BytesOf("q4_0", peaked), Mostly(0x88, 18, {{0, 0}, {1, 0x40}, {2, 0x80}, {3, 0xF9}}));
  EXPECT_EQ(BytesOf("q4_0", peaked, LF_TIES_EVEN)[3], 0xF8);
  EXPECT_EQ(BytesOf("q5_0", peaked),
            Mostly(0, 22, {{1, 0x3C}, {2, 0xFE}, {3, 0xFF}, {4, 0xFF}, {5, 0xFF}, {7, 0xF1}}));
  EXPECT_EQ(BytesOf("q4_1", Mostly(0, 32, {{0, -4}, {1, 26}})),
            Mostly(0x22, 20, {{0, 0}, {1, 0x40}, {2, 0}, {3, 0xC4}, {4, 0x20}, {5, 0x2F}}));
  EXPECT_EQ(BytesOf("q5_1", Mostly(-4, 32, {{1, 58}, {16, 0}})),
            Mostly(0, 24, {{1, 0x40}, {3, 0xC4}, {4, 0x02}, {8, 0x20}, {9, 0x0F}}));
  EXPECT_EQ(BytesOf("q8_0", Mostly(0, 32, {{0, -254}, {31, -5}})),
            Mostly(0, 34, {{1, 0x40}, {2, 0x81}, {33, 0xFD}}));
  EXPECT_EQ(BytesOf("q8_1", Mostly(0, 32, {{0, 127}, {1, -3}})),
            Mostly(0, 36, {{1, 0x3C}, {2, 0xC0}, {3, 0x57}, {4, 0x7F}, {5, 0xFD}}));
  EXPECT_EQ(BytesOf("q8_k", Mostly(0, 256, {{0, 127}, {17, -3}})),
            Mostly(0, 292,
                   {{2, 0x80}, {3, 0xBF}, {4, 0x81}, {21, 3}, {260, 0x81}, {261, 0xFF}, {262, 3}}));
  EXPECT_EQ(BytesOf("mxfp4", Mostly(0, 32, {{0, 8}, {1, -3}, {16, 15}})),
            Mostly(0, 17, {{0, 128}, {1, 0x76}, {2, 0x0B}}));
}

TEST(Convert, SaysNothingOfABlockThatIsNotFinite) {
  EXPECT_EQ(BytesOf("q8_0", Mostly(1, 32, {{3, HUGE_VAL}})), Numbers(34, kOpen));
}

TEST(Convert, RefusalsNameTheCause) {
  const std::pair<const char*, const char*> refusals[] = {
      {"convert output_type=q4_k shape=256", "q4_k has no defined rounding"},
      {"convert input_type=qb4 shape=32", "qb4 cannot be converted"},
      {"convert input_type=q8_0 output_type=q4_0 shape=32", "only by way of a float"},
      {"convert output_type=q8_0 shape=33", "a multiple of 32"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { ParseCase(refusal.first); },
                testing::ThrowsMessage<BadInput>(testing::HasSubstr(refusal.second)));
  }
}

TEST(Matmul, HasABiasForEachSetupsColumns) {
  Problem problem;
  problem.Prepare(ParseCase("matmul shape=1x2 shape2=2x3 bias=true then shape2=2x5"));
  EXPECT_EQ(problem.tensor(1, 2).values.size(), 5);
}

}  // namespace
}  // namespace lanefuzz
