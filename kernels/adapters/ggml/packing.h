// Weights in one of the CPU backend's extra buffer types, which lay them out for kernels of their
// own when they are loaded.
#pragma once

#include <functional>

#include "kernels/adapters/ggml/graph.h"

namespace lanefuzz::ggml {

struct Packing {
  std::optional<size_t> index;  // among the extra buffer types; none if this machine is denied it
  bool is_amx;
};

// Those of this variant that can multiply weights of the type.
std::vector<Packing> PackingsOf(ggml_type type);

// The node that `multiply` makes of the call's weights, which must be dense, once they are packed.
Tensor WithPackedWeights(Graph& g, const Packing& packing,
                         const std::function<Tensor(const Tensor& weights)>& multiply);

}  // namespace lanefuzz::ggml
