// One node of an ONNX graph, with the quantization and the clamp around it folded in.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "testers/models/onnx_graph.h"

namespace lanefuzz::models {

// An input or the output of an operation.
struct Port {
  std::string name;  // of the tensor that has its elements; empty if it is left out
  Value value;
  bool is_quantized = false, by_channel = false;
  // Unknown where the model gets them only when it runs. Of several scales, the largest.
  std::optional<double> scale, zero_point;

  // Throws Unstated if that is unknown.
  const Dims& shape() const;
};

// Thrown for an operation that no case line can state.
struct Unstated {
  std::string reason;
};
void Require(bool holds, std::string_view reason);

struct Operation {
  const Port& input(size_t i) const;
  bool Has(size_t i) const { return i < inputs.size() && !inputs[i].name.empty(); }
  std::vector<double> List(const std::string& attribute, std::vector<double> otherwise = {}) const;
  double Number(const std::string& attribute, double otherwise) const;
  std::string Text(const std::string& attribute) const;
  // What later opsets moved from an attribute to an input. Empty if it is left out.
  std::vector<double> Parameter(const std::string& attribute, size_t i) const;
  // An attribute that names an axis of the first input, from 0.
  int64_t Axis(const std::string& attribute, int64_t otherwise) const;

  Node node;  // a QLinear or Integer one has the plain type and order of inputs
  int64_t opset = 0;
  std::vector<Port> inputs;
  Port output;
  std::optional<double> least, most;  // of a clamp that follows it, as real values
};

// Such as 2x3. A scalar is 1.
std::string ShapeText(const Dims& shape);
int64_t Product(std::span<const int64_t> extents);

// A layer of `op`, with its type, quantization and clamp. `stems` name the inputs as its data
// fields do, such as "weight" for `weight_data`.
Layer StartLayer(const Operation& o, std::string_view op, const std::vector<std::string>& stems);

struct Translator {
  Layer (*translate)(const Operation&);
  enum Folds { kNothing, kQuantization, kClampToo } folds = kNothing;
};
using Translators = std::map<std::string, Translator>;  // by the node's type

Translators WindowTranslators();
Translators ProductTranslators();
Translators FunctionTranslators();

}  // namespace lanefuzz::models
