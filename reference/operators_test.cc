// Each reference on small cases worked out from its operator's definition.
#include <gtest/gtest.h>

#include "reference/testing.h"

namespace lanefuzz::reference {
namespace {

// Weights are often powers of ten, so that a result's digits show which inputs it took.

TEST(FullyConnected, MultipliesEachRowAndAddsTheBias) {
  Problem p(FullyConnected());
  p.Set(p.input, MakeShape(2, 1, 1, 3), {1, 2, 3, 4, 5, 6});
  p.Set(p.weights, MakeShape(2, 3), {100, 10, 1, -1, 0, 1});
  p.output.shape = MakeShape(2, 1, 1, 2);
  EXPECT_EQ(p.Only(), (Values{123, 2, 456, 2}));
  p.Set(p.bias, MakeShape(2), {1000, -7});
  EXPECT_EQ(p.Only(), (Values{1123, -5, 1456, -5}));
  EXPECT_EQ(p.exact.magnitude, (Values{1123, 11, 1456, 17}));
}

TEST(Blocked, ConvAndDeconvGiveThePlainSums) {
  Random random;
  for (int round = 0; round < 200; ++round) {
    const int groups = random.Integer(1, 3), in = random.Integer(1, 9), out = random.Integer(1, 21);
    Problem plain(round % 2 == 0 ? Conv() : Deconv());
    Problem blocked(round % 2 == 0 ? BlockedConv() : BlockedDeconv());
    for (Problem* p : {&plain, &blocked}) {
      Random same = random;
      const auto fill = [&](Operand& operand, const Shape& shape) {
        Values values(shape.Elements());
        for (double& value : values) value = same.Integer(-99, 99);
        p->Set(operand, shape, values);
      };
      p->params.groups = groups;
      p->params.kernel = {3, 2};
      p->params.stride = {same.Integer(1, 2), same.Integer(1, 2)};
      p->params.padding = {1, 0, 0, same.Integer(0, 2)};
      fill(p->input, MakeShape(2, 4, 3, groups * in));
      fill(p->weights, MakeShape(groups * out, 3, 2, in));
      p->output.shape = MakeShape(2, 3, 4, groups * out);
      p->Allow();
    }
    ASSERT_EQ(plain.exact.value, blocked.exact.value) << round;
    ASSERT_EQ(plain.exact.magnitude, blocked.exact.magnitude) << round;
  }
}

TEST(FullyConnected, ScalesEachChannelByItsOwnScale) {
  Problem p(FullyConnected(), LF_TYPE_QC8);
  const float scales[] = {0.25, 2};
  p.Set(p.input, MakeShape(2, 1, 1, 1), {8, -40});
  p.Set(p.weights, MakeShape(2, 1), {3, 5});
  p.weights.channel_scales = scales;
  p.input.scale = 0.5;
  p.output = {.shape = MakeShape(2, 1, 1, 2), .zero_point = 10};
  EXPECT_EQ(p.Only(), (Values{13, 50, -5, -128}));
  EXPECT_EQ(p.exact.unit, 1);
  EXPECT_EQ(p.Allow()[2].flags, 0);
  EXPECT_EQ(p.Allow()[3].flags, Allowed::kClamped);
}

TEST(Conv, KeepsAxesAndSidesApart) {
  Problem p(Conv());
  p.params.kernel = {2, 2};
  p.params.stride = {1, 2};
  p.params.padding = {.top = 1, .right = 1};
  p.Set(p.input, MakeShape(1, 2, 3, 1), {1, 2, 3, 4, 5, 6});
  p.Set(p.weights, MakeShape(1, 2, 2, 1), {1000, 100, 10, 1});
  p.output.shape = MakeShape(1, 2, 2, 1);
  EXPECT_EQ(p.Only(), (Values{12, 30, 1245, 3060}));
}

TEST(Conv, DilatesAndKeepsGroupsApart) {
  Problem p(Conv());
  p.params.kernel = {1, 2};
  p.params.dilation = {1, 2};
  p.params.groups = 2;
  p.Set(p.input, MakeShape(1, 1, 3, 4), {1, 2, 3, 4, 9, 9, 9, 9, 5, 6, 7, 8});
  p.Set(p.weights, MakeShape(4, 1, 2, 2),
        {1000, 100, 10, 1, 1, 0, 0, 0, 1, 10, 100, 1000, 0, 0, 0, -1});
  p.output.shape = MakeShape(1, 1, 1, 4);
  EXPECT_EQ(p.Only(), (Values{1256, 1, 8743, -8}));
}

TEST(Deconv, ScattersCropsAndAdjusts) {
  Problem p(Deconv());
  p.params.kernel = {1, 3};
  p.params.stride = {1, 2};
  p.params.padding = {.left = 1};
  p.params.adjustment = {0, 1};
  p.Set(p.input, MakeShape(1, 1, 2, 1), {2, 3});
  p.Set(p.weights, MakeShape(1, 1, 3, 1), {1, 10, 100});
  p.Set(p.bias, MakeShape(1), {5000});
  p.output.shape = MakeShape(1, 1, 5, 1);
  EXPECT_EQ(p.Only(), (Values{5020, 5203, 5030, 5300, 5000}));
}

TEST(Deconv, DilatesAndKeepsGroupsApart) {
  Problem p(Deconv());
  p.params.kernel = {2, 1};
  p.params.dilation = {2, 1};
  p.params.groups = 2;
  p.Set(p.input, MakeShape(1, 1, 1, 4), {1, 2, 3, 4});
  p.Set(p.weights, MakeShape(2, 2, 1, 2), {10, 1, 1, 10, 100, 1, 1, 100});
  p.output.shape = MakeShape(1, 3, 1, 2);
  EXPECT_EQ(p.Only(), (Values{12, 304, 0, 0, 21, 403}));
}

TEST(DepthwiseConv, GivesEachChannelItsFilters) {
  Problem p(DepthwiseConv());
  p.params.kernel = {2, 1};
  p.params.depth_multiplier = 2;
  p.Set(p.input, MakeShape(2, 2, 1, 2), {1, 2, 3, 4, 5, 6, 7, 8});
  p.Set(p.weights, MakeShape(2, 1, 4), {10, 1, 100, -1, 1, 10, 1, 0});
  p.output.shape = MakeShape(2, 1, 1, 4);
  EXPECT_EQ(p.Only(), (Values{13, 31, 204, -2, 57, 75, 608, -6}));
}

TEST(Convolutions, TreatAnInfiniteWeightOnPaddingAsTheContractSays) {
  for (const bool depthwise : {false, true}) {
    Problem p(depthwise ? DepthwiseConv() : Conv());
    p.params.kernel = {1, 2};
    p.params.padding = {.left = 1};
    p.params.depth_multiplier = depthwise ? 2 : 1;
    p.Set(p.input, MakeShape(1, 1, 2, 1), {2, 3});
    // The first tap of the second channel is infinite.
    if (depthwise) p.Set(p.weights, MakeShape(1, 2, 2), {1, kInf, 10, 5});
    if (!depthwise) p.Set(p.weights, MakeShape(2, 1, 2, 1), {1, 10, kInf, 5});
    p.output.shape = MakeShape(1, 1, 2, 2);
    EXPECT_TRUE(Inside(10, p.Allow()[1]) && Inside(kNan, p.Allow()[1]));
    p.contract.padding = LF_PADDING_MULTIPLIED;
    EXPECT_TRUE(!Inside(10, p.Allow()[1]) && Inside(kNan, p.Allow()[1]));
    EXPECT_EQ(p.Only()[0], 20);
    EXPECT_EQ(p.Only()[3], kInf);
    p.contract.padding = LF_PADDING_SKIPPED;
    EXPECT_EQ(p.Only(), (Values{20, 10, 32, kInf}));
  }
}

// One window over a row of one channel.
Problem Window(const Reference& reference, const Values& row, lf_type type = LF_TYPE_F32) {
  Problem p(reference, type);
  p.params.kernel = {1, static_cast<int32_t>(row.size())};
  p.Set(p.input, MakeShape(1, 1, row.size(), 1), row);
  p.output.shape = MakeShape(1, 1, 1, 1);
  return p;
}

TEST(MaxPool, LeavesPaddingOut) {
  for (const lf_type type : {LF_TYPE_F32, LF_TYPE_S8}) {
    Problem p(MaxPool(), type);
    p.params.kernel = {1, 2};
    p.params.padding = {.left = 1};
    p.params.output_max = 6;
    p.Set(p.input, MakeShape(1, 1, 3, 2), {-5, 1, -3, 0, -4, 9});
    p.output.shape = MakeShape(1, 1, 3, 2);
    EXPECT_EQ(p.Only(), (Values{-5, 1, -3, 1, -3, 6}));
  }
}

TEST(Pools, TreatAnEmptyWindowAsTheContractSays) {
  for (const auto pool : {&MaxPool, &AvgPool}) {
    for (const lf_type type : {LF_TYPE_F32, LF_TYPE_QS8}) {
      Problem p = Window(pool(), {7}, type);
      p.params.kernel = p.params.dilation = {1, 2};
      p.params.padding = {.right = 1, .left = 1};
      p.params.output_min = -3;
      EXPECT_TRUE(p.Allow()[0].flags & Allowed::kUnchecked);
      p.contract.empty_window = LF_EMPTY_IDENTITY;
      EXPECT_EQ(p.Only()[0], pool == &MaxPool ? -3 : 0);
    }
  }
}

TEST(MaxPool, GivesAnEmptyWindowOfIntegersTheirLowest) {
  for (const lf_type type : {LF_TYPE_U8, LF_TYPE_S8}) {
    for (const lf_empty_window promise : {LF_EMPTY_UNSPECIFIED, LF_EMPTY_IDENTITY}) {
      Problem p = Window(MaxPool(), {7}, type);
      p.params.kernel = p.params.dilation = {1, 2};
      p.params.padding = {.right = 1, .left = 1};
      p.contract.empty_window = promise;
      EXPECT_EQ(p.Allow()[0].exact, type == LF_TYPE_U8 ? 0 : -128);
    }
  }
}

TEST(MaxPool, TreatsNanAsTheContractSays) {
  Problem p = Window(MaxPool(), {1, kNan, 2});
  EXPECT_TRUE(Inside(1, p.Allow()[0]) && Inside(kNan, p.Allow()[0]));
  p.contract.nan = LF_NAN_PROPAGATE;
  EXPECT_TRUE(!Inside(2, p.Allow()[0]) && Inside(kNan, p.Allow()[0]));
  p.contract.nan = LF_NAN_IGNORE;
  EXPECT_EQ(p.Only()[0], 2);
}

TEST(MaxPool, OrdersZerosOnlyIfPromised) {
  for (const Values& row : {Values{-0.0, 0.0}, Values{0.0, -0.0}, Values{-0.0, -1}}) {
    Problem p = Window(MaxPool(), row);
    EXPECT_EQ(p.Allow()[0].flags, 0);
    p.contract.orders_zeros = true;
    EXPECT_EQ(p.Allow()[0].flags, Allowed::kSignedZero);
    EXPECT_EQ(std::signbit(p.Allow()[0].low), row[1] == -1);
  }
}

TEST(MaxPool, ConfusesDenormalsOnlyIfItFlushes) {
  Problem p = Window(MaxPool(), {0x1p-20, -0x1p-22}, LF_TYPE_F16);
  EXPECT_EQ(p.Only()[0], 0x1p-20);
  p.contract.flushes_denormals = true;
  EXPECT_TRUE(Inside(0, p.Allow()[0]) && Inside(-0x1p-22, p.Allow()[0]));
  EXPECT_FALSE(Inside(0x1p-14, p.Allow()[0]));
}

TEST(AvgPool, CountsPaddingOnlyIfAsked) {
  Problem p(AvgPool());
  p.params.kernel = {2, 2};
  p.params.padding = {.left = 1};
  p.Set(p.input, MakeShape(1, 2, 2, 2), {1, 10, 2, 20, 3, 30, 5, 50});
  p.output.shape = MakeShape(1, 1, 2, 2);
  EXPECT_EQ(p.Only(), (Values{2, 20, 2.75, 27.5}));
  p.params.count_padding = true;
  EXPECT_EQ(p.Only(), (Values{1, 10, 2.75, 27.5}));
}

TEST(AvgPool, Rescales) {
  Problem p = Window(AvgPool(), {10, 20, 31}, LF_TYPE_QU8);
  p.input.scale = 0.5;
  p.output.scale = 0.25;
  p.output.zero_point = 100;
  EXPECT_EQ(p.Only()[0], 141);  // 61 / 3 * 2 = 40.67
  EXPECT_DOUBLE_EQ(p.exact.value[0] * p.exact.unit, 61.0 / 6);
}

TEST(AddAndMul, BroadcastBothWays) {
  for (const auto op : {&Add, &Mul}) {
    Problem p(op());
    p.Set(p.input, MakeShape(2, 1, 1, 1, 1, 2), {1, 2, 3, 4});
    p.Set(p.input2, MakeShape(1, 1, 2, 1, 1, 1), {10, 100});
    p.output.shape = MakeShape(2, 1, 2, 1, 1, 2);
    const Values sums = {11, 12, 101, 102, 13, 14, 103, 104};
    const Values products = {10, 20, 100, 200, 30, 40, 300, 400};
    EXPECT_EQ(p.Only(), op == &Add ? sums : products);
  }
}

TEST(AddAndMul, RoundOnceAndOverflowToInfinity) {
  for (const auto op : {&Add, &Mul}) {
    Problem p(op(), LF_TYPE_F16);
    p.contract.accumulator = LF_ACCUMULATE_F16;
    p.Set(p.input, MakeShape(3), {2050, 65504, 0x1p-24});
    p.Set(p.input2, MakeShape(3), {3, 64, 0.25});
    p.output.shape = MakeShape(3);
    EXPECT_EQ(p.Only(), (op == &Add ? Values{2052, kInf, 0.25} : Values{6152, kInf, 0}));
    EXPECT_EQ(p.Allow()[0].flags, Allowed::kTie);  // 2053 and 6150
  }
}

TEST(AddAndMul, UseBothScales) {
  for (const auto op : {&Add, &Mul}) {
    Problem p(op(), LF_TYPE_QS8);
    p.Set(p.input, MakeShape(2), {7, -9});
    p.Set(p.input2, MakeShape(1), {3});
    p.input.scale = 0.5;
    p.input2.scale = 4;
    p.output = {.shape = MakeShape(2), .zero_point = -1, .scale = 2};
    EXPECT_EQ(p.Only(), (op == &Add ? Values{7, 3} : Values{20, -28}));
    EXPECT_EQ(p.exact.value[0] * p.exact.unit, op == &Add ? 15.5 : 42);
  }
}

TEST(Softmax, NormalizesEachRow) {
  Problem p(Softmax(), LF_TYPE_F16);
  p.output.shape = MakeShape(1, 2, 1, 3);
  p.Set(p.input, p.output.shape, {1000, 1000, -kInf, 0, 1, 0});
  // 1 / (2 + e) = 0.211942 and e / (2 + e) = 0.576117, to the nearest half.
  EXPECT_EQ(p.Only(), (Values{0.5, 0.5, 0, 1736 * 0x1p-13, 1180 * 0x1p-11, 1736 * 0x1p-13}));
}

TEST(Softmax, AppliesBothScales) {
  Problem p(Softmax(), LF_TYPE_QU8);
  p.output = {.shape = MakeShape(2, 1, 1, 2), .scale = 0x1p-8};
  p.Set(p.input, p.output.shape, {5, 7, 200, 0});
  p.input.scale = std::log(3.0f) / 2;
  EXPECT_EQ(p.Only(), (Values{64, 192, 255, 0}));
}

TEST(Softmax, LeavesUndefinedRowsOpen) {
  Problem p(Softmax());
  p.output.shape = MakeShape(3, 1, 1, 2);
  p.Set(p.input, p.output.shape, {1, kNan, 1, kInf, -kInf, -kInf});
  for (const Allowed& allowed : p.Allow()) EXPECT_TRUE(allowed.flags & Allowed::kUnchecked);
  p.contract.nan = LF_NAN_PROPAGATE;
  EXPECT_EQ(p.Allow()[0].flags, Allowed::kNan);
}

}  // namespace
}  // namespace lanefuzz::reference
