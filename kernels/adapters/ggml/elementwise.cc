// add and mul.
#include "kernels/adapters/ggml/kernels.h"

namespace lanefuzz::ggml {
namespace {

// ggml broadcasts only the second operand. Both operators commute.
void Binary(Graph& g, Named<decltype((ggml_add))> function) {
  Tensor a = g.View(*g.call().input), b = g.View(*g.call().input2);
  if (!ggml_can_repeat(b.value, a.value)) std::swap(a, b);
  if (!ggml_can_repeat(b.value, a.value)) {
    const Tensor whole = g.View(*g.call().output);
    a = NODE(g, repeat, a, whole);
  }
  g.Compute(g.Clamped(Keep("result", function, g.context(), a, b)));
}

}  // namespace

void AddElementwiseKernels() {
  for (const auto& [op, function] :
       {std::pair("add", LF_NAMED(ggml_add)), std::pair("mul", LF_NAMED(ggml_mul))}) {
    Add({.op = op,
         .types = {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16},
         .compute = [function](Graph& g) { Binary(g, function); },
         .domain = FourAxes("shape") + " and " + FourAxes("shape2"),
         .contract = {.tiles = "output.c=16"}});
  }
}

}  // namespace lanefuzz::ggml
