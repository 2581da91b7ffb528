// The generated values of tensors. An element depends on the data mode, the seed, its tensor, its
// set-up and its coordinates, but not on the shape, so it survives shrinking. Only integer
// arithmetic and exact scaling are used: the values are the same on every machine.
#pragma once

#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

// The values that the elements of an 8-bit tensor may take.
struct IntegerRange {
  int32_t min = 0, max = 0;  // both 0: the whole type
  int32_t multiple = 0;

  bool Contains(double value) const;
  bool operator==(const IntegerRange&) const = default;
};

struct TensorSource {
  const Operand& operand;
  const Format& format;
  size_t setup_index;
  int32_t zero_point;
  IntegerRange range;
  const Format* factor = nullptr;  // of the weights that multiply it
};

// Fills `values` with the tensor's elements of Format::stored, in row-major order and with the zero
// point subtracted. Elements that the set-up spells out replace generated ones.
void GenerateValues(const Settings& setup, const TensorSource& source, const Shape& shape,
                    std::vector<double>& values);

// In [1, 2), for an automatic scale. Small whole numbers get 1, so that their outputs land on exact
// ties; other data gets a full mantissa, or for some seeds one next to a power of two.
float Mantissa(const Settings& setup, uint64_t stream);

}  // namespace lanefuzz
