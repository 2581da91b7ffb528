#pragma once

#include <array>
#include <cstdint>

#include "reference/operands.h"

namespace lanefuzz::reference {

using Steps = std::array<int64_t, LF_MAX_RANK>;

// From one element of a dense tensor to the next, along each axis.
inline Steps RowMajorSteps(const Shape& shape) {
  Steps steps{};
  int64_t step = 1;
  for (int axis = shape.rank - 1; axis >= 0; step *= shape[axis--]) steps[axis] = step;
  return steps;
}

// Calls visit(i, j) for each element i of `shape`. j is the sum of its coordinates times `steps`.
void Walk(const Shape& shape, const Steps& steps, const auto& visit, int axis = 0, int64_t i = 0,
          int64_t j = 0) {
  for (int64_t at = 0; at < shape[axis]; ++at) {
    if (axis + 1 == shape.rank) {
      visit(i * shape[axis] + at, j + at * steps[axis]);
    } else {
      Walk(shape, steps, visit, axis + 1, i * shape[axis] + at, j + at * steps[axis]);
    }
  }
}

}  // namespace lanefuzz::reference
