// What kinds of values an operand holds. Most hold nothing unusual, and take the short way.
#pragma once

#include <span>

#include "reference/rounding.h"

namespace lanefuzz::reference {

struct Survey {
  bool fractions = false;
  bool denormals = false;
  bool non_finite = false;

  void Add(std::span<const double> values, const Format& format);
};

struct Extremes {
  double least, most;
};

// Passes over NaN.
Extremes RangeOf(std::span<const double> values);

constexpr bool IsDenormal(double x, const Format& format) {
  return x != 0 && x > -format.min_normal && x < format.min_normal;
}

}  // namespace lanefuzz::reference
