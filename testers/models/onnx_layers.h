#pragma once

#include "testers/models/onnx_graph.h"

namespace lanefuzz::models {

// A layer is a node that computes on the model's inputs, with its quantization, bias and clamp.
// Nodes that only reshape, or that make constants, are none.
LayerList OnnxLayers(Graph graph);

}  // namespace lanefuzz::models
