// The values that a floating-point sum may take, in any order, fused or not. docs/contracts.md
// derives the bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "reference/operands.h"
#include "reference/output.h"
#include "reference/rounding.h"

namespace lanefuzz::reference {

class FloatSum {
 public:
  // `roundings` is the most that one term goes through. It is 0 for a single operation, whose only
  // rounding is the output's.
  FloatSum(const lf_params& params, const Exact& exact, const lf_contract& contract,
           int64_t roundings);

  void AllowAll(std::span<Allowed> allowed) const;

  // For an element whose value, but not its magnitude, has been divided by a positive integer.
  Allowed AllowMean(size_t i, int64_t divisor) const;

 private:
  double RoundingError(double magnitude) const;
  double Error(size_t i) const;
  bool Unbounded(double magnitude, double largest_partial_sum) const;
  Allowed Allow(size_t i, double sum, double error, double scale) const;

  const Exact& exact_;
  FloatOutput output_;
  Format accumulator_;
  bool flushes_operands_;
  double exact_up_to_, overflows_past_;
  double relative_, absolute_, extra_;
  uint8_t may_be_nan_ = 0, must_be_nan_ = 0;  // sets of Exact::Mark
};

}  // namespace lanefuzz::reference
