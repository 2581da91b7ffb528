// The walk over two operands that broadcast against each other.
#pragma once

#include <cstdint>

#include "reference/operands.h"

namespace lanefuzz::reference {

// Calls visit(output index, input value, input2 value) for each output. The last three arguments
// are row-major indices over the axes before `axis`.
template <typename Visit>
void ForEachPair(const Operands& o, const Visit& visit, int axis = 0, int64_t out = 0,
                 int64_t a = 0, int64_t b = 0) {
  const int64_t extent = o.output.shape[axis];
  const int64_t a_extent = o.input.shape[axis], b_extent = o.input2.shape[axis];
  const bool last = axis + 1 == o.output.shape.rank;
  for (int64_t i = 0; i < extent; ++i) {
    const int64_t a_index = a * a_extent + (a_extent > 1 ? i : 0);
    const int64_t b_index = b * b_extent + (b_extent > 1 ? i : 0);
    if (last) {
      visit(out * extent + i, o.input.values[a_index], o.input2.values[b_index]);
    } else {
      ForEachPair(o, visit, axis + 1, out * extent + i, a_index, b_index);
    }
  }
}

}  // namespace lanefuzz::reference
