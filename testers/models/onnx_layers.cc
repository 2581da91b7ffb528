#include "testers/models/onnx_layers.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/models/operation.h"

namespace lanefuzz::models {
namespace {

bool IsAmong(std::string_view type, std::initializer_list<std::string_view> types) {
  return std::ranges::count(types, type) > 0;
}

class Folding {
 public:
  explicit Folding(Graph graph) : graph_(std::move(graph)) {
    translators_.merge(ProductTranslators());
    translators_.merge(FunctionTranslators());
    for (const Node& node : graph_.nodes) Link(node);
  }

  LayerList Layers() {
    LayerList list;
    for (const auto& [name, value] : graph_.open_extents)
      list.Assume(fmt::format("For --dim {}={}", name, value));
    // Whether a DequantizeLinear is a layer of its own depends on the nodes after it.
    for (const bool dequantizers : {false, true}) {
      for (const Node& node : graph_.nodes) {
        if ((node.type == "DequantizeLinear") != dequantizers || folded_.contains(&node) ||
            node.OnlyReshapes() || graph_.values.at(node.outputs[0]).is_constant)
          continue;
        try {
          list.Add(Translate(node));
        } catch (const Unstated& unstated) {
          list.Refuse(node.name, fmt::format("{}: {}", node.type, unstated.reason));
        }
      }
    }
    return list;
  }

 private:
  void Link(const Node& node) {
    const auto is_constant = [&](const std::string& name) {
      return name.empty() || graph_.values.at(name).is_constant;
    };
    for (const std::string& name : node.inputs) consumers_[name].push_back(&node);
    for (const std::string& name : node.outputs) {
      producers_[name] = &node;
      graph_.values.at(name).is_constant =
          IsAmong(node.type, {"Constant", "Shape", "Size"}) ||
          (!node.inputs.empty() && std::ranges::all_of(node.inputs, is_constant));
    }
  }

  const Node* Producer(const std::string& name, std::string_view type) const {
    const auto found = producers_.find(name);
    const bool fits = found != producers_.end() && !found->second->inputs.empty();
    return fits && found->second->type == type ? found->second : nullptr;
  }

  // The one node that uses a value, if it has one of these types.
  const Node* Follower(const std::string& name,
                       std::initializer_list<std::string_view> types) const {
    const auto found = consumers_.find(name);
    if (found == consumers_.end() || found->second.size() != 1 || graph_.outputs.contains(name))
      return nullptr;
    return IsAmong(found->second[0]->type, types) ? found->second[0] : nullptr;
  }

  Port PortOf(const std::string& name) const {
    return {name, name.empty() ? Value{} : graph_.values.at(name)};
  }

  Port InputOf(const Node& node, size_t i) const {
    return PortOf(i < node.inputs.size() ? node.inputs[i] : "");
  }

  static Port Quantized(Port port, const Port& scale, const Port& zero_point) {
    const std::vector<double>&scales = scale.value.numbers, &zeros = zero_point.value.numbers;
    port.is_quantized = true;
    port.by_channel = scale.value.shape && Product(*scale.value.shape) > 1;
    Require(std::ranges::adjacent_find(zeros, std::not_equal_to()) == zeros.end(),
            "its zero point differs by channel");
    if (scale.name.empty() || !scales.empty())
      port.scale = scales.empty() ? 1 : std::ranges::max(scales);
    if (zero_point.name.empty() || !zeros.empty()) port.zero_point = zeros.empty() ? 0 : zeros[0];
    return port;
  }

  // `port`, with the scale and zero point that are a node's inputs from `i` on.
  Port QuantizedBy(const Node& node, size_t i, const Port& port) const {
    return Quantized(port, InputOf(node, i), InputOf(node, i + 1));
  }

  // The node alone, in its plain form.
  Operation Read(const Node& node) const {
    Operation o{node, graph_.opset, {}, PortOf(node.outputs[0])};
    for (const std::string& name : node.inputs) o.inputs.push_back(PortOf(name));
    std::string& type = o.node.type;
    if (IsAmong(type, {"QLinearConv", "QLinearMatMul", "QLinearAdd", "QLinearMul"})) {
      type.erase(0, std::size("QLinear") - 1);
      o.inputs = {QuantizedBy(node, 1, InputOf(node, 0)), QuantizedBy(node, 4, InputOf(node, 3)),
                  InputOf(node, 8)};
      o.output = QuantizedBy(node, 6, o.output);
    } else if (IsAmong(type, {"ConvInteger", "MatMulInteger"})) {
      type.resize(type.size() - (std::size("Integer") - 1));
      o.inputs = {Quantized(InputOf(node, 0), {}, InputOf(node, 2)),
                  Quantized(InputOf(node, 1), {}, InputOf(node, 3))};
    } else if (type == "DequantizeLinear") {
      o.inputs = {QuantizedBy(node, 1, InputOf(node, 0))};
    } else if (type == "QuantizeLinear") {
      o.output = QuantizedBy(node, 1, o.output);
    }
    return o;
  }

  // Exporters spell a linear layer as a MatMul, with a Transpose before it or an Add after it.
  void FoldLinear(Operation& o, std::vector<const Node*>& taken) const {
    if (!o.input(1).value.is_constant || o.input(1).shape().size() != 2) return;
    const Node* transpose = Producer(o.inputs[1].name, "Transpose");
    if (transpose != nullptr && Read(*transpose).Number("perm", 1) == 1) {
      o.inputs[1].name = transpose->inputs[0];
      o.node.numbers["transB"] = {1};
    }
    const Node* add = Follower(o.output.name, {"Add"});
    for (size_t i = 0; add != nullptr && i < add->inputs.size(); ++i) {
      const Port bias = InputOf(*add, i);
      if (!bias.value.is_constant || bias.value.shape != Dims{o.input(1).shape()[1]}) continue;
      o.inputs.resize(2);
      o.inputs.push_back(bias);
      o.output.name = add->outputs[0];
      taken.push_back(add);
    }
  }

  void FoldClamp(Operation& o, std::vector<const Node*>& taken) const {
    const Node* node = Follower(o.output.name, {"Relu", "Clip"});
    if (node == nullptr) return;
    const Operation clamp = Read(*node);
    for (size_t i = 1; i < clamp.inputs.size(); ++i) {
      if (clamp.Has(i) && clamp.inputs[i].value.numbers.empty()) return;
    }
    if (node->type == "Relu") o.least = 0;
    for (const double bound : clamp.Parameter("min", 1)) o.least = bound;
    for (const double bound : clamp.Parameter("max", 2)) o.most = bound;
    o.output.name = clamp.output.name;
    taken.push_back(node);
  }

  // Between DequantizeLinear and QuantizeLinear, a runtime computes on the integers.
  void FoldQuantization(Operation& o, std::vector<const Node*>& taken) const {
    const Node* quantizer = Follower(o.output.name, {"QuantizeLinear"});
    const size_t factors = std::min<size_t>(o.inputs.size(), 2);
    const auto dequantizer = [&](size_t i) {
      return Producer(o.inputs[i].name, "DequantizeLinear");
    };
    for (size_t i = 0; i < factors; ++i) {
      if (dequantizer(i) == nullptr) return;
    }
    if (quantizer == nullptr) return;
    for (size_t i = 0; i < factors; ++i) {
      taken.push_back(dequantizer(i));
      const std::optional<Dims> shape = o.inputs[i].value.shape;
      o.inputs[i] = Read(*taken.back()).inputs[0];
      if (shape) o.inputs[i].value.shape = shape;
    }
    const std::optional<Dims> shape = o.output.value.shape;
    o.output = Read(*quantizer).output;
    o.output.value.shape = shape;
    taken.push_back(quantizer);
  }

  Layer Translate(const Node& node) {
    Operation o = Read(node);
    const auto translator = translators_.find(o.node.type);
    Require(translator != translators_.end(), "lanefuzz has no such operator");
    std::vector<const Node*> taken;
    if (node.type == "MatMul") FoldLinear(o, taken);
    if (translator->second.folds >= Translator::kClampToo) FoldClamp(o, taken);
    if (translator->second.folds >= Translator::kQuantization) FoldQuantization(o, taken);
    Layer layer = translator->second.translate(o);
    folded_.insert(taken.begin(), taken.end());
    return layer;
  }

  Graph graph_;
  Translators translators_ = WindowTranslators();
  std::map<std::string, const Node*> producers_;
  std::map<std::string, std::vector<const Node*>> consumers_;
  std::set<const Node*> folded_;  // into the layer of another node
};

}  // namespace

LayerList OnnxLayers(Graph graph) { return Folding(std::move(graph)).Layers(); }

}  // namespace lanefuzz::models
