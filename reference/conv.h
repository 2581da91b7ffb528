// Which pixels a convolution connects. kConnect(operands, sums) gives the function that adds the
// terms of one output pixel, one input pixel and the tap between them.
#pragma once

#include "reference/sum.h"
#include "reference/taps.h"

namespace lanefuzz::reference {

// Each output pixel gathers from a window of the input.
template <auto kConnect>
void Convolve(const Operands& o, Sums sums) {
  const auto connect = kConnect(o, sums);
  ForEachTap(o.params, o.output().shape, o[0].shape, [=, &o](int64_t out, int64_t in, int64_t tap) {
    if (o.Wants(out)) connect(out, in, tap);
  });
}

// Each input pixel scatters to a window of the output.
template <auto kConnect>
void Deconvolve(const Operands& o, Sums sums) {
  const auto connect = kConnect(o, sums);
  ForEachTap(o.params, o[0].shape, o.output().shape, [=, &o](int64_t in, int64_t out, int64_t tap) {
    if (o.Wants(out)) connect(out, in, tap);
  });
}

}  // namespace lanefuzz::reference
