#include <algorithm>
#include <utility>

#include "testers/onnx/setups.h"
#include "testers/operators/registry.h"

namespace lanefuzz::onnx_vectors {
namespace {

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

const Translators kWindows = {{"Conv", Conv},        {"ConvInteger", Conv},
                              {"QLinearConv", Conv}, {"ConvTranspose", ConvTranspose},
                              {"MaxPool", Pool},     {"GlobalMaxPool", Pool},
                              {"AveragePool", Pool}, {"GlobalAveragePool", Pool}};

}  // namespace
}  // namespace lanefuzz::onnx_vectors
