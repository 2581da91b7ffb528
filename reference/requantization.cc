#include "reference/requantization.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "reference/output.h"
#include "reference/rounding.h"

namespace lanefuzz::reference {
namespace {

// Two in the multiplier, one in converting the sum, one in their product.
constexpr int kRoundings = 4;

class Gemmlowp {
 public:
  explicit Gemmlowp(double multiplier) {
    int exponent = 0;
    mantissa_ = std::llround(std::frexp(multiplier, &exponent) * 0x1p31);
    if (mantissa_ == kOne) mantissa_ /= 2, ++exponent;
    left_ = std::clamp(exponent, 0, 31);
    right_ = std::clamp(-exponent, 0, 62);
  }

  int64_t operator()(int64_t sum) const {
    const int64_t shifted = Saturate(Saturate(sum) << left_);
    const int64_t product = (shifted * mantissa_ + kOne / 2) >> 31;                   // ties up
    const int64_t size = (std::abs(product) + (int64_t{1} << right_) / 2) >> right_;  // ties away
    return product < 0 ? -size : size;
  }

 private:
  static constexpr int64_t kOne = int64_t{1} << 31;
  static int64_t Saturate(int64_t x) { return std::clamp(x, -kOne, kOne - 1); }

  int64_t mantissa_;
  int left_, right_;
};

// Fills every `step`th element from `first`: the outputs that share one weight scale.
void RequantizeChannel(const Operands& o, const Output& output, const Exact& exact,
                       const lf_contract& contract, float weight_scale, size_t first, size_t step,
                       std::span<Allowed> allowed) {
  const double multiplier = double{o[0].scale} * weight_scale / o.output().scale;
  const auto for_each = [&](auto scheme) {
    const double* sums = exact.value.data();
    output.Fill(
        allowed, [=](size_t i) { return scheme(sums[i], sums[i] * multiplier); }, first, step);
  };

  if (contract.requantization == LF_REQUANTIZE_F32_EXACT) {
    const float single = o[0].scale * weight_scale / o.output().scale;
    for_each([=](double sum, double real) {
      const float scaled = static_cast<float>(sum) * single;
      return output.Exactly(RoundToInteger(scaled), real);
    });
  } else if (contract.requantization == LF_REQUANTIZE_GEMMLOWP) {
    const Gemmlowp gemmlowp(multiplier);
    for_each([=](double sum, double real) {
      return output.Exactly(gemmlowp(static_cast<int64_t>(sum)), real);
    });
  } else {
    const double shift_error =
        IsFixedPoint(contract.requantization) ? DoubleRoundingError(multiplier) : 0;
    for_each([=](double, double real) {
      return output.Within(real, output.SingleError(real, kRoundings) + shift_error);
    });
  }
}

}  // namespace

double DoubleRoundingError(double multiplier) {
  // The kernel's multiplier is rounded, and may lie on the other side of a power of two.
  constexpr double kMargin = kRoundings * kSingle.roundoff;
  if (multiplier * (1 - kMargin) >= 0.5) return 0;
  const int right_shift = std::max(-std::ilogb(multiplier * (1 + kMargin)) - 1, 1);
  return std::ldexp(0.5, -right_shift);
}

void Requantize(const Operands& o, const Operand& weights, const Exact& exact,
                const lf_contract& contract, std::span<Allowed> allowed) {
  const Output output(o, contract);
  const std::span<const float> scales =
      weights.channel_scales.empty() ? std::span(&weights.scale, 1) : weights.channel_scales;
  for (size_t c = 0; c < scales.size(); ++c) {
    RequantizeChannel(o, output, exact, contract, scales[c], c, scales.size(), allowed);
  }
  if (!MayOverflowInt32(exact)) return;
  for (size_t i = 0; i < allowed.size(); ++i) {
    const double multiplier = double{o[0].scale} * scales[i % scales.size()] / o.output().scale;
    if (OverflowsInt32(exact.value[i], exact.magnitude[i]))
      allowed[i] = output.Anything(exact.value[i] * multiplier);
  }
}

}  // namespace lanefuzz::reference
