// Correct floating-point kernels fall inside the allowed values, and wrong ones outside.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <span>

#include "reference/exponential.h"
#include "reference/rounding.h"
#include "reference/testing.h"

namespace lanefuzz::reference {
namespace {

// A machine that computes in f32, then rounds to its accumulator and perhaps flushes.
struct Machine {
  lf_type type;
  lf_accumulator accumulator;
  bool flushes;

  float Flush(float x, const Precision& format) const {
    return flushes && std::abs(x) < format.min_normal ? 0 : x;
  }
  float Store(float x) const {
    return type == LF_TYPE_F32 ? x : (type == LF_TYPE_F16 ? kF16 : kBf16).Nearest(x);
  }
  float Load(float x) const { return Flush(x, type == LF_TYPE_F16 ? kHalf : kSingle); }
  float Output(float x) const { return Load(Store(x)); }
  float Round(float x) const {
    return Flush(accumulator == LF_ACCUMULATE_F16 ? RoundToHalf(x) : x, PrecisionOf(accumulator));
  }

  float Serial(const Values& x, const Values& w, bool fused) const {
    float sum = 0;
    for (size_t i = 0; i < x.size(); ++i) {
      const float a = Load(x[i]), b = Load(w[i]);
      sum = Round(fused ? std::fma(a, b, sum) : sum + Round(a * b));
    }
    return sum;
  }

  float Pairwise(std::span<const double> x, std::span<const double> w) const {
    if (x.size() == 1) return Round(Load(x[0]) * Load(w[0]));
    const size_t half = x.size() / 2;
    return Round(Pairwise(x.first(half), w.first(half)) +
                 Pairwise(x.subspan(half), w.subspan(half)));
  }

  Problem Pose(const Reference& reference) const {
    Problem p(reference, type);
    p.contract = {.accumulator = accumulator, .flushes_denormals = flushes};
    return p;
  }

  Values Draw(Random& random, int count, double low, double high) const {
    Values values(count);
    for (double& x : values) x = Store(random.Real(low, high));
    return values;
  }

  // From where values are denormal to where sums of them overflow.
  double Size(Random& random) const {
    return std::ldexp(1, type == LF_TYPE_F16 ? random.Integer(-20, 15) : random.Integer(-140, 127));
  }
};

constexpr Machine kMachines[] = {
    {LF_TYPE_F32, LF_ACCUMULATE_F32, false},  {LF_TYPE_F32, LF_ACCUMULATE_F32, true},
    {LF_TYPE_F16, LF_ACCUMULATE_F32, false},  {LF_TYPE_F16, LF_ACCUMULATE_F32, true},
    {LF_TYPE_F16, LF_ACCUMULATE_F16, false},  {LF_TYPE_F16, LF_ACCUMULATE_F16, true},
    {LF_TYPE_BF16, LF_ACCUMULATE_F32, false}, {LF_TYPE_BF16, LF_ACCUMULATE_F32, true},
};

TEST(Output, RoundsToBf16WithTiesToEvenAndNeverTruncates) {
  Problem p(Add(), LF_TYPE_BF16);
  p.Set(p.input, MakeShape(4), {256, 258, 256, 0x1.fep127});
  p.Set(p.input2, MakeShape(4), {1, 1, 1.5, 0x1p119});
  p.output.shape = MakeShape(4);
  EXPECT_EQ(p.Only(), (Values{256, 260, 258, kInf}));
}

TEST(Output, RoundsAsTheHalfLibraryDoesAroundEveryHalfAndTie) {
  Values x;
  for (uint32_t bits = 0x32000000; bits <= 0x48000000; bits += 0x1000) {  // 2^-27 to 2^17
    for (const uint32_t near : {bits - 1, bits, bits + 1}) {
      x.push_back(std::bit_cast<float>(near) * (bits & 0x4000 ? -1 : 1));
    }
  }
  Problem p(Mul(), LF_TYPE_F16);
  p.output.shape = MakeShape(x.size());
  p.Set(p.input, p.output.shape, x);
  p.Set(p.input2, MakeShape(1), {1});
  std::transform(x.begin(), x.end(), x.begin(), RoundToHalf);
  EXPECT_EQ(p.Only(), x);
}

TEST(Sum, AllowsEveryOrder) {
  constexpr int kTrials = 4000;
  constexpr double kSpecial[] = {0, kInf, -kInf, kNan};
  Random random;
  for (const Machine& m : kMachines) {
    int checked = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const int count = random.Integer(1, trial % 2 ? 3 : 60);
      const double x_size = m.Size(random), w_size = m.Size(random);
      Values x = m.Draw(random, count, trial % 3 ? -x_size : 0, x_size);
      Values w = m.Draw(random, count, 0, w_size);
      if (trial % 5 == 0) x[0] = kSpecial[random.Integer(0, 3)];
      Problem p = m.Pose(FullyConnected());
      p.SetDot(x, w);
      const Allowed allowed = p.Allow()[0];
      checked += !(allowed.flags & Allowed::kUnchecked);
      for (int direction = 0; direction < 2; ++direction) {
        for (const float sum : {m.Serial(x, w, false), m.Serial(x, w, true), m.Pairwise(x, w)}) {
          ASSERT_TRUE(Inside(m.Output(sum), allowed)) << "trial " << trial << ": " << sum;
        }
        std::reverse(x.begin(), x.end());
        std::reverse(w.begin(), w.end());
      }
    }
    EXPECT_GT(checked, kTrials / 2);
  }
}

TEST(Sum, AllowsTheWorstOrderAndLittleMore) {
  // Each half ulp is lost to a tie.
  Values x(101, 0x1p-24);
  x[0] = 1;
  Problem p(FullyConnected());
  p.SetDot(x, Values(101, 1));
  EXPECT_TRUE(Inside(1, p.Allow()[0]));
  EXPECT_FALSE(Inside(1 - 0x1p-23, p.Allow()[0]));
  p.contract.extra_error = 0x1p-23;
  EXPECT_TRUE(Inside(1 - 0x1p-23, p.Allow()[0]));
}

TEST(Sum, RejectsADroppedTerm) {
  Random random;
  for (const Machine& m : kMachines) {
    Values x = m.Draw(random, 16, 0.5, 1), w = m.Draw(random, 16, 0.5, 1);
    Problem p = m.Pose(FullyConnected());
    p.SetDot(x, w);
    x.pop_back();
    EXPECT_FALSE(Inside(m.Output(m.Serial(x, w, true)), p.Allow()[0]));
  }
}

TEST(Sum, IsExactForSmallIntegersHoweverLong) {
  Problem p = kMachines[4].Pose(FullyConnected());
  Values x(3000, 0);
  std::fill_n(x.begin(), 2048, 1);
  p.SetDot(x, Values(3000, 1));
  EXPECT_EQ(p.Only()[0], 2048);
  for (const double first : {2.0, 0.5}) {  // too large a sum, or not all integers
    x[0] = first;
    p.SetDot(x, Values(3000, 1));
    EXPECT_TRUE(p.Allow()[0].flags & Allowed::kUnchecked);
  }
}

TEST(Sum, RejectsTruncationAndWrongTiesInHalfOutputs) {
  Problem p(FullyConnected(), LF_TYPE_F16);
  p.SetDot({1, 0.75}, {1, 0x1p-10});
  EXPECT_EQ(p.Only()[0], 1 + 0x1p-10);
  p.SetDot({2048, 1}, {1, 1});
  EXPECT_EQ(p.Only()[0], 2048);
  EXPECT_EQ(p.Allow()[0].flags, Allowed::kTie);
  p.SetDot({2048, 3}, {1, 1});
  EXPECT_EQ(p.Only()[0], 2052);
}

TEST(Sum, IsUncheckedOnlyIfSomeOrderOverflows) {
  Problem p = kMachines[4].Pose(FullyConnected());
  p.SetDot({40000, -40000, 100}, {1, 1, 1});
  EXPECT_EQ(p.Allow()[0].flags, 0);
  p.SetDot({40000, -40000, 40000}, {1, 1, 1});
  EXPECT_TRUE(p.Allow()[0].flags & Allowed::kUnchecked);
  p.SetDot({kInf, -100, -100}, {1, 1, 1});
  EXPECT_EQ(p.Only()[0], kInf);
  p.SetDot({kInf, -40000, -40000}, {1, 1, 1});
  EXPECT_TRUE(Inside(kNan, p.Allow()[0]));
}

TEST(Sum, AllowsFlushingOnlyIfPromised) {
  Problem p(FullyConnected());
  for (const bool flushes : {false, true}) {
    p.contract.flushes_denormals = flushes;
    p.SetDot({0x1p-130, 1}, {0x1p127, 1});
    EXPECT_EQ(Inside(1, p.Allow()[0]), flushes);
    p.SetDot({0x1p-70}, {0x1p-70});
    EXPECT_EQ(Inside(0, p.Allow()[0]), flushes);
    p.SetDot({0x1p-130}, {kInf});
    EXPECT_EQ(Inside(kNan, p.Allow()[0]), flushes);
  }
}

TEST(Sum, AllowsSkippingAZeroWeightOnlyIfPromised) {
  Problem p(FullyConnected());
  for (const bool skips : {false, true}) {
    p.contract.skips_zeros = skips;
    p.SetDot({kInf, 2}, {0, 3});
    EXPECT_EQ(Inside(6, p.Allow()[0]), skips);
    p.SetDot({kInf, 2}, {1, 0});
    EXPECT_FALSE(Inside(0, p.Allow()[0]));
  }
}

TEST(Clamp, TurnsNanIntoZeroOnlyByFlushingADenormalBound) {
  Problem p(FullyConnected());
  p.SetDot({kNan}, {1});
  for (const float bound : {0x1p-127F, 0x1p-126F}) {
    for (const bool flushes : {false, true}) {
      p.params.output_min = bound;
      p.contract.flushes_denormals = flushes;
      EXPECT_EQ((p.Allow()[0].flags & Allowed::kFlushedBound) != 0, flushes && bound < 0x1p-126F);
    }
  }
}

TEST(Clamp, TreatsNanAsTheContractSays) {
  Problem p(FullyConnected());
  p.params.output_max = 6;
  p.SetDot({kInf}, {1});
  EXPECT_EQ(p.Only()[0], 6);
  EXPECT_EQ(p.Allow()[0].flags, Allowed::kClamped);
  p.SetDot({kInf, kInf}, {1, -1});
  EXPECT_FALSE(Inside(0, p.Allow()[0]));
  EXPECT_EQ(p.Allow()[0].flags, Allowed::kNan | Allowed::kClampBound);
  p.contract.nan = LF_NAN_PROPAGATE;
  EXPECT_EQ(p.Allow()[0].flags, Allowed::kNan);
  p.contract.nan = LF_NAN_IGNORE;
  EXPECT_EQ(p.Allow()[0].flags, Allowed::kClampBound);
}

TEST(AvgPool, AllowsDivisionOrAReciprocalButNoOtherDivisor) {
  Random random;
  for (const Machine& m : kMachines) {
    for (int trial = 0; trial < 2000; ++trial) {
      const int count = random.Integer(1, 12);
      const double size = trial % 2 ? m.Size(random) : 20;
      Values x = m.Draw(random, count, size / 2, size);
      if (trial % 4 == 0) std::transform(x.begin(), x.end(), x.begin(), RoundToInteger);
      Problem p = m.Pose(AvgPool());
      p.params.kernel = {1, count};
      p.Set(p.input, MakeShape(1, 1, count, 1), x);
      p.output.shape = MakeShape(1, 1, 1, 1);
      const Allowed allowed = p.Allow()[0];
      const float sum = m.Serial(x, Values(count, 1), false);
      ASSERT_TRUE(Inside(m.Output(m.Round(sum / count)), allowed)) << trial;
      ASSERT_TRUE(Inside(m.Output(m.Round(sum * m.Round(1.0f / count))), allowed)) << trial;
      if (size == 20) ASSERT_FALSE(Inside(m.Output(sum / (count + 1)), allowed)) << trial;
    }
  }
}

// Through exp2, which is the least accurate of the usual ways to reduce the argument.
Values SoftmaxOn(const Machine& m, const Values& x, float exp_error) {
  const float max = m.Load(*std::max_element(x.begin(), x.end()));
  Values y;
  for (const double v : x) {
    const float argument = m.Round(m.Round(m.Load(v) - max) * m.Round(1 / std::log(2.0)));
    y.push_back(m.Round(std::exp2(argument) * (y.empty() ? 1 + exp_error : 1)));
  }
  float sum = 0;
  for (const double v : y) sum = m.Round(sum + v);
  const float reciprocal = m.Round(1 / sum);
  for (double& v : y) v = m.Output(m.Round(v * reciprocal));
  return y;
}

TEST(Exponential, AgreesWithTheCLibrary) {
  Random random;
  for (int i = 0; i < 100000; ++i) {
    const double x = -random.Real(0, i % 2 == 0 ? 2 : 700);
    ASSERT_NEAR(Exponential(x) / std::exp(x), 1, kOwnRoundoff) << x;
  }
  EXPECT_EQ(Exponential(0), 1);
  EXPECT_EQ(Exponential(-INFINITY), 0);
  EXPECT_TRUE(std::isnan(Exponential(NAN)));
}

TEST(Softmax, AllowsAnAccurateExp) {
  Random random;
  for (const Machine& m : kMachines) {
    for (int trial = 0; trial < 500; ++trial) {
      const double size = trial % 2 ? m.Size(random) : random.Real(0, 60);
      const Values x = m.Draw(random, random.Integer(1, 40), -size, size);
      Problem p = m.Pose(Softmax());
      p.output.shape = MakeShape(1, 1, 1, x.size());
      p.Set(p.input, p.output.shape, x);
      const std::vector<Allowed> allowed = p.Allow();
      const Values y = SoftmaxOn(m, x, 0);
      for (size_t c = 0; c < x.size(); ++c) {
        ASSERT_TRUE(Inside(y[c], allowed[c])) << trial << ": " << y[c] << " " << allowed[c].exact;
        ASSERT_GE(allowed[c].low, 0);
      }
    }
  }
}

TEST(Softmax, RejectsARoughExpUnlessDeclared) {
  const Values x = {0, 1, 2};
  Problem p(Softmax());
  p.output.shape = MakeShape(1, 1, 1, 3);
  p.Set(p.input, p.output.shape, x);
  const double rough = SoftmaxOn(kMachines[0], x, 1e-5)[0];
  EXPECT_FALSE(Inside(rough, p.Allow()[0]));
  p.contract.extra_error = 2e-5;
  EXPECT_TRUE(Inside(rough, p.Allow()[0]));
}

}  // namespace
}  // namespace lanefuzz::reference
