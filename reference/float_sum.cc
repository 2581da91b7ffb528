#include "reference/float_sum.h"

#include <bit>
#include <cmath>

namespace lanefuzz::reference {

FloatSum::FloatSum(const Operands& operands, const Exact& exact, const lf_contract& contract,
                   int64_t roundings, double gain)
    : exact_(exact),
      output_(operands, contract),
      accumulator_(PrecisionOf(contract.accumulator)),
      flushes_operands_(contract.flushes_denormals && !exact.flushable.empty()),
      exact_up_to_(exact.integers ? accumulator_.exact_integers : 0),
      overflows_past_(roundings > 0 ? accumulator_.max : kInfinity),
      relative_(roundings * (accumulator_.roundoff + kOwnRoundoff)),
      extra_(contract.extra_error) {
  // An addition whose result is denormal is exact unless it is flushed; a product is not.
  const double underflow =
      contract.flushes_denormals ? 2 * accumulator_.min_normal : accumulator_.min_denormal / 2;
  absolute_ = roundings * underflow * gain * (1 + relative_);
  const bool useful = relative_ + extra_ < 0.5 && !flushes_operands_ && exact.doubt.empty();
  ordinary_above_ = exact.integers ? -1 : 2 * absolute_;
  ordinary_below_ = useful ? overflows_past_ / 4 : 0;
  if (flushes_operands_) may_be_nan_ |= Exact::kNanIfFlushed;
  if (contract.padding == LF_PADDING_EITHER) may_be_nan_ |= Exact::kNonFiniteOnPadding;
  if (contract.padding == LF_PADDING_MULTIPLIED) must_be_nan_ |= Exact::kNonFiniteOnPadding;
  if (contract.skips_zeros) unchecked_ |= Exact::kZeroOnNonFinite;
}

inline double FloatSum::Error(double magnitude) const {
  const double rounding = relative_ * magnitude + absolute_;
  return (magnitude <= exact_up_to_ ? 0 : rounding) + extra_ * magnitude;
}

inline double FloatSum::ErrorOf(size_t i) const {
  const double doubt = exact_.doubt.empty() ? 0 : exact_.doubt[i] * (1 + relative_ + extra_);
  return Error(exact_.magnitude[i]) + (flushes_operands_ ? exact_.flushable[i] : 0) + doubt;
}

bool FloatSum::Unbounded(double magnitude, double largest_partial_sum) const {
  return (relative_ >= 1 && magnitude > exact_up_to_) ||
         largest_partial_sum + Error(magnitude) > overflows_past_;
}

// A quick test that Revise would change nothing in an element without marks.
inline bool FloatSum::Ordinary(double value, double magnitude) const {
  // Without a branch, so that it vectorises.
  return (magnitude > ordinary_above_ ? magnitude + std::abs(value) : kInfinity) < ordinary_below_;
}

inline bool FloatSum::NeedsRevising(size_t i) const {
  return !Ordinary(exact_.value[i], exact_.magnitude[i]) || exact_.marks[i] != 0;
}

bool FloatSum::AllOrdinary() const {
  const double *value = exact_.value.data(), *magnitude = exact_.magnitude.data();
  return !exact_.IsMarked() && !Any(exact_.value.size(), [=, *this](size_t i) {
    return !Ordinary(value[i], magnitude[i]);
  });
}

// All that an interval around the value leaves out: NaN, overflow, and errors too large to help.
void FloatSum::Revise(size_t i, double divisor, Allowed& allowed) const {
  const double sum = exact_.value[i] * divisor, magnitude = exact_.magnitude[i];
  // NOLINTNEXTLINE(bugprone-branch-clone): the order of the tests matters
  if (!exact_.doubt.empty() && !std::isfinite(exact_.doubt[i])) {
    allowed = output_.Anything(exact_.value[i]);
  } else if (std::isnan(sum) || (exact_.marks[i] & must_be_nan_)) {
    allowed = output_.Nan();
  } else if (std::isinf(sum)) {
    allowed = output_.Near(sum, 0);
    if (Unbounded(magnitude, magnitude)) allowed = output_.OrNan(allowed);
  } else if (Unbounded(magnitude, (magnitude + std::abs(sum)) / 2)) {  // one sign's terms first
    allowed = output_.Anything(exact_.value[i]);
  } else if (ErrorOf(i) >= magnitude && magnitude > 0) {
    allowed.flags |= Allowed::kUnchecked;
  }
  if (exact_.marks[i] & may_be_nan_) allowed = output_.OrNan(allowed);
  if (exact_.marks[i] & unchecked_) allowed = output_.Anything(exact_.value[i]);
}

// Sets each element, from that of sum `first` on, to estimate(its value, the sum's error).
template <typename Function>
void FloatSum::Fill(std::span<Allowed> allowed, size_t first, Function estimate) const {
  const double *value = exact_.value.data() + first, *magnitude = exact_.magnitude.data() + first;
  if (flushes_operands_ || !exact_.doubt.empty()) {
    output_.Fill(allowed, [&](size_t i) { return estimate(value[i], ErrorOf(first + i)); });
  } else {  // the same, in a form that vectorises
    output_.Fill(allowed, [=, *this](size_t i) { return estimate(value[i], Error(magnitude[i])); });
  }
}

void FloatSum::AllowAll(std::span<Allowed> allowed) const {
  Fill(allowed, 0, [](double sum, double error) { return Estimate{sum, error}; });
  if (AllOrdinary()) return;
  for (size_t i = 0; i < allowed.size(); ++i) {
    if (NeedsRevising(i)) Revise(i, 1, allowed[i]);
  }
}

void FloatSum::AllowMeans(std::span<Allowed> allowed) const {
  const size_t channels = allowed.size() / exact_.divisors.size();
  const bool all_ordinary = AllOrdinary();
  for (size_t pixel = 0; pixel < exact_.divisors.size(); ++pixel) {
    const size_t first = pixel * channels;
    const double divisor = exact_.divisors[pixel], scale = 1 / divisor;
    const bool power_of_two = std::has_single_bit(static_cast<uint64_t>(divisor));
    const double reciprocal_error = power_of_two ? 0 : accumulator_.roundoff + kOwnRoundoff;
    Fill(allowed.subspan(first, channels), first, [=](double mean, double error) {
      return Estimate{mean, error * scale + (std::abs(mean) + error * scale) * reciprocal_error};
    });
    if (all_ordinary && divisor <= accumulator_.exact_integers) continue;
    for (size_t i = first; i < first + channels; ++i) {
      if (NeedsRevising(i)) Revise(i, divisor, allowed[i]);
      if (divisor > accumulator_.exact_integers) allowed[i] = output_.Anything(exact_.value[i]);
    }
  }
}

}  // namespace lanefuzz::reference
