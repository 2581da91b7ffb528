#include "testers/models/operation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lanefuzz::models {
namespace {

using reference::kS8;
using reference::kU8;

bool IsByte(const Port& port) { return port.value.format == &kU8 || port.value.format == &kS8; }

// Libraries run unsigned activations on signed weights by moving the zero points, and so do we.
int ShiftOf(const Port& port, bool to_signed) {
  return (port.value.format == &kS8) == to_signed || !IsByte(port) ? 0 : to_signed ? -128 : 128;
}

void AddQuantization(const Operation& o, const std::vector<std::string>& stems, Layer& layer) {
  const bool has_weights = stems.size() > 1 && stems[1] == "weight";
  const Port& leader = o.input(has_weights ? 1 : 0);
  const bool is_signed =
      leader.by_channel ||
      (leader.value.format == &kS8 && (!has_weights || leader.zero_point.value_or(0) == 0));
  layer.line += leader.by_channel ? " type=qc8" : is_signed ? " type=qs8" : " type=qu8";
  if (leader.by_channel) layer.Remark("each channel's scale is generated");
  const auto add = [&](const std::string& stem, const Port& port) {
    Require(!port.by_channel || stem == "weight", "its activations are quantized by channel");
    Require(IsByte(port) || stem == "output", "it mixes 8-bit operands with others");
    if (!IsByte(port)) return;
    // Plain integers stand for themselves.
    const auto scale = port.is_quantized ? port.scale : 1;
    const auto zero_point = port.is_quantized ? port.zero_point : 0;
    if (scale) layer.line += fmt::format(" {}_scale={}", stem, static_cast<float>(*scale));
    if (zero_point)
      layer.line += fmt::format(" {}_zero_point={}", stem, *zero_point + ShiftOf(port, is_signed));
    if (ShiftOf(port, is_signed) != 0) layer.Remark("zero points are moved by 128, to one type");
  };
  for (size_t i = 0; i < stems.size(); ++i) {
    if (stems[i] != "bias") add(stems[i], o.input(i));
  }
  add("output", o.output);
  if (!IsByte(o.output)) layer.Remark("its int32 sums are requantized");

  const reference::Format& format = is_signed ? kS8 : kU8;
  for (const auto& [side, bound] : {std::pair("min", o.least), std::pair("max", o.most)}) {
    if (!bound || !o.output.scale || !o.output.zero_point) continue;
    const double element = std::nearbyint(*bound / *o.output.scale) + *o.output.zero_point +
                           ShiftOf(o.output, is_signed);
    if (element > format.lowest && element < format.highest)
      layer.line += fmt::format(" output_{}={}", side, element);
  }
}

}  // namespace

void Require(bool holds, std::string_view reason) {
  if (!holds) throw Unstated{std::string(reason)};
}

const Dims& Port::shape() const {
  if (!value.shape) throw Unstated{"a shape could not be inferred"};
  Require(value.shape->size() <= LF_MAX_RANK, "it has over six axes");
  Product(*value.shape);
  return *value.shape;
}

const Port& Operation::input(size_t i) const {
  Require(Has(i), "it lacks an input");
  return inputs[i];
}

std::vector<double> Operation::List(const std::string& attribute,
                                    std::vector<double> otherwise) const {
  const auto found = node.numbers.find(attribute);
  if (found == node.numbers.end()) return otherwise;
  return found->second;
}

double Operation::Number(const std::string& attribute, double otherwise) const {
  return List(attribute, {otherwise})[0];
}

std::string Operation::Text(const std::string& attribute) const {
  return node.texts.contains(attribute) ? node.texts.at(attribute) : "";
}

std::vector<double> Operation::Parameter(const std::string& attribute, size_t i) const {
  if (!Has(i)) return List(attribute);
  Require(!inputs[i].value.numbers.empty() || Product(inputs[i].shape()) == 0,
          fmt::format("it gets its {} only when it runs", attribute));
  return inputs[i].value.numbers;
}

int64_t Operation::Axis(const std::string& attribute, int64_t otherwise) const {
  const auto rank = static_cast<double>(input(0).shape().size());
  const double axis = Number(attribute, static_cast<double>(otherwise));
  Require(axis >= -rank && axis < rank, "it names an axis that its input lacks");
  return static_cast<int64_t>(axis < 0 ? axis + rank : axis);
}

std::string ShapeText(const Dims& shape) {
  return shape.empty() ? "1" : fmt::format("{}", fmt::join(shape, "x"));
}

int64_t Product(std::span<const int64_t> extents) {
  int64_t product = 1;
  for (const int64_t extent : extents) {
    Require(extent <= INT32_MAX && !__builtin_mul_overflow(product, extent, &product),
            "it is far too large");
  }
  return product;
}

Layer StartLayer(const Operation& o, std::string_view op, const std::vector<std::string>& stems) {
  Layer layer{o.node.name, std::string(op)};
  for (size_t i = 0; i < stems.size(); ++i) {
    if (o.Has(i)) layer.tensors[stems[i] + "_data"] = o.inputs[i].name;
  }
  layer.tensors["output_data"] = o.output.name;
  const Value& first = o.input(0).value;
  if (IsByte(o.input(0)) && op != "max_pool") {
    AddQuantization(o, stems, layer);
    return layer;
  }
  Require(!first.element.empty(), "a shape could not be inferred");
  Require(first.format != nullptr && first.format != &reference::kS32,
          fmt::format("its elements are {}", first.element));
  layer.line += fmt::format(" type={}", first.format->name);
  for (const auto& [side, bound] : {std::pair("min", o.least), std::pair("max", o.most)}) {
    if (bound && first.format->is_float())
      layer.line += fmt::format(" output_{}={}", side, static_cast<float>(*bound));
  }
  return layer;
}

}  // namespace lanefuzz::models
