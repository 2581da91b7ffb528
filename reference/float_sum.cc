#include "reference/float_sum.h"

#include <bit>
#include <cmath>

namespace lanefuzz::reference {

FloatSum::FloatSum(const lf_params& params, const Exact& exact, const lf_contract& contract,
                   int64_t roundings)
    : exact_(exact),
      output_(params, contract),
      accumulator_(FormatOf(contract.accumulator)),
      flushes_operands_(contract.flushes_denormals && !exact.flushable.empty()),
      exact_up_to_(exact.integers ? accumulator_.exact_integers : 0),
      overflows_past_(roundings > 0 ? accumulator_.max : kInfinity),
      relative_(roundings * (accumulator_.roundoff + kOwnRoundoff)),
      extra_(contract.extra_error) {
  // An addition whose result is denormal is exact unless it is flushed; a product is not.
  const double underflow =
      contract.flushes_denormals ? 2 * accumulator_.min_normal : accumulator_.min_denormal / 2;
  absolute_ = roundings * underflow * (1 + relative_);
  if (flushes_operands_) may_be_nan_ |= Exact::kNanIfFlushed;
  if (contract.padding == LF_PADDING_EITHER) may_be_nan_ |= Exact::kNonFiniteOnPadding;
  if (contract.padding == LF_PADDING_MULTIPLIED) must_be_nan_ |= Exact::kNonFiniteOnPadding;
}

inline double FloatSum::RoundingError(double magnitude) const {
  return magnitude <= exact_up_to_ ? 0 : relative_ * magnitude + absolute_;
}

inline double FloatSum::Error(size_t i) const {
  const double magnitude = exact_.magnitude[i];
  const double flushed = flushes_operands_ ? exact_.flushable[i] : 0;
  return RoundingError(magnitude) + extra_ * magnitude + flushed;
}

inline bool FloatSum::Unbounded(double magnitude, double largest_partial_sum) const {
  return (relative_ >= 1 && magnitude > exact_up_to_) ||
         largest_partial_sum + RoundingError(magnitude) > overflows_past_;
}

// The result is within `error` of the element's value, which is `sum` times a factor `scale`.
[[gnu::always_inline]] inline Allowed FloatSum::Allow(size_t i, double sum, double error,
                                                      double scale) const {
  const double value = exact_.value[i], magnitude = exact_.magnitude[i];
  if (std::isnan(value) || (exact_.marks[i] & must_be_nan_)) return output_.Nan();
  Allowed allowed;
  if (std::isinf(value)) {
    allowed = output_.Near(value, 0);
    if (Unbounded(magnitude, magnitude)) allowed = output_.OrNan(allowed);
  } else if (Unbounded(magnitude, (magnitude + std::abs(sum)) / 2)) {  // one sign's terms first
    allowed = output_.Anything(value);
  } else {
    allowed = output_.Near(value, error);
    if (error >= magnitude * scale && magnitude > 0) allowed.flags |= Allowed::kUnchecked;
  }
  return exact_.marks[i] & may_be_nan_ ? output_.OrNan(allowed) : allowed;
}

void FloatSum::AllowAll(std::span<Allowed> allowed) const {
  for (size_t i = 0; i < allowed.size(); ++i) allowed[i] = Allow(i, exact_.value[i], Error(i), 1);
}

Allowed FloatSum::AllowMean(size_t i, int64_t divisor) const {
  const double mean = exact_.value[i], scale = 1.0 / divisor;
  if (divisor > accumulator_.exact_integers) return output_.Anything(mean);
  double error = Error(i) * scale;
  if (!std::has_single_bit(static_cast<uint64_t>(divisor))) {  // its reciprocal is rounded
    error += (std::abs(mean) + error) * (accumulator_.roundoff + kOwnRoundoff);
  }
  return Allow(i, mean * divisor, error, scale);
}

}  // namespace lanefuzz::reference
