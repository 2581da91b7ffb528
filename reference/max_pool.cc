#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "reference/operators.h"
#include "reference/output.h"
#include "reference/survey.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// Passes over an `x` that is NaN. Of two zeros it gives -0 only if both are.
double Larger(double best, double x) {
  const double of_equals =
      std::bit_cast<double>(std::bit_cast<uint64_t>(best) & std::bit_cast<uint64_t>(x));
  return x == best ? of_equals : std::max(best, x);
}

void Evaluate(const Operands& o, Exact& exact) {
  const int64_t outputs = o.output().shape.Elements(), channels = o[0].shape[3];
  exact.Reset(outputs);
  exact.value.assign(outputs, -kInfinity);
  exact.terms = TapCount(o.params);
  double *value = exact.value.data(), *magnitude = exact.magnitude.data();
  const double* input = o[0].values.data();
  ForEachTap(o.params, o.output().shape, o[0].shape, [=](int64_t out, int64_t in, int64_t) {
#pragma clang loop vectorize(assume_safety) vectorize_width(4) interleave(disable) unroll(disable)
    for (int64_t c = 0; c < channels; ++c) {
      const double x = input[in * channels + c];
      value[out * channels + c] = Larger(value[out * channels + c], x);
      magnitude[out * channels + c] += std::abs(x);
    }
  });
  Vectorized([=, marks = exact.marks.data()] {
    for (int64_t i = 0; i < outputs; ++i) {
      const bool empty = (magnitude[i] == 0) & (value[i] < 0);
      marks[i] = std::isnan(magnitude[i]) ? Exact::kNanInWindow : empty ? Exact::kEmptyWindow : 0;
    }
  });
}

Allowed AllowWithNan(const Output& output, lf_nan nan, double value) {
  if (nan == LF_NAN_PROPAGATE) return output.Nan();
  if (nan == LF_NAN_UNSPECIFIED) return output.Anything(value);
  // A window of nothing but NaN has no other operand to give.
  return value == -kInfinity ? output.OrNan(output.Near(value, 0)) : output.Near(value, 0);
}

// What the contract says about results that are zero or denormal.
void ReviseZeros(const Operands& o, const Exact& exact, const lf_contract& contract,
                 std::span<Allowed> allowed) {
  const Precision& precision = *o.output().format->precision;
  const double tiny = precision.min_normal - precision.min_denormal;
  Survey flushed;
  if (contract.flushes_denormals) {
    flushed.Add(o[0].values, precision);
    flushed.Add({{o.params.output_min, o.params.output_max}}, precision);
  }
  // The contract does not say which of two zeros a clamp gives.
  const bool signed_zeros =
      contract.orders_zeros && o.params.output_min != 0 && o.params.output_max != 0;
  if (!flushed.denormals && !signed_zeros) return;
  for (size_t i = 0; i < allowed.size(); ++i) {
    Allowed& result = allowed[i];
    if (std::abs(result.low) > tiny || std::abs(result.high) > tiny) continue;
    if (flushed.denormals) {  // a comparison that takes denormals for zero may pick any of them
      result.low = -tiny;
      result.high = tiny;
    } else if (result.low == 0 && result.high == 0) {
      result.low = result.high = exact.value[i];
      result.flags |= Allowed::kSignedZero;
    }
  }
}

// A narrower format rounds the lowest f32 to -infinity, so its own lowest is the one that can show.
void AllowFiniteStart(const Operands& o, const Output& output, const Exact& exact,
                      std::span<Allowed> allowed) {
  const double start = output.Near(-o.output().format->precision->max, 0).high;
  for (size_t i = 0; i < allowed.size(); ++i) {
    Allowed& result = allowed[i];
    if (exact.value[i] == -kInfinity && result.low <= result.high)
      result.high = std::max(result.high, start);
  }
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::span<Allowed> allowed) {
  // A maximum is never rounded, so it is flushed only if it is a denormal operand.
  const Output output(o, {.nan = contract.nan});
  const Output flushing(o, {.nan = contract.nan, .flushes_denormals = contract.flushes_denormals});
  const double offset = o[0].zero_point - o.output().zero_point;
  output.Fill(allowed,
              [=, value = exact.value.data()](size_t i) { return Estimate{value[i] + offset, 0}; });
  for (size_t i = 0, end = exact.IsMarked() ? allowed.size() : 0; i < end; ++i) {
    if (exact.marks[i] == 0) continue;
    if (exact.marks[i] == Exact::kNanInWindow) {
      allowed[i] = AllowWithNan(contract.nan == LF_NAN_IGNORE ? output : flushing, contract.nan,
                                exact.value[i]);
    } else if (contract.empty_window == LF_EMPTY_UNSPECIFIED) {
      allowed[i] = flushing.Anything(exact.value[i]);
    }
    // Integers have no infinity, so the maximum of an empty window is their lowest.
    if (!o.output().format->is_float()) allowed[i].exact = o.output().format->lowest;
  }
  if (!o.output().format->is_float()) return;
  if (contract.extremes_start_finite) AllowFiniteStart(o, output, exact, allowed);
  ReviseZeros(o, exact, contract, allowed);
}

}  // namespace

Reference MaxPool() { return {Evaluate, Allow}; }

}  // namespace lanefuzz::reference
