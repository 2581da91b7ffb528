// The reference of each operator, with the operands that it takes.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

// Those of WeightedOperand, and an output.
Reference FullyConnected();
Reference Matmul();

// Input, weights, bias, output.
Reference DepthwiseConv();
Reference Conv();
// Transposed convolution. Padding crops the output, and the adjustment shows only in its shape.
Reference Deconv();
// The same two, blocked for speed.
Reference BlockedConv();
Reference BlockedDeconv();

// Input, output.
Reference MaxPool();
Reference AvgPool();
Reference Softmax();

// Two inputs of one rank, where an extent of 1 broadcasts, and an output.
Reference Add();
Reference Mul();

// Input, a gate or nothing, output.
Reference Unary();

// Input, and an output of the same rank, with an extent of 1 on each axis that is reduced.
Reference Reduce();

// Stored elements, or whole blocks, are moved as they are.
Reference Transpose();  // input, output
Reference Concat();     // two inputs, output

}  // namespace lanefuzz::reference
