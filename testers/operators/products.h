// What fully_connected and matmul share: an input and weights that may differ in format, and the
// operands that hold the scales of some formats.
#pragma once

#include "testers/operators/common.h"

namespace lanefuzz::operators {

// In the order of reference::WeightedOperand, and then the output. The weights' scales have the
// weights' use.
std::vector<Operand> ProductOperands(const Operand& weights, const Operand& output);

// The formats of input, weights and output, and `block`.
FieldList MixedFormatFields();

// Requires formats that can be multiplied. Returns the least length of a row, of which every other
// is a multiple.
int32_t RequireProductFormats(Settings& s, const Rules& rules);

bool HasWeightsInBlocks(const Settings& s);

// Puts the scales that the formats need between the bias and the output.
Geometry WithScales(Geometry geometry, const Settings& s);

}  // namespace lanefuzz::operators
