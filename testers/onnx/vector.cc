#include "testers/onnx/vector.h"

#include <onnx/defs/tensor_proto_util.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <stdexcept>

namespace lanefuzz::onnx_vectors {
namespace {

namespace fs = std::filesystem;

template <typename Message>
Message Read(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  Message message;
  if (!file || !message.ParseFromIstream(&file)) {
    throw std::runtime_error("cannot read " + path.string());
  }
  return message;
}

Array ToArray(const onnx::TensorProto& tensor) {
  Array array{.shape = {tensor.dims().begin(), tensor.dims().end()}};
  const auto fill = [&](Array::Kind kind, const auto& values) {
    array.kind = kind;
    array.values.assign(values.begin(), values.end());
  };
  if (tensor.data_type() == onnx::TensorProto::FLOAT) {
    fill(Array::kFloat, onnx::ParseData<float>(&tensor));
  } else if (tensor.data_type() == onnx::TensorProto::INT32) {
    fill(Array::kInt32, onnx::ParseData<int32_t>(&tensor));
  } else if (tensor.data_type() == onnx::TensorProto::INT64) {
    fill(Array::kOther, onnx::ParseData<int64_t>(&tensor));
  } else if (tensor.data_type() == onnx::TensorProto::UINT8) {  // which ParseData lacks
    fill(Array::kUint8, std::vector<uint8_t>(tensor.raw_data().begin(), tensor.raw_data().end()));
  }
  return array;
}

using Values = std::map<std::string, Array>;

Values ReadInputs(const fs::path& data, const onnx::GraphProto& graph) {
  Values values;
  for (const onnx::TensorProto& tensor : graph.initializer())
    values[tensor.name()] = ToArray(tensor);
  int file = 0;
  for (const onnx::ValueInfoProto& input : graph.input()) {
    if (values.contains(input.name())) continue;
    values[input.name()] =
        ToArray(Read<onnx::TensorProto>(data / ("input_" + std::to_string(file++) + ".pb")));
  }
  return values;
}

// Exporters wrap an operator in nodes that only name or rearrange values. Applies one that comes
// before it; returns false for any other node.
bool Rearrange(const onnx::NodeProto& node, Values& values) {
  if (node.attribute_size() != 1) return false;
  const onnx::AttributeProto& attribute = node.attribute(0);
  const Dims axes(attribute.ints().begin(), attribute.ints().end());
  Array& result = values[node.output(0)];
  if (node.op_type() == "Constant") {
    result = ToArray(attribute.t());
  } else if (node.op_type() == "Transpose") {
    result = values.at(node.input(0)).Transposed(axes);
  } else if (node.op_type() == "Unsqueeze") {
    result = values.at(node.input(0));
    for (const int64_t axis : axes) result.shape.insert(result.shape.begin() + axis, 1);
  } else {
    return false;
  }
  return true;
}

void ReadAttributes(const onnx::NodeProto& node, Vector& vector) {
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (attribute.name() == "auto_pad") vector.auto_pad = attribute.s();
    std::vector<double> numbers(attribute.ints().begin(), attribute.ints().end());
    if (attribute.has_i()) numbers.push_back(static_cast<double>(attribute.i()));
    if (attribute.has_f()) numbers.push_back(attribute.f());
    if (!numbers.empty()) vector.attributes[attribute.name()] = numbers;
  }
}

Vector ReadVector(const fs::path& folder, const onnx::ModelProto& model,
                  const onnx::NodeProto& subject) {
  const fs::path data = folder / "test_data_set_0";
  Vector vector{.name = folder.parent_path().filename() / folder.filename(),
                .op_type = subject.op_type(),
                .opset = model.opset_import(0).version()};
  ReadAttributes(subject, vector);
  Values values = ReadInputs(data, model.graph());
  vector.output = ToArray(Read<onnx::TensorProto>(data / "output_0.pb"));
  for (const onnx::NodeProto& node : model.graph().node()) {
    if (&node == &subject) {
      for (const std::string& input : node.input())
        vector.inputs.push_back(input.empty() ? Array{} : values.at(input));
    } else if (node.op_type() == "Squeeze" && node.input(0) == subject.output(0)) {
      Dims& shape = vector.output.shape;
      for (const int64_t axis : node.attribute(0).ints()) shape.insert(shape.begin() + axis, 1);
    } else if (!vector.inputs.empty() || !Rearrange(node, values)) {
      vector.entangled_with = node.op_type();
      break;
    }
  }
  return vector;
}

}  // namespace

std::vector<Vector> ReadVectors(bool (*wanted)(const std::string& op_type)) {
  std::set<fs::path> folders;
  for (const char* suite : {"node", "pytorch-converted", "pytorch-operator"}) {
    const fs::directory_iterator entries(fs::path("/usr/share/libonnx-testdata/data") / suite);
    folders.insert(begin(entries), end(entries));
  }
  std::vector<Vector> vectors;
  for (const fs::path& folder : folders) {
    // Such a model spells another operator out in many nodes.
    if (folder.string().ends_with("_expanded")) continue;
    const auto model = Read<onnx::ModelProto>(folder / "model.onnx");
    const auto& nodes = model.graph().node();
    // Beside other nodes, a Transpose only rearranges their operands.
    const auto subject = std::find_if(nodes.begin(), nodes.end(), [&](const auto& node) {
      return wanted(node.op_type()) && (node.op_type() != "Transpose" || nodes.size() == 1);
    });
    if (subject != nodes.end()) vectors.push_back(ReadVector(folder, model, *subject));
  }
  return vectors;
}

}  // namespace lanefuzz::onnx_vectors
