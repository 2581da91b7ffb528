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
  // rounding is the output's. What underflows may later be multiplied by up to `gain`.
  FloatSum(const Operands& operands, const Exact& exact, const lf_contract& contract,
           int64_t roundings, double gain = 1);

  void AllowAll(std::span<Allowed> allowed) const;

  // For values, but not magnitudes, that have been divided by Exact::divisors.
  void AllowMeans(std::span<Allowed> allowed) const;

 private:
  template <typename Function>
  void Fill(std::span<Allowed> allowed, size_t first, Function estimate) const;
  double Error(double magnitude) const;
  double ErrorOf(size_t i) const;
  bool Unbounded(double magnitude, double largest_partial_sum) const;
  bool Ordinary(double value, double magnitude) const;
  bool NeedsRevising(size_t i) const;
  bool AllOrdinary() const;
  void Revise(size_t i, double divisor, Allowed& allowed) const;

  const Exact& exact_;
  Output output_;
  Precision accumulator_;
  bool flushes_operands_;
  double exact_up_to_, overflows_past_;
  double relative_, absolute_, extra_;
  double ordinary_above_, ordinary_below_;  // magnitudes that neither underflow nor overflow
  uint8_t may_be_nan_ = 0, must_be_nan_ = 0, unchecked_ = 0;  // sets of Exact::Mark
};

}  // namespace lanefuzz::reference
