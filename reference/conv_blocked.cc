// The sums of conv.cc for several output channels at a time. Fuzzed filters are shallow, so one dot
// product at a time would take most of a case.

#include <cstring>

#include "reference/conv.h"
#include "reference/operators.h"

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

// Adds the sum of x[k] * w[k * step + i] over `depth` to each output i from `first`.
template <int kLanes>
[[gnu::always_inline]] inline void AddBlock(Sums sums, int64_t first, const double* x,
                                            int64_t depth, const double* w, int64_t step) {
  using Lanes = double __attribute__((ext_vector_type(kLanes)));
  Lanes sum, size, term;
  std::memcpy(&sum, sums.value + first, sizeof sum);
  std::memcpy(&size, sums.magnitude + first, sizeof size);
#pragma nounroll
  for (int64_t k = 0; k < depth; ++k) {
    std::memcpy(&term, w + k * step, sizeof term);
    term *= x[k];
    sum += term;
    size += __builtin_elementwise_abs(term);
  }
  std::memcpy(sums.value + first, &sum, sizeof sum);
  std::memcpy(sums.magnitude + first, &size, sizeof size);
}

auto ConnectBlocks(const Operands& o, Sums sums) {
  const auto [input, weights] = o.Tie<0, 1>();
  const int64_t groups = o.params.groups, channels = weights.shape[0], inputs = weights.shape[3];
  const int64_t outputs = channels / groups;
  const double *pixels = input.values.data(), *taps = ByTap(weights);
  return [=](int64_t out, int64_t in, int64_t tap) {
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t first = out * channels + group * outputs;
      const double* x = &pixels[(in * groups + group) * inputs];
      const double* w = &taps[tap * inputs * channels + group * outputs];
      int64_t i = 0;
      for (; i + 8 <= outputs; i += 8) AddBlock<8>(sums, first + i, x, inputs, w + i, channels);
      for (; i + 4 <= outputs; i += 4) AddBlock<4>(sums, first + i, x, inputs, w + i, channels);
      for (; i < outputs; ++i) AddBlock<1>(sums, first + i, x, inputs, w + i, channels);
    }
  };
}

}  // namespace

Reference BlockedConv() { return WeightedSum(Convolve<ConnectBlocks>); }
Reference BlockedDeconv() { return WeightedSum(Deconvolve<ConnectBlocks>); }

}  // namespace lanefuzz::reference
