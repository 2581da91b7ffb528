// From an ONNX test vector to cases with their data spelled out. Each family of operators has a
// file of translators.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "kernels/api/lanefuzz.h"
#include "testers/case/case.h"
#include "testers/onnx/vector.h"

namespace lanefuzz::onnx_vectors {

struct Example {
  Case c;
  Array expected;  // in the logical order of the case's output
  // If not 0, `expected` is the integer result before requantization, modulo this.
  double modulus = 0;
  lf_contract contract{};  // of the program that computed `expected`
};
using Examples = std::vector<Example>;

// Thrown for a vector that the fields cannot express.
struct Inexpressible {
  std::string reason;
};
void Require(bool holds, std::string reason);

Elements Spell(const Array& array);
// Such as 2x3.
std::string ShapeText(const Dims& shape);
// `inputs` are the operator's first operands, in its order. One with no values is left out.
Example FromLine(const std::string& line, const std::vector<Array>& inputs, const Array& expected);

using Translator = Examples (*)(const Vector&);

// One of these at namespace scope adds translators, by ONNX's name for a node. A node may have
// several.
struct Translators {
  Translators(std::initializer_list<std::pair<std::string, Translator>> rows);
};

bool IsTranslated(const std::string& op_type);

// One example for each operator that can express the vector, and for each matrix of a batch.
Examples Translate(const Vector& vector);

}  // namespace lanefuzz::onnx_vectors
