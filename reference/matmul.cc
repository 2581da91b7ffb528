#include "reference/operators.h"
#include "reference/sum.h"
#include "reference/vectorized.h"

namespace lanefuzz::reference {
namespace {

// The matrix of `operand` that goes into matrix `index` of the output. Along an axis where it has
// fewer, each serves a run of consecutive ones; with an extent of 1 that is all of them.
int64_t SourceMatrix(const Shape& operand, const Shape& output, int64_t index) {
  int64_t source = 0, step = 1;
  for (int axis = output.rank - 3; axis >= 0; index /= output[axis], step *= operand[axis], --axis)
    source += index % output[axis] / (output[axis] / operand[axis]) * step;
  return source;
}

// output[b, m, n] += input[b, m, k] * weights[b, n, k]
void MultiplyMatrices(const Operands& o, Sums sums) {
  const auto [input, weights] = o.Tie<0, 1>();
  const Shape& shape = o.output().shape;
  const int64_t rows = shape[shape.rank - 2], columns = shape[shape.rank - 1];
  const int64_t depth = input.shape[shape.rank - 1];
  for (int64_t b = 0; b * rows * columns < shape.Elements(); ++b) {
    const double* x = input.values.data() + SourceMatrix(input.shape, shape, b) * rows * depth;
    const double* w =
        weights.values.data() + SourceMatrix(weights.shape, shape, b) * columns * depth;
    Vectorized([=, &o] {
      for (int64_t m = 0; m < rows; ++m) {
        if (!o.Wants(b * rows + m)) continue;
        for (int64_t n = 0; n < columns; ++n)
          sums.AddDot((b * rows + m) * columns + n, x + m * depth, w + n * depth, depth);
      }
    });
  }
}

}  // namespace

Reference Matmul() { return DotProducts(MultiplyMatrices); }

}  // namespace lanefuzz::reference
