// The usual tester's tensors and references: a vector for each, and nested loops.
#pragma once

#include <fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::bench {

using Half = uint16_t;

template <typename T>
using Sum = std::conditional_t<sizeof(T) == 1 || std::is_same_v<T, int32_t>, int32_t, float>;

template <typename T>
struct Tensor {
  // Gives `tensor` its data.
  Tensor(lf_tensor& tensor, size_t bytes) : view(tensor), data(bytes / sizeof(T)) {
    tensor.data = data.data();
  }

  size_t Offset(size_t axis, size_t index) const { return index * view.stride[axis] / sizeof(T); }
  size_t Pixel(size_t n, size_t y, size_t x) const {
    return Offset(0, n) + Offset(1, y) + Offset(2, x);
  }

  // Less the zero point.
  Sum<T> operator[](size_t i) const {
    if constexpr (std::is_same_v<T, Half>) return fp16_ieee_to_fp32_value(data[i]);
    if constexpr (sizeof(T) == 1) return data[i] - view.zero_point;
    return data[i];
  }

  const lf_tensor view;
  std::vector<T> data;
};

// Each reference returns the outputs in NHWC order and in real units, before the clamp.
template <typename T>
struct Naive {
  using Bias = std::conditional_t<sizeof(T) == 1, int32_t, T>;

  const lf_params& p;
  const Tensor<T>&input, &input2, &weights;
  const Tensor<Bias>& bias;
  const std::vector<float>& weight_scales;  // by output channel
  const lf_tensor& output;

  size_t Channels() const { return output.shape[3]; }
  size_t Pixels() const { return output.shape[0] * output.shape[1] * output.shape[2]; }

  // Each output is finish(reduce(... reduce(start(c), c, input pixel, ky, kx) ...), taps), over the
  // taps of its window that are not on padding.
  template <bool kTransposed = false, typename Start, typename Reduce, typename Finish>
  std::vector<float> Windows(Start start, Reduce reduce, Finish finish) const {
    const auto source = [](size_t out, size_t tap, size_t stride, size_t padding) {
      if (!kTransposed) return out * stride + tap - padding;
      return (out + padding - tap) % stride == 0 ? (out + padding - tap) / stride : SIZE_MAX;
    };
    std::vector<float> results(Pixels() * Channels());
    size_t i = 0;
    for (size_t n = 0; n < output.shape[0]; ++n) {
      for (size_t oy = 0; oy < output.shape[1]; ++oy) {
        for (size_t ox = 0; ox < output.shape[2]; ++ox) {
          for (size_t c = 0; c < Channels(); ++c) {
            Sum<T> result = start(c);
            int taps = 0;
            for (int ky = 0; ky < p.kernel.height; ++ky) {
              const size_t y = source(oy, ky * p.dilation.height, p.stride.height, p.padding.top);
              if (y >= input.view.shape[1]) continue;
              for (int kx = 0; kx < p.kernel.width; ++kx) {
                const size_t x = source(ox, kx * p.dilation.width, p.stride.width, p.padding.left);
                if (x >= input.view.shape[2]) continue;
                result = reduce(result, c, input.Pixel(n, y, x), ky, kx);
                ++taps;
              }
            }
            results[i++] = finish(result, c, taps);
          }
        }
      }
    }
    return results;
  }

  template <bool kTransposed = false, typename Reduce>
  std::vector<float> Weighted(Reduce reduce) const {
    return Windows<kTransposed>(
        [&](size_t c) { return bias.data.empty() ? 0 : bias[c]; }, reduce,
        [&](Sum<T> sum, size_t c, int) { return sum * input.view.scale * weight_scales[c]; });
  }

  // fully_connected too, whose weights have no axes for taps.
  template <bool kTransposed>
  std::vector<float> Conv() const {
    const size_t last = weights.view.rank - 1;
    const size_t inputs = weights.view.shape[last], outputs = Channels() / p.groups;
    const size_t step = input.Offset(3, 1), weight_step = weights.Offset(last, 1);
    return Weighted<kTransposed>([&](Sum<T> sum, size_t c, size_t pixel, int ky, int kx) {
      const size_t first = c / outputs * inputs, filter = weights.Pixel(c, ky, kx);
      for (size_t ic = 0; ic < inputs; ++ic)
        sum += input[pixel + (first + ic) * step] * weights[filter + ic * weight_step];
      return sum;
    });
  }

  std::vector<float> Depthwise() const {
    return Weighted([&](Sum<T> sum, size_t c, size_t pixel, int ky, int kx) {
      return sum + input[pixel + input.Offset(3, c / p.depth_multiplier)] *
                       weights[weights.Pixel(ky, kx, c)];
    });
  }

  std::vector<float> MaxPool() const {
    return Windows([](size_t) { return std::numeric_limits<Sum<T>>::lowest(); },
                   [&](Sum<T> max, size_t c, size_t pixel, int, int) {
                     return std::max(max, input[pixel + c]);
                   },
                   [](Sum<T> max, size_t, int) { return max; });
  }

  std::vector<float> AvgPool() const {
    return Windows(
        [](size_t) { return 0; },
        [&](Sum<T> sum, size_t c, size_t pixel, int, int) { return sum + input[pixel + c]; },
        [&](Sum<T> sum, size_t, int taps) {
          return sum * input.view.scale /
                 (p.count_padding ? p.kernel.height * p.kernel.width : taps);
        });
  }

  std::vector<float> Softmax() const {
    const size_t channels = Channels(), height = output.shape[1], width = output.shape[2];
    std::vector<float> results(Pixels() * channels);
    for (size_t row = 0; row < Pixels(); ++row) {
      const size_t in = input.Pixel(row / width / height, row / width % height, row % width);
      const size_t out = row * channels;
      Sum<T> max = input[in];
      for (size_t c = 0; c < channels; ++c) max = std::max(max, input[in + c]);
      float sum = 0;
      for (size_t c = 0; c < channels; ++c)
        sum += results[out + c] = std::exp((input[in + c] - max) * input.view.scale);
      for (size_t c = 0; c < channels; ++c) results[out + c] /= sum;
    }
    return results;
  }

  template <typename Combine>
  std::vector<float> Broadcast(Combine combine) const {
    size_t count = 1;
    for (size_t axis = 0; axis < output.rank; ++axis) count *= output.shape[axis];
    std::vector<float> results(count);
    const size_t last = output.rank - 1, columns = output.shape[last];
    const size_t a_step = input.view.shape[last] > 1, b_step = input2.view.shape[last] > 1;
    for (size_t row = 0; row < count / columns; ++row) {
      size_t a = 0, b = 0;
      for (size_t axis = last, rest = row; axis-- > 0; rest /= output.shape[axis]) {
        a += input.Offset(axis, rest % output.shape[axis] % input.view.shape[axis]);
        b += input2.Offset(axis, rest % output.shape[axis] % input2.view.shape[axis]);
      }
      for (size_t c = 0; c < columns; ++c) {
        results[row * columns + c] = combine(input[a + c * a_step] * input.view.scale,
                                             input2[b + c * b_step] * input2.view.scale);
      }
    }
    return results;
  }
};

}  // namespace lanefuzz::bench
