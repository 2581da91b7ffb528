#include "testers/onnx/setups.h"

namespace lanefuzz::onnx_vectors {
namespace {

// `weights` is [output channel, input channel].
Example Product(Setup s, const Array& input, const Array& weights, const Array& bias,
                const Array& expected) {
  s.batch = input.shape[0];
  s.output_channels = weights.shape[0];
  s.input_channels = weights.shape[1];
  s.input_data = Spell(input);
  s.weight_data = Spell(weights);
  SetBias(bias, s);
  return MakeExample("fully_connected", s, expected.Reshaped({expected.shape[0], 1, 1, -1}));
}

Examples Gemm(const Vector& v) {
  auto [s, weights, bias] = ReadWeighted(v);
  const double beta = v.Number("beta", 1);
  Require(v.Number("alpha", 1) == 1 && (beta == 0 || beta == 1),
          "it scales its product or its bias");
  Require(bias.rank() < 2 || bias.shape[0] == 1, "its bias differs by row");
  if (bias.values.size() == 1) bias.values.resize(v.output.shape[1], bias.values[0]);
  return {Product(s, v.Number("transA", 0) != 0 ? v.inputs[0].Transposed({1, 0}) : v.inputs[0],
                  v.Number("transB", 0) != 0 ? weights : weights.Transposed({1, 0}),
                  beta != 0 ? bias : Array{}, v.output)};
}

Examples MatMul(const Vector& v) {
  const auto matrices = [](const Array& a) {
    return a.Reshaped({-1, a.shape[a.rank() - 2], a.shape.back()});
  };
  const Weighted w = ReadWeighted(v);
  const Array inputs = matrices(v.inputs[0]), weights = matrices(w.weights),
              outputs = matrices(v.output);
  Require(inputs.shape[0] == weights.shape[0], "its matrices broadcast");
  Examples examples;
  for (int64_t i = 0; i < inputs.shape[0]; ++i) {
    examples.push_back(Product(w.setup, inputs.Slice(i), weights.Slice(i).Transposed({1, 0}), {},
                               outputs.Slice(i)));
  }
  return examples;
}

const Translators kProducts = {
    {"Gemm", Gemm}, {"MatMul", MatMul}, {"MatMulInteger", MatMul}, {"QLinearMatMul", MatMul}};

}  // namespace
}  // namespace lanefuzz::onnx_vectors
