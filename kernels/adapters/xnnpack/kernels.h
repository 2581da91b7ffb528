// XNNPACK as kernels. Each file of them has one function below, which calls `Add`.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernels/adapters/xnnpack/library.h"
#include "kernels/api/lanefuzz.h"

namespace lanefuzz::xnnpack {

// A subgraph or an operator, over the set-ups of one case. Each function may throw Declined.
class Instance {
 public:
  virtual ~Instance() = default;
  virtual void Plan(const lf_call& call, lf_plan& plan) = 0;
  virtual void Run(const lf_call& call) = 0;
};

// A kernel, named FORMAT-OP-xnnpack[-SUFFIX]-ISA.
struct Row {
  const char* op;
  lf_type type = LF_TYPE_F32;
  std::string suffix;
  std::string domain;
  lf_contract contract{};  // but for what plugin.cc says of all; without tiles, those of the GEMM
  std::function<std::unique_ptr<Instance>(const lf_call&)> create;
  std::string format;  // the type's name, unless this is set
};

// In output steps. From f16, a scale is rounded to f16, and so may be its product with the input.
inline constexpr double kErrorOfF16Quantizer = 2 * 255 * 0x1p-11;

// Leaves out a row that the process's ISA does not have.
void Add(Row row);

void AddOperatorKernels();
// Only current versions have these.
void AddLayerNodes();
void AddTensorNodes();
void AddRowwiseKernels();

// Workers would otherwise spin between cases, on cores that other fuzzers need.
inline recorder::Term<int> YieldFlag(const lf_params& params) {
  return params.threads > 1 ? recorder::Term<int>(LF_NAMED(XNN_FLAG_YIELD_WORKERS)) : 0;
}

}  // namespace lanefuzz::xnnpack
