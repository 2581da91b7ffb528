// One run of a case, as a graph of ggml's nodes over the host's tensors.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/adapters/ggml/formats.h"
#include "kernels/adapters/ggml/rejections.h"

// A node: NODE(graph, add, a, b) calls ggml_add(context, a, b).
#define NODE(graph, function, ...) \
  LF_KEEP(#function, ggml_##function, (graph).context(), __VA_ARGS__)

namespace lanefuzz::ggml {

using Tensor = Term<ggml_tensor*>;

// For each of ggml's dimensions, innermost first, the axis of a host's tensor that it stands for.
// An axis that is left out must have an extent of 1.
using Axes = std::vector<int>;
inline constexpr int kUnit = -1;  // a dimension of extent 1 that stands for no axis

// The tensor's own axes: ggml counts from the innermost.
Axes Reversed(const lf_tensor& tensor);

// Declines the case unless the backend says that it can compute the node.
void RequireSupport(const Tensor& node);

class Graph {
 public:
  Graph(const lf_call& call, int threads);

  const lf_call& call() const { return call_; }
  const lf_params& params() const { return *call_.params; }
  const Term<ggml_context*>& context() const { return context_; }
  recorder::Owner& owner() { return owner_; }

  // The host's memory with the host's strides, as ggml_view_4d and ggml_permute would give it.
  Tensor View(const lf_tensor& tensor, const Axes& axes);
  Tensor View(const lf_tensor& tensor) { return View(tensor, Reversed(tensor)); }
  // A dense tensor of that type and shape, with no memory.
  Tensor Unplaced(const lf_tensor& tensor, const Axes& axes);
  // Rows of the integers from 0.
  Tensor Counting(size_t length, size_t rows);

  // These two add a node only if the tensor is not yet as asked.
  Tensor Dense(const Tensor& tensor);
  Tensor AsF32(const Tensor& tensor);

  // Adds the case's bias, along that dimension, and its clamp. Either may be missing.
  Tensor WithBias(Tensor sums, size_t dimension);
  Tensor Clamped(Tensor values);

  // Computes `result` into the call's output: in place if it has that type and those strides, and
  // otherwise by ggml_cpy. Every other node, and the work buffer, gets guarded memory.
  void Compute(const Tensor& result, const Axes& output_axes);
  void Compute(const Tensor& result) { Compute(result, Reversed(*call_.output)); }

 private:
  Tensor WithDenseRows(const Tensor& tensor);
  Tensor Stored(const Tensor& result, const Axes& output_axes);
  void Run(const Term<ggml_cgraph*>& graph);

  const lf_call& call_;
  int threads_;
  recorder::Owner owner_;
  Term<ggml_context*> context_;
};

}  // namespace lanefuzz::ggml
