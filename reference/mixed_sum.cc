#include "reference/mixed_sum.h"

#include <algorithm>
#include <cmath>

#include "reference/float_sum.h"
#include "reference/input_rounding.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

// Beside those of the running sum: a kernel computes scales, multiplies them, converts a sum of
// codes, scales it, applies an offset and joins up to 64 lanes.
constexpr int64_t kScalingRoundings = 16;

// What a product of scales loses to underflow is then multiplied by a sum of codes up to this.
constexpr double kLargestSumOfCodes = 0x1p28;

bool HasScales(const Operands& o) {
  return o.output().format->is_float() &&
         !(o[kInput].format->is_float() && o[kWeights].format->is_float());
}

// Replaces an operand's codes by real numbers. Each run of `length` codes has one scale and zero
// point. A kernel may apply the zero point apart, so it counts in the magnitude.
void Dequantize(Operands& o, WeightedOperand which, size_t length, auto scale_of, auto zero_of) {
  thread_local std::vector<double> values[kBias + 1], magnitudes[kBias + 1];
  Operand& operand = o.all[which];
  values[which].resize(operand.values.size());
  magnitudes[which].resize(operand.values.size());
  for (size_t run = 0; run * length < operand.values.size(); ++run) {
    const double scale = scale_of(run), zero = zero_of(run);
    for (size_t i = run * length; i < (run + 1) * length; ++i) {
      const double code = operand.values[i] + operand.zero_point;
      const double size = operand.magnitudes.empty() ? std::abs(code) : operand.magnitudes[i];
      values[which][i] = scale * (code - zero);
      magnitudes[which][i] = scale * (size + std::abs(zero));
    }
  }
  operand.values = values[which];
  operand.magnitudes = magnitudes[which];
}

// The operands with every scale applied, valid until the next call.
Operands RealOperands(Operands o) {
  const Operand input = o[kInput], weights = o[kWeights];
  const auto row = static_cast<size_t>(weights.shape[weights.shape.rank - 1]);
  const auto weight_scale = [&](size_t channel) -> double {
    const auto scales = weights.channel_scales;
    return scales.empty() ? weights.scale : scales[channel % scales.size()];
  };
  const auto always = [](double value) { return [=](size_t) { return value; }; };
  const auto each = [&](WeightedOperand which) {
    return [&o, which](size_t i) { return o[which].values[i]; };
  };
  if (input.format == &kQd8) {
    Dequantize(o, kInput, row, each(kInputScales), each(kInputZeroPoints));
  } else if (input.format->is_quantized()) {
    Dequantize(o, kInput, row, always(input.scale), always(input.zero_point));
  }
  if (weights.format == &kQc4 || weights.format == &kQb4) {
    const size_t scales = std::max<size_t>(o[kWeightScales].values.size(), 1);
    Dequantize(o, kWeights, weights.values.size() / scales, each(kWeightScales), always(0));
  } else if (weights.format->is_quantized()) {
    Dequantize(o, kWeights, row, weight_scale, always(weights.zero_point));
  }
  if (o[kBias].format == &kS32)
    Dequantize(o, kBias, 1, [&](size_t c) { return input.scale * weight_scale(c); }, always(0));
  for (size_t i = kInputScales; i < o.first_output; ++i) o.all[i] = {};
  return o;
}

class PredictedSum {
 public:
  PredictedSum(const Reference& plain, const Operands& real, Exact& sum)
      : plain_(plain), operands_(real), sum_(sum) {}

  void Evaluate(const RoundedInput& rounded, bool scaled) {
    operands_.all[kInput].values = rounded.elements.values;
    operands_.all[kInput].format = rounded.format;
    plain_.evaluate(operands_, sum_);
    sum_.integers &= !rounded.rounds_scales;
    const Operand& weights = operands_[kWeights];
    const std::span w = weights.values;
    const bool lost =
        scaled && Any(w.size(), [=](size_t i) { return !(std::abs(w[i]) <= kLargestScaled); });
    AddDoubts(rounded.elements.doubts, w, lost);
    if (weights.format->adds_minimum && !rounded.excess.values.empty()) AddExcess(rounded.excess);
  }

 private:
  // The sums of these products alone, valid until the next call.
  const Exact& Products(std::span<const double> x, std::span<const double> w) const {
    thread_local Exact products;
    Operands o = operands_;
    o.all[kInput] = {.shape = o[kInput].shape, .values = x};
    o.all[kWeights] = {.shape = o[kWeights].shape, .values = w};
    o.all[kBias] = {};
    plain_.evaluate(o, products);
    return products;
  }

  // With `lost`, a weight that no kernel can scale leaves its sums in doubt too.
  void AddDoubts(std::span<const double> doubts, std::span<const double> w, bool lost) {
    if (!lost && !Any(doubts.size(), [=](size_t i) { return doubts[i] != 0; })) return;
    thread_local std::vector<double> sizes;
    sizes.resize(w.size());
    std::ranges::transform(w, sizes.begin(), [=](double x) {
      return lost && std::abs(x) > kLargestScaled ? HUGE_VAL : std::abs(x);
    });
    const Exact& products = Products(doubts, sizes);
    sum_.doubt.resize(sum_.value.size());
    for (size_t i = 0; i < sum_.value.size(); ++i) sum_.doubt[i] += products.value[i];
  }

  // A block's minimum multiplies the input's stored sum, and not the sum of its elements.
  void AddExcess(const Predicted& excess) {
    const Operand& weights = operands_[kWeights];
    const Format& format = *weights.format;
    const auto [of_minimum, offset] = format.block_scales[1];
    thread_local std::vector<double> minimums;
    minimums.assign(weights.values.size(), 0);
    for (size_t i = 0, at = offset; i < minimums.size(); i += format.block, at += format.bytes)
      of_minimum->unpack(&weights.bytes[at], {&minimums[i], 1});
    const Exact& products = Products(excess.values, minimums);
    for (size_t i = 0; i < sum_.value.size(); ++i) {
      sum_.value[i] += products.value[i];
      sum_.magnitude[i] += products.magnitude[i];
    }
    sum_.integers &= products.integers;
    AddDoubts(excess.doubts, minimums, false);
  }

  const Reference& plain_;
  Operands operands_;
  Exact& sum_;
};

// A sum of inputs times codes may underflow before it is scaled.
double LargestWeightScale(const Operands& o) {
  double largest = 0;
  for (const double scale : o[kWeightScales].values) largest = std::max(largest, std::abs(scale));
  for (const double scale : o[kWeights].channel_scales) largest = std::max(largest, scale);
  return largest;
}

void AllowMixedSum(const Reference& plain, const Operands& o, const lf_contract& contract,
                   std::span<Allowed> allowed) {
  thread_local Exact sum;
  const bool scaled = HasScales(o) || contract.input_rounding >= LF_INPUT_Q8_0;
  const Operands real = RealOperands(o);
  PredictedSum(plain, real, sum).Evaluate(RoundInput(real[kInput], contract, scaled), scaled);
  const int64_t step = scaled ? std::max<int64_t>(contract.terms_per_addition, 1) : 1;
  const int64_t additions = (sum.terms + step - 1) / step + (o[kBias].shape.rank > 0 ? 1 : 0);
  FloatSum(o, sum, contract, additions + (scaled ? kScalingRoundings : 0),
           scaled ? std::max(kLargestSumOfCodes, LargestWeightScale(o)) : 1)
      .AllowAll(allowed);
}

}  // namespace

Reference WithMixedOperands(const Reference& plain) {
  const auto evaluate = [plain](const Operands& o, Exact& exact) {
    HasScales(o) ? plain.evaluate(RealOperands(o), exact) : plain.evaluate(o, exact);
  };
  const auto allow = [plain](const Operands& o, const Exact& exact, const lf_contract& contract,
                             std::span<Allowed> allowed) {
    const bool rounds = contract.input_rounding != LF_INPUT_EXACT && o[kInput].format->is_float();
    if (!HasScales(o) && !rounds) return plain.allow(o, exact, contract, allowed);
    AllowMixedSum(plain, o, contract, allowed);
  };
  return {evaluate, allow, plain.samples};
}

}  // namespace lanefuzz::reference
