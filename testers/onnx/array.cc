#include "testers/onnx/array.h"

#include <utility>

namespace lanefuzz::onnx_vectors {

Array Array::Reshaped(Dims new_shape) const {
  int64_t rest = std::ssize(values);
  for (const int64_t extent : new_shape) rest /= extent > 0 ? extent : 1;
  for (int64_t& extent : new_shape) extent = extent > 0 ? extent : rest;
  return {kind, std::move(new_shape), values};
}

Array Array::Transposed(const Dims& order) const {
  Dims strides(rank(), 1);
  for (int64_t axis = rank() - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  Array result = *this;
  for (int64_t axis = 0; axis < rank(); ++axis) result.shape[axis] = shape[order[axis]];
  for (int64_t to = 0; to < std::ssize(values); ++to) {
    int64_t from = 0;
    for (int64_t axis = rank() - 1, rest = to; axis >= 0; rest /= result.shape[axis--]) {
      from += rest % result.shape[axis] * strides[order[axis]];
    }
    result.values[to] = values[from];
  }
  return result;
}

Array Array::Slice(int64_t index) const {
  const int64_t size = std::ssize(values) / shape[0];
  const auto first = values.begin() + index * size;
  return {kind, {shape.begin() + 1, shape.end()}, {first, first + size}};
}

}  // namespace lanefuzz::onnx_vectors
