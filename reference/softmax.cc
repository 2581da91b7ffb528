#include <algorithm>
#include <cmath>
#include <span>

#include "reference/exponential.h"
#include "reference/operators.h"
#include "reference/output.h"
#include "reference/requantization.h"
#include "reference/survey.h"

namespace lanefuzz::reference {
namespace {

// Further below the maximum, an exponential underflows whatever the error of its argument.
constexpr double kFarthest = 128;

// p[c] = exp(x[c] - max) / sum. Errors in the arguments grow with their distance from the maximum,
// so `magnitude` holds an element's own distance plus the mean distance, weighted by p.
void Evaluate(const Operands& o, Exact& exact) {
  const size_t channels = o[0].shape[3], rows = o[0].values.size() / channels;
  const double scale = o.output().format->is_float() ? 1 : o[0].scale;
  exact.Reset(rows * channels);
  exact.terms = channels;
  for (size_t row = 0; row < rows; ++row) {
    const std::span x = o[0].values.subspan(row * channels, channels);
    double* p = &exact.value[row * channels];
    double* distance = &exact.magnitude[row * channels];
    const double max = RangeOf(x).most;
    exact.divisors.push_back(Vectorized([=] {
      for (size_t c = 0; c < channels; ++c) {
        p[c] = Exponential((x[c] - max) * scale);
        distance[c] = std::min((max - x[c]) * scale, kFarthest);
      }
      double sum = 0, weighted_distance = 0;
      for (size_t c = 0; c < channels; ++c) {
#pragma clang fp reassociate(on)
        sum += p[c];
        weighted_distance += p[c] * distance[c];
      }
      for (size_t c = 0; c < channels; ++c) {
        p[c] *= 1 / sum;
        distance[c] += weighted_distance / sum;
      }
      return sum;
    }));
    if (Any(channels, [=](size_t c) { return std::isnan(x[c]); })) {
      std::fill_n(&exact.marks[row * channels], channels, Exact::kNanInWindow);
    }
  }
}

// Libraries cut `exp` off near the smallest normal number, whether or not they flush denormals.
double Cutoff(const Precision& precision) { return 2 * precision.min_normal; }

// The first-order relative error of element i. docs/contracts.md derives it.
double RelativeError(const Precision& precision, const Exact& exact, size_t i) {
  constexpr double kExpRoundings = 8, kArgumentRoundings = 3;
  const double roundings =
      2 * kExpRoundings + kArgumentRoundings * exact.magnitude[i] + (exact.terms + 1);
  return roundings * (precision.roundoff + kOwnRoundoff) + exact.terms * Cutoff(precision);
}

// Past this, the error with its higher-order terms is as large as the value.
constexpr double kUsefulError = 0.5;

double Compounded(double relative) { return relative / (1 - relative); }

void AllowFloats(const Operands& o, const Exact& exact, const lf_contract& contract,
                 std::span<Allowed> allowed) {
  const Output output(o, contract);
  const Precision& precision = PrecisionOf(contract.accumulator);
  const double flushed = contract.flushes_denormals ? 4 * o[0].format->precision->min_normal : 0;
  const double least = output.Near(0, 0).low;
  const bool states_cutoff = contract.argument_min < 0 && contract.argument_max == 0;
  const double cutoff =
      std::max(Cutoff(precision), states_cutoff ? std::exp(contract.argument_min) : 0);
  const auto relative = [&](size_t i) { return RelativeError(precision, exact, i) + flushed; };
  output.Fill(allowed, [&](size_t i) {
    const double p = exact.value[i];
    return Estimate{p, p * (Compounded(relative(i)) + contract.extra_error) + cutoff};
  });
  for (Allowed& a : allowed) a.low = std::max(a.low, least);
  // A NaN anywhere in a row reaches all of it.
  if (!Any(allowed.size(), [&](size_t i) { return !(relative(i) < kUsefulError); })) return;
  for (size_t i = 0; i < allowed.size(); ++i) {
    if (exact.marks[i] == Exact::kNanInWindow && contract.nan == LF_NAN_PROPAGATE) {
      allowed[i] = output.Nan();
    } else if (std::isnan(exact.value[i]) || relative(i) >= kUsefulError) {
      allowed[i] = output.Anything(exact.value[i]);
    }
  }
}

void AllowQuantized(const Operands& o, const Exact& exact, const lf_contract& contract,
                    std::span<Allowed> allowed) {
  const Output output(o, contract);
  const double channels = exact.terms, steps = 1.0 / o.output().scale;
  // Inputs may be scaled before the maximum is subtracted, or their difference after.
  const double dequantized = 4 * 255 * kSingle.roundoff * o[0].scale;
  // Half a step of a table of integers whose sum fits in 32 bits, each exact in f32.
  const double entry_error =
      IsFixedPoint(contract.requantization) ? 0.5 / std::min(UINT32_MAX / channels, 0x1p23 - 1) : 0;
  const auto relative = [&](size_t i) { return RelativeError(kSingle, exact, i) + dequantized; };
  const bool useful = !Any(allowed.size(), [&](size_t i) { return relative(i) >= kUsefulError; });
  for (size_t row = 0; row < exact.divisors.size(); ++row) {
    const size_t first = row * exact.terms;
    const double least_sum = exact.divisors[row] - channels * entry_error;
    const double entry_share = entry_error / least_sum;
    output.Fill(allowed.subspan(first, exact.terms), [&](size_t c) {
      const double p = exact.value[first + c];
      const double error =
          p * Compounded(relative(first + c)) + Cutoff(kSingle) + entry_share * (1 + p * channels);
      return output.Within(p * steps, error * steps + output.SingleError(p * steps, 2));
    });
    if (useful && least_sum > 0) continue;
    for (size_t i = first; i < first + exact.terms; ++i) {
      if (relative(i) >= kUsefulError || least_sum <= 0)
        allowed[i] = output.Anything(exact.value[i] * steps);
    }
  }
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::span<Allowed> allowed) {
  if (o.output().format->is_float()) return AllowFloats(o, exact, contract, allowed);
  AllowQuantized(o, exact, contract, allowed);
}

}  // namespace

Reference Softmax() { return {Evaluate, Allow}; }

}  // namespace lanefuzz::reference
