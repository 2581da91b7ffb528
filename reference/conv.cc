#include "reference/conv.h"

#include "reference/operators.h"

namespace lanefuzz::reference {
namespace {

// output[out, group, oc] += input[in, group, ic] * weights[group, oc, tap, ic]
auto ConnectPixels(const Operands& o, Sums sums) {
  const auto [input, weights] = o.Tie<0, 1>();
  const int64_t groups = o.params.groups, channels = weights.shape[0], inputs = weights.shape[3];
  const int64_t taps = TapCount(o.params);
  return [=, x = input.values, w = weights.values](int64_t out, int64_t in, int64_t tap) {
    for (int64_t oc = 0; oc < channels; ++oc) {
      const int64_t group = oc / (channels / groups);
      sums.AddDot(out * channels + oc, &x[(in * groups + group) * inputs],
                  &w[(oc * taps + tap) * inputs], inputs);
    }
  };
}

}  // namespace

Reference Conv() { return WeightedSum(Convolve<ConnectPixels>); }
Reference Deconv() { return WeightedSum(Deconvolve<ConnectPixels>); }

}  // namespace lanefuzz::reference
