// Holds the references of norm, rope, masked softmax and attention to values worked out by hand,
// and their bounds to model kernels in f32: a right one passes, and a wrong one does not.
#include "reference/transformer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "testers/case/edit.h"
#include "testers/check/compare.h"
#include "testers/check/kernel.h"
#include "testers/text/case_line.h"

namespace lanefuzz::transformer_test {
namespace {

using reference::FieldValue;
using reference::Operands;
using Floats = std::vector<float>;

// How a model departs from the plain formula.
enum Quirk {
  kPlain,
  kOnePass,
  kUnbiasedVariance,
  kEpsilonAfterRoot,
  kRoughRoot,
  kHalfFrequencies,
  kLatePosition,
  kScaledMask,
  kUnitSlope,
  kNoSink,
  kLastKeyDropped,
  kHalfSums,
  kQuantizedQuery,
};
using Model = Floats (*)(const Operands&, Quirk);

float Setting(const Operands& o, const char* name) { return FieldValue(o, name); }
float Element(const reference::Operand& operand, size_t i, float otherwise = 0) {
  return operand.values.empty() ? otherwise : static_cast<float>(operand.values[i]);
}
float ToHalf(float x) { return reference::kF16.Nearest(x); }

Floats NormModel(const Operands& o, Quirk quirk) {
  using enum reference::NormFunction;
  const auto function = static_cast<reference::NormFunction>(FieldValue(o, "function"));
  const Shape& shape = o[0].shape;
  Floats y(o[0].values.begin(), o[0].values.end());
  if (y.empty()) return y;
  const size_t channels = shape[function == group ? 1 : shape.rank - 1];
  const size_t plane = function == group ? y.size() / shape[0] / channels : 1;
  const size_t n = channels / o.params.groups * plane;
  const float epsilon = Setting(o, "epsilon");
  for (size_t first = 0; first < y.size(); first += n) {
    const std::span slice = std::span(y).subspan(first, n);
    float sum = 0, squares = 0;
    for (const float x : slice) sum += x;
    const float mean = function == layer || function == group ? sum / n : 0;
    for (const float x : slice) squares += quirk == kOnePass ? x * x : (x - mean) * (x - mean);
    const float variance =
        squares / (quirk == kUnbiasedVariance ? n - 1 : n) - (quirk == kOnePass ? mean * mean : 0);
    float divisor =
        quirk == kEpsilonAfterRoot ? std::sqrt(variance) + epsilon : std::sqrt(variance + epsilon);
    if (function == l2) divisor = std::max(std::sqrt(squares), epsilon);
    if (quirk == kRoughRoot) divisor *= 1 + 0x1p-12F;  // as rsqrtps, without a Newton step
    for (size_t i = first; i < first + n; ++i) {
      const size_t c = i / plane % channels;
      y[i] = (y[i] - mean) / divisor * Element(o[1], c, 1) + Element(o[2], c);
    }
  }
  return y;
}

Floats RopeModel(const Operands& o, Quirk quirk) {
  Floats y(o[0].values.begin(), o[0].values.end());
  const size_t tokens = o[0].shape[1], heads = o[0].shape[2], size = o[0].shape[3];
  const size_t rotary_dim = FieldValue(o, "rotary_dim"), offset = FieldValue(o, "rotary_offset");
  const size_t pairs = (rotary_dim != 0 ? rotary_dim : size) / 2;
  const bool adjacent = FieldValue(o, "pairing") == 0;
  for (size_t head = 0; head * size < y.size(); ++head) {
    const float position = Element(o[1], head / heads % tokens) + (quirk == kLatePosition ? 1 : 0);
    for (size_t i = 0; i < pairs; ++i) {
      float frequency = 1 / std::pow(Setting(o, "base"), static_cast<float>(i) / pairs);
      if (quirk == kHalfFrequencies) frequency = ToHalf(frequency);
      const float angle =
          position * Setting(o, "frequency_scale") * frequency / Element(o[2], i, 1);
      float& a = y[head * size + offset + (adjacent ? 2 * i : i)];
      float& b = (&a)[adjacent ? 1 : pairs];
      const float cosine = std::cos(angle), sine = std::sin(angle), gain = Setting(o, "gain");
      std::tie(a, b) = std::pair(gain * (a * cosine - b * sine), gain * (a * sine + b * cosine));
    }
  }
  return y;
}

struct RowAt {
  size_t batch, head, heads, query;
};

// From scaled scores to probabilities. The mask is operand `m`, and the sinks follow it.
void Probabilities(const Operands& o, size_t m, const RowAt& at, Quirk quirk, Floats& row) {
  const float series = std::bit_floor(at.heads), head = at.head;
  const float step = head < series ? head + 1 : head - series + 0.5F;
  float slope = quirk == kUnitSlope ? 1 : std::exp2(-Setting(o, "max_bias") * step / series);
  if (quirk == kScaledMask) slope *= Setting(o, "scale");
  const Shape& shape = o[m].shape;
  const size_t mask_row =
      shape.rank == 0 ? 0
                      : (at.batch % shape[0] * shape[1] + at.head % shape[1]) * shape[2] + at.query;
  const float sink = quirk == kNoSink ? -kInf : Element(o[m + 1], at.head, -kInf);
  float highest = sink;
  for (size_t j = 0; j < row.size(); ++j) {
    row[j] += slope * Element(o[m], mask_row * row.size() + j);
    highest = std::max(highest, row[j]);
  }
  if (quirk == kLastKeyDropped && !row.empty()) row.back() = -kInf;
  float total = std::exp(sink - highest);
  for (float& score : row) {
    score = std::exp(score - highest);
    total += score;
  }
  for (float& weight : row) weight /= total;
}

Floats SoftmaxModel(const Operands& o, Quirk quirk) {
  const size_t heads = o[0].shape[1], queries = o[0].shape[2];
  Floats y, row(o[0].shape[3]);
  for (size_t r = 0; y.size() < o[0].values.size(); ++r) {
    for (size_t c = 0; c < row.size(); ++c)
      row[c] = Element(o[0], y.size() + c) * Setting(o, "scale");
    Probabilities(o, 1, {r / queries / heads, r / queries % heads, heads, r % queries}, quirk, row);
    y.insert(y.end(), row.begin(), row.end());
  }
  return y;
}

// As Q8_0.
void RoundToBlocks(Floats& x) {
  for (size_t first = 0; first < x.size(); first += 32) {
    const std::span block = std::span(x).subspan(first, 32);
    float largest = 0;
    for (const float value : block) largest = std::max(largest, std::abs(value));
    const float scale = largest / 127;
    for (float& value : block) value = scale == 0 ? 0 : std::round(value / scale) * ToHalf(scale);
  }
}

Floats AttentionModel(const Operands& o, Quirk quirk) {
  const size_t queries = o[0].shape[1], heads = o[0].shape[2], size = o[0].shape[3];
  const size_t keys = o[1].shape[1], kv_heads = o[1].shape[2], value_size = o[2].shape[3];
  const float scale = Setting(o, "scale") != 0 ? Setting(o, "scale") : 1 / std::sqrt(1.0F * size);
  const float cap = Setting(o, "softcap");
  Floats q(o[0].values.begin(), o[0].values.end()), y(o.output().shape.Elements()), row(keys);
  if (quirk == kQuantizedQuery) RoundToBlocks(q);
  for (size_t r = 0; r * size < q.size(); ++r) {
    const RowAt at = {r / heads / queries, r % heads, heads, r / heads % queries};
    const auto token = [&](size_t j) {
      return (at.batch * keys + j) * kv_heads + at.head * kv_heads / heads;
    };
    for (size_t j = 0; j < keys; ++j) {
      const double* key = &o[1].values[token(j) * size];
      float dot = 0;
      for (size_t d = 0; d < size; ++d) dot += q[r * size + d] * static_cast<float>(key[d]);
      row[j] = cap == 0 ? dot * scale : cap * std::tanh(dot * scale / cap);
    }
    Probabilities(o, 3, at, quirk, row);
    for (size_t j = 0; j < keys; ++j) {
      const double* value = &o[2].values[token(j) * value_size];
      float* sums = &y[r * value_size];
      for (size_t d = 0; d < value_size; ++d) {
        sums[d] += row[j] * static_cast<float>(value[d]);
        if (quirk == kHalfSums) sums[d] = ToHalf(sums[d]);
      }
    }
  }
  return y;
}

bool Passes(const Case& c, Model model, Quirk quirk, const lf_contract& contract = {}) {
  Problem problem;
  problem.Prepare(c);
  const std::vector<reference::Allowed>& allowed = problem.Expect(0, contract).allowed;
  const Operands& operands = problem.stage(0).operands;
  const Floats y = model(operands, quirk);
  return std::ranges::equal(y, allowed, [&](float value, const reference::Allowed& range) {
    return IsAllowed(value, range, operands.params);
  });
}

void ExpectExact(std::string_view line, const std::vector<double>& expected) {
  Problem problem;
  problem.Prepare(ParseCase(line));
  std::vector<double> exact;
  for (const reference::Allowed& allowed : problem.Expect(0, {}).allowed) {
    exact.push_back(allowed.exact);
    EXPECT_LT(allowed.high - allowed.low, 1e-4) << line;
  }
  EXPECT_THAT(exact, testing::Pointwise(testing::DoubleNear(1e-6), expected)) << line;
}

TEST(Transformer, NormsGiveValuesWorkedOutByHand) {
  ExpectExact("norm function=layer shape=2 epsilon=0 input_data=1,5", {-1, 1});
  ExpectExact("norm function=rms shape=2 epsilon=0 input_data=1,7", {0.2, 1.4});
  ExpectExact("norm function=rms shape=2 epsilon=0.75 input_data=0.5,-0.5", {0.5, -0.5});
  ExpectExact("norm function=l2 shape=2x2 epsilon=1 input_data=3,4,0.25,0", {0.6, 0.8, 0.25, 0});
  ExpectExact(
      "norm function=group shape=1x2x2 groups=2 epsilon=0 affine=gamma_beta input_data=1,3,8,0 "
      "gamma_data=2,3 beta_data=1,0",
      {-1, 3, 3, -3});
}

TEST(Transformer, RopeGivesValuesWorkedOutByHand) {
  const double c = std::cos(2), s = std::sin(2), slow_c = std::cos(0.2), slow_s = std::sin(0.2);
  const std::string line = "rope position=2 base=100 ";
  ExpectExact(line + "head_size=4 input_data=1,0,0,1", {c, s, -slow_s, slow_c});
  ExpectExact(line + "head_size=4 pairing=halves input_data=1,0,0,1", {c, -slow_s, s, slow_c});
  ExpectExact(line + "head_size=5 rotary_dim=2 rotary_offset=2 gain=2 input_data=7,8,1,0,9",
              {7, 8, 2 * c, 2 * s, 9});
}

TEST(Transformer, ScoresGiveValuesWorkedOutByHand) {
  constexpr double kE = std::numbers::e;
  ExpectExact("softmax input=1x2 channels=2 mask=causal input_data=3,9,4,4", {1, 0, 0.5, 0.5});
  ExpectExact("softmax channels=2 scale=0.5 sinks=true input_data=2,0 sinks_data=0",
              {kE / (kE + 2), 1 / (kE + 2)});
  // The one head's slope is 2^-max_bias.
  ExpectExact("softmax channels=2 mask=arbitrary max_bias=2 input_data=0,0 mask_data=0,4",
              {1 / (kE + 1), kE / (kE + 1)});
  // Heads 0 and 1 share the first values, and the scale is 1 / sqrt(4).
  ExpectExact("attention heads=4 kv_heads=2 value_data=5,6", {5, 5, 6, 6});
  ExpectExact(
      "attention keys=2 head_size=4 value_size=1 query_data=1,1,0,0 key_data=1,1,0,0,0,0,1,1 "
      "value_data=1,0",
      {kE / (kE + 1)});
}

TEST(Transformer, RightModelsPassFuzzedCases) {
  const std::string masks = "max_bias >= 0 and sinks <= true";
  const std::string unclamped = "output_min == none and output_max == none";
  const std::string rope = "rotary_offset >= 0 and frequency_factors <= true and gain >= 0";
  const struct {
    std::string op, domain;
    int cases;
    Model model;
    Quirk quirk = kPlain;
    lf_contract contract{};
  } rows[] = {
      {"norm", "affine <= gamma_beta", 300, NormModel},
      {"norm", "", 300, NormModel, kOnePass, {.one_pass_variance = true}},
      {"rope", rope + " and frequency_scale >= 0", 100, RopeModel},
      {"softmax", masks + " and scale >= 0 and mask <= arbitrary and " + unclamped, 300,
       SoftmaxModel},
      {"attention", masks + " and softcap >= 0 and value_size >= 0", 60, AttentionModel},
      {"attention", "", 20, AttentionModel, kHalfSums, {.value_accumulator = LF_ACCUMULATE_F16}},
      {"attention",
       "key_type == q8_0 and value_type == q4_1",
       40,
       AttentionModel,
       kQuantizedQuery,
       {.input_rounding = LF_INPUT_Q8_0}}};
  for (const auto& row : rows) {
    const Kernel kernel({.name = "model", .op = row.op, .type = Type::f32, .domain = row.domain});
    Random random(1);
    for (int i = 0; i < row.cases; ++i) {
      const Case c = kernel.Fit(RandomCase(*kernel.op, random));
      ASSERT_TRUE(Passes(c, row.model, row.quirk, row.contract)) << FormatCase(c);
    }
  }
}

TEST(Transformer, WrongModelsFailWhereRightOnesPass) {
  const struct {
    const char* line;
    Model model;
    Quirk quirk;
  } rows[] = {
      {"norm shape=2x2048", NormModel, kUnbiasedVariance},
      {"norm function=rms shape=2x256 epsilon=1e-3", NormModel, kEpsilonAfterRoot},
      {"norm function=rms shape=2x4096", NormModel, kRoughRoot},
      {"norm shape=4 input_data=1000.1,1000.2,1000.4,1000.3", NormModel, kOnePass},
      {"rope tokens=2 head_size=64 position=100", RopeModel, kHalfFrequencies},
      {"rope head_size=128 position=131072", RopeModel, kLatePosition},
      {"softmax input=1x3 channels=40 scale=0.99 mask=arbitrary seed=1", SoftmaxModel, kScaledMask},
      {"softmax input=3x3 channels=40 mask=arbitrary max_bias=0.5 seed=1", SoftmaxModel,
       kUnitSlope},
      {"softmax channels=512 sinks=true sinks_data=0", SoftmaxModel, kNoSink},
      {"softmax channels=2048 scale=0.5", SoftmaxModel, kLastKeyDropped},
      {"attention keys=128 head_size=32 sinks=true sinks_data=0", AttentionModel, kNoSink},
      {"attention keys=512 heads=4 head_size=64", AttentionModel, kLastKeyDropped},
      {"attention keys=16 head_size=64 value_type=f16", AttentionModel, kHalfSums},
      {"attention keys=16 head_size=64 key_type=q8_0", AttentionModel, kQuantizedQuery}};
  for (const auto& [line, model, quirk] : rows) {
    EXPECT_TRUE(Passes(ParseCase(line), model, kPlain)) << line;
    EXPECT_FALSE(Passes(ParseCase(line), model, quirk)) << line;
  }
}

// So a bound that knows of it is no wider, and a kernel that leaves it out fails.
TEST(Transformer, TheRoundingOfAQueryIsPredicted) {
  const Case c = ParseCase("attention keys=16 head_size=64 key_type=q8_0");
  EXPECT_TRUE(Passes(c, AttentionModel, kQuantizedQuery, {.input_rounding = LF_INPUT_Q8_0}));
  EXPECT_FALSE(Passes(c, AttentionModel, kPlain, {.input_rounding = LF_INPUT_Q8_0}));
}

// The model multiplies a masked value by 0, and divides a wholly masked row by its sum.
TEST(Transformer, TheContractSaysWhatAMaskHides) {
  const Case hidden = ParseCase("attention keys=2 mask=arbitrary mask_data=-inf,-inf");
  EXPECT_TRUE(Passes(hidden, AttentionModel, kPlain));
  EXPECT_TRUE(Passes(hidden, AttentionModel, kPlain, {.masked_row = LF_MASKED_ROW_NAN}));
  EXPECT_FALSE(Passes(hidden, AttentionModel, kPlain, {.masked_row = LF_MASKED_ROW_ZERO}));
  const Case stale = ParseCase("attention keys=2 mask=arbitrary mask_data=0,-inf value_data=1,nan");
  EXPECT_TRUE(Passes(stale, AttentionModel, kPlain));
  EXPECT_FALSE(Passes(stale, AttentionModel, kPlain, {.skips_masked = true}));
}

TEST(Transformer, RefusalsNameTheCause) {
  const std::pair<const char*, const char*> refusals[] = {
      {"norm function=group shape=2x5 groups=2", "does not divide the 5 channels"},
      {"norm function=rms groups=2", "groups is for function=group"},
      {"rope head_size=7", "head_size=7 is odd"},
      {"rope head_size=8 rotary_dim=6 rotary_offset=4", "end at 10"},
      {"softmax type=qu8 mask=causal", "mask is for floats"},
      {"attention max_bias=8", "needs mask=arbitrary"},
      {"attention heads=3 kv_heads=2", "not a multiple of kv_heads"},
      {"attention head_size=40 key_type=q4_0", "not a multiple of its block"},
      {"attention queries=3 keys=2 mask=causal", "a key for each query"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { ParseCase(refusal.first); },
                testing::ThrowsMessage<BadInput>(testing::HasSubstr(refusal.second)));
  }
}

}  // namespace
}  // namespace lanefuzz::transformer_test
