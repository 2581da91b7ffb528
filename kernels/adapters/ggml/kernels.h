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

void AddElementwiseKernels();
void AddProductKernels();
void AddTransformerKernels();
void AddWindowKernels();

}  // namespace lanefuzz::ggml
