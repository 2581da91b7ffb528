#include "reference/fully_connected.h"

#include "reference/sum.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

// output[row, oc] += input[row, ic] * weights[oc, ic]
void Multiply(const Operands& o, Sums sums) {
  const int64_t outputs = o.weights.shape[0], inputs = o.weights.shape[1];
  const int64_t rows = o.input.shape.Elements() / inputs;
  Vectorized([=, input = o.input.values.data(), weights = o.weights.values.data()] {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t oc = 0; oc < outputs; ++oc)
        sums.AddDot(row * outputs + oc, &input[row * inputs], &weights[oc * inputs], inputs);
    }
  });
}

}  // namespace

const Reference kFullyConnected = kSumOf<Multiply>;

}  // namespace lanefuzz::reference
