#include "testers/onnx/setups.h"

#include "testers/operators/registry.h"

namespace lanefuzz::onnx_vectors {

Example MakeExample(std::string_view op, const Setup& s, const Array& expected) {
  return {{&FindOperator(op), {ToSettings(FindOperator(op), s)}},
          expected,
          expected.kind == Array::kInt32 ? 0x1p32 : 0};
}

Setup TypedSetup(const Vector& v) {
  if (v.inputs[0].kind == Array::kFloat) return {};
  return {.type = Type::qu8,
          .input_zero_point = 0,
          .input_scale = 1,
          .output_zero_point = 0,
          .output_scale = 1};
}

Weighted ReadWeighted(const Vector& v) {
  const auto input = [&](size_t i) { return i < v.inputs.size() ? v.inputs[i] : Array{}; };
  const auto scalar = [&](size_t i) {
    const std::vector<double> values = input(i).values;
    Require(values.size() <= 1, "its quantization differs by channel");
    return values.empty() ? 0 : static_cast<float>(values[0]);
  };
  Setup s = TypedSetup(v);
  if (s.type == Type::f32) return {s, input(1), input(2)};
  const bool requantized = v.op_type.starts_with("QLinear");
  s.input_zero_point = static_cast<int32_t>(scalar(2));
  s.weight_zero_point = static_cast<int32_t>(scalar(requantized ? 5 : 3));
  s.weight_scale = requantized ? scalar(4) : 1;
  if (!requantized) return {s, input(1), {}};
  s.input_scale = scalar(1);
  s.output_scale = scalar(6);
  s.output_zero_point = static_cast<int32_t>(scalar(7));
  return {s, input(3), input(8)};
}

void SetBias(const Array& bias, Setup& s) {
  s.bias = !bias.values.empty();
  s.bias_data = Spell(bias);
}

}  // namespace lanefuzz::onnx_vectors
