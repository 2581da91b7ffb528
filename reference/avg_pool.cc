#include "reference/avg_pool.h"

#include <cmath>

#include "reference/float_sum.h"
#include "reference/output.h"
#include "reference/requantization.h"
#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// output[out, c] += input[in, c]
void AddWindows(const Operands& o, Sums sums) {
  const int64_t channels = o.input.shape[3];
  ForEachTap(o.params, o.output.shape, o.input.shape, [&](int64_t out, int64_t in, int64_t) {
    const double* input = &o.input.values[in * channels];
    for (int64_t c = 0; c < channels; ++c) sums.Add(out * channels + c, input[c]);
  });
}

void Evaluate(const Operands& o, Exact& exact) {
  EvaluateSum(o, AddWindows, ChannelAxis::kLast, exact);
  exact.terms = TapCount(o.params);
  if (!IsFloat(o.params.type)) exact.unit = o.input.scale;

  const size_t channels = o.input.shape[3];
  exact.divisors.assign(exact.value.size() / channels, 0);
  ForEachTap(o.params, o.output.shape, o.input.shape,
             [&](int64_t out, int64_t, int64_t) { ++exact.divisors[out]; });
  for (size_t pixel = 0; pixel < exact.divisors.size(); ++pixel) {
    const bool empty = exact.divisors[pixel] == 0;
    if (empty || o.params.count_padding) exact.divisors[pixel] = exact.terms;
    for (size_t i = pixel * channels; i < (pixel + 1) * channels; ++i) {
      exact.value[i] /= exact.divisors[pixel];
      if (empty) exact.marks[i] |= Exact::kEmptyWindow;
    }
  }
}

// Calls allow(element, divisor), except where the contract leaves the result open.
template <typename Output, typename AllowMean>
void AllowMeans(const Output& output, const Exact& exact, const lf_contract& contract,
                std::vector<Allowed>& allowed, AllowMean allow) {
  const uint8_t open = contract.empty_window == LF_EMPTY_UNSPECIFIED ? Exact::kEmptyWindow : 0;
  const size_t channels = allowed.size() / exact.divisors.size();
  for (size_t pixel = 0; pixel < exact.divisors.size(); ++pixel) {
    for (size_t i = pixel * channels; i < (pixel + 1) * channels; ++i) {
      allowed[i] = exact.marks[i] & open ? output.Anything(0) : allow(i, exact.divisors[pixel]);
    }
  }
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::vector<Allowed>& allowed) {
  allowed.resize(exact.value.size());
  if (allowed.empty()) return;
  if (IsFloat(o.params.type)) {
    const FloatSum sum(o.params, exact, contract, exact.terms - 1);
    return AllowMeans(FloatOutput(o.params, contract), exact, contract, allowed,
                      [&](size_t i, double divisor) { return sum.AllowMean(i, divisor); });
  }

  // The sum's conversion, the ratio of the scales, the reciprocal and two products.
  constexpr int kRoundings = 5;
  const QuantizedOutput output(o, contract);
  const double ratio = exact.unit / o.output.scale;
  // A kernel may average the stored values, and take the input's zero point off afterwards.
  const double offset_error =
      2 * kRoundings * kSingle.roundoff * std::abs(o.input.zero_point) * ratio;
  const bool fixed_point = IsFixedPoint(contract.requantization);
  AllowMeans(output, exact, contract, allowed, [&](size_t i, double divisor) {
    const double real = exact.value[i] * ratio;
    if (OverflowsInt32(exact.value[i] * divisor, exact.magnitude[i])) return output.Anything(real);
    const double shift_error = fixed_point ? DoubleRoundingError(ratio / divisor) : 0;
    return output.Near(real, output.SingleError(real, kRoundings) + offset_error + shift_error);
  });
}

}  // namespace

const Reference kAvgPool = {Evaluate, Allow};

}  // namespace lanefuzz::reference
