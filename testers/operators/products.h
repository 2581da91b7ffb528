// What fully_connected, matmul and convert share: operands that may differ in format, and those
// that hold the scales of some formats.
#pragma once

#include "testers/operators/common.h"

namespace lanefuzz::operators {

// Where the operands that only some formats have begin, the streams of the others have ended.
inline constexpr int kFirstScaleStream = 1 << 30;

// Of a qd8 input.
// clang-format off
inline constexpr Operand
    kInputRowScales{.name = "input_scales", .format = &reference::kF32, .least = 0x1p-40,
                    .most = 0x1p40, .stream = kFirstScaleStream},
    kInputRowZeroPoints{.name = "input_zero_points", .format = &reference::kS8,
                        .stream = kFirstScaleStream + 1};
// clang-format on

// `field` is input_type, weight_type or output_type.
const Format& ChosenFormat(const FieldOf<int32_t>& field, const Settings& s);

// The shape of `count` numbers for each row of a tensor.
Shape AlongRows(Shape shape, int64_t count);

// In the order of reference::WeightedOperand, and then the output. The bias and the weights' scales
// have the weights' use.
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
