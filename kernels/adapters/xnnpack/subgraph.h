// A case as a subgraph of one node. Its runtime is reshaped for each set-up.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kernels/adapters/xnnpack/kernels.h"
#include "kernels/adapters/xnnpack/versions.h"

#if LF_XNN_CURRENT
namespace lanefuzz::xnnpack {

using Dims = std::vector<size_t>;

class Subgraph {
 public:
  // How the library is to see a dense tensor, where that is not by its own shape.
  using View = std::function<Dims(const lf_tensor&)>;

  explicit Subgraph(const lf_call& set_up);

  // Each defines a value, and gives its id. An absent constant has the invalid one.
  uint32_t Input(const char* operand = "input", const View& view = {});
  uint32_t Constant(const char* operand, const View& view = {}, size_t channel_axis = 0);
  uint32_t Output();

  // Defines the node: `arguments` are all that follow the subgraph.
  void Define(const auto& function, const auto&... arguments) {
    Ask(function, handle_, arguments...);
  }
  // The clamp, as real values.
  float Min() const;
  float Max() const;

  // Valid only while the node is being defined.
  const lf_call& call;

 private:
  friend class Runtime;

  struct External {
    uint32_t id;
    const char* operand;
    View view;
  };

  uint32_t DefineValue(const lf_tensor& tensor, const View& view, size_t channel_axis,
                       const void* data, const recorder::Term<int>& flags);

  recorder::Owner owner_;
  recorder::Term<xnn_subgraph_t> handle_;
  recorder::Term<uint32_t> defined_;
  uint32_t count_ = 0;
  std::vector<External> externals_;  // the output last
};

using Node = std::function<void(Subgraph&)>;

// Adds the row, with `node` as its subgraph. One that takes an input for a constant has to wait for
// its data, and is defined anew for each run.
void AddNode(Row row, Node node, bool waits_for_data = false);

Dims DimsOf(const lf_tensor& tensor);
// With its last two axes swapped.
Dims Transposed(const lf_tensor& tensor);

}  // namespace lanefuzz::xnnpack
#endif
