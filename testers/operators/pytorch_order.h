// How PyTorch and ONNX order the axes of an operand. Each suits Operator::in_pytorch.
#pragma once

#include "testers/case/operator.h"

namespace lanefuzz::operators {

// Images and filters have their channels before y and x.
inline Permuted ChannelsFirst(const Settings&, const Geometry&, size_t, const Shape& shape) {
  return {shape, shape.rank == 4   ? AxisOrder{0, 3, 1, 2}
                 : shape.rank == 3 ? AxisOrder{2, 0, 1}
                                   : AxisOrder{}};
}

// A head's tokens are neighbours.
inline Permuted HeadsFirst(const Settings&, const Geometry&, size_t, const Shape& shape) {
  return {shape, shape.rank == 4 ? AxisOrder{0, 2, 1, 3} : AxisOrder{}};
}

// A matrix is stored as the case says that it lies in memory.
inline Permuted AsInMemory(const Settings&, const Geometry& geometry, size_t operand,
                           const Shape& shape) {
  return {shape, geometry.orders[operand]};
}

}  // namespace lanefuzz::operators
