// Predicts what a kernel makes of a float input before it multiplies it: lf_input_rounding.
// Allowing for that error instead would hide a dropped term.
#pragma once

#include <vector>

#include "reference/interval.h"
#include "reference/operands.h"

namespace lanefuzz::reference {

// A kernel may apply a scale before or after it adds. Past this, either order might overflow where
// the result does not.
inline constexpr double kLargestScaled = 0x1p96;

// Below this the reciprocal of a scale, or its product with another, may leave f32.
inline constexpr double kLeastScale = 0x1p-100;

// A code is x * (127 / max), x * (1 / (max / 127)) or x / (max / 127): three roundings at most, and
// one to spare for their compounding.
inline constexpr int kQuantizerRoundings = 4;

// What is known of a number that a scheme cannot hold.
inline constexpr Interval kLost = {-HUGE_VAL, HUGE_VAL};

Interval StoredAsHalf(const Interval& x, const lf_contract& contract);

// Numbers that are each known to within a doubt. Nearly all doubts are 0, since it takes a value
// next to a tie to have one. An infinite doubt says that the scheme cannot hold the value.
struct Predicted {
  std::vector<double> values, doubts;
};

struct RoundedInput {
  Predicted elements;
  // Q8_1, at a block's first element: by how much its stored sum exceeds that of its elements.
  Predicted excess;
  const Format* format = nullptr;  // whose denormals a kernel may flush
  bool rounds_scales = false;      // so that whole numbers need not give an exact sum
};

// `scaled` says that the weights have scales. The result is valid until the next call.
const RoundedInput& RoundInput(const Operand& input, const lf_contract& contract, bool scaled);

}  // namespace lanefuzz::reference
