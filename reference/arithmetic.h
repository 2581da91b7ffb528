// What a kernel's arithmetic may lose, for the bounds that count their own roundings.
#pragma once

#include <cmath>

#include "reference/operands.h"
#include "reference/rounding.h"

namespace lanefuzz::reference {

class Arithmetic {
 public:
  explicit Arithmetic(const lf_contract& contract) : Arithmetic(contract, contract.accumulator) {}
  Arithmetic(const lf_contract& contract, lf_accumulator accumulator)
      : precision_(PrecisionOf(accumulator)), flushes_(contract.flushes_denormals) {}

  // The relative error of this many roundings in a row.
  double Relative(double roundings) const {
    const double first_order = roundings * (precision_.roundoff + kOwnRoundoff);
    return first_order < 1 ? first_order / (1 - first_order) : HUGE_VAL;
  }

  // The absolute error of one operation whose result is too small to be normal.
  double Underflow() const {
    return flushes_ ? 2 * precision_.min_normal : precision_.min_denormal / 2;
  }

  // The absolute error of reading one element.
  double Flushed(const Operand& operand) const {
    return flushes_ && operand.format->is_float() ? operand.format->precision->min_normal : 0;
  }

  double min_normal() const { return precision_.min_normal; }
  double max() const { return precision_.max; }

 private:
  Precision precision_;
  bool flushes_;
};

// From here on, a relative error leaves an output unchecked.
inline constexpr double kUselessError = 0.5;

}  // namespace lanefuzz::reference
