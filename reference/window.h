// The geometry of a sliding window along one axis.
#pragma once

#include <algorithm>
#include <cstdint>

namespace lanefuzz::reference {

// How many input positions a dilated window spans.
constexpr int64_t WindowSpan(int64_t kernel, int64_t dilation) {
  return (kernel - 1) * dilation + 1;
}

// How many windows fit in an input of this size, padding included.
constexpr int64_t WindowCount(int64_t padded, int64_t span, int64_t stride) {
  return padded < span ? 0 : (padded - span) / stride + 1;
}

// TensorFlow's rule: the padding, both sides together, that gives ceil(input / stride) windows.
// The odd element goes after the input.
constexpr int64_t SamePadding(int64_t input, int64_t span, int64_t stride) {
  const int64_t windows = (input + stride - 1) / stride;
  return std::max<int64_t>((windows - 1) * stride + span - input, 0);
}

}  // namespace lanefuzz::reference
