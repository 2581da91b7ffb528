#include <cmath>
#include <span>

#include "reference/float_sum.h"
#include "reference/operators.h"
#include "reference/output.h"
#include "reference/requantization.h"
#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// output[out, c] += input[in, c]
void AddWindows(const Operands& o, Sums sums) {
  const int64_t channels = o[0].shape[3];
  const double* input = o[0].values.data();
  ForEachTap(o.params, o.output().shape, o[0].shape, [=](int64_t out, int64_t in, int64_t) {
    sums.AddEach(out * channels, channels, [=](int64_t c) { return input[in * channels + c]; });
  });
}

void Evaluate(const Operands& o, Exact& exact) {
  EvaluateSum(o, AddWindows, exact);
  exact.terms = TapCount(o.params);
  if (!o.output().format->is_float()) exact.unit = o[0].scale;

  const size_t channels = o[0].shape[3];
  exact.divisors.assign(exact.value.size() / channels, 0);
  ForEachTap(o.params, o.output().shape, o[0].shape,
             [&](int64_t out, int64_t, int64_t) { ++exact.divisors[out]; });
  for (size_t pixel = 0; pixel < exact.divisors.size(); ++pixel) {
    const bool empty = exact.divisors[pixel] == 0;
    if (empty || o.params.count_padding) exact.divisors[pixel] = exact.terms;
    const double divisor = exact.divisors[pixel];
    for (double& value : std::span(exact.value).subspan(pixel * channels, channels))
      value /= divisor;
    for (size_t c = 0; empty && c < channels; ++c)
      exact.marks[pixel * channels + c] |= Exact::kEmptyWindow;
  }
}

void AllowQuantized(const Operands& o, const Output& output, const Exact& exact,
                    const lf_contract& contract, std::span<Allowed> allowed) {
  // The sum's conversion, the ratio of the scales, the reciprocal and two products.
  constexpr int kRoundings = 5;
  const double ratio = exact.unit / o.output().scale;
  // A kernel may average the stored values, and take the input's zero point off afterwards.
  const double offset_error = 2 * kRoundings * kSingle.roundoff * std::abs(o[0].zero_point) * ratio;
  const bool fixed_point = IsFixedPoint(contract.requantization);
  const bool may_overflow = MayOverflowInt32(exact);
  const size_t channels = o[0].shape[3];
  for (size_t pixel = 0; pixel < exact.divisors.size(); ++pixel) {
    const size_t first = pixel * channels;
    const double divisor = exact.divisors[pixel];
    const double error = offset_error + (fixed_point ? DoubleRoundingError(ratio / divisor) : 0);
    output.Fill(allowed.subspan(first, channels), [=, value = &exact.value[first]](size_t c) {
      const double real = value[c] * ratio;
      return output.Within(real, output.SingleError(real, kRoundings) + error);
    });
    for (size_t i = first; may_overflow && i < first + channels; ++i) {
      if (OverflowsInt32(exact.value[i] * divisor, exact.magnitude[i])) {
        allowed[i] = output.Anything(exact.value[i] * ratio);
      }
    }
  }
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::span<Allowed> allowed) {
  if (allowed.empty()) return;
  const Output output(o, contract);
  if (o.output().format->is_float()) {
    FloatSum(o, exact, contract, exact.terms - 1).AllowMeans(allowed);
  } else {
    AllowQuantized(o, output, exact, contract, allowed);
  }
  if (contract.empty_window == LF_EMPTY_IDENTITY) return;
  for (size_t i = 0; i < allowed.size(); ++i) {
    if (exact.marks[i] & Exact::kEmptyWindow) allowed[i] = output.Anything(0);
  }
}

}  // namespace

Reference AvgPool() { return {Evaluate, Allow}; }

}  // namespace lanefuzz::reference
