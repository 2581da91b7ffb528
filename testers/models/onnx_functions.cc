// Functions of elements and of rows, conversions, and moves.

#include <fmt/format.h>

#include <cmath>

#include "testers/models/operation.h"
#include "testers/text/words.h"

namespace lanefuzz::models {
namespace {

void RequireFloats(const Port& port) {
  port.shape();
  Require(port.value.format != nullptr && port.value.format->is_float(),
          fmt::format("its elements are {}", port.value.element));
}

Layer OnFloats(const Operation& o, std::string_view op, const Dims& shape,
               const std::string& fields, const std::vector<std::string>& stems = {"input"}) {
  RequireFloats(o.input(0));
  Layer layer = StartLayer(o, op, stems);
  layer.line += fmt::format(" shape={} {}", ShapeText(shape), fields);
  return layer;
}

Layer Unary(const Operation& o) {
  const std::string& type = o.node.type;
  const auto alpha = [&](double otherwise) {
    return static_cast<float>(o.Number("alpha", otherwise));
  };
  std::string function = type == "Neg" ? "negate" : Lowercase(type);
  if (type == "Elu") function += fmt::format(" alpha={}", alpha(1));
  if (type == "LeakyRelu") function = fmt::format("leaky_relu alpha={}", alpha(0.01));
  if (type == "Gelu" && o.Text("approximate") == "tanh") function = "gelu_tanh";
  Require(type != "HardSigmoid" ||
              (std::abs(6 * alpha(0.2) - 1) < 1e-6 && o.Number("beta", 0.5) == 0.5),
          "its line is not x / 6 + 1/2");
  if (type == "Clip") {
    function = "clamp";
    for (const auto& [side, input] : {std::pair("min", 1), std::pair("max", 2)}) {
      for (const double bound : o.Parameter(side, input))
        function += fmt::format(" output_{}={}", side, static_cast<float>(bound));
    }
  }
  return OnFloats(o, "unary", o.input(0).shape(), "function=" + function);
}

std::string AxesField(std::vector<double> axes, const Dims& shape) {
  for (double& axis : axes) axis += axis < 0 ? static_cast<double>(shape.size()) : 0;
  return axes.empty() ? "" : fmt::format(" axes={}", fmt::join(axes, ","));
}

Layer Reduce(const Operation& o) {
  const Dims& shape = o.input(0).shape();
  const std::vector<double> axes = o.Parameter("axes", 1);
  Require(!axes.empty() || o.Number("noop_with_empty_axes", 0) == 0, "it reduces no axis");
  const std::string function = Lowercase(o.node.type.substr(std::size("Reduce") - 1));
  return OnFloats(o, "reduce", shape, "function=" + function + AxesField(axes, shape));
}

// Before opset 13 a row is all the axes from `axis` on; since then, that axis alone.
Layer Softmax(const Operation& o) {
  const std::span shape(o.input(0).shape());
  const int64_t axis = o.Axis("axis", o.opset < 13 ? 1 : -1);
  const int64_t inner = Product(shape.subspan(axis + 1));
  Layer layer = StartLayer(o, "softmax", {"input"});
  layer.line += o.opset < 13 ? fmt::format(" channels={}", shape[axis] * inner)
                             : fmt::format(" channels={} input=1x{}", shape[axis], inner);
  layer.counts = {{"batch", Product(shape.first(axis))}};
  return layer;
}

Layer Norm(const Operation& o, const Dims& shape, const std::string& function) {
  return OnFloats(o, "norm", shape,
                  fmt::format("function={} epsilon={} affine={}", function,
                              static_cast<float>(o.Number("epsilon", 1e-5)),
                              o.Has(2)   ? "gamma_beta"
                              : o.Has(1) ? "gamma"
                                         : "none"),
                  {"input", "gamma", "beta"});
}

// A row is all the axes from `axis` on.
Layer RowNorm(const Operation& o) {
  const std::span shape(o.input(0).shape());
  const int64_t axis = o.Axis("axis", -1);
  return Norm(o, {Product(shape.first(axis)), Product(shape.subspan(axis))},
              o.node.type == "LayerNormalization" ? "layer" : "rms");
}

// An instance norm has a group for each channel.
Layer GroupNorm(const Operation& o) {
  const Dims& shape = o.input(0).shape();
  Require(shape.size() >= 2, "it has no channels");
  return Norm(
      o, shape,
      fmt::format("group groups={}", o.Number("num_groups", static_cast<double>(shape[1]))));
}

Layer Transpose(const Operation& o) {
  const Dims& shape = o.input(0).shape();
  return OnFloats(o, "transpose", shape, AxesField(o.List("perm"), shape));
}

Layer Concat(const Operation& o) {
  const int64_t axis = o.Axis("axis", 1);
  const Dims& last = o.input(o.inputs.size() - 1).shape();
  Dims others = o.output.shape();
  Require(o.inputs.size() > 1 && others.size() == last.size() &&
              others.size() == o.input(0).shape().size(),
          "it does not join tensors of one rank");
  others[axis] -= last[axis];
  Layer layer =
      OnFloats(o, "concat", others, fmt::format("shape2={} axis={}", ShapeText(last), axis),
               {"input", "input2"});
  if (o.inputs.size() > 2) layer.Remark(fmt::format("the last of {} inputs", o.inputs.size()));
  return layer;
}

Layer Convert(const Operation& o) {
  Layer layer{o.node.name, "convert shape=" + ShapeText(o.input(0).shape())};
  for (const auto& [stem, port] :
       {std::pair("input", &o.input(0)), std::pair("output", &o.output)}) {
    layer.tensors[fmt::format("{}_data", stem)] = port->name;
    const reference::Format* format = port->value.format;
    const bool is_byte = port->is_quantized && format != nullptr && format->bytes == 1;
    if (!is_byte) RequireFloats(*port);
    Require(!port->by_channel, "it has a scale for each channel");
    layer.line += fmt::format(" {}_type={}{}", stem, is_byte ? "q" : "", format->name);
    if (port->scale)
      layer.line += fmt::format(" {}_scale={}", stem, static_cast<float>(*port->scale));
    if (port->zero_point) layer.line += fmt::format(" {}_zero_point={}", stem, *port->zero_point);
  }
  return layer;
}

}  // namespace

Translators FunctionTranslators() {
  Translators all = {{"Softmax", {Softmax, Translator::kQuantization}},
                     {"Transpose", {Transpose}},
                     {"Concat", {Concat}}};
  const auto add = [&](Layer (*translate)(const Operation&), std::string_view types) {
    for (const std::string_view type : Words(types)) all[std::string(type)] = {translate};
  };
  add(Unary, "Abs Neg Sign Relu Floor Ceil Round Sin Cos Sqrt Exp Log Tanh Sigmoid Softplus Elu");
  add(Unary, "HardSwish HardSigmoid LeakyRelu Gelu Clip");
  add(Reduce, "ReduceSum ReduceMean ReduceMax ReduceMin");
  add(RowNorm, "LayerNormalization RMSNormalization SimplifiedLayerNormalization");
  add(GroupNorm, "InstanceNormalization GroupNormalization");
  add(Convert, "Cast QuantizeLinear DequantizeLinear");
  return all;
}

}  // namespace lanefuzz::models
