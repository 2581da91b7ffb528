// Products of matrices, and of elements.

#include <fmt/format.h>

#include "testers/models/operation.h"

namespace lanefuzz::models {
namespace {

std::span<const int64_t> AllButLast(const Dims& shape) {
  return std::span(shape).first(shape.size() - 1);
}

Layer FullyConnected(const Operation& o, int64_t rows, int64_t depth, int64_t columns) {
  Layer layer = StartLayer(o, "fully_connected", {"input", "weight", "bias"});
  layer.line += fmt::format(" input_channels={} bias={} transposed_weights={}", depth, o.Has(2),
                            o.Number("transB", 0) == 0);
  layer.counts = {{"batch", rows}, {"output_channels", columns}};
  return layer;
}

Layer Gemm(const Operation& given) {
  Operation o = given;
  const double beta = o.Number("beta", 1);
  if (beta == 0) o.inputs.resize(2);
  Require(o.Number("alpha", 1) == 1 && (beta == 1 || !o.Has(2)),
          "it scales its product or its bias");
  Require(!o.Has(2) || o.input(2).shape().size() < 2 || o.input(2).shape()[0] == 1,
          "its bias differs by row");
  const Dims &left = o.input(0).shape(), &result = o.output.shape();
  Require(left.size() == 2 && result.size() == 2, "its operands are not matrices");
  if (o.Number("transA", 0) == 0) return FullyConnected(o, result[0], left[1], result[1]);
  Layer layer = StartLayer(o, "matmul", {"input", "weight", "bias"});
  layer.line += fmt::format(" shape={0}x{1} shape2={1}x{2} order=km order2={3} bias={4}", result[0],
                            left[0], result[1], o.Number("transB", 0) != 0 ? "nk" : "kn", o.Has(2));
  return layer;
}

Layer MatMul(const Operation& o) {
  Dims left = o.input(0).shape(), right = o.input(1).shape();
  Require(!left.empty() && !right.empty(), "its operands are not matrices");
  if (left.size() == 1) left.insert(left.begin(), 1);
  if (right.size() == 1) right.push_back(1);
  const bool is_float = o.input(0).value.format != nullptr && o.input(0).value.format->is_float();
  if (right.size() == 2 && (o.input(1).value.is_constant || !is_float))
    return FullyConnected(o, Product(AllButLast(left)), left.back(), right.back());
  if (!is_float) {
    Layer layer = FullyConnected(o, left[left.size() - 2], left.back(), right.back());
    layer.Remark("one matrix of a batch");
    return layer;
  }
  Operation unclamped = o;
  unclamped.least = unclamped.most = std::nullopt;
  Layer layer = StartLayer(unclamped, "matmul", {"input", "weight"});
  layer.line += fmt::format(" shape={} shape2={}", ShapeText(left), ShapeText(right));
  if (o.least || o.most) layer.Remark("without its clamp");
  return layer;
}

Layer Elementwise(const Operation& o) {
  const Dims& first = o.input(0).shape();
  Dims second = o.input(1).shape();
  // Before opset 7, an attribute says where the second shape starts in the first.
  if (o.opset < 7 && !o.List("axis").empty()) second.resize(first.size() - o.Axis("axis", 0), 1);
  Layer layer = StartLayer(o, o.node.type == "Add" ? "add" : "mul", {"input", "input2"});
  layer.line += fmt::format(" shape={} shape2={}", ShapeText(first), ShapeText(second));
  return layer;
}

}  // namespace

Translators ProductTranslators() {
  return {{"Gemm", {Gemm, Translator::kClampToo}},
          {"MatMul", {MatMul, Translator::kClampToo}},
          {"Add", {Elementwise, Translator::kClampToo}},
          {"Mul", {Elementwise, Translator::kClampToo}}};
}

}  // namespace lanefuzz::models
