// What is known of a number that a kernel rounds on its way to a result.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::reference {

struct Interval {
  double low, high;

  double middle() const { return (low + high) / 2; }
  double radius() const { return (high - low) / 2; }
};

inline Interval operator*(const Interval& a, const Interval& b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

inline Interval Around(double value, double error) { return {value - error, value + error}; }

// The integers that are nearest to some number within `error` of `value`. A tie rule tells
// something only where there is no error.
inline Interval NearestIntegers(double value, double error, lf_ties ties) {
  const Interval both = {std::ceil(value - error - 0.5), std::floor(value + error + 0.5)};
  if (both.low == both.high || error > 0 || ties == LF_TIES_EITHER) return both;
  return Around(ties == LF_TIES_AWAY ? std::round(value) : std::nearbyint(value), 0);
}

// Multiplying or dividing by such a number does not round.
inline bool IsPowerOfTwo(double x) {
  int exponent = 0;
  return std::abs(std::frexp(x, &exponent)) == 0.5;
}

}  // namespace lanefuzz::reference
