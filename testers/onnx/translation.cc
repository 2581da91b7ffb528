#include "testers/onnx/translation.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "testers/gtest/setup_members.h"
#include "testers/operators/registry.h"

namespace lanefuzz::onnx_vectors {
namespace {

using Examples = std::vector<Example>;

void Require(bool holds, std::string reason) {
  if (!holds) throw Inexpressible{std::move(reason)};
}

Elements Spell(const Array& array) {
  Elements elements;
  for (const double value : array.values) elements.push_back({std::ssize(elements), value});
  return elements;
}

Example MakeExample(std::string_view op, const Setup& s, const Array& expected) {
  return {{&FindOperator(op), {ToSettings(FindOperator(op), s)}},
          expected,
          expected.kind == Array::kInt32 ? 0x1p32 : 0};
}

// Integers that the vector gives no quantization stand for themselves.
Setup TypedSetup(const Vector& v) {
  if (v.inputs[0].kind == Array::kFloat) return {};
  return {.type = Type::qu8,
          .input_zero_point = 0,
          .input_scale = 1,
          .output_zero_point = 0,
          .output_scale = 1};
}

// The operands of a convolution or a matrix product, in its float, Integer or QLinear form.
struct Weighted {
  Setup setup;
  Array weights, bias;
};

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

// From [n, c, y, x], or [n, c, x] as one row, to [n, y, x, c].
Array ChannelsLast(const Array& a) {
  Require(a.rank() <= 4, "it has three spatial axes");
  return a.Reshaped({a.shape[0], a.shape[1], -1, a.shape.back()}).Transposed({0, 2, 3, 1});
}

// Numbers for y and x, or for x alone.
Size ToSize(const std::vector<double>& numbers, int32_t neutral) {
  return {numbers.size() == 2 ? static_cast<int32_t>(numbers[0]) : neutral,
          numbers.empty() ? neutral : static_cast<int32_t>(numbers.back())};
}

Geometry GeometryOf(std::string_view op, const Setup& s) {
  return FindOperator(op).geometry(ToSettings(FindOperator(op), s));
}

// Sets the input and the window, and returns the input's channels.
int32_t SetWindow(const Vector& v, std::string_view op, Size kernel, Setup& s) {
  const Array input = ChannelsLast(v.inputs[0]);
  s.batch = input.shape[0];
  s.input = {static_cast<int32_t>(input.shape[1]), static_cast<int32_t>(input.shape[2])};
  s.input_data = Spell(input);
  s.kernel = kernel;
  s.stride = ToSize(v.List("strides", {}), 1);
  s.dilation = ToSize(v.List("dilations", {}), 1);
  const std::vector<double> pads = v.List("pads", {});
  const auto middle = pads.begin() + std::ssize(pads) / 2;
  const Size before = ToSize({pads.begin(), middle}, 0), after = ToSize({middle, pads.end()}, 0);
  s.padding = {.top = before.h, .right = after.w, .bottom = after.h, .left = before.w};
  if (v.auto_pad.starts_with("SAME")) s.padding = kAutomatic;
  if (v.auto_pad == "SAME_LOWER") {  // the odd element goes before the input
    const lf_sides p = GeometryOf(op, s).params.padding;
    s.padding = {.top = p.bottom, .right = p.left, .bottom = p.top, .left = p.right};
  }
  return static_cast<int32_t>(input.shape[3]);
}

// `filters` is [output channel, y, x, input channel of its group].
Setup FilterSetup(const Vector& v, std::string_view op, const Weighted& w, const Array& filters) {
  Setup s = w.setup;
  SetWindow(v, op, {static_cast<int32_t>(filters.shape[1]), static_cast<int32_t>(filters.shape[2])},
            s);
  s.groups = static_cast<int32_t>(v.Number("group", 1));
  s.input_channels = filters.shape[3];
  s.output_channels = filters.shape[0] / s.groups;
  s.weight_data = Spell(filters);
  SetBias(w.bias, s);
  return s;
}

Examples Conv(const Vector& v) {
  const Weighted w = ReadWeighted(v);
  const Array filters = ChannelsLast(w.weights), expected = ChannelsLast(v.output);
  Setup s = FilterSetup(v, "conv", w, filters);
  Examples examples = {MakeExample("conv", s, expected)};
  if (s.type == Type::f32 && s.groups == 1 && s.dilation == Size{1, 1}) {
    examples.push_back(MakeExample("conv_hwc2chw", s, expected));
  }
  if (s.input_channels == 1) {
    s.channels = std::exchange(s.groups, 1);
    s.depth_multiplier = std::exchange(s.output_channels, 1);
    s.weight_data = Spell(filters.Transposed({1, 2, 3, 0}));
    examples.push_back(MakeExample("depthwise_conv", s, expected));
  }
  return examples;
}

Examples ConvTranspose(const Vector& v) {
  const Weighted w = ReadWeighted(v);
  const Array given =
      ChannelsLast(w.weights);  // [input channel, y, x, output channel of its group]
  const auto groups = static_cast<int64_t>(v.Number("group", 1));
  const int64_t inputs = given.shape[0] / groups;
  Setup s = FilterSetup(v, "deconv", w,
                        given.Reshaped({groups, inputs, -1, given.shape[3]})
                            .Transposed({0, 3, 2, 1})
                            .Reshaped({-1, given.shape[1], given.shape[2], inputs}));
  s.adjustment = ToSize(v.List("output_padding", {}), 0);
  if (v.attributes.contains("output_shape")) {
    const Size wanted = ToSize(v.List("output_shape", {}), 1);
    const Shape natural = GeometryOf("deconv", s).shapes[3];
    s.adjustment.h += wanted.h - natural[1];
    s.adjustment.w += wanted.w - natural[2];
  }
  return {MakeExample("deconv", s, ChannelsLast(v.output))};
}

Examples Pool(const Vector& v) {
  const bool is_max = v.op_type.ends_with("MaxPool");
  const std::string_view op = is_max ? "max_pool" : "avg_pool";
  const Array expected = ChannelsLast(v.output);
  const Dims& input = v.inputs[0].shape;
  Setup s{.type = expected.kind == Array::kFloat ? Type::f32 : Type::u8};
  // A global pool has no kernel_shape.
  s.channels =
      SetWindow(v, op, ToSize(v.List("kernel_shape", {input.begin() + 2, input.end()}), 1), s);
  s.count_padding = v.Number("count_include_pad", 0) != 0;
  if (v.Number("ceil_mode", 0) != 0) {  // as much more padding as rounds the count of windows up
    Require(s.count_padding == 0, "only part of its padding counts");
    s.padding.bottom += s.stride.h - 1;
    s.padding.right += s.stride.w - 1;
  }
  return {MakeExample(op, s, expected)};
}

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

const std::map<std::string, Examples (*)(const Vector&)>& Translators() {
  static const std::map<std::string, Examples (*)(const Vector&)> translators = {
      {"Conv", Conv},
      {"ConvInteger", Conv},
      {"QLinearConv", Conv},
      {"ConvTranspose", ConvTranspose},
      {"Gemm", Gemm},
      {"MatMul", MatMul},
      {"MatMulInteger", MatMul},
      {"QLinearMatMul", MatMul},
      {"MaxPool", Pool},
      {"GlobalMaxPool", Pool},
      {"AveragePool", Pool},
      {"GlobalAveragePool", Pool},
      {"Add", Binary},
      {"Mul", Binary},
      {"Softmax", Softmax}};
  return translators;
}

}  // namespace

bool IsTranslated(const std::string& op_type) { return Translators().contains(op_type); }

std::vector<Example> Translate(const Vector& vector) {
  Require(vector.entangled_with.empty(), "its model also has a node of " + vector.entangled_with);
  const Array::Kind kind = vector.inputs[0].kind;
  Require(kind == Array::kFloat || kind == Array::kUint8, "its elements are not f32 or u8");
  return Translators().at(vector.op_type)(vector);
}

}  // namespace lanefuzz::onnx_vectors
