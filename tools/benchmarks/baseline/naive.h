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

// Each reference returns the outputs in NHWC order, before any scale or clamp.
template <typename T>
struct Naive {
  using Bias = std::conditional_t<sizeof(T) == 1, int32_t, T>;
  using Sums = std::vector<Sum<T>>;

  const lf_params& p;
  const Tensor<T>&input, &input2, &weights;
  const Tensor<Bias>& bias;
  const lf_tensor& output;

  size_t Channels() const { return output.shape[3]; }
  size_t Pixels() const { return output.shape[0] * output.shape[1] * output.shape[2]; }

  // Calls visit(first output, first input, ky, kx) for each tap that meets an input pixel.
  template <bool kTransposed = false, typename Visit>
  void ForEachTap(Visit visit) const {
    const auto source = [](size_t out, size_t tap, size_t stride, size_t padding) {
      if (!kTransposed) return out * stride + tap - padding;
      return (out + padding - tap) % stride == 0 ? (out + padding - tap) / stride : SIZE_MAX;
    };
    size_t out = 0;
    for (size_t n = 0; n < output.shape[0]; ++n) {
      for (size_t oy = 0; oy < output.shape[1]; ++oy) {
        for (size_t ox = 0; ox < output.shape[2]; ++ox, out += Channels()) {
          for (int ky = 0; ky < p.kernel.height; ++ky) {
            const size_t y = source(oy, ky * p.dilation.height, p.stride.height, p.padding.top);
            if (y >= input.view.shape[1]) continue;
            for (int kx = 0; kx < p.kernel.width; ++kx) {
              const size_t x = source(ox, kx * p.dilation.width, p.stride.width, p.padding.left);
              if (x < input.view.shape[2]) visit(out, input.Pixel(n, y, x), ky, kx);
            }
          }
        }
      }
    }
  }

  Sums Biases() const {
    Sums sums(Pixels() * Channels());
    for (size_t i = 0; i < Pixels() && !bias.data.empty(); ++i) {
      for (size_t c = 0; c < Channels(); ++c) sums[i * Channels() + c] = bias[c];
    }
    return sums;
  }

  // fully_connected too, whose weights have no axes for taps.
  template <bool kTransposed>
  Sums Conv() const {
    Sums sums = Biases();
    const size_t last = weights.view.rank - 1, groups = p.groups;
    const size_t inputs = weights.view.shape[last], outputs = Channels() / groups;
    const size_t step = input.Offset(3, 1), weight_step = weights.Offset(last, 1);
    ForEachTap<kTransposed>([&](size_t out, size_t in, int ky, int kx) {
      for (size_t g = 0; g < groups; ++g) {
        for (size_t oc = g * outputs; oc < (g + 1) * outputs; ++oc) {
          const size_t filter = weights.Pixel(oc, ky, kx);
          Sum<T> sum = 0;
          for (size_t ic = 0; ic < inputs; ++ic)
            sum += input[in + (g * inputs + ic) * step] * weights[filter + ic * weight_step];
          sums[out + oc] += sum;
        }
      }
    });
    return sums;
  }

  Sums Depthwise() const {
    Sums sums = Biases();
    const size_t channels = input.view.shape[3], multiplier = p.depth_multiplier;
    const size_t step = input.Offset(3, 1);
    ForEachTap([&](size_t out, size_t in, int ky, int kx) {
      const size_t filter = weights.Pixel(ky, kx, 0);
      for (size_t m = 0; m < multiplier; ++m) {
        for (size_t c = 0; c < channels; ++c)
          sums[out + c * multiplier + m] +=
              input[in + c * step] * weights[filter + c * multiplier + m];
      }
    });
    return sums;
  }

  Sums MaxPool() const {
    const size_t channels = Channels();
    Sums maxima(Pixels() * channels, std::numeric_limits<Sum<T>>::lowest());
    ForEachTap([&](size_t out, size_t in, int, int) {
      for (size_t c = 0; c < channels; ++c)
        maxima[out + c] = std::max(maxima[out + c], input[in + c]);
    });
    return maxima;
  }

  std::vector<float> AvgPool() const {
    const size_t channels = Channels();
    std::vector<float> means(Pixels() * channels), counts(Pixels());
    ForEachTap([&](size_t out, size_t in, int, int) {
      ++counts[out / channels];
      for (size_t c = 0; c < channels; ++c) means[out + c] += input[in + c];
    });
    for (size_t i = 0; i < Pixels(); ++i) {
      const float count = p.count_padding ? p.kernel.height * p.kernel.width : counts[i];
      for (size_t c = 0; c < channels; ++c) means[i * channels + c] *= input.view.scale / count;
    }
    return means;
  }

  std::vector<float> Softmax() const {
    const size_t channels = Channels();
    std::vector<float> results(Pixels() * channels);
    ForEachTap([&](size_t out, size_t in, int, int) {
      Sum<T> max = input[in];
      for (size_t c = 0; c < channels; ++c) max = std::max(max, input[in + c]);
      float sum = 0;
      for (size_t c = 0; c < channels; ++c)
        sum += results[out + c] = std::exp((input[in + c] - max) * input.view.scale);
      for (size_t c = 0; c < channels; ++c) results[out + c] /= sum;
    });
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
