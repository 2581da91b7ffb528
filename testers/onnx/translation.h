// From an ONNX test vector to cases with their data spelled out.
#pragma once

#include <string>
#include <vector>

#include "testers/case/case.h"
#include "testers/onnx/vector.h"

namespace lanefuzz::onnx_vectors {

struct Example {
  Case c;
  Array expected;  // in the logical order of the case's output
  // If not 0, `expected` is the integer result before requantization, modulo this.
  double modulus = 0;
};

// Thrown for a vector that the fields cannot express.
struct Inexpressible {
  std::string reason;
};

bool IsTranslated(const std::string& op_type);

// One example for each operator that can express the vector, and for each matrix of a batch.
std::vector<Example> Translate(const Vector& vector);

}  // namespace lanefuzz::onnx_vectors
