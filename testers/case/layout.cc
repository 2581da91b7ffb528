#include "testers/case/layout.h"

#include <algorithm>

#include "testers/tensor/element.h"

namespace lanefuzz {

lf_element ElementOf(Type type, Role role) {
  if (type == Type::f32) return LF_F32;
  if (type == Type::f16) return LF_F16;
  if (role == kBias) return LF_S32;
  return type == Type::qu8 || type == Type::u8 ? LF_U8 : LF_S8;
}

TensorDescriptor Describe(const Setup& setup, const Geometry& geometry, Role role,
                          lf_sides least_border) {
  const lf_element element = ElementOf(setup.type, role);
  const Shape& shape = geometry.shapes[role];
  const bool is_output = role == kOutput;
  const bool is_image = is_output || role == kInput;

  TensorDescriptor tensor;
  if (role == kWeights && setup.transposed_weights != 0) {
    tensor = TensorDescriptor(element, std::array{shape[0], shape[1]}).SetLogicalOrder({0, 1});
  } else if (is_image && (is_output ? geometry.planar_output : geometry.planar_input)) {
    tensor = TensorDescriptor(element, std::array{shape[2], shape[1], shape[3], shape[0]})
                 .SetLogicalOrder({3, 1, 0, 2});
  } else {
    std::array<int64_t, LF_MAX_RANK> extents{};
    std::reverse_copy(shape.extents.begin(), shape.extents.begin() + shape.rank, extents.begin());
    tensor = TensorDescriptor(element, std::span(extents).first(shape.rank));
  }
  if (!is_image) return tensor;

  const Sides& asked = setup.border;
  const lf_sides border = asked.automatic != 0
                              ? tensor.SetAutoBorder().border()
                              : lf_sides{asked.top, asked.right, asked.bottom, asked.left};
  const auto size = static_cast<int64_t>(SizeOf(element));
  return tensor
      .SetBorder(
          {std::max(border.top, least_border.top), std::max(border.right, least_border.right),
           std::max(border.bottom, least_border.bottom), std::max(border.left, least_border.left)})
      .SetStride(kRowAxis, size * (is_output ? setup.output_stride : setup.input_stride))
      .SetStride(kBatchAxis,
                 size * (is_output ? setup.output_batch_stride : setup.input_batch_stride));
}

double CountElements(const Shape& shape) {
  double count = shape.rank > 0 ? 1 : 0;
  for (int axis = 0; axis < shape.rank; ++axis) count *= static_cast<double>(shape[axis]);
  return count;
}

}  // namespace lanefuzz
