// Holds the references of unary, reduce, transpose and concat to the C library and to values worked
// out by hand, and their bounds to model kernels: a right one passes, and a wrong one does not.
#include "reference/functions.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "reference/elementary.h"
#include "testers/case/edit.h"
#include "testers/check/compare.h"
#include "testers/check/kernel.h"
#include "testers/text/case_line.h"

namespace lanefuzz::functions_test {
namespace {

using Doubles = std::vector<double>;
using Long = long double;

// `model` gives the outputs from the first input.
bool Passes(const std::string& line, const std::function<Doubles(Doubles)>& model,
            const lf_contract& contract = {}) {
  Problem problem;
  problem.Prepare(ParseCase(line));
  const auto& allowed = problem.Expect(0, contract).allowed;
  const reference::Operands& o = problem.stage(0).operands;
  const Doubles outputs = model({o[0].values.begin(), o[0].values.end()});
  return std::ranges::equal(outputs, allowed, [&](double y, const reference::Allowed& a) {
    return IsAllowed(o.output().format->stored().Nearest(y), a, o.params);
  });
}

bool Allows(const std::string& line, const Doubles& outputs, const lf_contract& contract = {}) {
  return Passes(line, [&](const Doubles&) { return outputs; }, contract);
}

auto Each(float (*function)(float)) {
  return [=](Doubles values) {
    for (double& x : values) x = function(static_cast<float>(x));
    return values;
  };
}

// They pass, and do not if any one is a little off.
void ExpectOnly(const std::string& line, const Doubles& outputs) {
  EXPECT_TRUE(Allows(line, outputs)) << line;
  for (size_t i = 0; i < outputs.size(); ++i) {
    Doubles moved = outputs;
    moved[i] = std::isfinite(moved[i]) ? moved[i] + 0x1p-14 : 0;
    EXPECT_FALSE(Allows(line, moved)) << line << ": output " << i;
  }
}

Long Logistic(Long x) { return 1 / (1 + std::exp(-x)); }
Long Soft(Long x) { return x > 100 ? x : std::log1p(std::exp(x)); }

TEST(Functions, AgreeWithTheCLibrary) {
  constexpr reference::Function::Parameters kP = {1.5, 0.25, -0.5, -0.125, 7};
#define OF_X(...) [](Long x) -> Long { return __VA_ARGS__; }
  const std::map<std::string_view, Long (*)(Long)> formulas = {
      {"abs", OF_X(std::fabs(x))},
      {"negate", OF_X(0 - x)},
      {"sign", OF_X(x / std::fabs(x))},
      {"step", OF_X(!std::signbit(x))},
      {"relu", OF_X((x + std::fabs(x)) / 2)},
      {"leaky_relu", OF_X(x > 0 ? x : 1.5L * x)},
      {"clamp", OF_X(x)},
      {"scale", OF_X(std::fma(1.5L, x, 0.25L))},
      {"square", OF_X(std::pow(x, 2))},
      {"floor", OF_X(std::floor(x))},
      {"ceil", OF_X(std::ceil(x))},
      {"trunc", OF_X(std::trunc(x))},
      {"round", OF_X(std::round(x))},
      {"sin", OF_X(std::sin(x))},
      {"cos", OF_X(std::cos(x))},
      {"sqrt", OF_X(std::sqrt(x))},
      {"rsqrt", OF_X(std::pow(x, -0.5L))},
      {"cbrt", OF_X(std::cbrt(x))},
      {"exp", OF_X(std::exp(x))},
      {"expm1", OF_X(std::expm1(x))},
      {"log", OF_X(std::log(x))},
      {"tanh", OF_X(std::tanh(x))},
      {"sigmoid", OF_X(Logistic(x))},
      {"hardsigmoid", OF_X(std::fmin(std::fmax(x + 3, 0), 6) / 6)},
      {"hardswish", OF_X(x * std::fmin(std::fmax(x + 3, 0), 6) / 6)},
      {"elu", OF_X(x > 0 ? x : 1.5L * std::expm1(x))},
      {"softplus", OF_X(Soft(x))},
      {"silu", OF_X(x * Logistic(x))},
      {"gelu", OF_X(x / 2 * std::erfc(-x / std::sqrt(2.0L)))},
      {"gelu_tanh", OF_X(x * Logistic(std::sqrt(8 / M_PIl) * (x + 0.044715L * x * x * x)))},
      {"gelu_quick", OF_X(x * Logistic(1.702L * x))},
      {"xielu",
       OF_X(x / 4 + (x > 0 ? Soft(-0.5L) * x * x
                           : (Soft(1.5L) + 0.25L) * (std::expm1(std::fmin(x, -0.125L)) - x)))},
      {"swiglu_oai", OF_X(std::fmin(x, 7) * Logistic(1.5L * std::fmin(x, 7)))},
      {"swiglu_clamp", OF_X(std::fmin(x, 7) * Logistic(std::fmin(x, 7)))}};
#undef OF_X
  Random random(1);
  for (const reference::Function& function : reference::Functions()) {
    for (int i = 0; i < 4000; ++i) {
      // Half are where activations bend, and half are anywhere in f32.
      const int exponent = i % 2 == 0 ? i / 2 % 12 - 4 : i / 2 % 277 - 149;
      const auto x = static_cast<float>(
          std::ldexp((1 + 0x1p-23 * random.Below(1 << 23)) * (random.OneIn(2) ? 1 : -1), exponent));
      const auto [value, magnitude] = function.at(x, kP);
      const auto expected = static_cast<double>(formulas.at(function.name)(x));
      if (std::isnan(expected) || expected > 1e300) {
        ASSERT_TRUE(std::isnan(expected) ? std::isnan(value) : value > 1e300) << function.name;
        continue;
      }
      ASSERT_NEAR(value, expected, reference::kElementaryError * magnitude + 1e-250)
          << function.name << " of " << x;
    }
  }
}

TEST(Functions, GatesMultiplyTheResult) {
  ExpectOnly("unary function=relu gate=input2 shape=2 input_data=-1,2 input2_data=5,-7", {0, -14});
  const std::string halves = "unary function=square shape=2x1 input_data=2,3,4,5 gate=";
  ExpectOnly(halves + "second_half", {12, 80});
  ExpectOnly(halves + "first_half", {18, 100});
  // The sigmoid of 0 is a half, and both inputs are cut at the limit.
  ExpectOnly(
      "unary function=swiglu_oai alpha=0 limit=4 gate=input2 shape=2 input_data=9,-9 "
      "input2_data=-9,1",
      {-6, -9});
  ExpectOnly("unary function=clamp output_min=-1 output_max=2 shape=3 input_data=-5,1,5",
             {-1, 1, 2});
}

float InHalf(float x) { return static_cast<float>(reference::kF16.Nearest(x)); }

TEST(Functions, EachMemberOfTheContractAllowsItsOwnError) {
  constexpr double kUlps = 0x1p-21;
  const struct {
    const char* fields;
    float (*model)(float);
    lf_contract with, without = {.relative_error = kUlps};
  } rows[] = {
      {"exp", [](float x) { return std::exp(x) * (1 + 0x1p-20F); }, {.relative_error = 3 * kUlps}},
      {"expm1 data=tiny", [](float x) { return std::exp(x) - 1; }, {.absolute_error = 0x1p-23}},
      {"gelu",
       [](float x) { return x / 2 * (1 + std::erf(x * 0.70710678F)); },
       {.relative_error = kUlps, .argument_error = 0x1p-23}},
      {"tanh",
       [](float x) { return std::tanh(InHalf(x)); },
       {.relative_error = kUlps, .argument_rounding = LF_NARROW_F16}},
      {"tanh",
       [](float x) { return InHalf(std::tanh(x)); },
       {.relative_error = kUlps, .result_rounding = LF_NARROW_F16}},
      {"exp",
       [](float x) { return std::exp(std::fmin(x, 5.0F)); },
       {.relative_error = kUlps, .argument_min = -100, .argument_max = 5}},
      {"sqrt data=tiny",
       [](float x) { return std::sqrt(std::abs(x) < FLT_MIN ? 0 : x); },
       {.flushes_denormals = true, .relative_error = kUlps}},
      {"round data=exact", std::nearbyint, {.ties = LF_TIES_EVEN}, {.ties = LF_TIES_AWAY}},
      {"round data=exact", std::round, {.ties = LF_TIES_AWAY}, {.ties = LF_TIES_EVEN}},
      {"relu input_data=0:nan",
       [](float x) { return x > 0 ? x : 0; },
       {},
       {.nan = LF_NAN_PROPAGATE}},
      {"silu input_data=0:-inf",
       [](float x) { return x / (1 + std::exp(-x)); },
       {.relative_error = kUlps},
       {.relative_error = kUlps, .takes_infinities = true}}};
  for (const auto& row : rows) {
    const std::string line = std::string("unary shape=300 function=") + row.fields;
    EXPECT_TRUE(Passes(line, Each(row.model), row.with)) << line;
    EXPECT_FALSE(Passes(line, Each(row.model), row.without)) << line;
  }
}

TEST(Functions, WrongModelsFailWhereRightOnesPass) {
  const lf_contract contract = {.relative_error = 0x1p-21, .argument_error = 0x1p-23};
  const struct {
    const char* fields;
    float (*right)(float);
    float (*wrong)(float);
  } rows[] = {
      {"gelu", [](float x) { return x / 2 * std::erfc(x * -0.70710678F); },
       [](float x) { return x / 2 * (1 + std::tanh(0.7978846F * (x + 0.044715F * x * x * x))); }},
      {"rsqrt", [](float x) { return 1 / std::sqrt(x); },
       [](float x) { return (1 + 0x1p-14F) / std::sqrt(x); }},
      {"softplus seed=7", [](float x) { return static_cast<float>(Soft(x)); },
       [](float x) { return std::log1p(std::exp(x)); }},
      {"floor data=exact seed=1", std::floor, std::trunc},
      {"round data=sparse", std::round, [](float x) { return std::floor(x + 0.5F); }}};
  for (const auto& row : rows) {
    const std::string line = std::string("unary shape=300 function=") + row.fields;
    EXPECT_TRUE(Passes(line, Each(row.right), contract)) << line;
    EXPECT_FALSE(Passes(line, Each(row.wrong), contract)) << line;
  }
}

TEST(Functions, AnArgumentAboveTheLimitHasTheLimitsError) {
  const lf_contract contract = {.argument_error = 0x1p-10, .takes_infinities = true};
  for (const std::string x : {"4", "1e30", "inf"}) {
    const std::string line = "unary function=swiglu_oai alpha=0 limit=4 input_data=" + x;
    EXPECT_TRUE(Allows(line, {2.003}, contract)) << x;
    EXPECT_FALSE(Allows(line, {2.005}, contract)) << x;
  }
}

TEST(Functions, OutsideItsRangeAResultStaysFiniteAndKeepsItsSign) {
  const lf_contract contract = {.argument_min = -1, .argument_max = 1};
  const std::string line = "unary function=tanh input_data=50";
  EXPECT_TRUE(Allows(line, {0.5}, contract));
  for (const double wrong : {kNan, kInf, -1.0F}) EXPECT_FALSE(Allows(line, {wrong}, contract));
}

TEST(Reduce, GivesValuesWorkedOutByHand) {
  const std::string of = "reduce shape=2x2x2 input_data=1,2,3,4,5,6,7,9 function=";
  ExpectOnly(of + "sum", {37});
  ExpectOnly(of + "sum axes=0,2", {14, 23});
  ExpectOnly(of + "mean axes=1", {2, 3, 6, 7.5});
  ExpectOnly(of + "max axes=-1", {2, 4, 6, 9});
  ExpectOnly(of + "min axes=0 input_order=2,0,1", {1, 2, 3, 4});
  ExpectOnly("reduce function=sum shape=2x0 axes=1", {0, 0});
}

TEST(Reduce, TheContractSaysWhatNanAndNothingGive) {
  const std::string nan = "reduce function=min shape=3 input_data=2,nan,5";
  for (const lf_nan rule : {LF_NAN_PROPAGATE, LF_NAN_IGNORE}) {
    EXPECT_EQ(Allows(nan, {2}, {.nan = rule}), rule == LF_NAN_IGNORE);
    EXPECT_EQ(Allows(nan, {kNan}, {.nan = rule}), rule == LF_NAN_PROPAGATE);
  }
  const lf_contract identity = {.empty_window = LF_EMPTY_IDENTITY};
  EXPECT_TRUE(Allows("reduce function=min shape=0", {kInf}, identity));
  EXPECT_FALSE(Allows("reduce function=min shape=0", {0}, identity));
  EXPECT_TRUE(Allows("reduce function=min shape=0", {0}));
}

TEST(Reduce, ABoundCatchesOneDroppedTermAndANarrowSum) {
  const auto summing = [](size_t first, float (*round)(float), float divisor) {
    return [=](const Doubles& x) {
      float sum = 0;
      for (size_t i = first; i < x.size(); ++i) sum = round(sum + static_cast<float>(x[i]));
      return Doubles{sum / divisor};
    };
  };
  const auto same = [](float x) { return x; };
  for (const std::string data : {"shape=1024", "shape=65536 data=exact"}) {
    EXPECT_TRUE(Passes("reduce " + data, summing(0, same, 1))) << data;
    EXPECT_FALSE(Passes("reduce " + data, summing(1, same, 1))) << data;
  }
  const std::string mean = "reduce function=mean type=f16 shape=300 data=positive";
  EXPECT_TRUE(Passes(mean, summing(0, same, 300)));
  EXPECT_FALSE(Passes(mean, summing(0, same, 301)));
  EXPECT_FALSE(Passes(mean, summing(0, InHalf, 300)));
}

TEST(Functions, ADenormalThatCountsAsZeroMayPassAsAPositiveNumberDoes) {
  const std::string relu = "unary function=leaky_relu alpha=0 input_data=";
  const lf_contract flushes = {.flushes_denormals = true};
  EXPECT_TRUE(Allows(relu + "-1e-40", {-1e-40F}, flushes));
  EXPECT_FALSE(Allows(relu + "-1e-40", {-1e-40F}));
  EXPECT_FALSE(Allows(relu + "-2e-38", {-2e-38F}, flushes));
  EXPECT_FALSE(Allows("unary function=square input_data=-1e-40", {-1e-40F}, flushes));
}

TEST(Moves, GiveValuesWorkedOutByHand) {
  ExpectOnly("transpose shape=2x3 input_data=1,2,3,4,5,6", {1, 4, 2, 5, 3, 6});
  ExpectOnly("transpose shape=2x2x2 axes=2,0,1 input_data=1,2,3,4,5,6,7,8",
             {1, 3, 5, 7, 2, 4, 6, 8});
  ExpectOnly("concat shape=2x1 shape2=2x2 axis=1 input_data=1,2 input2_data=3,4,5,nan",
             {1, 3, 4, 2, 5, kNan});
  ExpectOnly("concat shape=0x2 shape2=1x2 input2_data=3,4", {3, 4});
  EXPECT_FALSE(Allows("transpose input_data=-0", {0}));
  EXPECT_FALSE(Allows("transpose input_data=1e-40", {0}, {.flushes_denormals = true}));
}

TEST(Moves, ByArithmeticLoseOnlyTheSignOfZeroAndWhatIsFlushed) {
  const lf_contract adds = {.moves_by_arithmetic = true},
                    flushes = {.flushes_denormals = true, .moves_by_arithmetic = true};
  for (const std::string op : {"transpose", "convert output_type=bf16"}) {
    EXPECT_FALSE(Allows(op + " input_data=-0", {0}));
    EXPECT_TRUE(Allows(op + " input_data=-0", {0}, adds));
    EXPECT_FALSE(Allows(op + " input_data=0", {-0.0}, adds));
    EXPECT_FALSE(Allows(op + " input_data=1e-39", {0}, adds));
    EXPECT_TRUE(Allows(op + " input_data=1e-39", {0}, flushes));
    EXPECT_FALSE(Allows(op + " input_data=2e-38", {0}, flushes));
  }
}

TEST(Moves, ABlockMovesWithItsScale) {
  const std::string line = "transpose input_type=q4_0 shape=2x2x32 axes=1,0,2";
  Problem problem;
  problem.Prepare(ParseCase(line));
  // A block is 2 bytes of scale and 16 of codes. The second and third change places.
  Doubles bytes = problem.tensor(0, 0).values;
  std::swap_ranges(&bytes[20], &bytes[36], &bytes[38]);
  EXPECT_FALSE(Allows(line, bytes));
  std::swap_ranges(&bytes[18], &bytes[20], &bytes[36]);
  EXPECT_TRUE(Allows(line, bytes));
}

TEST(Functions, FuzzedCasesTakeEveryFunctionWithEveryGate) {
  const Kernel kernel({.name = "model", .op = "unary", .domain = "gate >= none"});
  std::set<std::pair<double, double>> seen;
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const Settings s = kernel.Fit(RandomCase(*kernel.op, random)).setups[0];
    seen.emplace(kernel.op->FindField("function")->Get(s), kernel.op->FindField("gate")->Get(s));
  }
  EXPECT_EQ(seen.size(), 4 * reference::Functions().size() - 3);  // a clamp has no gate
}

TEST(Functions, RefusalsNameTheCause) {
  const std::pair<const char*, const char*> refusals[] = {
      {"unary function=exp alpha=2", "alpha has no use in this function"},
      {"unary gate=first_half in_place=input", "in_place has no use"},
      {"unary shape=2x3 in_place=input input_stride=4", "the same strides"},
      {"reduce shape=2x3 axes=2", "axes from 0 to 1, each once"},
      {"reduce shape=2x3 axes=1,-1", "each once"},
      {"transpose shape=2x3x4 axes=1,0", "all 3 axes"},
      {"transpose input_type=q4_0 shape=32x32", "would split blocks"},
      {"transpose input_type=qc8", "its scales lie apart"},
      {"concat shape=2x3 shape2=3x3 axis=1", "may differ only on axis 1"},
      {"concat input_type=q8_0 shape=32 shape2=40", "a multiple of 32"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { ParseCase(refusal.first); },
                testing::ThrowsMessage<BadInput>(testing::HasSubstr(refusal.second)));
  }
}

}  // namespace
}  // namespace lanefuzz::functions_test
