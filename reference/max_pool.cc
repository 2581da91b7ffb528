#include "reference/max_pool.h"

#include <algorithm>
#include <cmath>

#include "reference/output.h"
#include "reference/survey.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// Passes over an `x` that is NaN. Two zeros add up to -0 only if both are.
double Larger(double best, double x) { return best == 0 && x == 0 ? best + x : std::max(best, x); }

void Evaluate(const Operands& o, Exact& exact) {
  const int64_t outputs = o.output.shape.Elements(), channels = o.input.shape[3];
  exact.Reset(outputs);
  exact.value.assign(outputs, -kInfinity);
  exact.terms = TapCount(o.params);
  double *value = exact.value.data(), *magnitude = exact.magnitude.data();
  ForEachTap(o.params, o.output.shape, o.input.shape, [&](int64_t out, int64_t in, int64_t) {
    for (int64_t c = 0; c < channels; ++c) {
      const double x = o.input.values[in * channels + c];
      value[out * channels + c] = Larger(value[out * channels + c], x);
      magnitude[out * channels + c] += std::abs(x);
    }
  });
  for (int64_t i = 0; i < outputs; ++i) {
    if (std::isnan(magnitude[i])) exact.marks[i] = Exact::kNanInWindow;
    if (magnitude[i] == 0 && value[i] < 0) exact.marks[i] = Exact::kEmptyWindow;
  }
}

Allowed AllowWithNan(const FloatOutput& output, lf_nan nan, double value) {
  if (nan == LF_NAN_PROPAGATE) return output.Nan();
  if (nan == LF_NAN_UNSPECIFIED) return output.Anything(value);
  // A window of nothing but NaN has no other operand to give.
  return value == -kInfinity ? output.OrNan(output.Near(value, 0)) : output.Near(value, 0);
}

void AllowFloats(const Operands& o, const Exact& exact, const lf_contract& contract,
                 std::vector<Allowed>& allowed) {
  const FloatOutput output(o.params, contract);
  const Clamp clamp(o.params);
  const Format& format = FormatOf(o.params.type);
  const float tiny = format.min_normal - format.min_denormal;
  Survey flushed;
  if (contract.flushes_denormals) {
    flushed.Add(o.input.values, format);
    flushed.Add({{o.params.output_min, o.params.output_max}}, format);
  }
  // The contract does not say which of two zeros a clamp gives.
  const bool signed_zeros = contract.orders_zeros && !flushed.denormals &&
                            o.params.output_min != 0 && o.params.output_max != 0;
  for (size_t i = 0; i < allowed.size(); ++i) {
    const float value = exact.value[i];
    Allowed result = clamp(value, value, value);
    if (exact.marks[i] == Exact::kNanInWindow) {
      result = AllowWithNan(output, contract.nan, value);
    } else if (exact.marks[i] == Exact::kEmptyWindow) {
      if (contract.empty_window == LF_EMPTY_UNSPECIFIED) result = output.Anything(value);
    }
    if (result.low == result.high && std::abs(result.low) <= tiny) {
      if (signed_zeros && result.low == 0) result.flags |= Allowed::kSignedZero;
      // A comparison that takes denormals for zero may pick any of them.
      if (flushed.denormals) result = {-tiny, tiny, value, result.flags};
    }
    allowed[i] = result;
  }
}

void Allow(const Operands& o, const Exact& exact, const lf_contract& contract,
           std::vector<Allowed>& allowed) {
  allowed.resize(exact.value.size());
  if (IsFloat(o.params.type)) return AllowFloats(o, exact, contract, allowed);
  const Clamp clamp(o.params);
  const bool identity = contract.empty_window == LF_EMPTY_IDENTITY;
  for (size_t i = 0; i < allowed.size(); ++i) {
    const float value = exact.value[i] + o.input.zero_point;
    const bool unspecified = exact.marks[i] == Exact::kEmptyWindow && !identity;
    allowed[i] = unspecified ? clamp.Anything(value) : clamp(value, value, value);
  }
}

}  // namespace

const Reference kMaxPool = {Evaluate, Allow};

}  // namespace lanefuzz::reference
