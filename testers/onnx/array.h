// A tensor of a test vector.
#pragma once

#include <cstdint>
#include <vector>

namespace lanefuzz::onnx_vectors {

using Dims = std::vector<int64_t>;

struct Array {
  enum Kind { kFloat, kUint8, kInt32, kOther };

  Kind kind = kOther;
  Dims shape;
  std::vector<double> values;  // row-major

  int64_t rank() const { return std::ssize(shape); }

  // One extent may be -1, for whatever is left.
  Array Reshaped(Dims new_shape) const;
  // Axis i of the result is axis order[i] of this array.
  Array Transposed(const Dims& order) const;
  // Drops the first axis.
  Array Slice(int64_t index) const;
};

}  // namespace lanefuzz::onnx_vectors
