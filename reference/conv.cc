#include "reference/conv.h"

#include "reference/conv_hwc2chw.h"
#include "reference/deconv.h"
#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {
namespace {

// The weights as [tap, ic, output channel], so that one input meets consecutive ones. Valid until
// the next call.
const double* ByTap(const Operand& weights) {
  thread_local std::vector<double> storage;
  storage.resize(weights.values.size());
  double* transposed = storage.data();
  const size_t channels = weights.shape[0], terms = weights.values.size() / channels;
  for (size_t c = 0; c < channels; ++c) {
    for (size_t k = 0; k < terms; ++k) transposed[k * channels + c] = weights.values[c * terms + k];
  }
  return transposed;
}

// output[out, group, oc] += input[in, group, ic] * weights[tap, ic, group, oc]
auto ConnectPixels(const Operands& o, Sums sums) {
  const int64_t groups = o.params.groups, channels = o.weights.shape[0];
  const int64_t outputs = channels / groups, inputs = o.weights.shape[3];
  const double *input = o.input.values.data(), *weights = ByTap(o.weights);
  return [=](int64_t out, int64_t in, int64_t tap) {
    for (int64_t group = 0; group < groups; ++group) {
      sums.AddDots(out * channels + group * outputs, outputs,
                   &input[(in * groups + group) * inputs], inputs,
                   &weights[tap * inputs * channels + group * outputs], channels);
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
             [=](int64_t in, int64_t out, int64_t tap) { connect(out, in, tap); });
}

}  // namespace

const Reference kConv = kSumOf<Convolve>;
const Reference kConvHwc2Chw = kSumOf<Convolve>;
const Reference kDeconv = kSumOf<Deconvolve>;

}  // namespace lanefuzz::reference
