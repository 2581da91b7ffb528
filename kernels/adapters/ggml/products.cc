// fully_connected, through ggml_mul_mat.
#include "kernels/adapters/ggml/kernels.h"

namespace lanefuzz::ggml {
namespace {

// Channels, and then the axes of pixels that have more than one, so that any of them gives rows.
Axes RowAxes(const lf_tensor& tensor) {
  Axes axes = Reversed(tensor);
  std::erase_if(axes, [&](int axis) { return axis != 3 && tensor.shape[axis] == 1; });
  return axes;
}

void FullyConnected(Graph& g) {
  const lf_call& call = g.call();
  const Axes axes = RowAxes(*call.input);
  const Tensor weights = g.View(*call.weights), input = g.View(*call.input, axes);
  g.Compute(g.Clamped(g.WithBias(NODE(g, mul_mat, weights, input), 0)), axes);
}

}  // namespace

void AddProductKernels() {
  Add({.op = "fully_connected",
       .types = {LF_TYPE_F32, LF_TYPE_F16},
       .compute = FullyConnected,
       .domain = "transposed_weights == false",
       .contract = {.tiles = "input.c=64 output.c=16 rows=16"}});
}

}  // namespace lanefuzz::ggml
