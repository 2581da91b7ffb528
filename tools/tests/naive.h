// Correct kernels for the test plug-ins to spoil or to watch.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::naive {

template <typename T>
T& At(const lf_tensor& t, size_t n, size_t y, size_t x, size_t c) {
  const size_t offset = n * t.stride[0] + y * t.stride[1] + x * t.stride[2] + c * t.stride[3];
  return *reinterpret_cast<T*>(static_cast<char*>(t.data) + offset);
}

// Sets each output element to `value(n, y, x, c)`, clamped.
template <typename T>
void Fill(const lf_call& call, auto value) {
  const size_t* shape = call.output->shape;
  for (size_t n = 0; n < shape[0]; ++n) {
    for (size_t y = 0; y < shape[1]; ++y) {
      for (size_t x = 0; x < shape[2]; ++x) {
        for (size_t c = 0; c < shape[3]; ++c) {
          At<T>(*call.output, n, y, x, c) = static_cast<T>(
              std::clamp(value(n, y, x, c), call.params->output_min, call.params->output_max));
        }
      }
    }
  }
}

template <typename T>
void MaxPool(const lf_call& call) {
  const lf_params& p = *call.params;
  Fill<T>(call, [&](size_t n, size_t y, size_t x, size_t c) {
    float most = p.output_min;
    for (ptrdiff_t i = 0; i < p.kernel.height; ++i) {
      const size_t row = y * p.stride.height + i * p.dilation.height - p.padding.top;
      for (ptrdiff_t j = 0; j < p.kernel.width && row < call.input->shape[1]; ++j) {
        const size_t column = x * p.stride.width + j * p.dilation.width - p.padding.left;
        if (column < call.input->shape[2])
          most = std::max<float>(most, At<T>(*call.input, n, row, column, c));
      }
    }
    return most;
  });
}

}  // namespace lanefuzz::naive
