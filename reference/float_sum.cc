#include "reference/float_sum.h"

#include <cmath>
#include <cstddef>

#include "reference/output.h"
#include "reference/rounding.h"

namespace lanefuzz::reference {
namespace {

// docs/contracts.md derives this bound.
class SumBound {
 public:
  SumBound(const Exact& exact, const lf_contract& contract, int64_t roundings)
      : format_(FormatOf(contract.accumulator)),
        exact_up_to_(exact.integers ? format_.exact_integers : 0),
        relative_(roundings * (format_.roundoff + kOwnRoundoff)),
        extra_(contract.extra_error) {
    // A sum that is too small to be normal is exact unless it is flushed; a product is not.
    const int64_t underflows = contract.flushes_denormals ? 2 * roundings : roundings;
    absolute_ = underflows * UnderflowError(contract) * (1 + relative_);
  }

  double Error(double magnitude) const {
    return extra_ * magnitude + (magnitude <= exact_up_to_ ? 0 : relative_ * magnitude + absolute_);
  }

  // Whether nothing can be said of a sum whose partial sums stay within `reach`, but for errors.
  bool Void(double magnitude, double reach) const {
    return (relative_ >= 1 && magnitude > exact_up_to_) || reach + Error(magnitude) > format_.max;
  }

 private:
  Format format_;
  double exact_up_to_, relative_, extra_, absolute_;
};

Allowed AllowFinite(const FloatOutput& output, const SumBound& bound, double value,
                    double magnitude, double flushed) {
  // The worst order adds all the terms of one sign first.
  if (bound.Void(magnitude, (magnitude + std::abs(value)) / 2)) return output.Anything(value);
  const double error = bound.Error(magnitude) + flushed;
  Allowed allowed = output.Near(value, error);
  if (error >= magnitude && magnitude > 0) allowed.flags |= Allowed::kUnchecked;
  return allowed;
}

Allowed AllowNonFinite(const FloatOutput& output, const SumBound& bound, double value,
                       double magnitude) {
  if (std::isnan(value)) return output.Nan();
  const Allowed allowed = output.Near(value, 0);
  return bound.Void(magnitude, magnitude) ? output.OrNan(allowed) : allowed;
}

}  // namespace

void AllowFloatSum(const lf_params& params, const Exact& exact, const lf_contract& contract,
                   int64_t roundings, std::span<Allowed> allowed) {
  const FloatOutput output(params, contract);
  const SumBound bound(exact, contract, roundings);
  const bool flushes = contract.flushes_denormals && !exact.flushable.empty();
  const uint8_t must_be_nan =
      contract.padding == LF_PADDING_MULTIPLIED ? Exact::kNonFiniteOnPadding : 0;
  const uint8_t may_be_nan =
      (contract.padding == LF_PADDING_EITHER ? Exact::kNonFiniteOnPadding : 0) |
      (flushes ? Exact::kNanIfFlushed : 0);

  for (size_t i = 0; i < allowed.size(); ++i) {
    const double value = exact.value[i], magnitude = exact.magnitude[i];
    Allowed result = std::isfinite(value) ? AllowFinite(output, bound, value, magnitude,
                                                        flushes ? exact.flushable[i] : 0)
                                          : AllowNonFinite(output, bound, value, magnitude);
    if (exact.marks[i] & may_be_nan) result = output.OrNan(result);
    if (exact.marks[i] & must_be_nan) result = output.Nan();
    allowed[i] = result;
  }
}

}  // namespace lanefuzz::reference
