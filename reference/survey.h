// What kinds of values an operand holds. Most hold nothing unusual, and take the short way.
#pragma once

#include <span>

#include "reference/rounding.h"

namespace lanefuzz::reference {

struct Survey {
  bool fractions = false;
  bool denormals = false;
  bool non_finite = false;

  void Add(std::span<const double> values, const Precision& precision);
};

struct Extremes {
  double least, most;
};

// Passes over NaN.
Extremes RangeOf(std::span<const double> values);

constexpr bool IsDenormal(double x, const Precision& precision) {
  return x != 0 && x > -precision.min_normal && x < precision.min_normal;
}

}  // namespace lanefuzz::reference
