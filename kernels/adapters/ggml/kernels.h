// ggml's operators as kernels. Each file of operators has one function below, which calls `Add`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/adapters/ggml/graph.h"

namespace lanefuzz::ggml {

// One kernel for each type, named FORMAT-OP-ggml[-SUFFIX]-VARIANT.
struct Row {
  const char* op;
  std::string suffix;
  std::vector<lf_type> types = {LF_TYPE_F32};
  std::function<void(Graph&)> compute;
  std::string domain;
  lf_contract contract{};  // but for its domain and its CPU
  std::string format;      // the type's name, unless this is set
};

void Add(Row row);

// Conditions of domains.
inline std::string FourAxes(const std::string& field) {
  return field + ".4 == 0 and " + field + ".5 == 0";
}
inline const std::string kAnyView = FourAxes("shape") + " and input_order <= 5 and empty <= 1";

void AddElementwiseKernels();
void AddFunctionKernels();
void AddMoveKernels();
void AddProductKernels();
void AddTransformerKernels();
void AddWindowKernels();

}  // namespace lanefuzz::ggml
