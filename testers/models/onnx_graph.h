// An ONNX model as plain data, with its shapes inferred. Only onnx_graph.cc includes ONNX's
// headers, which are heavy.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/formats.h"
#include "testers/models/layer_list.h"

namespace lanefuzz::models {

using Dims = std::vector<int64_t>;

struct Value {
  std::string element;                        // as ONNX names it
  const reference::Format* format = nullptr;  // null if we have none for it
  std::optional<Dims> shape;
  bool is_constant = false;
  std::vector<double> numbers;  // row-major; empty unless they are known, and few
};

struct Node {
  std::string name, type;
  std::vector<std::string> inputs, outputs;  // an empty name is an input that is left out
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::string> texts;

  // It keeps the elements, in their order.
  bool OnlyReshapes() const;
};

struct Graph {
  int64_t opset = 0;
  std::vector<Node> nodes;
  std::map<std::string, Value> values;  // has every name that a node uses
  std::set<std::string> outputs;
  OpenExtents open_extents;  // with the value that each was given
};

// An open extent that is not given is 1 on a tensor's first axis, and this on the others.
inline constexpr int64_t kUsualExtent = 64;

// Throws BadInput. Where a folder test_data_set_0 lies beside the model, as in ONNX's own
// collections, the inputs and outputs take their numbers from it.
Graph ReadOnnx(const std::filesystem::path& path, const OpenExtents& given,
               double most_numbers = 1 << 13);

}  // namespace lanefuzz::models
