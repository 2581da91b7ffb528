#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/check/problem.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

using reference::MakeShape;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int kDraws = 2000;

Shape OutputOf(std::string_view line) {
  const Case c = ParseCase(line);
  return c.op->geometry(c.setups[0]).shapes[c.op->first_output];
}

std::vector<Case> Draw(std::string_view op, Type type) {
  Random random(1);
  const Domain domain(type, {}, {});
  std::vector<Case> cases(kDraws);
  for (Case& c : cases) c = Fit(RandomCase(FindOperator(op), random), domain);
  return cases;
}

TEST(Operators, DeconvCropsAndAdjusts) {
  EXPECT_EQ(OutputOf("deconv input=3x4 kernel=3x2 stride=2x3 padding=1,0,0,2 adjustment=1x2"),
            MakeShape(1, 7, 11, 1));
  EXPECT_EQ(OutputOf("deconv input=3x4 kernel=5x4 stride=2x3 padding=same"),
            MakeShape(1, 6, 12, 1));
}

TEST(Operators, ShapesBroadcastFromTheInnermostAxis) {
  EXPECT_EQ(OutputOf("mul shape=5x1 shape2=2x3x1x4"), MakeShape(2, 3, 5, 4));
}

TEST(Operators, RefusalsNameTheCause) {
  const std::pair<const char*, const char*> refusals[] = {
      {"add shape=2x3 shape2=2", "do not broadcast"},
      {"add shape=2x3 shape2=3 in_place=input2", "cannot overwrite input2"},
      {"deconv stride=2x2 adjustment=0x2", "adjustment of 2 columns"},
      {"deconv kernel=2x2 padding=1,0,1,0", "crops all rows"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { ParseCase(refusal.first); },
                ThrowsMessage<BadInput>(HasSubstr(refusal.second)));
  }
}

TEST(Operators, FuzzedShapesHaveEveryRankAndBroadcastEitherWayOnEveryAxis) {
  std::set<int> ranks;
  std::set<std::pair<int, int>> relations;  // an axis, and which input is longer along it
  for (const Case& c : Draw("add", Type::f32)) {
    ASSERT_NO_THROW(Validate(c)) << FormatCase(c);
    const auto shapes = c.op->geometry(c.setups[0]).shapes;
    const int rank = shapes[2].rank;
    ranks.insert(rank);
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t first = shapes[0][axis], second = shapes[1][axis];
      if (first * second > 1) relations.insert({rank - axis, (first > second) - (first < second)});
    }
  }
  EXPECT_EQ(ranks.size(), LF_MAX_RANK);
  EXPECT_EQ(relations.size(), 3 * LF_MAX_RANK);
}

TEST(Operators, QuantizedSoftmaxMostlyCoversZeroToOne) {
  for (const auto& [type, lowest] : {std::pair{Type::qu8, 0}, std::pair{Type::qs8, -128}}) {
    Problem problem;
    int standard = 0;
    for (const Case& c : Draw("softmax", type)) {
      problem.Prepare(c);
      const Quantization& q = problem.quantization(c.op->first_output);
      standard += q.scale == 0x1p-8F && q.zero_point == lowest ? 1 : 0;
    }
    EXPECT_GT(standard, kDraws * 3 / 4);
    EXPECT_LT(standard, kDraws);
  }
}

TEST(Operators, AutomaticSoftmaxScalesGiveVariedOutputs) {
  for (const std::string data : {"varied", "exact", "positive", "tiny"}) {
    Problem problem;
    problem.Prepare(ParseCase("softmax type=qu8 channels=40 data=" + data));
    std::set<double> outputs;
    for (const auto& allowed : problem.Expect(0, {}).allowed) outputs.insert(allowed.low);
    EXPECT_GE(outputs.size(), 3) << data;
  }
}

}  // namespace
}  // namespace lanefuzz
