#include "reference/operators.h"
#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// output[out, c, m] += input[in, c] * weights[tap, c, m]
void Convolve(const Operands& o, Sums sums) {
  const auto [input, weights, output] = o.Tie<0, 1, 3>();
  const int64_t channels = input.shape[3], multiplier = o.params.depth_multiplier;
  const int64_t outputs = channels * multiplier;
  const double *pixels = input.values.data(), *taps = weights.values.data();
  ForEachTap(o.params, output.shape, input.shape, [=, &o](int64_t out, int64_t in, int64_t tap) {
    if (!o.Wants(out)) return;
    const double *x = &pixels[in * channels], *w = &taps[tap * outputs];
    if (multiplier == 1)  // the same, in longer runs
      return sums.AddEach(out * channels, channels, [=](int64_t c) { return x[c] * w[c]; });
    for (int64_t c = 0; c < channels; ++c) {
      sums.AddEach(out * outputs + c * multiplier, multiplier,
                   [=](int64_t m) { return x[c] * w[c * multiplier + m]; });
    }
  });
}

}  // namespace

Reference DepthwiseConv() { return WeightedSum(Convolve, ChannelAxis::kLast); }

}  // namespace lanefuzz::reference
