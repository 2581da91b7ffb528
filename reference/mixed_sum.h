// Sums of products whose operands differ in format: weights in blocks, integers that give a float
// output, and inputs that the kernel rounds itself.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

// The operands of such a sum. The last three are there only for qd8, qc4 and qb4.
enum WeightedOperand { kInput, kWeights, kBias, kInputScales, kInputZeroPoints, kWeightScales };

// Extends a reference that takes the values of its input, weights and bias as they are.
Reference WithMixedOperands(const Reference& plain);

}  // namespace lanefuzz::reference
