// The buffers of a set-up.
#pragma once

#include "testers/case/operator.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {

// The axis that a stride field sets, counted from the innermost in memory.
int AxisOf(const Field& stride, const Geometry& geometry);

// Without quantization, which depends on the data. The border is at least `least_border`.
TensorDescriptor Describe(const Operator& op, const Settings& s, const Geometry& geometry,
                          size_t operand, lf_sides least_border = {});

// The shape in elements of Format::stored: a last axis of blocks counts their bytes.
Shape StoredShape(Shape shape, const Format& format);
// That of the operand that a kElements field spells out.
Shape SpelledShape(const Case& c, size_t setup, const Field& field);

// In the order of a kSides field's slots.
inline int32_t SideOf(const lf_sides& sides, int slot) {
  return std::array{sides.top, sides.right, sides.bottom, sides.left}[slot];
}

// In a double, since a case that is yet to be refused or trimmed may overflow an integer.
double CountElements(const Shape& shape);
// A row is all the elements that share every coordinate but the last.
inline double CountRows(const Shape& shape) {
  return shape.rank > 0 ? CountElements(shape) / std::max<double>(shape[shape.rank - 1], 1) : 0;
}

}  // namespace lanefuzz
