#include "reference/depthwise_conv.h"

#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// output[out, c, m] += input[in, c] * weights[tap, c, m]
void Convolve(const Operands& o, Sums sums) {
  const int64_t channels = o.input.shape[3], multiplier = o.params.depth_multiplier;
  const int64_t outputs = channels * multiplier;
  ForEachTap(o.params, o.output.shape, o.input.shape, [&](int64_t out, int64_t in, int64_t tap) {
    const double* input = &o.input.values[in * channels];
    const double* weights = &o.weights.values[tap * outputs];
    for (int64_t m = 0; m < multiplier; ++m) {
      for (int64_t c = 0; c < channels; ++c) {
        sums.Add(out * outputs + c * multiplier + m, input[c] * weights[c * multiplier + m]);
      }
    }
  });
}

}  // namespace

const Reference kDepthwiseConv = kSumOf<Convolve, ChannelAxis::kLast>;

}  // namespace lanefuzz::reference
