#include <algorithm>
#include <numeric>

#include "testers/onnx/setups.h"

namespace lanefuzz::onnx_vectors {
namespace {

Examples Binary(const Vector& v) {
  Setup s = TypedSetup(v);
  std::copy(v.inputs[0].shape.begin(), v.inputs[0].shape.end(), s.shape.begin());
  std::copy(v.inputs[1].shape.begin(), v.inputs[1].shape.end(), s.shape2.begin());
  s.input_data = Spell(v.inputs[0]);
  s.input2_data = Spell(v.inputs[1]);
  s.input2_zero_point = s.input_zero_point;
  s.input2_scale = s.input_scale;
  Example example = MakeExample(v.op_type == "Add" ? "add" : "mul", s, v.output);
  if (s.type == Type::qu8) example.modulus = 256;  // ONNX's integers wrap
  return {example};
}

// Before opset 13 a row is all the axes from `axis` on; since then, that axis alone.
Examples Softmax(const Vector& v) {
  const Dims& shape = v.output.shape;
  const auto given = static_cast<int64_t>(v.Number("axis", v.opset < 13 ? 1 : -1));
  const auto axis = given < 0 ? shape.end() + given : shape.begin() + given;
  const auto product = [](auto first, auto last) {
    return std::accumulate(first, last, int64_t{1}, std::multiplies());
  };
  const int64_t channels = v.opset < 13 ? product(axis, shape.end()) : *axis;
  const auto rows = [&](const Array& a) {
    return a.Reshaped({product(shape.begin(), axis), channels, -1})
        .Transposed({0, 2, 1})
        .Reshaped({-1, 1, 1, channels});
  };
  const Array input = rows(v.inputs[0]);
  const Setup s{.batch = static_cast<int32_t>(input.shape[0]),
                .channels = static_cast<int32_t>(channels),
                .input_data = Spell(input)};
  return {MakeExample("softmax", s, rows(v.output))};
}

const Translators kElementwise = {{"Add", Binary}, {"Mul", Binary}, {"Softmax", Softmax}};

}  // namespace
}  // namespace lanefuzz::onnx_vectors
