#include "reference/operators.h"
#include "reference/sum.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

// output[row, oc] += input[row, ic] * weights[oc, ic]
void Multiply(const Operands& o, Sums sums) {
  const auto [input, weights] = o.Tie<0, 1>();
  const int64_t outputs = weights.shape[0], inputs = weights.shape[1];
  const int64_t rows = input.shape.Elements() / inputs;
  Vectorized([=, &o, x = input.values.data(), w = weights.values.data()] {
    for (int64_t row = 0; row < rows; ++row) {
      if (!o.Wants(row)) continue;
      for (int64_t oc = 0; oc < outputs; ++oc)
        sums.AddDot(row * outputs + oc, &x[row * inputs], &w[oc * inputs], inputs);
    }
  });
}

}  // namespace

Reference FullyConnected() { return DotProducts(Multiply); }

}  // namespace lanefuzz::reference
