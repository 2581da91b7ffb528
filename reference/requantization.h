// From int32 sums to 8-bit outputs, by each scheme of lf_requantization.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "reference/operands.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {

// `weights` is the operand whose scales multiply the input's.
void Requantize(const Operands& operands, const Operand& weights, const Exact& exact,
                const lf_contract& contract, std::span<Allowed> allowed);

// In some order: the worst adds all the terms of one sign first.
inline bool OverflowsInt32(double sum, double magnitude) {
  return magnitude > INT32_MAX && (magnitude + std::abs(sum)) / 2 > INT32_MAX;
}

// A quick test for all the sums at once.
inline bool MayOverflowInt32(const Exact& exact) {
  return Any(exact.magnitude.size(),
             [magnitude = exact.magnitude.data()](size_t i) { return magnitude[i] > INT32_MAX; });
}

constexpr bool IsFixedPoint(lf_requantization scheme) {
  return scheme == LF_REQUANTIZE_FIXED_POINT || scheme == LF_REQUANTIZE_GEMMLOWP;
}

// In output steps, what a Q31 product that is rounded before its rounding shift adds to the error.
double DoubleRoundingError(double multiplier);

}  // namespace lanefuzz::reference
