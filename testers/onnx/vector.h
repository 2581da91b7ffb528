// ONNX's test vectors as plain data. Only vector.cc includes ONNX's headers, which are heavy.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "testers/onnx/array.h"

namespace lanefuzz::onnx_vectors {

// One node of a model, with the values that go in and come out.
struct Vector {
  std::string name, op_type;
  int64_t opset = 0;
  std::map<std::string, std::vector<double>> attributes;  // those that are numbers
  std::string auto_pad;
  std::vector<Array> inputs;
  Array output;
  // Another node of the model that computes, so that this one's values are unknown; or empty.
  std::string entangled_with;

  std::vector<double> List(const std::string& key, const std::vector<double>& otherwise) const {
    return attributes.contains(key) ? attributes.at(key) : otherwise;
  }
  double Number(const std::string& key, double otherwise) const {
    return List(key, {otherwise})[0];
  }
};

// A vector for each model of the libonnx-testdata package that has a node of a wanted type.
// Throws if the package is missing or a file does not parse.
std::vector<Vector> ReadVectors(bool (*wanted)(const std::string& op_type));

}  // namespace lanefuzz::onnx_vectors
