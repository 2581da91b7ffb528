#include "reference/mixed_sum.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "reference/testing.h"

namespace lanefuzz::reference {
namespace {

constexpr int kDepth = 4096, kRows = 8;

const Format& FormatNamed(std::string_view name) {
  return **std::ranges::find(BuiltInFormats(), name, &Format::name);
}

struct Pairing {
  std::string_view weights;
  lf_input_rounding input;
};

std::vector<Allowed> AllowRow(Operands o, const lf_contract& contract) {
  o.params = {.output_min = -INFINITY, .output_max = INFINITY};
  o.first_output = kWeightScales + 1;
  o.count = o.first_output + 1;
  o.all[o.first_output] = {.shape = MakeShape(1, kRows)};
  Exact exact;
  std::vector<Allowed> allowed(kRows);
  FullyConnected().evaluate(o, exact);
  FullyConnected().allow(o, exact, contract, allowed);
  return allowed;
}

// Rows of random weights, and a row of inputs.
class Layer {
 public:
  explicit Layer(const Pairing& pairing) : format_(FormatNamed(pairing.weights)) {
    contract = {.input_rounding = pairing.input, .terms_per_addition = 32};
    for (double& value : x) value = static_cast<float>(random_.Real(-1, 1));
    if (format_.is_float()) {
      for (double& value : w_) value = format_.Nearest(random_.Real(-1, 1));
      return;
    }
    bytes_.resize(w_.size() / format_.block * format_.bytes);
    magnitudes_.resize(w_.size());
    for (std::byte& byte : bytes_) byte = static_cast<std::byte>(random_.Integer(0, 255));
    for (size_t i = 0, at = 0; i < w_.size(); i += format_.block, at += format_.bytes) {
      for (const auto& [of_scale, offset] : format_.block_scales) {
        if (of_scale == nullptr) break;
        const double scale = of_scale->Nearest(random_.Real(0.5, 1));
        of_scale->pack({&scale, 1}, 0, &bytes_[at + offset]);
      }
      format_.decode(&bytes_[at], &w_[i], &magnitudes_[i]);
    }
  }

  // For weights that are floats.
  void MakeWhole() {
    for (Values* values : {&x, &w_}) {
      for (double& value : *values) value = std::floor(4 * value) + (value >= 0 ? 1 : 0);
    }
  }

  std::vector<Allowed> Allow() const {
    Operands o;
    o.all[kInput] = {.shape = MakeShape(1, kDepth), .values = x};
    o.all[kWeights] = {MakeShape(kRows, kDepth), &format_, w_, magnitudes_, bytes_};
    return AllowRow(o, contract);
  }

  // A model of a kernel: the terms of one output, which it adds 32 at a time.
  Values Terms(int row, bool stores_sum = true) const {
    const lf_input_rounding scheme = contract.input_rounding;
    const int block = scheme == LF_INPUT_Q8_K ? 256 : 32;
    Values terms(kDepth);
    for (int first = 0; first < kDepth; first += block) {
      float largest = 0, codes = 0;
      for (int i = first; i < first + block; ++i)
        largest = std::max<float>(largest, std::abs(x[i]));
      const float scale = largest / 127, stored = block == 256 ? scale : RoundToHalf(scale);
      for (int i = first; i < first + block; ++i) {
        const float code = std::round(static_cast<float>(x[i]) * (1 / scale));
        codes += code;
        terms[i] = w_[row * kDepth + i] * (scheme == LF_INPUT_EXACT ? x[i]
                                           : format_.is_float()     ? format_.Nearest(x[i])
                                                                    : double{stored} * code);
      }
      if (!format_.adds_minimum || !stores_sum) continue;
      double minimum = 0;
      kF16.unpack(&bytes_[(row * kDepth + first) / 32 * format_.bytes + 2], {&minimum, 1});
      terms[first] += minimum * (RoundToHalf(scale * codes) - double{stored} * codes);
    }
    return terms;
  }

  Values x = Values(kDepth);
  lf_contract contract{};

 private:
  const Format& format_;
  Random random_;
  Values w_ = Values(size_t{kRows} * kDepth), magnitudes_;
  std::vector<std::byte> bytes_;
};

// The same with a row of qd8, and weights whose scales lie apart.
class DynamicLayer {
 public:
  explicit DynamicLayer(const Format& format)
      : format_(format), block_(&format == &kQb4 ? 32 : kDepth) {
    Random random;
    const int half = &format == &kQc8 ? 128 : 8;
    for (double& code : x_) code = random.Integer(-128, 127);
    for (double& code : w_) code = random.Integer(-half, half - 1);
    for (const double code : w_) magnitudes_.push_back(half == 8 ? code + 16 : std::abs(code));
    for (size_t i = 0; i < w_.size(); i += block_)
      scales_.push_back(kBf16.Nearest(random.Real(0.5, 1)));
  }

  std::vector<Allowed> Allow() const {
    const std::vector<float> channel_scales(scales_.begin(), scales_.end());
    Operands o;
    o.all[kInput] = {MakeShape(1, kDepth), &kQd8, x_};
    o.all[kInputScales] = {MakeShape(1, 1), &kF32, {&kScale, 1}};
    o.all[kInputZeroPoints] = {MakeShape(1, 1), &kS8, {&kZeroPoint, 1}};
    o.all[kWeights] = {MakeShape(kRows, kDepth), &format_, w_, magnitudes_};
    o.all[kWeights].channel_scales = channel_scales;
    if (&format_ != &kQc8)
      o.all[kWeightScales] = {MakeShape(kRows, kDepth / block_), &kF32, scales_};
    return AllowRow(o, {.terms_per_addition = 32});
  }

  Values Terms(int row) const {
    Values terms;
    for (int i = 0, at = row * kDepth; i < kDepth; ++i, ++at)
      terms.push_back(kScale * (x_[i] - kZeroPoint) * scales_[at / block_] * w_[at]);
    return terms;
  }

 private:
  static constexpr double kScale = 0.013F, kZeroPoint = -21;

  const Format& format_;
  const int block_;
  Values x_ = Values(kDepth), w_ = Values(size_t{kRows} * kDepth), magnitudes_, scales_;
};

float SumOfBlocks(const Values& terms) {
  float sum = 0;
  for (int first = 0; first < kDepth; first += 32) {
    double block = 0;
    for (int i = first; i < first + 32; ++i) block += terms[i];
    sum += static_cast<float>(block);
  }
  return sum;
}

// A kernel that drops a term drops it from every output. Returns the share of the terms whose loss
// some output shows.
double ShareCaught(const auto& layer, std::string_view name) {
  const std::vector<Allowed> allowed = layer.Allow();
  std::vector<bool> caught(kDepth);
  for (int row = 0; row < kRows; ++row) {
    const Values terms = layer.Terms(row);
    const float sum = SumOfBlocks(terms);
    EXPECT_TRUE(Inside(sum, allowed[row])) << name << ": " << sum << " for " << allowed[row].exact;
    for (int i = 0; i < kDepth; ++i) caught[i] = caught[i] || !Inside(sum - terms[i], allowed[row]);
  }
  const double share = std::ranges::count(caught, true) / double{kDepth};
  std::printf("%s: %.1f%% of the terms\n", name.data(), 100 * share);
  return share;
}

// Those that are missed have an input of 0, or next to it.
TEST(OneDroppedTermIn4096, ShowsWithBlocks) {
  constexpr Pairing kPairings[] = {
      {"q4_0", LF_INPUT_Q8_0},   {"q5_0", LF_INPUT_Q8_0},  {"q8_0", LF_INPUT_Q8_0},
      {"iq4_nl", LF_INPUT_Q8_0}, {"mxfp4", LF_INPUT_Q8_0}, {"q4_1", LF_INPUT_Q8_1},
      {"q5_1", LF_INPUT_Q8_1},   {"q2_k", LF_INPUT_Q8_K},  {"q3_k", LF_INPUT_Q8_K},
      {"q4_k", LF_INPUT_Q8_K},   {"q5_k", LF_INPUT_Q8_K},  {"q6_k", LF_INPUT_Q8_K}};
  for (const Pairing& pairing : kPairings)
    EXPECT_GT(ShareCaught(Layer(pairing), pairing.weights), 0.9);
}

TEST(OneDroppedTermIn4096, ShowsWithRowsOfBytes) {
  for (const Format* weights : {&kQc8, &kQc4, &kQb4})
    EXPECT_GT(ShareCaught(DynamicLayer(*weights), weights->name), 0.9);
}

// Each term is an addition of its own, so the bound is 32 times as wide, and small terms need data
// of whole numbers.
TEST(OneDroppedTermIn4096, ShowsWithFloats) {
  constexpr Pairing kPairings[] = {{"f16", LF_INPUT_F16},
                                   {"f16", LF_INPUT_EXACT},
                                   {"bf16", LF_INPUT_BF16},
                                   {"bf16", LF_INPUT_EXACT}};
  for (const Pairing& pairing : kPairings) {
    Layer layer(pairing);
    EXPECT_GT(ShareCaught(layer, pairing.weights), 0.6);
    layer.MakeWhole();
    EXPECT_EQ(ShareCaught(layer, pairing.weights), 1);
  }
}

int CountRefused(const Layer& layer, const std::vector<Allowed>& allowed, bool stores_sum = true) {
  int refused = 0;
  for (int row = 0; row < kRows; ++row)
    refused += Inside(SumOfBlocks(layer.Terms(row, stores_sum)), allowed[row]) ? 0 : 1;
  return refused;
}

TEST(InputRounding, RefusesAKernelThatDoesNotRoundAsItSays) {
  Layer layer({"q8_0", LF_INPUT_Q8_0});
  const std::vector<Allowed> allowed = layer.Allow();
  layer.contract.input_rounding = LF_INPUT_EXACT;
  EXPECT_GT(CountRefused(layer, allowed), kRows / 2);
}

TEST(InputRounding, TiesFollowTheContract) {
  Layer layer({"q8_0", LF_INPUT_Q8_0});
  for (int i = 0; i < kDepth; ++i) layer.x[i] = i % 32 == 0 ? 127 : 2.5;
  for (const lf_ties ties : {LF_TIES_EITHER, LF_TIES_AWAY, LF_TIES_EVEN}) {
    layer.contract.ties = ties;
    EXPECT_EQ(CountRefused(layer, layer.Allow()), ties == LF_TIES_EVEN ? kRows : 0);
  }
}

TEST(InputRounding, TheMinimumMeetsTheStoredSum) {
  Layer layer({"q4_1", LF_INPUT_Q8_1});
  // The sum, 4,033, is no f16.
  for (int i = 0; i < kDepth; ++i) layer.x[i] = i % 32 == 0 ? 96 : 127;
  EXPECT_EQ(CountRefused(layer, layer.Allow()), 0);
  EXPECT_EQ(CountRefused(layer, layer.Allow(), false), kRows);
}

TEST(InputRounding, SaysNothingOfWhatASchemeCannotHold) {
  const auto is_unchecked = [](const Pairing& pairing, double value, int count) {
    Layer layer(pairing);
    std::fill_n(layer.x.begin(), count, value);
    return (layer.Allow()[0].flags & Allowed::kUnchecked) != 0;
  };
  EXPECT_TRUE(is_unchecked({"q4_0", LF_INPUT_Q8_0}, kNan, 1));
  EXPECT_TRUE(is_unchecked({"q4_0", LF_INPUT_Q8_0}, 1e7, 1));
  EXPECT_FALSE(is_unchecked({"q4_k", LF_INPUT_Q8_K}, 1e7, 1));
  EXPECT_TRUE(is_unchecked({"q4_1", LF_INPUT_Q8_1}, 4096, 32));
  EXPECT_FALSE(is_unchecked({"q4_1", LF_INPUT_Q8_1}, 1024, 32));
}

TEST(InputRounding, ATinyBlockHasAScaleOfZero) {
  Layer layer({"q4_0", LF_INPUT_Q8_0});
  std::ranges::fill(layer.x, 1e-6F);
  EXPECT_EQ(layer.Allow()[0].low, 0);
  EXPECT_EQ(layer.Allow()[0].high, 0);
}

}  // namespace
}  // namespace lanefuzz::reference
