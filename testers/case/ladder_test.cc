#include "testers/case/ladder.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"

namespace lanefuzz {
namespace {

std::vector<Case> Grown(const Operator& op, int rung, int count, const Domain& domain = {}) {
  Random random(1);
  std::vector<Case> cases;
  for (int i = 0; i < count; ++i) {
    const std::string input = Enlarged(Encode(RandomCase(op, random)), MakeGrowth(rung, i));
    cases.push_back(Fit(Decode(op, input), domain));
  }
  return cases;
}

bool AnyMeets(const std::vector<Case>& cases, std::string_view conditions) {
  const Predicate predicate = ParsePredicate(*cases[0].op, conditions);
  return std::ranges::any_of(cases, [&](const Case& c) { return Matches(predicate, c); });
}

TEST(Ladder, EveryOperatorGetsValidCasesThatFillEachRung) {
  for (const Operator& op : Operators()) {
    for (const int rung : {2, kRungs - 1}) {
      int filled = 0;
      for (const Case& c : Grown(op, rung, 40)) {
        ASSERT_NO_THROW(Validate(c)) << FormatCase(c);
        ASSERT_LE(CostOf(c), CostOfRung(rung) * op.budget) << FormatCase(c);
        filled += CostOf(c) > CostOfRung(rung - 1) ? 1 : 0;
      }
      // Layers and far strides, which are two cases in five, have a size of their own.
      EXPECT_GE(filled, 15) << op.name << " on rung " << rung;
    }
  }
}

TEST(Ladder, ReachesAHundredMillionMultiplyAdds) {
  for (const char* name : {"fully_connected", "conv", "matmul", "attention"}) {
    EXPECT_TRUE(std::ranges::any_of(Grown(FindOperator(name), kRungs - 1, 40), [](const Case& c) {
      return Measure(c).work >= 1e8;
    })) << name;
  }
}

TEST(Ladder, ReachesRealLayersManyThreadsAndFarOffsets) {
  const std::vector<Case> cases = Grown(FindOperator("conv"), kRungs - 1, 2000);
  for (const char* conditions :
       {"input == 224x224 and input_channels == 3 and kernel == 7x7 and output_channels == 64",
        "input >= 32x32 and input_channels >= 32 and output_channels >= 32 and window >= 2",
        "window >= 100", "max(padding) >= 41", "threads >= 16"})
    EXPECT_TRUE(AnyMeets(cases, conditions)) << conditions;
  EXPECT_TRUE(std::ranges::any_of(cases, [](const Case& c) {
    return Measure(c).bytes > 0x1p32 && Measure(c).memory < 0x1p28;
  }));
}

TEST(Ladder, StaysInTheDomain) {
  const Operator& op = FindOperator("depthwise_conv");
  const Domain domain(
      Type::qs8, ParsePredicate(op, "kernel == 3x3 and channels % 8 == 0 and batch == 1 and dense"),
      {});
  const std::vector<Case> cases = Grown(op, 3, 60, domain);
  for (const Case& c : cases) EXPECT_FALSE(domain.Excludes(c)) << FormatCase(c);
  EXPECT_TRUE(AnyMeets(cases, "input >= 30x30 and channels >= 32"));
}

}  // namespace
}  // namespace lanefuzz
