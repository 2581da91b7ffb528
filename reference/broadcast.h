// The walk over two operands that broadcast against each other.
#pragma once

#include <cstdint>

#include "reference/operands.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {

// Calls visit(output index, input value, input2 value) for each output. The last three arguments
// are row-major indices over the axes before `axis`.
template <typename Visit>
void ForEachPair(const Operands& o, const Visit& visit, int axis = 0, int64_t out = 0,
                 int64_t a = 0, int64_t b = 0) {
  int64_t extent = o.output().shape[axis];
  int64_t a_extent = o[0].shape[axis], b_extent = o[1].shape[axis];
  // Axes along which neither broadcasts count as one.
  ++axis;
  while (axis < o.output().shape.rank && a_extent == b_extent &&
         o[0].shape[axis] == o[1].shape[axis])
    a_extent = b_extent = extent *= o.output().shape[axis++];
  out *= extent, a *= a_extent, b *= b_extent;
  if (axis < o.output().shape.rank) {
    for (int64_t i = 0; i < extent; ++i)
      ForEachPair(o, visit, axis, out + i, a_extent > 1 ? a + i : a, b_extent > 1 ? b + i : b);
    return;
  }
  Vectorized([=, x = &o[0].values[a], y = &o[1].values[b]] {
    if (a_extent == b_extent) {
      for (int64_t i = 0; i < extent; ++i) visit(out + i, x[i], y[i]);
    } else if (a_extent > 1) {
      for (int64_t i = 0; i < extent; ++i) visit(out + i, x[i], y[0]);
    } else {
      for (int64_t i = 0; i < extent; ++i) visit(out + i, x[0], y[i]);
    }
  });
}

}  // namespace lanefuzz::reference
