#include "testers/models/onnx_graph.h"

#include <onnx/shape_inference/implementation.h>

#include <algorithm>
#include <climits>
#include <fstream>

#include "testers/case/bad_input.h"
#include "testers/text/words.h"

namespace lanefuzz::models {
namespace {

namespace fs = std::filesystem;
using Tensor = onnx::TensorProto;

bool Parse(const fs::path& path, google::protobuf::MessageLite& message) {
  std::ifstream file(path, std::ios::binary);
  return file && message.ParseFromIstream(&file);
}

void SetElement(int32_t type, Value& value) {
  static const std::map<int32_t, const reference::Format*> formats = {
      {Tensor::FLOAT, &reference::kF32},     {Tensor::FLOAT16, &reference::kF16},
      {Tensor::BFLOAT16, &reference::kBf16}, {Tensor::UINT8, &reference::kU8},
      {Tensor::INT8, &reference::kS8},       {Tensor::INT32, &reference::kS32}};
  value.format = formats.contains(type) ? formats.at(type) : nullptr;
  value.element = Tensor::DataType_IsValid(type)
                      ? Lowercase(Tensor::DataType_Name(static_cast<Tensor::DataType>(type)))
                      : fmt::format("of type {}", type);
}

// A tensor holds either raw bytes or a list, in which all that is narrower than 32 bits is an int.
std::vector<double> NumbersOf(const Tensor& tensor, const reference::Format* format) {
  std::string raw = tensor.raw_data();
  if (tensor.data_type() == Tensor::INT64) {
    if (raw.empty()) return {tensor.int64_data().begin(), tensor.int64_data().end()};
    Dims numbers(raw.size() / sizeof(int64_t));
    raw.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(int64_t));
    return {numbers.begin(), numbers.end()};
  }
  if (format == nullptr) return {};
  if (tensor.float_data_size() > 0) return {tensor.float_data().begin(), tensor.float_data().end()};
  for (const int32_t& bits : tensor.int32_data())
    raw.append(reinterpret_cast<const char*>(&bits), format->bytes);
  std::vector<double> numbers(raw.size() / format->bytes);
  format->unpack(reinterpret_cast<const std::byte*>(raw.data()), numbers);
  return numbers;
}

class GraphReader {
 public:
  GraphReader(const OpenExtents& given, double most_numbers)
      : given_(given), most_numbers_(most_numbers) {}

  Graph Read(onnx::ModelProto& model, const fs::path& sample) {
    onnx::GraphProto& proto = *model.mutable_graph();
    for (const auto& opset : model.opset_import()) {
      if (opset.domain().empty() || opset.domain() == "ai.onnx") graph_.opset = opset.version();
    }
    for (const Tensor& tensor : proto.initializer())
      Store(tensor.name(), tensor).is_constant = true;
    std::vector<std::string> inputs;
    for (onnx::ValueInfoProto& input : *proto.mutable_input()) {
      if (graph_.values.contains(input.name())) continue;
      inputs.push_back(input.name());
      CloseExtents(input);
    }
    RequireGivenAreOpen();
    try {
      onnx::shape_inference::InferShapes(model, onnx::OpSchemaRegistry::Instance(),
                                         {/*check_type=*/false, /*strict=*/0, /*propagate=*/true});
    } catch (const std::exception& error) {
      throw BadInput("its shapes cannot be inferred: {}", error.what());
    }
    for (const auto* infos : {&proto.input(), &proto.value_info(), &proto.output()}) {
      for (const onnx::ValueInfoProto& info : *infos) Describe(info);
    }
    for (const onnx::NodeProto& node : proto.node()) AddNode(node);
    for (size_t i = 0; i < inputs.size(); ++i) Sample(sample, "input", i, inputs[i]);
    for (int i = 0; i < proto.output_size(); ++i)
      Sample(sample, "output", i, *graph_.outputs.insert(proto.output(i).name()).first);
    for (const Node& node : graph_.nodes) {
      if (!node.OnlyReshapes()) continue;
      std::vector<double>&from = graph_.values[node.inputs[0]].numbers,
      &to = graph_.values[node.outputs[0]].numbers;
      from.empty() ? from = to : to = from;
    }
    return std::move(graph_);
  }

 private:
  Value& Store(const std::string& name, const Tensor& tensor) {
    Value& value = graph_.values[name];
    SetElement(tensor.data_type(), value);
    value.shape.emplace(tensor.dims().begin(), tensor.dims().end());
    KeepNumbers(name, tensor, value);
    return value;
  }

  void KeepNumbers(const std::string& name, const Tensor& tensor, Value& value) const {
    double count = 1;
    for (const int64_t extent : tensor.dims()) {
      count *= static_cast<double>(extent);
      if (extent < 0 || count > 0x1p48)
        throw BadInput("it claims an absurd size for {}", Quoted(name));
    }
    if (count <= most_numbers_) value.numbers = NumbersOf(tensor, value.format);
    if (value.numbers.size() != count) value.numbers.clear();
  }

  void Sample(const fs::path& folder, std::string_view kind, size_t i, const std::string& name) {
    Tensor tensor;
    Value& value = graph_.values[name];
    if (!value.shape || !Parse(folder / fmt::format("{}_{}.pb", kind, i), tensor)) return;
    if (std::ranges::equal(tensor.dims(), *value.shape)) KeepNumbers(name, tensor, value);
  }

  void CloseExtents(onnx::ValueInfoProto& input) {
    if (!input.type().tensor_type().has_shape()) return;
    auto& dims = *input.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim();
    for (int axis = 0; axis < dims.size(); ++axis) {
      auto& dim = dims[axis];
      if (dim.has_dim_value() && dim.dim_value() >= 0) continue;
      const std::string name =
          dim.dim_param().empty() ? fmt::format("{}:{}", input.name(), axis) : dim.dim_param();
      const int64_t value = given_.contains(name) ? given_.at(name) : axis == 0 ? 1 : kUsualExtent;
      dim.set_dim_value(graph_.open_extents.emplace(name, value).first->second);
    }
  }

  void RequireGivenAreOpen() const {
    std::vector<std::string_view> names;
    for (const auto& [name, value] : graph_.open_extents) names.push_back(name);
    for (const auto& [name, value] : given_) {
      if (names.empty()) throw BadInput("--dim is given, but it has no open extent");
      if (!graph_.open_extents.contains(name)) throw UnknownName("--dim", name, names);
    }
  }

  void Describe(const onnx::ValueInfoProto& info) {
    Value& value = graph_.values[info.name()];
    if (value.is_constant || !info.type().has_tensor_type()) return;
    const auto& type = info.type().tensor_type();
    SetElement(type.elem_type(), value);
    if (!type.has_shape()) return;
    Dims shape;
    for (const auto& dim : type.shape().dim()) {
      const auto open = graph_.open_extents.find(dim.dim_param());
      shape.push_back(dim.has_dim_value()                 ? dim.dim_value()
                      : open != graph_.open_extents.end() ? open->second
                                                          : -1);
      if (shape.back() < 0) return;
    }
    value.shape = shape;
  }

  void AddNode(const onnx::NodeProto& proto) {
    Node node{proto.name(),
              proto.op_type(),
              {proto.input().begin(), proto.input().end()},
              {proto.output().begin(), proto.output().end()}};
    if (node.outputs.empty()) throw BadInput("its node {} has no output", Quoted(node.name));
    if (node.name.empty()) node.name = node.outputs[0];
    for (const auto* names : {&node.inputs, &node.outputs}) {
      for (const std::string& name : *names) graph_.values[name];
    }
    for (const onnx::AttributeProto& attribute : proto.attribute()) {
      std::vector<double> numbers(attribute.ints().begin(), attribute.ints().end());
      numbers.insert(numbers.end(), attribute.floats().begin(), attribute.floats().end());
      if (attribute.has_i()) numbers.push_back(static_cast<double>(attribute.i()));
      if (attribute.has_f()) numbers.push_back(attribute.f());
      if (!numbers.empty()) node.numbers[attribute.name()] = numbers;
      if (attribute.has_s()) node.texts[attribute.name()] = attribute.s();
      if (node.type != "Constant") continue;
      graph_.values[node.outputs[0]].numbers = numbers;
      if (attribute.has_t()) Store(node.outputs[0], attribute.t());
    }
    graph_.nodes.push_back(std::move(node));
  }

  const OpenExtents& given_;
  const double most_numbers_;
  Graph graph_;
};

}  // namespace

bool Node::OnlyReshapes() const {
  constexpr std::string_view kTypes[] = {"Reshape",   "Flatten",  "Squeeze",
                                         "Unsqueeze", "Identity", "Dropout"};
  return !inputs.empty() && std::ranges::count(kTypes, type) > 0;
}

Graph ReadOnnx(const fs::path& path, const OpenExtents& given, double most_numbers) {
  if (fs::file_size(path) > INT_MAX)
    throw BadInput(
        "it is not an ONNX model: those hold at most 2 GiB, with the rest in other files");
  onnx::ModelProto model;
  if (!Parse(path, model)) throw BadInput("it is cut short, or not an ONNX or GGUF model");
  if (!model.has_graph() || model.opset_import().empty()) {
    throw BadInput("it is cut short, or not an ONNX or GGUF model: it has no {}",
                   model.has_graph() ? "opset" : "graph");
  }
  return GraphReader(given, most_numbers).Read(model, path.parent_path() / "test_data_set_0");
}

}  // namespace lanefuzz::models
