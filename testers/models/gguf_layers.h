#pragma once

#include "testers/models/gguf_header.h"
#include "testers/models/layer_list.h"

namespace lanefuzz::models {

// A GGUF file holds weights and parameters, and no graph. These are the layers that those imply,
// for one token and for a batch of `tokens`, with `context` keys. Throws BadInput for other names.
LayerList GgufLayers(const GgufHeader& header, const OpenExtents& given);

}  // namespace lanefuzz::models
