// Seeded properties of the mutator, for every operator.
#include "fuzz/target/mutator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/operators/common.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

// Short chains of mutations from the default case.
std::vector<Case> Walk(const Operator& op, int steps) {
  std::vector<Case> cases;
  std::string input;
  for (int i = 0; i < steps; ++i) {
    input = Mutate(op, i % 16 == 0 ? "" : input, kMaxInputBytes, i);
    cases.push_back(Decode(op, input));
  }
  return cases;
}

TEST(Mutator, GivesWholeRecordsWithinTheLimitFromAnyBytes) {
  Random random(1);
  for (const Operator& op : Operators()) {
    for (int i = 0; i < 200; ++i) {
      std::string noise(random.Below(2 * kMaxInputBytes), '\0');
      for (char& byte : noise) byte = static_cast<char>(random.Next());
      const std::string other = Encode(RandomCase(op, random));
      const size_t limit = i % 2 == 0 ? random.Below(40) : 1 << 20;
      for (const std::string& output :
           {Mutate(op, noise, limit, i), CrossOver(op, noise, other, limit, i)}) {
        ASSERT_EQ(output.size() % kRecordBytes, 0U);
        ASSERT_LE(output.size(), std::min(limit, kMaxInputBytes));
        ASSERT_EQ(output.empty(), limit < kRecordBytes);
        ASSERT_NO_THROW(Validate(Fit(Decode(op, output), {}))) << op.name << " " << i;
      }
    }
  }
}

TEST(Mutator, DependsOnItsSeedAloneAndMostlyChangesTheCase) {
  Random random(2);
  for (const Operator& op : Operators()) {
    int changed = 0;
    for (int i = 0; i < 200; ++i) {
      const std::string input = Encode(RandomCase(op, random));
      const std::string output = Mutate(op, input, kMaxInputBytes, i);
      ASSERT_EQ(output, Mutate(op, input, kMaxInputBytes, i));
      changed += Decode(op, output) != Decode(op, input) ? 1 : 0;
    }
    EXPECT_GT(changed, 140) << op.name;
  }
}

TEST(Mutator, ReachesEveryFieldChoiceAndNumberOfSetups) {
  for (const Operator& op : Operators()) {
    const std::vector<Case> cases = Walk(op, 300 * std::ssize(op.fields));
    std::set<size_t> setups;
    for (const Case& c : cases) setups.insert(c.setups.size());
    EXPECT_EQ(setups.size(), kMaxFuzzedSetups) << op.name;
    for (const Field& field : op.fields) {
      EXPECT_TRUE(std::any_of(cases.begin(), cases.end(),
                              [&](const Case& c) { return !field.IsDefault(c.setups[0]); }))
          << op.name << " " << field.name;
      if (field.syntax != Field::kChoice) continue;
      std::set<double> choices;
      for (const Case& c : cases) choices.insert(field.Get(c.setups[0]));
      EXPECT_EQ(choices.size(), field.choices.size()) << op.name << " " << field.name;
    }
  }
}

TEST(Mutator, ReachesBoundariesAndSpecialWindows) {
  std::set<int> channels;
  std::set<std::vector<int>> windows;
  for (const Case& c : Walk(FindOperator("depthwise_conv"), 100'000)) {
    const Settings& s = c.setups[0];
    channels.insert(s[fields::kChannels]);
    windows.insert({s[fields::kKernel].h, s[fields::kKernel].w, s[fields::kStride].h,
                    s[fields::kStride].w, s[fields::kPadding].top, s[fields::kPadding].left});
  }
  for (const int edge : {8, 16, 32, 64, 96, 256, 4096}) {
    for (const int near : {edge - 1, edge, edge + 1}) EXPECT_TRUE(channels.contains(near)) << near;
  }
  for (const std::vector<int>& window : std::vector<std::vector<int>>{
           {3, 3, 2, 2, 1, 1}, {5, 5, 1, 1, 2, 2}, {3, 3, 2, 2, 0, 1}, {5, 4, 1, 1, 2, 2}}) {
    EXPECT_TRUE(windows.contains(window)) << testing::PrintToString(window);
  }
}

TEST(Mutator, VariesTheSeedAndReachesMultipliersNextToPowersOfTwo) {
  const Operator& op = FindOperator("fully_connected");
  const std::string input = Encode(ParseCase("fully_connected type=qu8"));
  std::set<int> seeds, exponents;
  for (int i = 0; i < 4000; ++i) {
    const Settings s = Decode(op, Mutate(op, input, kMaxInputBytes, i)).setups[0];
    seeds.insert(s[fields::kSeed]);
    int exponent = 0;
    const double fraction = std::frexp(
        double{s[fields::kInputScale]} * s[fields::kWeightScale] / s[fields::kOutputScale],
        &exponent);
    if (fraction < 1 && fraction > 1 - 0x1p-24) exponents.insert(exponent);
  }
  EXPECT_GT(seeds.size(), 1500U);
  ASSERT_GT(exponents.size(), 10U);
  EXPECT_GT(*exponents.rbegin(), 1);
}

TEST(Mutator, DropsSetupsAndCrossesFields) {
  const Operator& op = FindOperator("max_pool");
  const std::string a = Encode(ParseCase("max_pool channels=7 then batch=2"));
  const std::string b = Encode(ParseCase("max_pool stride=3x3"));
  int dropped = 0, crossed = 0;
  for (int i = 0; i < 200; ++i) {
    const Case mutant = Decode(op, Mutate(op, a, kMaxInputBytes, i));
    dropped += mutant.setups.size() == 1 && mutant.setups[0][fields::kChannels] == 7 ? 1 : 0;
    const Case child = Decode(op, CrossOver(op, a, b, kMaxInputBytes, i));
    crossed +=
        child.setups[0][fields::kChannels] == 7 && child.setups[0][fields::kStride].h == 3 ? 1 : 0;
  }
  EXPECT_GT(dropped, 5);
  EXPECT_GT(crossed, 20);
}

}  // namespace
}  // namespace lanefuzz
