// The buffers of a set-up.
#pragma once

#include "testers/case/operator.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {

// The axes of an image that the stride fields set, innermost first.
inline constexpr int kRowAxis = 1;
inline constexpr int kBatchAxis = 3;

lf_element ElementOf(Type type, Role role);

// Without quantization, which depends on the data. The border is at least `least_border`.
TensorDescriptor Describe(const Setup& setup, const Geometry& geometry, Role role,
                          lf_sides least_border = {});

// In a double, since a case that is yet to be refused or trimmed may overflow an integer.
double CountElements(const Shape& shape);

}  // namespace lanefuzz
