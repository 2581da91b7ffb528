#include "reference/mixed_sum.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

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

  std::vector<Allowed> Allow() const {
    Operands o{
        .params = {.output_min = -INFINITY, .output_max = INFINITY}, .first_output = 3, .count = 4};
    o.all[kInput] = {.shape = MakeShape(1, kDepth), .values = x};
    o.all[kWeights] = {MakeShape(kRows, kDepth), &format_, w_, magnitudes_, bytes_};
    o.all[3] = {.shape = MakeShape(1, kRows)};
    Exact exact;
    std::vector<Allowed> allowed(kRows);
    FullyConnected().evaluate(o, exact);
    FullyConnected().allow(o, exact, contract, allowed);
    return allowed;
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

float SumOfBlocks(const Values& terms) {
  float sum = 0;
  for (int first = 0; first < kDepth; first += 32) {
    double block = 0;
    for (int i = first; i < first + 32; ++i) block += terms[i];
    sum += static_cast<float>(block);
  }
  return sum;
}

class EachPairing : public testing::TestWithParam<Pairing> {};

// A kernel that drops a term drops it from every output. It cannot show if the input's code is 0 or
// next to it, as one in a hundred is.
TEST_P(EachPairing, AllowsAKernelButNotOneDroppedTermIn4096) {
  const Layer layer(GetParam());
  const std::vector<Allowed> allowed = layer.Allow();
  std::vector<bool> caught(kDepth);
  for (int row = 0; row < kRows; ++row) {
    const Values terms = layer.Terms(row);
    const float sum = SumOfBlocks(terms);
    ASSERT_TRUE(Inside(sum, allowed[row])) << sum << " is not near " << allowed[row].exact;
    for (int i = 0; i < kDepth; ++i) caught[i] = caught[i] || !Inside(sum - terms[i], allowed[row]);
  }
  const double share = std::ranges::count(caught, true) / double{kDepth};
  RecordProperty("caught", std::to_string(share));
  EXPECT_GT(share, GetParam().input >= LF_INPUT_Q8_0 ? 0.9 : 0.6);
}

INSTANTIATE_TEST_SUITE_P(Formats, EachPairing,
                         testing::ValuesIn<std::vector<Pairing>>({{"q4_0", LF_INPUT_Q8_0},
                                                                  {"q5_0", LF_INPUT_Q8_0},
                                                                  {"q8_0", LF_INPUT_Q8_0},
                                                                  {"iq4_nl", LF_INPUT_Q8_0},
                                                                  {"mxfp4", LF_INPUT_Q8_0},
                                                                  {"q4_1", LF_INPUT_Q8_1},
                                                                  {"q5_1", LF_INPUT_Q8_1},
                                                                  {"q2_k", LF_INPUT_Q8_K},
                                                                  {"q3_k", LF_INPUT_Q8_K},
                                                                  {"q4_k", LF_INPUT_Q8_K},
                                                                  {"q5_k", LF_INPUT_Q8_K},
                                                                  {"q6_k", LF_INPUT_Q8_K},
                                                                  {"f16", LF_INPUT_F16},
                                                                  {"bf16", LF_INPUT_BF16}}),
                         [](const auto& info) { return std::string(info.param.weights); });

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
