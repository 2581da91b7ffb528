#include "reference/conv.h"

#include "reference/conv_hwc2chw.h"
#include "reference/deconv.h"
#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// output[out, group, oc] += input[in, group, ic] * weights[group, oc, tap, ic]
auto ConnectPixels(const Operands& o, Sums sums) {
  const int64_t groups = o.params.groups, taps = TapCount(o.params);
  const int64_t outputs = o.weights.shape[0] / groups, inputs = o.weights.shape[3];
  const double *input = o.input.values.data(), *weights = o.weights.values.data();
  return [=](int64_t out, int64_t in, int64_t tap) {
    for (int64_t group = 0; group < groups; ++group) {
      for (int64_t oc = 0; oc < outputs; ++oc) {
        sums.AddDot((out * groups + group) * outputs + oc, &input[(in * groups + group) * inputs],
                    &weights[((group * outputs + oc) * taps + tap) * inputs], inputs);
      }
    }
  };
}

// Each output pixel gathers from a window of the input.
void Convolve(const Operands& o, Sums sums) {
  ForEachTap(o.params, o.output.shape, o.input.shape, ConnectPixels(o, sums));
}

// Each input pixel scatters to a window of the output.
void Deconvolve(const Operands& o, Sums sums) {
  const auto connect = ConnectPixels(o, sums);
  ForEachTap(o.params, o.input.shape, o.output.shape,
             [&](int64_t in, int64_t out, int64_t tap) { connect(out, in, tap); });
}

}  // namespace

const Reference kConv = kSumOf<Convolve>;
const Reference kConvHwc2Chw = kSumOf<Convolve>;
const Reference kDeconv = kSumOf<Deconvolve>;

}  // namespace lanefuzz::reference
