// Bit-exact models of correct quantized kernels, which start from the scales, fall inside the
// allowed values even next to a tie. Wrong ones fall outside.
#include <gemmlowp/fixedpoint/fixedpoint.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "reference/testing.h"

namespace lanefuzz::reference {
namespace {

constexpr int kTrials = 20000;

int32_t ByGemmlowp(int32_t sum, double multiplier) {
  int exponent = 0;
  int64_t mantissa = std::llround(std::ldexp(std::frexp(multiplier, &exponent), 31));
  if (mantissa > INT32_MAX) mantissa /= 2, ++exponent;
  const int32_t shifted = gemmlowp::ShiftLeft(sum, std::max(exponent, 0));
  const int32_t product =
      gemmlowp::SaturatingRoundingDoublingHighMul(shifted, static_cast<int32_t>(mantissa));
  return gemmlowp::RoundingDivideByPOT(product, std::max(-exponent, 0));
}

// An f32 multiplier applied exactly, with one rounding, ties up.
double ByWideProduct(int32_t sum, float multiplier) {
  return std::floor(static_cast<long double>(sum) * multiplier + 0.5L);
}

double Stored(const Problem& p, double steps) {
  return std::clamp<double>(steps + p.output.zero_point, p.params.output_min, p.params.output_max);
}

// Chooses the output's scale and zero point so that `real` is within a few roundings of a tie.
void AimAtTie(Problem& p, double real, Random& random) {
  const int below = random.Integer(0, 254);
  p.output.zero_point = real < 0 ? random.Integer(below + 1, 255) : random.Integer(0, 254 - below);
  const double nudge = 1 + random.Integer(-4, 4) * 0x1p-24;
  p.output.scale = real == 0 ? 1 : std::abs(real) / (below + 0.5) * nudge;
}

Problem Requantization(int32_t sum, lf_requantization scheme) {
  Problem p(FullyConnected(), LF_TYPE_QU8);
  p.contract.requantization = scheme;
  p.SetDot({0}, {0});
  p.Set(p.bias, MakeShape(1), {static_cast<double>(sum)});
  return p;
}

TEST(Requantization, AgreesWithEachSchemeNextToTies) {
  Random random;
  int disagreements = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const int32_t sum = random.Scale(0, 29) * (trial % 2 ? 1 : -1);
    Problem p = Requantization(sum, LF_REQUANTIZE_F32);
    const float in = p.input.scale = random.Scale(-9, 2), w = p.weights.scale = random.Scale(-9, 2);
    AimAtTie(p, double{in} * w * sum, random);
    const float out = p.output.scale, single = in * w / out, converted = sum;
    const float zero_point = p.output.zero_point;

    const Allowed bounded = p.Allow()[0];
    ASSERT_LE(bounded.high - bounded.low, 1);
    for (const float steps : {std::rint(converted * single), std::round(converted * (in / out * w)),
                              std::rint(converted * in * w / out),
                              std::rint(converted * single + zero_point) - zero_point}) {
      ASSERT_TRUE(Inside(Stored(p, steps), bounded)) << trial;
    }
    ASSERT_TRUE(Inside(Stored(p, ByWideProduct(sum, single)), bounded)) << trial;

    p.contract.requantization = LF_REQUANTIZE_F32_EXACT;
    const double through_single = p.Only()[0];
    ASSERT_EQ(through_single, Stored(p, std::rint(converted * single))) << trial;

    p.contract.requantization = LF_REQUANTIZE_GEMMLOWP;
    const double fixed = Stored(p, ByGemmlowp(sum, double{in} * w / out));
    ASSERT_EQ(p.Only()[0], fixed) << trial;
    disagreements += fixed != through_single;

    p.contract.requantization = LF_REQUANTIZE_FIXED_POINT;
    const Allowed fixed_point = p.Allow()[0];
    ASSERT_TRUE(Inside(fixed, fixed_point)) << trial;
    ASSERT_TRUE(Inside(Stored(p, ByGemmlowp(sum, single)), fixed_point)) << trial;
  }
  EXPECT_GT(disagreements, kTrials / 10);  // or the cases were not near ties
}

TEST(Requantization, FollowsGemmlowpAroundPowersOfTwo) {
  for (int exponent = -6; exponent <= 2; ++exponent) {
    // The second pair's product is so near a power of two that its mantissa rounds up to one.
    for (const auto& [in, w] : {std::pair{1.0f, 1.0f},
                                {1 + 0x1p-23f, 1 - 0x1p-23f},
                                {1 - 0x1p-24f, 1.0f},
                                {1 + 0x1p-23f, 1.0f}}) {
      for (int32_t sum = -100; sum <= 100; ++sum) {
        Problem p = Requantization(sum, LF_REQUANTIZE_GEMMLOWP);
        p.input.scale = std::ldexp(in, exponent);
        p.weights.scale = w;
        p.output.zero_point = 128;
        const double expected = Stored(p, ByGemmlowp(sum, double{p.input.scale} * w));
        ASSERT_EQ(p.Only()[0], expected);
        p.contract.requantization = LF_REQUANTIZE_FIXED_POINT;
        ASSERT_TRUE(Inside(expected, p.Allow()[0]));
        ASSERT_TRUE(Inside(Stored(p, ByGemmlowp(sum, p.input.scale * w)), p.Allow()[0]));
      }
    }
  }
}

TEST(Requantization, TellsTiesAndDoubleRoundingApart) {
  const auto allow = [](int32_t sum, lf_requantization scheme) {
    Problem p = Requantization(sum, scheme);
    p.output.scale = 4;
    const Allowed allowed = p.Allow()[0];
    EXPECT_EQ(allowed.flags, sum % 4 == 2 ? Allowed::kTie : 0);
    return Values{allowed.low, allowed.high};
  };
  EXPECT_EQ(allow(10, LF_REQUANTIZE_F32), (Values{2, 3}));
  EXPECT_EQ(allow(10, LF_REQUANTIZE_F32_EXACT), (Values{2, 2}));
  EXPECT_EQ(allow(10, LF_REQUANTIZE_GEMMLOWP), (Values{3, 3}));
  EXPECT_EQ(allow(11, LF_REQUANTIZE_F32), (Values{3, 3}));
  EXPECT_EQ(allow(9, LF_REQUANTIZE_F32), (Values{2, 2}));
  EXPECT_EQ(allow(9, LF_REQUANTIZE_GEMMLOWP), (Values{3, 3}));  // 4.5 -> 5, then 2.5 -> 3
  EXPECT_EQ(allow(9, LF_REQUANTIZE_FIXED_POINT), (Values{2, 3}));
  EXPECT_EQ(allow(8, LF_REQUANTIZE_FIXED_POINT), (Values{2, 2}));
}

TEST(Requantization, AddsTheDeclaredError) {
  Problem p = Requantization(200499, LF_REQUANTIZE_F32);
  p.output.scale = 1000;
  EXPECT_EQ(p.Only()[0], 200);
  p.contract.extra_error = 0.002;
  EXPECT_TRUE(Inside(201, p.Allow()[0]) && !Inside(199, p.Allow()[0]));
}

TEST(Requantization, IsUncheckedIfTheSumCanOverflow) {
  Problem p = Requantization(INT32_MAX - 1, LF_REQUANTIZE_F32);
  p.SetDot({1, 1}, {1, -5});
  EXPECT_FALSE(p.Allow()[0].flags & Allowed::kUnchecked);
  p.SetDot({1, 1}, {2, -5});
  EXPECT_TRUE(p.Allow()[0].flags & Allowed::kUnchecked);
}

// Two integer multipliers with one shift, the larger of 21 bits.
double AddBySharedShift(int a, int b, float a_ratio, float b_ratio) {
  const int shift = 20 - std::ilogb(std::max(a_ratio, b_ratio));
  const double sum = a * double{std::rint(std::ldexp(a_ratio, shift))} +
                     b * double{std::rint(std::ldexp(b_ratio, shift))};
  return std::floor(std::ldexp(sum, -shift) + 0.5);
}

// Each input is widened by 20 bits and brought to a common scale; then their sum is requantized.
double AddByCommonScale(int a, int b, double a_scale, double b_scale, double output_scale) {
  const double common = 2 * std::max(a_scale, b_scale);
  const int32_t sum = ByGemmlowp(a << 20, a_scale / common) + ByGemmlowp(b << 20, b_scale / common);
  return ByGemmlowp(sum, std::ldexp(common / output_scale, -20));
}

TEST(Add, AllowsFloatAndFixedPointNextToTies) {
  Random random;
  int sharp = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Problem p(Add(), LF_TYPE_QU8);
    const int za = p.input.zero_point = random.Integer(0, 255), a = random.Integer(0, 255) - za;
    const int zb = p.input2.zero_point = random.Integer(0, 255), b = random.Integer(0, 255) - zb;
    const float sa = p.input.scale = random.Scale(-4, 0), sb = p.input2.scale = random.Scale(-4, 0);
    p.output.shape = MakeShape(1);
    p.Set(p.input, MakeShape(1), {static_cast<double>(a)});
    p.Set(p.input2, MakeShape(1), {static_cast<double>(b)});
    AimAtTie(p, a * double{sa} + b * double{sb}, random);
    const float out = p.output.scale, ra = sa / out, rb = sb / out, zo = p.output.zero_point;
    const float folded = (a + za) * ra + ((b + zb) * rb + (zo - za * ra - zb * rb));
    const Allowed allowed = p.Allow()[0];
    for (const double steps :
         Values{std::rint((a * sa + b * sb) * (1 / out)), std::rint(folded) - zo,
                AddBySharedShift(a, b, ra, rb), AddByCommonScale(a, b, sa, sb, out)}) {
      ASSERT_TRUE(Inside(Stored(p, steps), allowed)) << trial;
    }
    // A fiftieth of a step from the tie, only the nearer output is allowed.
    p.output.scale *= 1 + 0.02 / std::abs(allowed.exact - zo);
    sharp += !std::isnan(p.Only()[0]);
  }
  EXPECT_GT(sharp, kTrials * 0.95);
}

TEST(AvgPool, AllowsFloatAndFixedPointNextToTies) {
  Random random;
  for (int trial = 0; trial < kTrials; ++trial) {
    Problem p(AvgPool(), LF_TYPE_QU8);
    const int count = random.Integer(1, 12), zero_point = random.Integer(0, 255);
    Values x(count);
    int32_t sum = 0;
    for (double& v : x) sum += v = random.Integer(0, 255) - zero_point;
    p.params.kernel = {1, count};
    p.Set(p.input, MakeShape(1, 1, count, 1), x);
    p.input.zero_point = zero_point;
    const float in = p.input.scale = random.Scale(-4, 0);
    p.output.shape = MakeShape(1, 1, 1, 1);
    AimAtTie(p, double{in} * sum / count, random);
    const float ratio = in / p.output.scale, multiplier = in / (p.output.scale * count);
    const float stored_mean = (sum + count * zero_point) * (1.0f / count);
    const Allowed allowed = p.Allow()[0];
    ASSERT_LE(allowed.high - allowed.low, 1);
    for (const double steps : Values{std::rint(sum * multiplier), ByWideProduct(sum, multiplier),
                                     std::rint(stored_mean * ratio - zero_point * ratio)}) {
      ASSERT_TRUE(Inside(Stored(p, steps), allowed)) << trial;
    }
    p.contract.requantization = LF_REQUANTIZE_FIXED_POINT;
    ASSERT_TRUE(Inside(Stored(p, ByGemmlowp(sum, multiplier)), p.Allow()[0])) << trial;
  }
}

TEST(Softmax, AllowsFloatOrATableNextToTies) {
  Random random;
  int loose = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Problem p(Softmax(), LF_TYPE_QU8);
    Values x(random.Integer(1, trial % 10 ? 20 : 2000));
    for (double& v : x) v = random.Integer(0, 255);
    const double max = *std::max_element(x.begin(), x.end());
    x[0] = std::max(max - random.Integer(0, 40), 0.0);
    x.push_back(max);
    const float scale = p.input.scale = random.Scale(-6, -3);
    p.output.shape = MakeShape(1, 1, 1, x.size());
    p.Set(p.input, p.output.shape, x);
    p.Allow();
    AimAtTie(p, p.exact.value[0], random);

    const double one = std::min(UINT32_MAX / static_cast<double>(x.size()), 0x1p23 - 1);
    const auto entry = [&](double v) { return std::rint(one * std::exp((v - max) * scale)); };
    const auto single = [&](float v) {
      return std::exp(v * scale - static_cast<float>(max) * scale);
    };
    double entries = 0;
    float singles = 0;
    for (const double v : x) entries += entry(v), singles += single(v);
    const float in_single = single(x[0]) * (1 / singles) * (1 / p.output.scale);
    const double by_table = Stored(p, std::round(entry(x[0]) / entries / p.output.scale));
    ASSERT_TRUE(Inside(Stored(p, std::rint(in_single)), p.Allow()[0])) << trial;
    p.contract.requantization = LF_REQUANTIZE_FIXED_POINT;
    const Allowed allowed = p.Allow()[0];
    ASSERT_TRUE(Inside(by_table, allowed)) << trial;
    loose += allowed.high - allowed.low > 1;
  }
  EXPECT_LT(loose, 100);
}

}  // namespace
}  // namespace lanefuzz::reference
