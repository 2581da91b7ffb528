// Compares an output with its allowed values, in one way for every format.
#pragma once

#include <span>

#include "testers/check/problem.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

// What an element of an output holds before the run.
double Unwritten(const Format& format);

bool IsAllowed(double value, const reference::Allowed& allowed, const lf_params& params);

// One output of one set-up.
struct ExpectedOutput {
  ExpectedOutput(const Operator& op, const Problem::Stage& stage,
                 std::span<const reference::Allowed> of_all_outputs, size_t operand);

  // The row-major index of the written part's element `i`.
  size_t IndexOf(size_t i) const { return i / length * period + offset + i % length; }

  const Operand& declared;
  const reference::Operand& operand;
  const lf_params& params;
  Shape shape;  // as stored
  std::span<const reference::Allowed> allowed;
  // The part that is written is a stretch of `length` elements in every `period`.
  Region written;
  size_t offset = 0, length, period;
};

// `actual` is the part that is written. If any of it is wrong, `verdict` becomes a mismatch.
void Compare(std::span<const double> actual, const ExpectedOutput& expected, Verdict& verdict);

}  // namespace lanefuzz
